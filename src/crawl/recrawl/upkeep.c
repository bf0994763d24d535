#include "crawl/recrawl/upkeep.h"

#include "crawl/recrawl/delisting.h"
#include "crawl/recrawl/depths.h"
#include "crawl/recrawl/state.h"

#define META_DEPTHS_STALE "depths_stale"
#define META_LISTINGS_STALE "listings_stale"
#define MAX_WAIT_FOR_A_LULL HOURS(1)

struct Upkeep {
    bool depths_stale;
    bool listings_stale;
    Depths *depths; /* these two are NULL unless they are under way */
    Delisting *delisting;
    Usec depths_done_at;
    Usec listing_changed_at;
};

Upkeep *upkeep_new(Db *db)
{
    Upkeep *upkeep = g_new0(Upkeep, 1);
    upkeep->depths_stale = db_meta(db, META_DEPTHS_STALE);
    upkeep->listings_stale = db_meta(db, META_LISTINGS_STALE);
    return upkeep;
}

void upkeep_free(Upkeep *upkeep)
{
    g_clear_pointer(&upkeep->depths, depths_free);
    g_clear_pointer(&upkeep->delisting, delisting_free);
    g_free(upkeep);
}

void upkeep_flush(Crawl *crawl)
{
    const Upkeep *upkeep = crawl->recrawl->upkeep;
    db_set_meta(crawl->db, META_DEPTHS_STALE, upkeep->depths_stale || upkeep->depths);
    db_set_meta(crawl->db, META_LISTINGS_STALE, upkeep->listings_stale);
}

/* A pass that is under way may have missed even a first list, here and below. */
void upkeep_note_links(Crawl *crawl, bool replaced)
{
    Upkeep *upkeep = crawl->recrawl->upkeep;
    upkeep->depths_stale |= replaced || upkeep->depths;
}

void upkeep_note_listing(Crawl *crawl, bool replaced)
{
    Upkeep *upkeep = crawl->recrawl->upkeep;
    g_clear_pointer(&upkeep->delisting, delisting_free);
    /* A node of a cluster does not know what the others' sitemaps list. */
    if (replaced && !upkeep->listings_stale && !crawl->node) {
        upkeep->listings_stale = true;
        upkeep->listing_changed_at = crawl->now;
    }
}

/* A run that stays cannot count on a lull. */
static Usec time_in_a_lull(const Crawl *crawl, Usec earliest)
{
    const bool lull = crawl->activity.active_hosts == 0;
    if (!(crawl->setup.recrawl & RECRAWL_FOREVER))
        return lull ? 0 : USEC_NEVER;
    return earliest + (lull ? 0 : MAX_WAIT_FOR_A_LULL);
}

/* The larger the crawl, the longer the rest between two passes. */
static Usec depths_time(const Crawl *crawl)
{
    const Upkeep *upkeep = crawl->recrawl->upkeep;
    if (upkeep->depths)
        return 0;
    return upkeep->depths_stale
               ? time_in_a_lull(crawl, upkeep->depths_done_at + MILLISECONDS(crawl->pages))
               : USEC_NEVER;
}

static Usec delisting_time(const Crawl *crawl)
{
    const Upkeep *upkeep = crawl->recrawl->upkeep;
    if (!upkeep->listings_stale || crawl->sitemaps.length > 0)
        return USEC_NEVER;
    return upkeep->delisting ? 0 : time_in_a_lull(crawl, upkeep->listing_changed_at);
}

Usec upkeep_time(const Crawl *crawl)
{
    return MIN(depths_time(crawl), delisting_time(crawl));
}

static void work_out_depths(Crawl *crawl, Upkeep *upkeep)
{
    if (!upkeep->depths) {
        upkeep->depths = depths_new(crawl);
        upkeep->depths_stale = false;
    }
    if (depths_step(upkeep->depths, crawl))
        return;
    g_clear_pointer(&upkeep->depths, depths_free);
    upkeep->depths_done_at = crawl->now;
    crawl_changed(crawl);
}

static void delist(Crawl *crawl, Upkeep *upkeep)
{
    if (!upkeep->delisting)
        upkeep->delisting = delisting_new(crawl);
    if (delisting_step(upkeep->delisting, crawl))
        return;
    g_clear_pointer(&upkeep->delisting, delisting_free);
    upkeep->listings_stale = false;
    crawl_changed(crawl);
}

void upkeep_work(Crawl *crawl)
{
    if (depths_time(crawl) <= crawl->now)
        work_out_depths(crawl, crawl->recrawl->upkeep);
    else if (delisting_time(crawl) <= crawl->now)
        delist(crawl, crawl->recrawl->upkeep);
}
