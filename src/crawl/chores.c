#include "crawl/chores.h"

#include "crawl/admit.h"
#include "crawl/cluster/hooks.h"
#include "crawl/old_anchors.h"
#include "crawl/recrawl/planner.h"
#include "crawl/scope.h"
#include "crawl/sitemaps.h"
#include "store/link_list.h"

#define META_REVIEW "review"
#define META_REVIEW_NEXT "review_next"
#define META_REVIEW_LAST "review_last"

#define REST_PER_LINK_TOLD ((Usec)50)

enum {
    REVIEW_SLICE = 1000,
    LINKS_PER_SLICE = 2000
};

void chores_init(Crawl *crawl, unsigned review)
{
    const UrlId last = urls_last_id(crawl->urls);
    crawl->has_nearer = last > 0;
    crawl->review = (unsigned)db_meta(crawl->db, META_REVIEW) | (last > 0 ? review : 0);
    crawl->review_next = review ? 1 : (UrlId)db_meta(crawl->db, META_REVIEW_NEXT);
    crawl->review_last = review ? last : (UrlId)db_meta(crawl->db, META_REVIEW_LAST);
}

void chores_flush(Crawl *crawl)
{
    db_set_meta(crawl->db, META_REVIEW, crawl->review);
    db_set_meta(crawl->db, META_REVIEW_NEXT, crawl->review_next);
    db_set_meta(crawl->db, META_REVIEW_LAST, crawl->review_last);
}

/* Any order but breadth-first finds shortcuts all the time, and each would go through the same
 * pages again. So they are left to gather while there are pages to fetch, unless a limit on depth
 * is holding pages back. */
static Usec spread_time(const Crawl *crawl)
{
    const Settings *settings = crawl->settings;
    if (!crawl->has_nearer)
        return USEC_NEVER;
    const bool can_wait = settings->strategy != STRATEGY_BFS && settings->max_depth == NO_LIMIT &&
                          crawl->activity.active_hosts > 0;
    return can_wait ? crawl->next_spread : 0;
}

bool crawl_hurry_depths(Crawl *crawl)
{
    crawl->next_spread = 0;
    return crawl->has_nearer;
}

static bool is_time_for_readers(const Crawl *crawl)
{
    return crawl->activity.active_hosts == 0 && crawl->jobs.length == 0 &&
           readers_have_work(crawl->readers);
}

Usec chores_time(const Crawl *crawl)
{
    const bool any_other = crawl->review || crawl->sitemaps.length > 0 || crawl->old_anchors ||
                           (crawl->node && cluster_has_chores(crawl));
    return any_other || is_time_for_readers(crawl) ? 0 : spread_time(crawl);
}

/* Depth 0 is reached only by seeds and their redirects. */
static void follow_late_seed(Crawl *crawl, Span source, UrlId target_id)
{
    g_autoptr(GString) text = g_string_new(NULL);
    UrlRow row;
    if (!urls_get(crawl->urls, target_id, &row, text))
        return;
    const Url from = url_view(source);
    const Url to = url_view(span_of_string(text));
    scope_follow_redirect(crawl, &from, &to);
}

/* Returns how many links it told. */
static size_t tell_links_of_depth(Crawl *crawl, UrlId id)
{
    g_autoptr(GString) url = g_string_new(NULL);
    UrlRow row;
    if (!urls_get(crawl->urls, id, &row, url))
        return 0;
    link_list_read(crawl->db, id, crawl->page_links);
    for (guint i = 0; i < crawl->page_links->len; i++) {
        const StoredLink *link = &g_array_index(crawl->page_links, StoredLink, i);
        const Arrival arrival = {.depth = depth_after(row.depth, link->kind),
                                 .parent = id,
                                 .hops = link->kind == LINK_REDIRECT ? row.hops + 1 : 0};
        if (arrival.depth == 0)
            follow_late_seed(crawl, span_of_string(url), link->target);
        admit_by_id(crawl, link->target, &arrival);
    }
    return crawl->page_links->len;
}

/* Nearest first, as in Dijkstra's algorithm, so that each page is done once for each shortcut. */
static void spread_depths(Crawl *crawl)
{
    size_t work = 0;
    for (; work < LINKS_PER_SLICE && crawl->has_nearer; work++) {
        const UrlId id = urls_pop_nearer(crawl->urls);
        crawl->has_nearer = id != 0;
        if (id) {
            work += tell_links_of_depth(crawl, id);
            crawl_changed(crawl);
        }
    }
    crawl->next_spread = crawl->now + (Usec)work * REST_PER_LINK_TOLD;
}

static bool deserves_another_try(unsigned review, const UrlRow *row)
{
    if (row->flags & URL_PARKED)
        return review & (REVIEW_PARKED | REVIEW_FAILURES);
    const bool failed = row->state == STATE_FAILED ||
                        (row->state == STATE_FETCHED &&
                         (retry_policy(row->status, REASON_NONE) || row->reason == REASON_TIMEOUT ||
                          row->reason == REASON_TRUNCATED));
    return failed && review & REVIEW_FAILURES;
}

static void review_url(Crawl *crawl, UrlId id)
{
    UrlRow row;
    if (!urls_get(crawl->urls, id, &row, NULL))
        return;
    if (deserves_another_try(crawl->review, &row))
        admit_anew(crawl, id, 0);
    else if (crawl->review & REVIEW_RULES)
        admit_again(crawl, id);
    if (crawl->review & REVIEW_RANKS)
        admit_rank_anew(crawl, id);
}

static unsigned states_to_review(unsigned review)
{
    unsigned states = 0;
    if (review & (REVIEW_RULES | REVIEW_RANKS))
        states |= 1U << STATE_SKIPPED;
    if (review & REVIEW_FAILURES)
        states |= 1U << STATE_FAILED | 1U << STATE_FETCHED;
    if (review & REVIEW_RANKS)
        states |= 1U << STATE_QUEUED;
    return states;
}

static void review_slice(Crawl *crawl)
{
    const UrlId last = MIN(crawl->review_next + REVIEW_SLICE - 1, crawl->review_last);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    urls_list_between(crawl->urls, crawl->review_next, last, states_to_review(crawl->review),
                      URL_PARKED | (crawl->review & REVIEW_RULES ? URL_PROBED : 0), ids);
    for (guint i = 0; i < ids->len; i++)
        review_url(crawl, g_array_index(ids, UrlId, i));
    crawl->review_next = last + 1;
    if (last == crawl->review_last)
        crawl->review = 0;
    crawl_commit_within(crawl, COMMIT_INTERVAL);
}

void crawl_work(Crawl *crawl, Usec now)
{
    crawl->now = now;
    if (crawl->old_anchors)
        old_anchors_work(crawl);
    if (spread_time(crawl) <= now)
        spread_depths(crawl);
    if (crawl->review)
        review_slice(crawl);
    sitemaps_work(crawl);
    planner_work(crawl);
    if (is_time_for_readers(crawl)) {
        crawl->changes += readers_work(crawl->readers);
        crawl_changed(crawl);
    }
    if (crawl->node)
        cluster_work(crawl);
}
