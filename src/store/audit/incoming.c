/* A row of the index covers targets with consecutive ids, so that there are few rows to write. Its
 * blob is 32-bit little-endian numbers: for each target, how many sources it has and then those. */
#include "store/audit/incoming.h"

#include "store/link_list.h"

/* One more than the revision that the index is of, so that 0 means none. */
#define META_INCOMING_REVISION "incoming_revision"

/* Numbers in a row at most, unless they are all one target's. */
enum {
    ROW_LENGTH = 8192
};

typedef struct {
    UrlId last_source; /* so that a page's repeated links count once */
    uint32_t count;
    size_t next; /* where in `blobs` its next source goes */
} Target;

struct Incoming {
    Target *targets;
    size_t target_count;
    uint32_t *blobs; /* of all rows, end to end; NULL while sources are being counted */
};

static void add_page(UrlId source, const GArray *links, void *user)
{
    const Incoming *incoming = user;
    for (guint i = 0; i < links->len; i++) {
        const UrlId id = g_array_index(links, StoredLink, i).target;
        if (id >= incoming->target_count || incoming->targets[id].last_source == source)
            continue;
        Target *target = &incoming->targets[id];
        target->last_source = source;
        if (incoming->blobs)
            incoming->blobs[target->next++] = GUINT32_TO_LE(source);
        else
            target->count++;
    }
}

static void make_room(Incoming *incoming)
{
    size_t length = incoming->target_count;
    for (size_t id = 0; id < incoming->target_count; id++)
        length += incoming->targets[id].count;
    incoming->blobs = g_new(uint32_t, length);
    for (size_t id = 0, at = 0; id < incoming->target_count; id++) {
        const uint32_t count = incoming->targets[id].count;
        incoming->blobs[at] = GUINT32_TO_LE(count);
        incoming->targets[id] = (Target){.count = count, .next = at + 1};
        at += 1 + count;
    }
}

static void write_rows(Db *db, const Incoming *incoming)
{
    const uint32_t *blob = incoming->blobs;
    for (size_t id = 0; id < incoming->target_count;) {
        const size_t first = id;
        size_t length = 0;
        do
            length += 1 + incoming->targets[id++].count;
        while (id < incoming->target_count && length + incoming->targets[id].count < ROW_LENGTH);
        const Span bytes = {(const char *)blob, length * sizeof *blob};
        db_run(db, "INSERT INTO incoming VALUES (?, ?)", DB_ARGS(DB_INT(first), DB_BLOB(bytes)));
        blob += length;
    }
}

bool incoming_is_stored(Db *db)
{
    return db_meta(db, META_INCOMING_REVISION) == db_meta(db, META_REVISION) + 1;
}

Incoming *incoming_new(Db *db)
{
    const int64_t last_id = db_scalar(db, "SELECT max(id) FROM url", DB_NO_ARGS);
    const size_t count = (size_t)CLAMP(last_id, 0, SCHEMA_MAX_ID) + 1;
    Incoming *incoming = g_new(Incoming, 1);
    *incoming = (Incoming){g_new0(Target, count), count, NULL};
    link_list_each(db, add_page, incoming);
    make_room(incoming);
    link_list_each(db, add_page, incoming);
    return incoming;
}

void incoming_free(Incoming *incoming)
{
    g_free(incoming->targets);
    g_free(incoming->blobs);
    g_free(incoming);
}

void incoming_store(Db *db)
{
    if (incoming_is_stored(db))
        return;
    g_autoptr(Incoming) incoming = incoming_new(db);
    db_run(db, "DELETE FROM incoming", DB_NO_ARGS);
    write_rows(db, incoming);
    db_set_meta(db, META_INCOMING_REVISION, db_meta(db, META_REVISION) + 1);
}

static uint32_t number_at(const char *blob, size_t index)
{
    uint32_t number = 0;
    memcpy(&number, blob + index * sizeof number, sizeof number);
    return GUINT32_FROM_LE(number);
}

static void append_sources(const char *blob, size_t first, size_t end, GArray *sources)
{
    for (size_t i = first; i < end; i++) {
        const UrlId source = number_at(blob, i);
        g_array_append_val(sources, source);
    }
}

static void read_own(const Incoming *own, UrlId id, GArray *sources)
{
    const Target target = id < own->target_count ? own->targets[id] : (Target){0};
    append_sources((const char *)own->blobs, target.next - target.count, target.next, sources);
}

static void read_stored(Db *db, UrlId target, GArray *sources)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT first, sources FROM incoming WHERE first <= ? ORDER BY first DESC",
                 DB_ARGS(DB_INT(target)));
    if (!db_next(db, rows))
        return;
    const char *blob = sqlite3_column_blob(rows, 1);
    const size_t length = (size_t)sqlite3_column_bytes(rows, 1) / sizeof(uint32_t);
    size_t at = 0;
    for (int64_t id = db_int(rows, 0); id < target && at < length; id++)
        at += (size_t)number_at(blob, at) + 1;
    const size_t end = at < length ? MIN(at + 1 + number_at(blob, at), length) : 0;
    append_sources(blob, at + 1, end, sources);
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

GArray *incoming_sources(Db *db, const Incoming *own, UrlId target)
{
    GArray *sources = g_array_new(FALSE, FALSE, sizeof(UrlId));
    if (own)
        read_own(own, target, sources);
    else if (incoming_is_stored(db))
        read_stored(db, target, sources);
    else
        link_list_each(db, scan_page, &(Scan){target, sources});
    return sources;
}
