#include "store/anchors.h"

#include "base/hash.h"
#include "base/memo.h"
#include "store/db/batch.h"

#define ANCHOR_MEMO_SLOTS ((size_t)1 << 18)

enum {
    ANCHORS_PER_DROP = 20000
};

struct AnchorTable {
    Db *db;
    DbBatch *new_rows;
    Memo known;
    uint64_t seed;
    AnchorId last_id;
    bool may_lack_last;   /* the row of `last_id` may have been dropped */
    bool *used;           /* during a census, by id */
    AnchorId census_left; /* the ids up to this one have yet to be judged */
};

AnchorTable *anchors_open(Db *db)
{
    AnchorTable *anchors = g_new0(AnchorTable, 1);
    anchors->db = db;
    anchors->new_rows = db_batch_new(db, "INSERT OR FAIL INTO anchor (anchor, rel) VALUES ", 2);
    memo_init(&anchors->known, ANCHOR_MEMO_SLOTS);
    anchors->seed = hash_secret();
    anchors->last_id = (AnchorId)db_scalar(db, "SELECT max(id) FROM anchor", DB_NO_ARGS);
    return anchors;
}

void anchors_close(AnchorTable *anchors)
{
    db_batch_free(anchors->new_rows);
    memo_clear(&anchors->known);
    g_free(anchors->used);
    g_free(anchors);
}

void anchors_flush(AnchorTable *anchors)
{
    db_batch_flush(anchors->new_rows);
}

/* Leaves the id to SQLite where it can, since appending a row is quicker than seeking a given
 * id. */
static AnchorId add_anchor(AnchorTable *anchors, Span anchor, Span rel)
{
    if (anchors->last_id == SCHEMA_MAX_ID)
        db_fail(anchors->db, "it holds 268 million anchors, the most that one file can");
    anchors->last_id++;
    const DbValue anchor_value = DB_SPAN(anchor.data ? anchor : SPAN(""));
    const DbValue rel_value = DB_SPAN(rel.data ? rel : SPAN(""));
    if (anchors->may_lack_last)
        db_run(anchors->db, "INSERT OR FAIL INTO anchor VALUES (?, ?, ?)",
               DB_ARGS(DB_INT(anchors->last_id), anchor_value, rel_value));
    else
        db_batch_add(anchors->new_rows, DB_ARGS(anchor_value, rel_value));
    anchors->may_lack_last = false;
    return anchors->last_id;
}

uint64_t anchors_key(const AnchorTable *anchors, Span anchor, Span rel)
{
    const uint64_t key =
        memo_key(anchor, rel.length > 0 ? memo_key(rel, anchors->seed) : anchors->seed);
    memo_prefetch(&anchors->known, key);
    return key;
}

static void mark_used(AnchorTable *anchors, AnchorId id)
{
    if (anchors->used && id <= anchors->census_left)
        anchors->used[id] = true;
}

static void remember(AnchorTable *anchors, uint64_t key, AnchorId id)
{
    memo_put(&anchors->known, key, id);
    mark_used(anchors, id);
}

AnchorId anchors_intern(AnchorTable *anchors, uint64_t key, Span anchor, Span rel)
{
    if (anchor.length == 0 && rel.length == 0)
        return 0;
    uint64_t id = 0;
    if (!memo_get(&anchors->known, key, &id)) {
        id = add_anchor(anchors, anchor, rel);
        remember(anchors, key, (AnchorId)id);
    }
    return (AnchorId)id;
}

char *anchors_text(Db *db, AnchorId id)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT anchor FROM anchor WHERE id = ?", DB_ARGS(DB_INT(id)));
    return db_next(db, rows) ? span_dup(db_text(rows, 0)) : NULL;
}

void anchors_recall(AnchorTable *anchors, const StoredLink *links, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autoptr(DbRows) rows =
            db_query(anchors->db, "SELECT anchor, rel FROM anchor WHERE id = ?",
                     DB_ARGS(DB_INT(links[i].anchor_id)));
        if (db_next(anchors->db, rows))
            remember(anchors, anchors_key(anchors, db_text(rows, 0), db_text(rows, 1)),
                     links[i].anchor_id);
    }
}

/* With the memo emptied, every anchor that is handed out from now on passes through remember(). */
void anchors_begin_census(AnchorTable *anchors)
{
    memo_clear(&anchors->known);
    memo_init(&anchors->known, ANCHOR_MEMO_SLOTS);
    anchors->census_left = anchors->last_id;
    anchors->used = g_new0(bool, (size_t)anchors->last_id + 1);
}

void anchors_count_used(AnchorTable *anchors, const StoredLink *links, size_t count)
{
    for (size_t i = 0; i < count; i++)
        mark_used(anchors, links[i].anchor_id);
}

bool anchors_drop_some_unused(AnchorTable *anchors)
{
    db_batch_flush(anchors->new_rows);
    anchors->may_lack_last = true;
    for (int step = 0; step < ANCHORS_PER_DROP && anchors->census_left > 0;
         step++, anchors->census_left--)
        if (!anchors->used[anchors->census_left])
            db_run(anchors->db, "DELETE FROM anchor WHERE id = ?",
                   DB_ARGS(DB_INT(anchors->census_left)));
    if (anchors->census_left == 0)
        g_clear_pointer(&anchors->used, g_free);
    return anchors->census_left > 0;
}
