#include "store/views/page_rows.h"

#include "base/units.h"
#include "store/schema.h"
#include "store/tally.h"
#include "store/views/view_rows.h"

#include <math.h>

enum {
    CELL_ID,
    CELL_URL,
    CELL_HOST,
    CELL_STATE,
    CELL_REASON,
    CELL_STATUS,
    CELL_DEPTH,
    CELL_CONTENT_TYPE,
    CELL_SIZE,
    CELL_TITLE,
    CELL_FETCHED_AT,
    CELL_NOINDEX,
    CELL_IN_SITEMAP,
    CELL_DUPLICATE_OF,
    CELL_DURATION,
    CELL_COUNT
};
G_STATIC_ASSERT(CELL_COUNT == PAGE_COLUMN_COUNT);

const char *const page_columns[] = {"id",         "url",          "host",        "state",
                                    "reason",     "status",       "depth",       "content_type",
                                    "size",       "title",        "fetched_at",  "noindex",
                                    "in_sitemap", "duplicate_of", "duration_ms", NULL};

#define CACHED_HOSTS 4096

typedef struct {
    int64_t id;
    char *name; /* NULL in an empty slot */
    char *reason;
} CachedHost;

struct PageRows {
    Db *db;
    GHashTable *originals; /* from the UrlId of a duplicate to that of its original */
    CachedHost hosts[CACHED_HOSTS];

    /* The current rows of these hold the text that the cells point to. */
    DbRows *urls;
    DbRows *answers;
    DbRows *original;
    int64_t answer_id; /* of the current answer; INT64_MAX after the last */

    int64_t day; /* which the start of `time` spells */
    UnitsText time;

    DbValue cells[CELL_COUNT];
};

/* The index gives each group of equal pages together, the original first. */
static GHashTable *find_originals(Db *db)
{
    GHashTable *originals = g_hash_table_new(NULL, NULL);
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT id, fingerprint FROM response WHERE fingerprint IS NOT"
                 " NULL ORDER BY fingerprint, precedence, id",
                 DB_NO_ARGS);
    UrlId original = 0;
    int64_t fingerprint = 0;
    while (db_next(db, rows)) {
        const UrlId id = (UrlId)db_int(rows, 0);
        if (original != 0 && db_int(rows, 1) == fingerprint) {
            g_hash_table_insert(originals, GUINT_TO_POINTER(id), GUINT_TO_POINTER(original));
        } else {
            original = id;
            fingerprint = db_int(rows, 1);
        }
    }
    return originals;
}

/* The columns of the two queries, which are joined by walking them side by side. */
enum {
    URL_ID,
    URL_URL,
    URL_HOST,
    URL_STATE,
    URL_REASON,
    URL_DEPTH,
    URL_FLAGS
};
enum {
    ANSWER_ID,
    ANSWER_STATUS,
    ANSWER_CONTENT_TYPE,
    ANSWER_SIZE,
    ANSWER_TITLE,
    ANSWER_FETCHED_AT,
    ANSWER_NOINDEX,
    ANSWER_DURATION
};

PageRows *page_rows_open(Db *db)
{
    PageRows *rows = g_new0(PageRows, 1);
    rows->db = db;
    rows->originals = find_originals(db);
    rows->urls = db_query(
        db, "SELECT id, url, host, state, reason, depth, flags FROM url ORDER BY id", DB_NO_ARGS);
    rows->answers = db_query(db,
                             "SELECT id, status, content_type, size, title, fetched_at, noindex,"
                             " duration / 1000 FROM response ORDER BY id",
                             DB_NO_ARGS);
    rows->answer_id = INT64_MIN;
    rows->day = INT64_MIN;
    return rows;
}

void page_rows_free(PageRows *rows)
{
    db_rows_end(rows->urls);
    db_rows_end(rows->answers);
    db_rows_end(rows->original);
    g_hash_table_unref(rows->originals);
    for (size_t i = 0; i < CACHED_HOSTS; i++) {
        g_free(rows->hosts[i].name);
        g_free(rows->hosts[i].reason);
    }
    g_free(rows);
}

static const CachedHost *find_host(PageRows *rows, int64_t id)
{
    CachedHost *host = &rows->hosts[(uint64_t)id % CACHED_HOSTS];
    if (host->name && host->id == id)
        return host;
    g_free(host->name);
    g_free(host->reason);
    *host = (CachedHost){.id = id};
    g_autoptr(DbRows) found =
        db_query(rows->db, "SELECT name, reason FROM host WHERE id = ?", DB_ARGS(DB_INT(id)));
    if (db_next(rows->db, found)) {
        host->name = span_dup(db_text(found, 0));
        host->reason = span_dup(db_text(found, 1));
    }
    return host;
}

static DbValue original_of(PageRows *rows, UrlId id)
{
    const UrlId original =
        GPOINTER_TO_UINT(g_hash_table_lookup(rows->originals, GUINT_TO_POINTER(id)));
    if (original == 0)
        return DB_NULL;
    db_rows_end(rows->original);
    rows->original = db_query(rows->db, "SELECT url AS original FROM url WHERE id = ?",
                              DB_ARGS(DB_INT(original)));
    return db_next(rows->db, rows->original) ? view_cell(rows->original, 0) : DB_NULL;
}

