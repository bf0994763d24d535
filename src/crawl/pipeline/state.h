/* A crawl, as the stages of the pipeline and the extensions see it: the parts that it is made of.
 * Each part owns its state, and none is ever given the Crawl. */
#pragma once

#include "crawl/parts/command_line_seeds.h"
#include "crawl/parts/cookie_gates.h"
#include "crawl/parts/host_cache.h"
#include "crawl/parts/normalizer.h"
#include "crawl/parts/parser.h"
#include "crawl/parts/ranker.h"
#include "crawl/parts/seen_set.h"
#include "crawl/traps/traps.h"
#include "store/activity.h"
#include "store/anchors.h"

/* Each is private to the stage of that name. */
typedef struct DepthUpdates DepthUpdates;
typedef struct LinkRecorder LinkRecorder;

/* Kept in the meta table. */
typedef struct {
    int64_t pages;
    int64_t links;
    int64_t bytes;
    Usec last_start;    /* of any request */
    int64_t has_parked; /* whether any URL has URL_PARKED */
} Totals;

typedef struct {
    GQueue jobs;
    int64_t pages; /* the jobs that spend budget */
    int64_t limit; /* --connections, or less while the machine is short of sockets */
} InFlight;

/* What an extension may turn on when it attaches. */
typedef struct {
    bool never_ends;
    bool is_shared;     /* other processes crawl some of the hosts, so this one sees only a part */
    bool follows_feeds; /* a <link rel=alternate> to a feed is fetched like a page */
    bool drops_unnamed_sitemaps; /* those that a robots.txt has ceased to name */
} CrawlMode;

struct Crawl {
    CrawlSetup setup;
    Db *db;
    const Settings *settings;
    CrawlMode mode;
    bool has_secrets;

    Usec now; /* as the caller last told it */
    Transaction transaction;
    Totals totals;
    Activity activity;

    UrlTable *urls;
    AnchorTable *anchors;
    SeenSet *seen;
    Normalizer *normalizer;
    Ranker ranker;
    Frontier *frontier;
    HostCache *hosts;
    DnsCache *dns;
    RobotsCache *robots;
    CommandLineSeeds *seeds;
    CookieGates *gates;
    Traps *traps;
    Readers *readers;
    Parser *parser;

    InFlight in_flight;
    LinkRecorder *link_recorder;
    DepthUpdates *depth_updates;
    GHashTable *session_urls; /* of sessions.c */
    GQueue sitemaps;          /* of sitemaps.c */
    unsigned moves_reported;  /* of scope_growth.c */
    int64_t nested_links;     /* of requisites.c */
    GArray *extensions;       /* of extension.c */
};

static inline void crawl_commit_within(Crawl *crawl, Usec patience)
{
    transaction_commit_within(&crawl->transaction, patience);
}

/* A row has been written. */
static inline void crawl_changed(Crawl *crawl)
{
    transaction_count(&crawl->transaction, 1);
}

static inline bool crawl_has_active_hosts(const Crawl *crawl)
{
    return host_cache_count(crawl->hosts, HOST_ACTIVE) > 0;
}

/* No host has anything to do now, in memory or on disk. */
static inline bool crawl_is_idle(const Crawl *crawl)
{
    return !crawl_has_active_hosts(crawl) && crawl->in_flight.jobs.length == 0 &&
           !host_cache_has_backlog(crawl->hosts);
}

/* Whether a seed of the command line lies on this host. */
static inline bool crawl_is_users_host(const Crawl *crawl, const Host *host)
{
    return command_line_seeds_have_host(crawl->seeds, host->name);
}

static inline bool crawl_is_in_scope(const Crawl *crawl, Host *host, const Url *url)
{
    if (crawl->settings->folder)
        return settings_is_in_folder(crawl->settings, url->text);
    return scope_contains(crawl->db, crawl->settings->scope, &host->scope,
                          scope_rule_for(host->name, host->domain, url), url->path);
}
