#include "crawl/recrawl/depths.h"

#include "crawl/pipeline/admit.h"
#include "store/link_list.h"

enum {
    ROWS_PER_STEP = 4000,
    LINKS_PER_STEP = 200000,
    PAGE_COST = 50
};

typedef struct {
    uint32_t depth;
    UrlId parent;
} Place;

/* A breadth-first search, in which a redirect's target joins the level of its source. */
struct Depths {
    UrlId last;
    Place *places;
    bool owns_places;
    UrlId seeds_read;
    uint32_t depth;
    GArray *level;
    GArray *next_level;
    UrlId rows_written;
    DepthMovedFn *moved;
    void *user;
    GArray *links;
};

size_t depths_memory_size(const Crawl *crawl)
{
    return ((size_t)urls_last_id(crawl->urls) + 1) * sizeof(Place);
}

Depths *depths_new_in(Crawl *crawl, void *memory)
{
    Depths *depths = g_new0(Depths, 1);
    depths->last = urls_last_id(crawl->urls);
    depths->places = memory;
    for (size_t id = 0; id <= depths->last; id++)
        depths->places[id] = (Place){DEPTH_UNKNOWN, 0};
    depths->level = g_array_new(FALSE, FALSE, sizeof(UrlId));
    depths->next_level = g_array_new(FALSE, FALSE, sizeof(UrlId));
    depths->links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    return depths;
}

Depths *depths_new(Crawl *crawl, DepthMovedFn *moved, void *user)
{
    Depths *depths = depths_new_in(crawl, g_malloc(depths_memory_size(crawl)));
    depths->owns_places = true;
    depths->moved = moved;
    depths->user = user;
    return depths;
}

void depths_free(Depths *depths)
{
    if (depths->owns_places)
        g_free(depths->places);
    g_array_unref(depths->level);
    g_array_unref(depths->next_level);
    g_array_unref(depths->links);
    g_free(depths);
}

static void read_seeds(Depths *depths, Crawl *crawl)
{
    const guint known = depths->level->len;
    const UrlId last = MIN(depths->seeds_read + 10 * ROWS_PER_STEP, depths->last);
    urls_list_between(crawl->urls, depths->seeds_read + 1, last, 0, URL_SEED, depths->level);
    for (guint i = known; i < depths->level->len; i++)
        depths->places[g_array_index(depths->level, UrlId, i)].depth = 0;
    depths->seeds_read = last;
}

static size_t visit(Depths *depths, Crawl *crawl, UrlId id)
{
    /* A redirect has since brought it a level nearer, where it was visited. */
    if (depths->places[id].depth != depths->depth)
        return 0;
    link_list_read(crawl->db, id, depths->links);
    for (guint i = 0; i < depths->links->len; i++) {
        const StoredLink *link = &g_array_index(depths->links, StoredLink, i);
        const uint32_t depth = depth_after(depths->depth, link->kind);
        if (link->target > depths->last || depth >= depths->places[link->target].depth)
            continue;
        depths->places[link->target] = (Place){depth, id};
        g_array_append_val(depth == depths->depth ? depths->level : depths->next_level,
                           link->target);
    }
    return depths->links->len;
}

static void search(Depths *depths, Crawl *crawl)
{
    for (size_t work = 0; work < LINKS_PER_STEP && depths->level->len > 0; work += PAGE_COST) {
        GArray *level = depths->level;
        const UrlId id = g_array_index(level, UrlId, level->len - 1);
        g_array_set_size(level, level->len - 1);
        work += visit(depths, crawl, id);
        if (level->len == 0) {
            depths->level = depths->next_level;
            depths->next_level = level;
            depths->depth++;
        }
    }
}

static void write_rows(Depths *depths, Crawl *crawl)
{
    const UrlId last = MIN(depths->rows_written + ROWS_PER_STEP, depths->last);
    bool any_further = false;
    for (UrlId id = depths->rows_written + 1; id <= last; id++) {
        const Place place = depths->places[id];
        UrlRow row;
        if (!urls_get(crawl->urls, id, &row, NULL) ||
            (row.depth == place.depth &&
             (row.parent == place.parent || row.depth == DEPTH_UNKNOWN)))
            continue;
        UrlRow after = row;
        after.depth = place.depth;
        after.parent = place.parent;
        urls_update(crawl->urls, &row, &after);
        crawl_changed(crawl);
        if (depths->moved)
            depths->moved(&row, after.depth, depths->user);
        any_further |= after.depth > row.depth;
    }
    depths->rows_written = last;
    if (any_further)
        seen_set_reset(crawl->seen);
}

bool depths_step(Depths *depths, Crawl *crawl)
{
    if (depths->seeds_read < depths->last)
        read_seeds(depths, crawl);
    else if (depths->level->len > 0)
        search(depths, crawl);
    else
        write_rows(depths, crawl);
    return depths->rows_written < depths->last;
}
