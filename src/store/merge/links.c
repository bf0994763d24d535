/* The links of the fetches that won. Only the labels that they use are brought along. */
#include "base/log.h"
#include "store/labels.h"
#include "store/merge/source.h"

static LabelId translate_label(MergeSource *source, LabelTable *labels, LabelId old)
{
    LabelId id = id_map_get(&source->labels, old);
    if (id || !old)
        return id;
    g_autoptr(DbRows) rows =
        db_query(source->input, "SELECT anchor, rel FROM label WHERE id = ?", DB_ARGS(DB_INT(old)));
    if (db_next(source->input, rows))
        id = labels_intern(labels, labels_key(labels, db_text(rows, 0), db_text(rows, 1)),
                           db_text(rows, 0), db_text(rows, 1));
    id_map_set(&source->labels, old, id);
    return id;
}

static void translate(MergeSource *source, LabelTable *labels, GArray *links)
{
    for (guint i = 0; i < links->len; i++) {
        StoredLink *link = &g_array_index(links, StoredLink, i);
        link->target = id_map_get(&source->urls, link->target);
        link->label = translate_label(source, labels, link->label);
        if (!link->target)
            db_fail_as_damaged(source->input, "a link's target has vanished");
    }
}

void merge_links(MergeSource *source)
{
    LabelTable *labels = labels_open(source->output);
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
        translate(source, labels, links);
        link_list_write(source->output, id_map_get(&source->urls, id),
                        (const StoredLink *)(void *)links->data, links->len, packed);
        total += links->len;
    }
    db_set_meta(source->output, META_LINKS, total);
    labels_flush(labels);
    labels_close(labels);
}
