#include "crawl/merged.h"

#include "base/log.h"
#include "base/units.h"
#include "crawl/features.h"
#include "crawl/pipeline/admit.h"
#include "crawl/recrawl/depths.h"
#include "store/db/scratch.h"
#include "store/scope_rules.h"

enum {
    REVIEW_SLICE = 2000
};

/* A commit is what lets the core drop hosts and patterns from memory. */
static bool go_on(Crawl *crawl, GError **error)
{
    return crawl_commit_time(crawl) > 0 ? db_check(crawl->db, error)
                                        : crawl_commit(crawl, crawl->now, error);
}

static bool find_depths(Crawl *crawl, GError **error)
{
    g_auto(Scratch) memory = {0};
    if (!scratch_open(&memory, crawl->db, depths_memory_size(crawl)))
        return db_check(crawl->db, error);
    Depths *depths = depths_new_in(crawl, memory.data);
    log_step("working out depths");
    while (depths_step(depths, crawl))
        log_tick();
    depths_free(depths);
    seen_set_reset(crawl->seen);
    return db_check(crawl->db, error);
}

/* Whether the union of the inputs may overturn a skipped URL's reason. A trap's cut falls if any
 * input vouched for the URL. A refusal by robots.txt or for a private address stays, though
 * rules.c, which knows neither, would queue the URL again. */
static bool depends_on_other_rows(const UrlRow *row)
{
    return row->reason == REASON_TRAP ? row->flags & URL_VOUCHED
                                      : !url_row_was_refused_at_its_turn(row);
}

static void review_slice(Crawl *crawl, UrlId first)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    urls_list_between(crawl->urls, first, first + REVIEW_SLICE - 1, 1U << STATE_SKIPPED, URL_PROBED,
                      ids);
    for (guint i = 0; i < ids->len; i++) {
        UrlRow row;
        if (urls_get(crawl->urls, g_array_index(ids, UrlId, i), &row, NULL) &&
            depends_on_other_rows(&row))
            admit_reconsider(crawl, row.id);
    }
}

/* An imported graph has no scope, and its names need not be URLs: the rules have no say in it. */
static bool review(Crawl *crawl, GError **error)
{
    const UrlId last = scope_rules_exist(crawl->db) ? urls_last_id(crawl->urls) : 0;
    for (UrlId first = 1; first <= last; first += REVIEW_SLICE) {
        log_progress("applying the rules: URL %s of %s", units_count(first).text,
                     units_count(last).text);
        review_slice(crawl, first);
        if (!go_on(crawl, error))
            return false;
    }
    return true;
}

static bool finish_readers(Crawl *crawl, GError **error)
{
    log_step("comparing the pages of each host");
    while (readers_have_work(crawl->readers)) {
        crawl->transaction.changes += readers_work(crawl->readers);
        if (!go_on(crawl, error))
            return false;
    }
    return true;
}

bool merged_finish(Db *db, const Settings *settings, Usec now, GError **error)
{
    g_autoptr(GPtrArray) no_seeds = g_ptr_array_new();
    setting_list_write(settings->list, db);
    const CrawlSetup setup = {.db = db, .settings = settings, .typed_seeds = no_seeds};
    g_autoptr(Crawl) crawl = features_start_crawl(&(FeatureSetup){.core = setup}, now).crawl;
    if (!find_depths(crawl, error) || !review(crawl, error) || !finish_readers(crawl, error))
        return false;
    log_step("indexing the texts");
    /* So that a resume looks for URLs that any input gave up while their server was down. */
    crawl->totals.has_parked = true;
    crawl->activity = (Activity){0};
    return crawl_stop(crawl, now, error);
}
