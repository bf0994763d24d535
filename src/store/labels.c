#include "store/labels.h"

#include "base/hash.h"
#include "base/memo.h"
#include "store/db/batch.h"

#define LABEL_MEMO_SLOTS ((size_t)1 << 18)

enum {
    LABELS_PER_DROP = 20000
};

struct LabelTable {
    Db *db;
    DbBatch *new_rows;
    Memo known;
    uint64_t seed;
    LabelId last_id;
    bool *used;          /* during a census, by id */
    LabelId census_left; /* the ids up to this one have yet to be judged */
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
    g_free(labels->used);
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

uint64_t labels_key(const LabelTable *labels, Span anchor, Span rel)
{
    const uint64_t key =
        memo_key(anchor, rel.length > 0 ? memo_key(rel, labels->seed) : labels->seed);
    memo_prefetch(&labels->known, key);
    return key;
}

static void mark_used(LabelTable *labels, LabelId id)
{
    if (labels->used && id <= labels->census_left)
        labels->used[id] = true;
}

static void remember(LabelTable *labels, uint64_t key, LabelId id)
{
    memo_put(&labels->known, key, id);
    mark_used(labels, id);
}

LabelId labels_intern(LabelTable *labels, uint64_t key, Span anchor, Span rel)
{
    if (anchor.length == 0 && rel.length == 0)
        return 0;
    uint64_t id = 0;
    if (!memo_get(&labels->known, key, &id)) {
        id = add_label(labels, anchor, rel);
        remember(labels, key, (LabelId)id);
    }
    return (LabelId)id;
}

char *labels_anchor(Db *db, LabelId id)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT anchor FROM label WHERE id = ?", DB_ARGS(DB_INT(id)));
    return db_next(db, rows) ? span_dup(db_text(rows, 0)) : NULL;
}

void labels_recall(LabelTable *labels, const StoredLink *links, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autoptr(DbRows) rows = db_query(labels->db, "SELECT anchor, rel FROM label WHERE id = ?",
                                          DB_ARGS(DB_INT(links[i].label)));
        if (db_next(labels->db, rows))
            remember(labels, labels_key(labels, db_text(rows, 0), db_text(rows, 1)),
                     links[i].label);
    }
}

/* With the memo emptied, every label that is handed out from now on passes through remember(). */
void labels_begin_census(LabelTable *labels)
{
    memo_clear(&labels->known);
    memo_init(&labels->known, LABEL_MEMO_SLOTS);
    labels->census_left = labels->last_id;
    labels->used = g_new0(bool, (size_t)labels->last_id + 1);
}

void labels_count_used(LabelTable *labels, const StoredLink *links, size_t count)
{
    for (size_t i = 0; i < count; i++)
        mark_used(labels, links[i].label);
}

bool labels_drop_some_unused(LabelTable *labels)
{
    db_batch_flush(labels->new_rows);
    for (int step = 0; step < LABELS_PER_DROP && labels->census_left > 0;
         step++, labels->census_left--)
        if (!labels->used[labels->census_left])
            db_run(labels->db, "DELETE FROM label WHERE id = ?",
                   DB_ARGS(DB_INT(labels->census_left)));
    if (labels->census_left == 0)
        g_clear_pointer(&labels->used, g_free);
    return labels->census_left > 0;
}
