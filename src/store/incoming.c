/* A row of the index covers BLOCK_SIZE targets with consecutive ids, so that there are few rows to
 * write. Its blob is 32-bit little-endian numbers: how many sources each target has, then all those
 * sources, target by target. */
#include "store/incoming.h"

#include "store/link_list.h"

/* One more than the revision that the index is of, so that 0 means none. */
#define META_INCOMING_REVISION "incoming_revision"

enum {
    BLOCK_SIZE = 64
};

typedef void PageLinksFn(UrlId source, const GArray *links, void *user);

static void each_page(Db *db, PageLinksFn *visit, void *user)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT id, target_bits, links FROM link_list ORDER BY id", DB_NO_ARGS);
    while (db_next(db, rows)) {
        link_list_unpack(db_int(rows, 1), db_text(rows, 2), links);
        visit((UrlId)db_int(rows, 0), links, user);
    }
}

typedef struct {
    UrlId last_source; /* so that a page's repeated links count once */
    uint32_t count;
    size_t next; /* where in `blobs` its next source goes */
} Target;

typedef struct {
    Target *targets;
    size_t target_count; /* whole blocks */
    uint32_t *blobs;     /* of all rows, end to end; NULL while sources are being counted */
} Builder;

static void add_page(UrlId source, const GArray *links, void *user)
{
    const Builder *builder = user;
    for (guint i = 0; i < links->len; i++) {
        const UrlId id = g_array_index(links, StoredLink, i).target;
        if (id >= builder->target_count || builder->targets[id].last_source == source)
            continue;
        Target *target = &builder->targets[id];
        target->last_source = source;
        if (builder->blobs)
            builder->blobs[target->next++] = GUINT32_TO_LE(source);
        else
            target->count++;
    }
}

static void make_room(Builder *builder)
{
    size_t length = 0;
    for (size_t id = 0; id < builder->target_count; id++) {
        Target *target = &builder->targets[id];
        length += id % BLOCK_SIZE == 0 ? BLOCK_SIZE : 0;
        *target = (Target){.count = target->count, .next = length};
        length += target->count;
    }
    builder->blobs = g_new(uint32_t, length);
}

static void write_blocks(Db *db, const Builder *builder)
{
    uint32_t *blob = builder->blobs;
    for (size_t block = 0; block < builder->target_count / BLOCK_SIZE; block++) {
        size_t length = BLOCK_SIZE;
        for (size_t i = 0; i < BLOCK_SIZE; i++) {
            const uint32_t count = builder->targets[block * BLOCK_SIZE + i].count;
            blob[i] = GUINT32_TO_LE(count);
            length += count;
        }
        const Span bytes = {(const char *)blob, length * sizeof *blob};
        db_run(db, "INSERT INTO incoming VALUES (?, ?)", DB_ARGS(DB_INT(block), DB_BLOB(bytes)));
        blob += length;
    }
}

bool incoming_is_indexed(Db *db)
{
    return db_meta(db, META_INCOMING_REVISION) == db_meta(db, META_REVISION) + 1;
}

void incoming_store(Db *db)
{
    if (incoming_is_indexed(db))
        return;
    const int64_t last_id = db_scalar(db, "SELECT max(id) FROM url", DB_NO_ARGS);
    const size_t count = ((size_t)CLAMP(last_id, 0, SCHEMA_MAX_ID) / BLOCK_SIZE + 1) * BLOCK_SIZE;
    Builder builder = {g_new0(Target, count), count, NULL};
    each_page(db, add_page, &builder);
    make_room(&builder);
    each_page(db, add_page, &builder);

    db_run(db, "DELETE FROM incoming", DB_NO_ARGS);
    write_blocks(db, &builder);
    db_set_meta(db, META_INCOMING_REVISION, db_meta(db, META_REVISION) + 1);
    g_free(builder.targets);
    g_free(builder.blobs);
}

static uint32_t number_at(const char *blob, size_t index)
{
    uint32_t number = 0;
    memcpy(&number, blob + index * sizeof number, sizeof number);
    return GUINT32_FROM_LE(number);
}

static void read_index(Db *db, UrlId target, GArray *sources)
{
    g_autoptr(DbRows) rows = db_query(db, "SELECT sources FROM incoming WHERE block = ?",
                                      DB_ARGS(DB_INT(target / BLOCK_SIZE)));
    if (!db_next(db, rows))
        return;
    const char *blob = sqlite3_column_blob(rows, 0);
    const size_t length = (size_t)sqlite3_column_bytes(rows, 0) / sizeof(uint32_t);
    if (length < BLOCK_SIZE)
        return;
    size_t first = BLOCK_SIZE;
    for (size_t i = 0; i < target % BLOCK_SIZE; i++)
        first += number_at(blob, i);
    const size_t end = MIN(first + number_at(blob, target % BLOCK_SIZE), length);
    for (size_t i = first; i < end; i++) {
        const UrlId source = number_at(blob, i);
        g_array_append_val(sources, source);
    }
}

typedef struct {
    UrlId target;
    GArray *sources;
} Scan;

static void scan_page(UrlId source, const GArray *links, void *user)
{
    const Scan *scan = user;
    for (guint i = 0; i < links->len; i++)
        if (g_array_index(links, StoredLink, i).target == scan->target) {
            g_array_append_val(scan->sources, source);
            return;
        }
}

GArray *incoming_sources(Db *db, UrlId target)
{
    GArray *sources = g_array_new(FALSE, FALSE, sizeof(UrlId));
    if (incoming_is_indexed(db))
        read_index(db, target, sources);
    else
        each_page(db, scan_page, &(Scan){target, sources});
    return sources;
}
