#include "crawl/recrawl/recrawl.h"

#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/extension.h"
#include "crawl/recrawl/planner.h"
#include "crawl/recrawl/revisit.h"
#include "crawl/recrawl/timetable.h"
#include "crawl/recrawl/upkeep.h"

static void recrawl_free(void *state)
{
    planner_free(state);
}

static Usec work_time(const void *state)
{
    return planner_time(state);
}

static void work(void *state)
{
    planner_work(state);
}

static void before_commit(void *state, G_GNUC_UNUSED bool is_last)
{
    planner_flush(state);
}

static void prepare_request(void *state, Job *job, const UrlRow *row)
{
    if (row->flags & URL_DUE)
        revisit_add_validators(((Recrawl *)state)->crawl, job, row);
}

static bool takes_response(void *state, const Job *job, const UrlRow *row, const Response *response)
{
    if (!(row->flags & URL_DUE))
        return false;
    if (row->flags & URL_SITEMAP)
        return revisit_hold_sitemap(state, job, row, response);
    revisit_record_response(state, job, row, response);
    return true;
}

static bool takes_refusal(void *state, const Job *job, const UrlRow *row, Reason reason,
                          bool parked)
{
    if (!(row->flags & URL_DUE))
        return false;
    revisit_record_refusal(state, job, row, reason, parked);
    return true;
}

static void response_recorded(void *state, const Job *job, const UrlRow *row)
{
    revisit_note_first_response(state, job, row);
}

static Usec url_dated(void *state, UrlId id, const Url *url, Usec modified)
{
    return planner_hint(state, id, url, modified);
}

static void listing_changed(void *state, bool may_have_dropped_entries)
{
    upkeep_note_listing(state, may_have_dropped_entries);
}

static void sitemap_read(void *state, const Job *job, const UrlRow *row, Usec read_again_at)
{
    revisit_plan_sitemap(state, job, row);
    if (read_again_at)
        planner_read_again(state, row->id, &job->request.url, read_again_at);
}

static const Extension hooks = {
    .free = recrawl_free,
    .work_time = work_time,
    .work = work,
    .before_commit = before_commit,
    .prepare_request = prepare_request,
    .takes_response = takes_response,
    .takes_refusal = takes_refusal,
    .response_recorded = response_recorded,
    .url_dated = url_dated,
    .listing_changed = listing_changed,
    .sitemap_read = sitemap_read,
};

Recrawl *recrawl_attach(Crawl *crawl, unsigned mode)
{
    Recrawl *recrawl = planner_new(crawl, mode);
    crawl->mode.never_ends = mode & RECRAWL_FOREVER;
    /* A recrawl is for what has changed, and that may be robots.txt. */
    crawl->mode.drops_unnamed_sitemaps = mode != 0;
    if (mode)
        robots_cache_expire_before(crawl->robots, crawl->now);
    extension_attach(crawl, &hooks, recrawl);
    return recrawl;
}

bool recrawl_make_due(Recrawl *recrawl, const Url *url)
{
    UrlRow row;
    if (!admit_find(recrawl->crawl, url, &row) || row.state == STATE_SKIPPED)
        return false;
    timetable_queue(recrawl->crawl, &row, url, PUSHED_RANK);
    return true;
}