/* As SQLite rounds it: in floating point, on the scale of Julian days. */
static Usec round_to_millisecond(Usec moment)
{
    const int64_t julian_1970 = 210866760000000;
    const double julian = (double)moment / 1e6 * 1000 + (double)julian_1970;
    return MILLISECONDS((int64_t)floor(julian + 0.5) - julian_1970);
}

/* Returns the place after the digits and `after`. */
static char *put_digits(char *at, int64_t number, int digits, char after)
{
    for (int place = digits - 1; place >= 0; place--, number /= 10)
        at[place] = (char)('0' + number % 10);
    at[digits] = after;
    return at + digits + 1;
}

/* 2027-01-02T09:30:00.000Z. The calendar is asked only when the day changes. */
static DbValue time_text(PageRows *rows, Usec stored)
{
    const Usec year_10000 = SECONDS(253402300800);
    if (stored < 0 || stored >= year_10000 - SECONDS(1))
        return DB_NULL;
    const Usec moment = round_to_millisecond(stored);
    if (moment / DAYS(1) != rows->day) {
        rows->day = moment / DAYS(1);
        rows->time = units_date(moment);
    }
    char *at = rows->time.text + strlen("2027-01-02T");
    at = put_digits(at, moment / HOURS(1) % 24, 2, ':');
    at = put_digits(at, moment / MINUTES(1) % 60, 2, ':');
    at = put_digits(at, moment / SECONDS(1) % 60, 2, '.');
    at = put_digits(at, moment / MILLISECONDS(1) % 1000, 3, 'Z');
    const Span text = {rows->time.text, (size_t)(at - rows->time.text)};
    return DB_SPAN(text);
}

static void read_url(PageRows *rows, int64_t flags)
{
    const uint64_t state = (uint64_t)db_int(rows->urls, URL_STATE);
    const CachedHost *host = find_host(rows, db_int(rows->urls, URL_HOST));

    DbValue *cells = rows->cells;
    cells[CELL_ID] = DB_INT(db_int(rows->urls, URL_ID));
    cells[CELL_URL] = view_cell(rows->urls, URL_URL);
    cells[CELL_HOST] = DB_TEXT(host->name);
    cells[CELL_STATE] = DB_TEXT(tally_state_name((UrlState)MIN(state, STATE_SKIPPED)));
    cells[CELL_REASON] =
        state == STATE_QUEUED ? DB_TEXT(host->reason) : view_cell(rows->urls, URL_REASON);
    cells[CELL_DEPTH] = view_cell(rows->urls, URL_DEPTH);
    cells[CELL_IN_SITEMAP] = DB_INT((flags & URL_IN_SITEMAP) != 0);
}

static bool find_answer(PageRows *rows, int64_t id)
{
    while (rows->answer_id < id)
        rows->answer_id =
            db_next(rows->db, rows->answers) ? db_int(rows->answers, ANSWER_ID) : INT64_MAX;
    return rows->answer_id == id;
}

static void read_answer(PageRows *rows, int64_t id)
{
    DbValue *cells = rows->cells;
    if (!find_answer(rows, id)) {
        cells[CELL_STATUS] = cells[CELL_CONTENT_TYPE] = cells[CELL_SIZE] = cells[CELL_TITLE] =
            cells[CELL_FETCHED_AT] = cells[CELL_DUPLICATE_OF] = cells[CELL_DURATION] = DB_NULL;
        cells[CELL_NOINDEX] = DB_INT(0);
        return;
    }
    cells[CELL_STATUS] = DB_INT(db_int(rows->answers, ANSWER_STATUS));
    cells[CELL_CONTENT_TYPE] = view_cell(rows->answers, ANSWER_CONTENT_TYPE);
    cells[CELL_SIZE] = view_cell(rows->answers, ANSWER_SIZE);
    cells[CELL_TITLE] = view_cell(rows->answers, ANSWER_TITLE);
    cells[CELL_FETCHED_AT] = time_text(rows, db_int(rows->answers, ANSWER_FETCHED_AT));
    cells[CELL_NOINDEX] = DB_INT(db_int(rows->answers, ANSWER_NOINDEX));
    cells[CELL_DUPLICATE_OF] = original_of(rows, (UrlId)id);
    cells[CELL_DURATION] = view_cell(rows->answers, ANSWER_DURATION);
}

const DbValue *page_rows_next(PageRows *rows)
{
    while (db_next(rows->db, rows->urls)) {
        const int64_t flags = db_int(rows->urls, URL_FLAGS);
        if (flags & URL_SITEMAP)
            continue;
        read_url(rows, flags);
        read_answer(rows, rows->cells[CELL_ID].integer);
        return rows->cells;
    }
    return NULL;
}

DbRows *page_rows_ids_by_url(Db *db)
{
    return db_query(db, "SELECT id AS page FROM url ORDER BY url", DB_NO_ARGS);
}
