#include "store/answers.h"

#include "base/hash.h"
#include "base/memo.h"
#include "store/batch.h"

#define LABEL_MEMO_SLOTS ((size_t)1 << 18)

void answers_write(Db *db, UrlId id, const Answer *answer)
{
    db_run(db, "INSERT OR FAIL INTO answer VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_INT(answer->status), DB_INT(answer->fetched_at),
                   DB_INT(answer->duration), DB_SPAN(answer->content_type),
                   answer->size < 0 ? DB_NULL : DB_INT(answer->size),
                   DB_INT_OR_NULL(answer->redirect), DB_INT(answer->noindex),
                   DB_INT_OR_NULL(answer->fingerprint), DB_INT(answer->url_length),
                   DB_INT_OR_NULL(answer->text_digest), DB_SPAN(answer->title),
                   DB_SPAN(answer->etag), DB_SPAN(answer->last_modified)));
    if (answer->text.length > 0)
        db_run(db, "INSERT OR FAIL INTO page_text VALUES (?, ?)",
               DB_ARGS(DB_INT(id), DB_SPAN(answer->text)));
}

int64_t answers_forget(Db *db, UrlId id)
{
    db_run(db, "DELETE FROM answer WHERE id = ?", DB_ARGS(DB_INT(id)));
    db_run(db, "DELETE FROM page_text WHERE id = ?", DB_ARGS(DB_INT(id)));
    return db_scalar(db, "DELETE FROM link_list WHERE id = ? RETURNING json_array_length(links)",
                     DB_ARGS(DB_INT(id)));
}

struct LabelTable {
    Db *db;
    DbBatch *new_rows;
    Memo known;
    uint64_t seed;
    LabelId last_id;
};

LabelTable *labels_open(Db *db)
{
    LabelTable *labels = g_new0(LabelTable, 1);
    labels->db = db;
    labels->new_rows = db_batch_new(db, "INSERT OR FAIL INTO label VALUES ", 3);
    memo_init(&labels->known, LABEL_MEMO_SLOTS);
    labels->seed = hash_secret();
    labels->last_id = (LabelId)db_scalar(db, "SELECT max(id) FROM label", DB_NO_ARGS);
    return labels;
}

void labels_close(LabelTable *labels)
{
    db_batch_free(labels->new_rows);
    memo_clear(&labels->known);
    g_free(labels);
}

void labels_flush(LabelTable *labels)
{
    db_batch_flush(labels->new_rows);
}

static LabelId add_label(LabelTable *labels, Span anchor, Span rel)
{
    if (labels->last_id == SCHEMA_MAX_ID)
        db_fail(labels->db, "it holds 268 million anchors, the most that one file can");
    labels->last_id++;
    db_batch_add(labels->new_rows,
                 DB_ARGS(DB_INT(labels->last_id), DB_SPAN(anchor.data ? anchor : SPAN("")),
                         DB_SPAN(rel.data ? rel : SPAN(""))));
    return labels->last_id;
}

LabelId labels_intern(LabelTable *labels, Span anchor, Span rel)
{
    if (anchor.length == 0 && rel.length == 0)
        return 0;
    const uint64_t key =
        memo_key(anchor, rel.length > 0 ? memo_key(rel, labels->seed) : labels->seed);
    uint64_t id = 0;
    if (!memo_get(&labels->known, key, &id)) {
        id = add_label(labels, anchor, rel);
        memo_put(&labels->known, key, id);
    }
    return (LabelId)id;
}

char *labels_anchor(Db *db, LabelId id)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT anchor FROM label WHERE id = ?", DB_ARGS(DB_INT(id)));
    return db_next(db, rows) ? span_dup(db_text(rows, 0)) : NULL;
}
