#include "store/search/catalogue.h"

#include "base/log.h"
#include "store/search/fts.h"
#include "store/search/referrals.h"
#include "web/text/page_name.h"

#include <math.h>

/* Ranks are stored in these steps, so that rounding errors do not decide between equal pages. */
#define STEPS 1000000.0
#define ANCHOR_DIVIDER " · "
#define PROGRESS_INTERVAL 4096

typedef struct {
    Db *db;
    Referrals *referrals;
    GArray *anchors;
    GString *indexed; /* the anchors as they are searched */
    GString *shown;
} Builder;

static void create_tables(Db *db, const char *schema)
{
    g_autofree char *sql = g_strdup_printf(
        "DROP TABLE IF EXISTS %1$s.search_name;"
        "DROP TABLE IF EXISTS %1$s.search_page;"
        "DROP TABLE IF EXISTS %1$s.search_anchor;"
        "CREATE VIRTUAL TABLE %1$s.search_name USING fts5(title, url, anchors, " FTS_OPTIONS ";"
        "CREATE TABLE %1$s.search_page (id INTEGER PRIMARY KEY, place, title_words, url_words,"
        " anchor_words, content_words, link_rank, type);"
        "CREATE TABLE %1$s.search_anchor (id INTEGER PRIMARY KEY, text)",
        schema);
    db_script(db, sql);
}

/* An anchor counts once more each time that the pages which use it grow fourfold. */
static void spell_anchors(Builder *builder, UrlId id)
{
    referrals_anchors(builder->referrals, id, builder->anchors);
    g_string_truncate(builder->indexed, 0);
    g_string_truncate(builder->shown, 0);
    for (guint i = 0; i < builder->anchors->len; i++) {
        const Anchor *anchor = &g_array_index(builder->anchors, Anchor, i);
        for (uint32_t pages = anchor->pages; pages > 0; pages /= 4)
            g_string_append_c(g_string_append(builder->indexed, anchor->text), FTS_GAP);
        g_string_append(builder->shown, i > 0 ? ANCHOR_DIVIDER : "");
        g_string_append(builder->shown, anchor->text);
    }
}

static uint64_t count_words(Span text)
{
    Words words;
    words_start(&words, text);
    uint64_t count = 0;
    for (Word word; words_next(&words, &word);)
        count++;
    return count;
}

static void add_page(Builder *builder, DbRows *row, uint32_t place)
{
    Db *db = builder->db;
    const UrlId id = (UrlId)db_int(row, 0);
    const Span url = db_text(row, 1);
    const Span title = db_text(row, 2);
    g_autofree char *readable_url = page_name_readable(url);
    spell_anchors(builder, id);

    const uint64_t before = fts_words_read();
    db_run(db, "INSERT OR FAIL INTO search_name (rowid, title, url, anchors) VALUES (?, ?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_SPAN(title), DB_TEXT(readable_url),
                   DB_SPAN(span_of_string(builder->indexed))));
    const uint64_t title_words = count_words(title);
    const uint64_t url_words = count_words(span_of(readable_url));
    const uint64_t anchor_words = fts_words_read() - before - title_words - url_words;
    db_run(db, "INSERT OR FAIL INTO search_page VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_INT(place), DB_INT(title_words), DB_INT(url_words),
                   DB_INT(anchor_words), db_is_null(row, 3) ? DB_NULL : DB_INT(db_int(row, 3)),
                   DB_INT(round(referrals_rank(builder->referrals, id) * STEPS)),
                   DB_INT(round(page_name_standing(url) * STEPS))));
    if (builder->shown->len > 0)
        db_run(db, "INSERT OR FAIL INTO search_anchor VALUES (?, ?)",
               DB_ARGS(DB_INT(id), DB_SPAN(span_of_string(builder->shown))));
}

/* By UrlId, of uint32_t. */
static GArray *places_by_url(Db *db)
{
    GArray *places = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_autoptr(DbRows) rows = db_query(db, "SELECT id FROM url ORDER BY url", DB_NO_ARGS);
    for (uint32_t place = 0; db_next(db, rows); place++) {
        const UrlId id = (UrlId)db_int(rows, 0) & SCHEMA_MAX_ID;
        g_array_set_size(places, MAX(places->len, id + 1));
        g_array_index(places, uint32_t, id) = place;
    }
    return places;
}

void catalogue_build(Db *db, const char *schema)
{
    create_tables(db, schema);
    g_autoptr(Referrals) referrals = referrals_read(db);
    g_autoptr(GArray) places = places_by_url(db);
    g_autoptr(GArray) anchors = g_array_new(FALSE, FALSE, sizeof(Anchor));
    g_autoptr(GString) indexed = g_string_new(NULL);
    g_autoptr(GString) shown = g_string_new(NULL);
    Builder builder = {db, referrals, anchors, indexed, shown};

    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT id, url, title, (SELECT words FROM search_entry e WHERE e.id = s.id)"
                 " FROM searchable s WHERE id BETWEEN 1 AND ? ORDER BY id",
                 DB_ARGS(DB_INT((int64_t)places->len - 1)));
    for (uint32_t done = 0; db_next(db, rows); done++) {
        if (done % PROGRESS_INTERVAL == 0)
            log_progress("indexing titles and anchors: %u pages", done);
        add_page(&builder, rows, g_array_index(places, uint32_t, db_int(rows, 0)));
    }
}

bool catalogue_read(Db *db, UrlId id, CataloguePage *page)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT title_words, url_words, anchor_words, content_words, place, link_rank,"
                 " type FROM search_page WHERE id = ?",
                 DB_ARGS(DB_INT(id)));
    if (!db_next(db, rows))
        return false;
    for (int field = 0; field < FIELD_COUNT; field++)
        page->words[field] = (uint32_t)db_int(rows, field);
    page->place = (uint32_t)db_int(rows, FIELD_COUNT);
    page->link_rank = (double)db_int(rows, FIELD_COUNT + 1) / STEPS;
    page->type = (double)db_int(rows, FIELD_COUNT + 2) / STEPS;
    return true;
}
