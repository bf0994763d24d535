#include "store/url_index.h"

#include "base/bloom.h"
#include "base/hash.h"

enum {
    GENERATIONS = (SCHEMA_MAX_ID >> URL_GENERATION_BITS) + 1,
    /* 16 bits a URL: one absent URL in 200 costs a seek all the same. */
    FILTER_WORDS = 1 << (URL_GENERATION_BITS - 2),
    /* Reading a filter costs more than the few look-ups of a command such as `why`. */
    MISSES_BEFORE_READING = 16,
    /* SQLite allows 500 terms in a compound query. */
    MAX_MERGED_GENERATIONS = 400,
};

#define FILTER_BYTES (FILTER_WORDS * sizeof(uint64_t))

/* A generation without a filter is always searched. The newest has none yet. Neither has generation
 * 0 of a file that was upgraded or imported, which holds all the rows of that time, however
 * many. */
typedef struct {
    Bloom filter;
    bool has_filter;
    uint64_t misses;
} Generation;

struct UrlIndex {
    Db *db;
    Generation generations[GENERATIONS];
};

UrlIndex *url_index_new(Db *db)
{
    UrlIndex *index = g_new0(UrlIndex, 1);
    index->db = db;
    return index;
}

void url_index_free(UrlIndex *index)
{
    for (size_t i = 0; i < GENERATIONS; i++)
        bloom_clear(&index->generations[i].filter);
    g_free(index);
}

/* A damaged filter would make known URLs seem new, so it is ignored. */
static bool read_filter(Db *db, unsigned number, Bloom *filter)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT checksum, bits FROM url_filter WHERE generation = ?", DB_ARGS(DB_INT(number)));
    if (!db_next(db, rows))
        return false;
    const char *bytes = sqlite3_column_blob(rows, 1);
    const Span bits = {bytes, (size_t)sqlite3_column_bytes(rows, 1)};
    if (bits.length != FILTER_BYTES || hash_fingerprint(bits) != (uint64_t)db_int(rows, 0))
        return false;
    *filter = (Bloom){g_memdup2(bits.data, bits.length), FILTER_WORDS};
    return true;
}

static bool is_empty(Db *db, unsigned number)
{
    return !db_scalar(db, "SELECT 1 FROM url WHERE generation = ?", DB_ARGS(DB_INT(number)));
}

/* Each generation waits for one miss more than the one before, so that no single look-up reads all
 * the filters. */
static void note_miss(UrlIndex *index, unsigned number)
{
    Generation *generation = &index->generations[number];
    if (!generation->has_filter && ++generation->misses == MISSES_BEFORE_READING + number)
        generation->has_filter =
            read_filter(index->db, number, &generation->filter) || is_empty(index->db, number);
}

static UrlId seek(Db *db, unsigned number, Span key)
{
    return (UrlId)db_scalar(db, "SELECT id FROM url WHERE generation = ? AND url = ?",
                            DB_ARGS(DB_INT(number), DB_SPAN(key)));
}

UrlId url_index_find(UrlIndex *index, Span key, UrlId last_id)
{
    const uint64_t hash = hash_fingerprint(key);
    const unsigned newest = url_generation(MIN(last_id, SCHEMA_MAX_ID));
    for (unsigned number = 0; number < newest; number++) {
        const Generation *generation = &index->generations[number];
        if (generation->has_filter && !bloom_may_hold(&generation->filter, hash))
            continue;
        const UrlId id = seek(index->db, number, key);
        if (id)
            return id;
        note_miss(index, number);
    }
    return seek(index->db, newest, key);
}

void url_index_seal(UrlIndex *index, unsigned generation)
{
    Db *db = index->db;
    Bloom filter = {g_new0(uint64_t, FILTER_WORDS), FILTER_WORDS};
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT url FROM url WHERE generation = ?", DB_ARGS(DB_INT(generation)));
    while (db_next(db, rows))
        bloom_add(&filter, hash_fingerprint(db_text(rows, 0)));
    const Span bits = {(const char *)filter.words, FILTER_BYTES};
    db_run(db, "REPLACE INTO url_filter VALUES (?, ?, ?)",
           DB_ARGS(DB_INT(generation), DB_INT(hash_fingerprint(bits)), DB_BLOB(bits)));
    bloom_clear(&filter);
}

/* SQLite answers a sorted UNION ALL by merging its terms. The LIMIT makes it keep the order. */
DbRows *url_index_query_sorted(Db *db, const char *select)
{
    const int64_t newest = db_scalar(db, "SELECT max(generation) FROM url", DB_NO_ARGS);
    g_autoptr(GString) sql = g_string_new("WITH sorted AS (SELECT id, url FROM url");
    if (newest < MAX_MERGED_GENERATIONS) {
        g_string_append(sql, " WHERE generation = 0");
        for (int number = 1; number <= newest; number++)
            g_string_append_printf(sql, " UNION ALL SELECT id, url FROM url WHERE generation = %d",
                                   number);
    }
    g_string_append_printf(sql, " ORDER BY url LIMIT -1) %s", select);
    return db_query(db, g_intern_string(sql->str), DB_NO_ARGS);
}
