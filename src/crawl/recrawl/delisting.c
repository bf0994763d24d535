#include "crawl/recrawl/delisting.h"

#include "crawl/recrawl/withdrawal.h"
#include "store/recrawl/listings.h"

enum {
    ROWS_PER_STEP = 10000
};

struct Delisting {
    UrlId last;
    bool *listed;     /* by id */
    GArray *sitemaps; /* yet to be gone through */
    UrlId rows_done;
};

Delisting *delisting_new(Crawl *crawl)
{
    Delisting *delisting = g_new0(Delisting, 1);
    delisting->last = urls_last_id(crawl->urls);
    delisting->listed = g_new0(bool, (size_t)delisting->last + 1);
    delisting->sitemaps = g_array_new(FALSE, FALSE, sizeof(UrlId));
    urls_flush(crawl->urls);
    listings_list_roots(crawl->db, delisting->sitemaps);
    return delisting;
}

void delisting_free(Delisting *delisting)
{
    g_free(delisting->listed);
    g_array_unref(delisting->sitemaps);
    g_free(delisting);
}

/* False if it was marked before. */
static bool mark(Delisting *delisting, UrlId id)
{
    if (id > delisting->last || delisting->listed[id])
        return false;
    delisting->listed[id] = true;
    return true;
}

static void mark_next_sitemap(Delisting *delisting, Db *db)
{
    GArray *sitemaps = delisting->sitemaps;
    const UrlId sitemap = g_array_index(sitemaps, UrlId, sitemaps->len - 1);
    g_array_set_size(sitemaps, sitemaps->len - 1);
    if (!mark(delisting, sitemap))
        return;
    g_autoptr(GArray) pages = g_array_new(FALSE, FALSE, sizeof(UrlId));
    listings_read(db, sitemap, pages, sitemaps);
    for (guint i = 0; i < pages->len; i++)
        mark(delisting, g_array_index(pages, UrlId, i));
}

/* True if it has changed the row. */
static bool delist(Recrawl *recrawl, const UrlRow *row)
{
    if (row->flags & URL_SITEMAP) {
        if (row->hops == 0 || row->reason == REASON_UNLINKED)
            return false;
        withdrawal_apply(recrawl, row->id, REASON_UNLINKED);
        return true;
    }
    UrlRow after = *row;
    after.flags &= ~(unsigned)(URL_IN_SITEMAP | URL_STRAY);
    urls_update(recrawl->crawl->urls, row, &after);
    crawl_changed(recrawl->crawl);
    return true;
}

static void delist_some_rows(Recrawl *recrawl, Delisting *delisting)
{
    Crawl *crawl = recrawl->crawl;
    const UrlId last = MIN(delisting->rows_done + ROWS_PER_STEP, delisting->last);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    urls_list_between(crawl->urls, delisting->rows_done + 1, last, 0,
                      URL_IN_SITEMAP | URL_STRAY | URL_SITEMAP, ids);
    bool any_delisted = false;
    for (guint i = 0; i < ids->len; i++) {
        const UrlId id = g_array_index(ids, UrlId, i);
        UrlRow row;
        if (!delisting->listed[id] && urls_get(crawl->urls, id, &row, NULL))
            any_delisted |= delist(recrawl, &row);
    }
    delisting->rows_done = last;
    if (any_delisted) {
        urls_note_change(crawl->urls);
        seen_set_reset(crawl->seen);
    }
}

bool delisting_step(Recrawl *recrawl, Delisting *delisting)
{
    if (delisting->sitemaps->len > 0)
        mark_next_sitemap(delisting, recrawl->crawl->db);
    else
        delist_some_rows(recrawl, delisting);
    return delisting->rows_done < delisting->last;
}
