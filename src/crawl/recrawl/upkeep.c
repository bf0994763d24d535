#include "crawl/recrawl/upkeep.h"

#include "crawl/pipeline/admit.h"
#include "crawl/recrawl/delisting.h"
#include "crawl/recrawl/depths.h"
#include "crawl/recrawl/state.h"
#include "crawl/recrawl/withdrawal.h"

#define META_DEPTHS_STALE "depths_stale"
#define META_LISTINGS_STALE "listings_stale"
#define META_REACH_STALE "reach_stale"
#define MAX_WAIT_FOR_A_LULL HOURS(1)

enum {
    FORBIDDEN_PER_STEP = 1000
};

struct Upkeep {
    bool depths_stale;
    bool listings_stale;
    bool reach_stale; /* depths or listings have changed since the last sweep */
    Depths *depths;   /* these three are NULL unless they are under way */
    Delisting *delisting;
    Reach *reach;
    Usec depths_done_at;
    Usec listing_changed_at;
    Usec reach_not_before;
    UrlId forbidden_left; /* rows up to this one have yet to be looked at */
    Usec forbidden_noted_at;
};

Upkeep *upkeep_new(Db *db)
{
    Upkeep *upkeep = g_new0(Upkeep, 1);
    upkeep->depths_stale = db_meta(db, META_DEPTHS_STALE);
    upkeep->listings_stale = db_meta(db, META_LISTINGS_STALE);
    upkeep->reach_stale = db_meta(db, META_REACH_STALE);
    return upkeep;
}

void upkeep_free(Upkeep *upkeep)
{
    g_clear_pointer(&upkeep->depths, depths_free);
    g_clear_pointer(&upkeep->delisting, delisting_free);
    g_clear_pointer(&upkeep->reach, reach_free);
    g_free(upkeep);
}

void upkeep_flush(Recrawl *recrawl)
{
    const Upkeep *upkeep = recrawl->upkeep;
    db_set_meta(recrawl->crawl->db, META_DEPTHS_STALE, upkeep->depths_stale || upkeep->depths);
    db_set_meta(recrawl->crawl->db, META_LISTINGS_STALE, upkeep->listings_stale);
    db_set_meta(recrawl->crawl->db, META_REACH_STALE, upkeep->reach_stale);
}

/* A page's first links cannot make a depth wrong, unless a pass is under way: that may have gone
 * past the page already, and must then be repeated. */
void upkeep_note_links(Recrawl *recrawl, UrlId page, bool replaced)
{
    Upkeep *upkeep = recrawl->upkeep;
    upkeep->depths_stale |= replaced || upkeep->depths;
    if (upkeep->reach)
        reach_note_links(upkeep->reach, page);
}

void upkeep_note_listing(Recrawl *recrawl, bool replaced)
{
    Upkeep *upkeep = recrawl->upkeep;
    g_clear_pointer(&upkeep->delisting, delisting_free);
    g_clear_pointer(&upkeep->reach, reach_free);
    /* A node of a cluster does not know what the others' sitemaps list. */
    if (replaced && !upkeep->listings_stale && !recrawl->crawl->mode.is_shared) {
        upkeep->listings_stale = true;
        upkeep->listing_changed_at = recrawl->crawl->now;
    }
}

void upkeep_note_forbidden(Recrawl *recrawl, UrlId id)
{
    Upkeep *upkeep = recrawl->upkeep;
    upkeep->forbidden_left = MAX(upkeep->forbidden_left, id);
    upkeep->forbidden_noted_at = recrawl->crawl->now;
}

/* When a pass may start. It waits until nothing is fetched, planned or held back, since each of
 * those may change links. With --forever that may never be, so it then waits an hour at most. */
static Usec time_in_a_lull(const Recrawl *recrawl, Usec earliest)
{
    const bool lull = !crawl_has_active_hosts(recrawl->crawl) && recrawl->phase == PHASE_READY &&
                      host_watch_is_idle(recrawl->watch);
    if (!(recrawl->mode & RECRAWL_FOREVER))
        return lull ? 0 : USEC_NEVER;
    return earliest + (lull ? 0 : MAX_WAIT_FOR_A_LULL);
}

/* The larger the crawl, the longer the rest between two passes. */
static Usec depths_time(const Recrawl *recrawl)
{
    const Upkeep *upkeep = recrawl->upkeep;
    if (upkeep->depths)
        return 0;
    return upkeep->depths_stale
               ? time_in_a_lull(recrawl,
                                upkeep->depths_done_at + MILLISECONDS(recrawl->crawl->totals.pages))
               : USEC_NEVER;
}

static Usec delisting_time(const Recrawl *recrawl)
{
    const Upkeep *upkeep = recrawl->upkeep;
    if (!upkeep->listings_stale || recrawl->crawl->sitemaps.length > 0)
        return USEC_NEVER;
    return upkeep->delisting ? 0 : time_in_a_lull(recrawl, upkeep->listing_changed_at);
}

