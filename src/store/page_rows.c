#include "store/page_rows.h"

#include "base/units.h"
#include "store/schema.h"
#include "store/view_rows.h"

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

const char *const page_columns[] = {"id",         "url",          "host",        "state",
                                    "reason",     "status",       "depth",       "content_type",
                                    "size",       "title",        "fetched_at",  "noindex",
                                    "in_sitemap", "duplicate_of", "duration_ms", NULL};

struct PageRows {
    Db *db;
    GHashTable *originals; /* from the UrlId of a duplicate to that of its original */
    DbRows *pages;

    /* The latest of each; their rows hold the text that the cells point to. */
    DbRows *host;
    int64_t host_id;
    DbValue host_name;
    DbValue host_reason;
    DbRows *original;

    int64_t day; /* which the start of `time` spells */
    UnitsText time;

    DbValue cells[CELL_COUNT];
};

/* The index gives each group of equal pages together, the original first. */
static GHashTable *find_originals(Db *db)
{
    GHashTable *originals = g_hash_table_new(NULL, NULL);
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT id, fingerprint FROM answer WHERE fingerprint IS NOT"
                                      " NULL ORDER BY fingerprint, url_length, id",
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

PageRows *page_rows_open(Db *db)
{
    PageRows *rows = g_new0(PageRows, 1);
    rows->db = db;
    rows->originals = find_originals(db);
    rows->host_id = INT64_MIN;
    rows->day = INT64_MIN;
    /* One column a cell: the cell itself, or what it is made from. */
    rows->pages = db_query(db,
                           "SELECT u.id, u.url, u.host, u.state, u.reason, a.status, u.depth,"
                           " a.content_type, a.size, a.title, a.fetched_at, a.noindex, u.flags,"
                           " NULL, a.duration / 1000"
                           " FROM url u LEFT JOIN answer a ON a.id = u.id ORDER BY u.url",
                           DB_NO_ARGS);
    return rows;
}

void page_rows_free(PageRows *rows)
{
    db_rows_end(rows->pages);
    db_rows_end(rows->host);
    db_rows_end(rows->original);
    g_hash_table_unref(rows->originals);
    g_free(rows);
}

/* In the order of URLs a host's pages come together. */
static void turn_to_host(PageRows *rows, int64_t id)
{
    if (id == rows->host_id)
        return;
    db_rows_end(rows->host);
    rows->host =
        db_query(rows->db, "SELECT name, reason FROM host WHERE id = ?", DB_ARGS(DB_INT(id)));
    const bool found = db_next(rows->db, rows->host);
    rows->host_id = id;
    rows->host_name = found ? view_cell(rows->host, 0) : DB_NULL;
    rows->host_reason = found ? view_cell(rows->host, 1) : DB_NULL;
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
    static const char *const states[] = {"queued", "fetched", "failed", "skipped"};
    const uint64_t state = (uint64_t)db_int(rows->pages, CELL_STATE);
    turn_to_host(rows, db_int(rows->pages, CELL_HOST));

    DbValue *cells = rows->cells;
    cells[CELL_ID] = DB_INT(db_int(rows->pages, CELL_ID));
    cells[CELL_URL] = DB_SPAN(db_text(rows->pages, CELL_URL));
    cells[CELL_HOST] = rows->host_name;
    cells[CELL_STATE] = DB_TEXT(states[MIN(state, STATE_SKIPPED)]);
    cells[CELL_REASON] =
        state == STATE_QUEUED ? rows->host_reason : view_cell(rows->pages, CELL_REASON);
    cells[CELL_DEPTH] = view_cell(rows->pages, CELL_DEPTH);
    cells[CELL_IN_SITEMAP] = DB_INT((flags & URL_IN_SITEMAP) != 0);
}

static void read_answer(PageRows *rows)
{
    static const int copied[] = {CELL_STATUS, CELL_CONTENT_TYPE, CELL_SIZE, CELL_TITLE,
                                 CELL_DURATION};
    const bool answered = !db_is_null(rows->pages, CELL_STATUS);

    DbValue *cells = rows->cells;
    for (size_t i = 0; i < G_N_ELEMENTS(copied); i++)
        cells[copied[i]] = answered ? view_cell(rows->pages, copied[i]) : DB_NULL;
    cells[CELL_FETCHED_AT] =
        answered ? time_text(rows, db_int(rows->pages, CELL_FETCHED_AT)) : DB_NULL;
    cells[CELL_NOINDEX] = DB_INT(answered ? db_int(rows->pages, CELL_NOINDEX) : 0);
    cells[CELL_DUPLICATE_OF] =
        answered ? original_of(rows, (UrlId)cells[CELL_ID].integer) : DB_NULL;
}

const DbValue *page_rows_next(PageRows *rows)
{
    while (db_next(rows->db, rows->pages)) {
        const int64_t flags = db_int(rows->pages, CELL_IN_SITEMAP);
        if (flags & URL_SITEMAP)
            continue;
        read_url(rows, flags);
        read_answer(rows);
        return rows->cells;
    }
    return NULL;
}
