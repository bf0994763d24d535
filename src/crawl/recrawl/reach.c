#include "crawl/recrawl/reach.h"

#include "store/link_list.h"
#include "store/recrawl/listings.h"

enum {
    ROWS_PER_STEP = 4000,
    LINKS_PER_STEP = 200000,
    PAGE_COST = 50
};

enum {
    MARK_LINKED = 1,
    MARK_FOLLOWED = 2,
    MARK_ASSET = 4,
};

struct Reach {
    Db *db;
    UrlTable *urls;
    UrlId last; /* later URLs have only just been come upon, and count as followed */
    uint8_t *marks;
    GArray *pending; /* ids whose links have yet to get their marks */
    GArray *links;
    UrlId roots_read;
    UrlId counted;
    UrlId swept;
    int64_t fetched;
    int64_t lost;
};

Reach *reach_new(Db *db, UrlTable *urls)
{
    Reach *reach = g_new(Reach, 1);
    *reach = (Reach){
        .db = db,
        .urls = urls,
        .last = urls_last_id(urls),
        .marks = g_malloc0((size_t)urls_last_id(urls) + 1),
        .pending = g_array_new(FALSE, FALSE, sizeof(UrlId)),
        .links = g_array_new(FALSE, FALSE, sizeof(StoredLink)),
    };
    urls_flush(urls);
    return reach;
}

void reach_free(Reach *reach)
{
    g_free(reach->marks);
    g_array_unref(reach->pending);
    g_array_unref(reach->links);
    g_free(reach);
}

static uint8_t marks_of(const Reach *reach, UrlId id)
{
    return id <= reach->last ? reach->marks[id] : MARK_LINKED | MARK_FOLLOWED;
}

static void mark(Reach *reach, UrlId id, uint8_t marks)
{
    if (id > reach->last || (reach->marks[id] & marks) == marks)
        return;
    reach->marks[id] |= marks;
    g_array_append_val(reach->pending, id);
}

void reach_note_links(Reach *reach, UrlId page)
{
    if (marks_of(reach, page))
        g_array_append_val(reach->pending, page);
}

static UrlId end_of_slice(const Reach *reach, UrlId done)
{
    return MIN(done + ROWS_PER_STEP, reach->last);
}

static void read_roots(Reach *reach)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    const UrlId end = end_of_slice(reach, reach->roots_read);
    listings_list_named_urls(reach->db, reach->roots_read + 1, end, ids);
    for (guint i = 0; i < ids->len; i++)
        mark(reach, g_array_index(ids, UrlId, i), MARK_LINKED | MARK_FOLLOWED);
    reach->roots_read = end;
}

/* A redirect passes on the marks of its source. */
static uint8_t marks_by_link(const StoredLink *link, uint8_t of_source)
{
    if (link->kind == LINK_REDIRECT)
        return of_source;
    if (link->kind == LINK_ASSET)
        return MARK_LINKED | MARK_ASSET;
    return link->nofollow ? MARK_LINKED : MARK_LINKED | MARK_FOLLOWED;
}

static void mark_links(Reach *reach, UrlId id, const ReachActions *actions)
{
    const uint8_t marks = marks_of(reach, id);
    link_list_read(reach->db, id, reach->links);
    if (reach->links->len > 0 && marks == MARK_LINKED &&
        !actions->takes_unfollowed(id, actions->user))
        return;
    for (guint i = 0; i < reach->links->len; i++) {
        const StoredLink *link = &g_array_index(reach->links, StoredLink, i);
        mark(reach, link->target, marks_by_link(link, marks));
    }
}

static void mark_some(Reach *reach, const ReachActions *actions)
{
    GArray *pending = reach->pending;
    for (size_t work = 0; work < LINKS_PER_STEP && pending->len > 0;
         work += PAGE_COST + reach->links->len) {
        const UrlId id = g_array_index(pending, UrlId, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        mark_links(reach, id, actions);
    }
}

static void count_some(Reach *reach)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    const UrlId end = end_of_slice(reach, reach->counted);
    urls_list_between(reach->urls, reach->counted + 1, end, 1U << STATE_FETCHED, 0, ids);
    for (guint i = 0; i < ids->len; i++)
        reach->lost += !reach->marks[g_array_index(ids, UrlId, i)];
    reach->fetched += ids->len;
    reach->counted = end;
}

static void sweep_some(Reach *reach, const ReachActions *actions)
{
    const UrlId end = end_of_slice(reach, reach->swept);
    for (UrlId id = reach->swept + 1; id <= end; id++)
        if (!(reach->marks[id] & MARK_FOLLOWED))
            actions->sweep(id, reach->marks[id] != 0, actions->user);
    reach->swept = end;
}

bool reach_step(Reach *reach, const ReachActions *actions)
{
    if (reach->roots_read < reach->last)
        read_roots(reach);
    else if (reach->pending->len > 0)
        mark_some(reach, actions);
    else if (reach->counted < reach->last)
        count_some(reach);
    else if (reach->swept > 0 || actions->may_sweep(reach->lost, reach->fetched, actions->user))
        sweep_some(reach, actions);
    else
        return false;
    return reach->swept < reach->last;
}