/* A node of a cluster does not know the links of the others' pages. */
static Usec reach_time(const Recrawl *recrawl)
{
    const Upkeep *upkeep = recrawl->upkeep;
    if (!upkeep->reach_stale || recrawl->crawl->mode.is_shared ||
        recrawl->crawl->sitemaps.length > 0)
        return USEC_NEVER;
    const bool can_wait = recrawl->mode & RECRAWL_FOREVER;
    return can_wait || upkeep->reach_not_before == 0 ? upkeep->reach_not_before : USEC_NEVER;
}

static Usec forbidden_time(const Recrawl *recrawl)
{
    const Upkeep *upkeep = recrawl->upkeep;
    return upkeep->forbidden_left ? time_in_a_lull(recrawl, upkeep->forbidden_noted_at)
                                  : USEC_NEVER;
}

Usec upkeep_time(const Recrawl *recrawl)
{
    return MIN(MIN(depths_time(recrawl), delisting_time(recrawl)),
               MIN(reach_time(recrawl), forbidden_time(recrawl)));
}

static void end_pass(Crawl *crawl, Upkeep *upkeep)
{
    upkeep->reach_stale = true;
    upkeep->reach_not_before = 0;
    crawl_changed(crawl);
}

/* Withdraws a page that a lost link has moved beyond --max-depth. One that is beyond it only
 * because the user lowered the limit stays. One that no seed leads to any more is left to reach.h,
 * unless a sitemap or a list names it, since reach.h would keep that. */
static void withdraw_if_too_deep(const UrlRow *before, uint32_t depth, void *user)
{
    Recrawl *recrawl = user;
    const int64_t limit = recrawl->crawl->settings->max_depth;
    const bool is_named = before->flags & (URL_IN_SITEMAP | URL_LISTED | URL_STRAY);
    const bool has_crossed =
        before->depth <= limit && depth > limit && (depth != DEPTH_UNKNOWN || is_named);
    if (recrawl->mode && has_crossed && before->state != STATE_SKIPPED &&
        !(before->flags & URL_PROBED))
        withdrawal_apply(recrawl, before->id, REASON_DEPTH);
}

static void work_out_depths(Recrawl *recrawl, Upkeep *upkeep)
{
    Crawl *crawl = recrawl->crawl;
    if (!upkeep->depths) {
        upkeep->depths = depths_new(crawl, withdraw_if_too_deep, recrawl);
        upkeep->depths_stale = false;
    }
    if (depths_step(upkeep->depths, crawl))
        return;
    g_clear_pointer(&upkeep->depths, depths_free);
    upkeep->depths_done_at = crawl->now;
    end_pass(crawl, upkeep);
}

static void delist(Recrawl *recrawl, Upkeep *upkeep)
{
    if (!upkeep->delisting)
        upkeep->delisting = delisting_new(recrawl->crawl);
    if (delisting_step(recrawl, upkeep->delisting))
        return;
    g_clear_pointer(&upkeep->delisting, delisting_free);
    upkeep->listings_stale = false;
    end_pass(recrawl->crawl, upkeep);
}

static void withdraw_the_unreached(Recrawl *recrawl, Upkeep *upkeep)
{
    Crawl *crawl = recrawl->crawl;
    if (!upkeep->reach)
        upkeep->reach = reach_new(crawl->db, crawl->urls);
    const ReachActions actions = withdrawal_actions(recrawl);
    const int64_t changes = crawl->transaction.changes;
    const bool goes_on = reach_step(upkeep->reach, &actions);
    if (crawl->transaction.changes != changes)
        seen_set_reset(crawl->seen);
    if (goes_on)
        return;
    g_clear_pointer(&upkeep->reach, reach_free);
    upkeep->reach_not_before = withdrawal_put_off_until(crawl->db);
    upkeep->reach_stale = upkeep->reach_not_before != 0;
    crawl_changed(crawl);
}

/* A host in an outage has lost its robots.txt too, which must not open what that forbade. */
static void reconsider_forbidden(Crawl *crawl, Upkeep *upkeep)
{
    for (int step = 0; step < FORBIDDEN_PER_STEP && upkeep->forbidden_left > 0; step++) {
        UrlRow row;
        Outage outage;
        if (urls_get(crawl->urls, upkeep->forbidden_left--, &row, NULL) &&
            row.state == STATE_SKIPPED && row.reason == REASON_ROBOTS &&
            (!outages_read(crawl->db, row.host, &outage) || outage.is_confirmed))
            admit_reconsider(crawl, row.id);
    }
}

/* A pass of reach.h that has begun goes on to its end, or a busy crawl would never finish one. */
void upkeep_work(Recrawl *recrawl)
{
    Crawl *crawl = recrawl->crawl;
    Upkeep *upkeep = recrawl->upkeep;
    if (!upkeep->reach && depths_time(recrawl) <= crawl->now)
        work_out_depths(recrawl, upkeep);
    else if (!upkeep->reach && delisting_time(recrawl) <= crawl->now)
        delist(recrawl, upkeep);
    else if (reach_time(recrawl) <= crawl->now)
        withdraw_the_unreached(recrawl, upkeep);
    else if (forbidden_time(recrawl) <= crawl->now)
        reconsider_forbidden(crawl, upkeep);
}
