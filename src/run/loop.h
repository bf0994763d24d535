/* The event loop: joins the crawl core to the network, the clock and the signals. */
#pragma once

#include "crawl/features.h"
#include "run/seed_loader.h"

typedef struct Loop Loop;

/* Makes the network ready; a setting that it refuses is a usage error. Borrows `settings`. */
Loop *loop_new(const Settings *settings, GError **error);
void loop_free(Loop *loop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loop, loop_free)

/* Call before loop_run() if the settings name a cluster: see membership_apply(). */
bool loop_apply_to_cluster(Loop *loop, Db *db, const GPtrArray *typed_seeds, bool fresh,
                           GError **error);

/* For --websub `url` and --listen `place`. */
bool loop_listen_to_hubs(Loop *loop, const char *url, const char *place, GError **error);

/* Call before loop_run() if the settings say --render. `named` is --browser, or NULL. */
bool loop_find_browser(Loop *loop, const char *named, GError **error);

typedef struct {
    int signal;       /* that stopped it, or 0 */
    bool out_of_time; /* --max-time stopped it */
    int64_t requests;
    int64_t rendered; /* pages that went to the browser */
    int64_t hosts_left_to_proxy;
    Usec duration;
} LoopEnd;

/* Runs a crawl until it is done or is stopped, and commits it. To be called once. */
bool loop_run(Loop *loop, FeatureSetup setup, SeedLoader *seed_loader, LoopEnd *end,
              GError **error);
