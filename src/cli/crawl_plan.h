/* Works out, from the command line and the database, what a run is to do. Everything that can be
 * wrong with either is found here, before anything is written. */
#pragma once

#include "cli/args.h"
#include "run/loop.h"

typedef struct {
    unsigned recrawl; /* as in FeatureSetup; the caller sets it */
    Db *db;           /* NULL until there is one */
    bool resumes;
    bool keeps_options; /* it builds on the stored ones */
    GPtrArray *typed_seeds;
    char *folder; /* that was typed as a seed, as an absolute path; or NULL */
    SeedLoader *seed_loader;
    Settings *settings;
    CookieJar *cookies;
    Loop *loop;
} CrawlPlan;

bool crawl_plan_make(CrawlPlan *plan, const Args *args, GError **error);
void crawl_plan_clear(CrawlPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CrawlPlan, crawl_plan_clear)

/* Creates or empties the database if that is called for, and runs the crawl. */
bool crawl_plan_run(CrawlPlan *plan, const Args *args, LoopEnd *end, GError **error);
