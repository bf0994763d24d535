/* Copies the links of the pages whose outcome won, and only the anchors that those use. */
#include "base/log.h"
#include "store/anchors.h"
#include "store/merge/source.h"

static AnchorId translate_anchor(MergeSource *source, AnchorTable *anchors, AnchorId old)
{
    AnchorId id = id_map_get(&source->anchors, old);
    if (id || !old)
        return id;
    g_autoptr(DbRows) rows = db_query(source->input, "SELECT anchor, rel FROM anchor WHERE id = ?",
                                      DB_ARGS(DB_INT(old)));
    if (db_next(source->input, rows))
        id = anchors_intern(anchors, anchors_key(anchors, db_text(rows, 0), db_text(rows, 1)),
                            db_text(rows, 0), db_text(rows, 1));
    id_map_set(&source->anchors, old, id);
    return id;
}

static void translate(MergeSource *source, AnchorTable *anchors, GArray *links)
{
    for (guint i = 0; i < links->len; i++) {
        StoredLink *link = &g_array_index(links, StoredLink, i);
        link->target = id_map_get(&source->urls, link->target);
        link->anchor_id = translate_anchor(source, anchors, link->anchor_id);
        if (!link->target)
            db_fail_as_damaged(source->input, "a link's target has vanished");
    }
}

void merge_links(MergeSource *source)
{
    AnchorTable *anchors = anchors_open(source->output);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    g_autoptr(GString) packed = g_string_new(NULL);
    int64_t total = db_meta(source->output, META_LINKS);
    g_autoptr(DbRows) rows =
        db_query(source->input, "SELECT id, target_bits, links FROM link_list", DB_NO_ARGS);
    for (unsigned pages = 1; db_next(source->input, rows); pages++) {
        const int64_t id = db_int(rows, 0);
        log_count(pages, 0);
        if (!(id_map_entry(&source->urls, id) & ID_WINS))
            continue;
        link_list_unpack(db_int(rows, 1), db_text(rows, 2), links);
        translate(source, anchors, links);
        link_list_write(source->output, id_map_get(&source->urls, id),
                        (const StoredLink *)(void *)links->data, links->len, packed);
        total += links->len;
    }
    db_set_meta(source->output, META_LINKS, total);
    anchors_flush(anchors);
    anchors_close(anchors);
}
