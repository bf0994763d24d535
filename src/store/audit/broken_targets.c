#include "store/audit/broken_targets.h"

#include "store/link_list.h"

typedef struct {
    GArray *targets;
    GArray *places; /* by UrlId: one past its place in `targets`, or 0 */
} Census;

static void read_failures(Db *db, const Census *census)
{
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT id, final_status, coalesce(f.reason, '')"
                                      " FROM failure f CROSS JOIN url u USING (id) ORDER BY u.url",
                                      DB_NO_ARGS);
    while (db_next(db, rows)) {
        const BrokenTarget target = {
            .id = (UrlId)db_int(rows, 0) & SCHEMA_MAX_ID,
            .status = (int)db_int(rows, 1),
            .reason = g_intern_string(db_text(rows, 2).data),
        };
        g_array_append_val(census->targets, target);
        g_array_set_size(census->places, MAX(census->places->len, target.id + 1));
        g_array_index(census->places, guint, target.id) = census->targets->len;
    }
}

static void count_link(BrokenTarget *target, UrlId source, AnchorId anchor_id)
{
    target->links++;
    target->pages += target->latest_source != source;
    target->latest_source = source;
    if (target->pages - 1 < BROKEN_EXAMPLES && !target->examples[target->pages - 1].anchor_id)
        target->examples[target->pages - 1] = (BrokenExample){source, anchor_id};
}

static void count_page(UrlId source, const GArray *links, void *user)
{
    const Census *census = user;
    for (guint i = 0; i < links->len; i++) {
        const StoredLink *link = &g_array_index(links, StoredLink, i);
        if (link->target >= census->places->len || link->kind == LINK_REDIRECT)
            continue;
        const guint place = g_array_index(census->places, guint, link->target);
        if (place > 0)
            count_link(&g_array_index(census->targets, BrokenTarget, place - 1), source,
                       link->anchor_id);
    }
}

static int more_pages_first(gconstpointer first, gconstpointer second)
{
    const BrokenTarget *a = first;
    const BrokenTarget *b = second;
    return (a->pages < b->pages) - (a->pages > b->pages);
}

GArray *broken_targets_find(Db *db)
{
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(BrokenTarget));
    g_autoptr(GArray) places = g_array_new(FALSE, TRUE, sizeof(guint));
    Census census = {targets, places};
    read_failures(db, &census);
    if (targets->len > 0)
        link_list_each(db, count_page, &census);
    g_array_sort(targets, more_pages_first); /* which is stable */
    guint linked = targets->len;
    while (linked > 0 && g_array_index(targets, BrokenTarget, linked - 1).pages == 0)
        linked--;
    return g_array_set_size(targets, linked);
}
