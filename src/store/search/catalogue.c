#include "store/search/catalogue.h"

#include "base/log.h"
#include "store/search/fts.h"
#include "store/search/inlinks.h"
#include "store/url_index.h"
#include "web/text/page_name.h"

#include <math.h>

#define ANCHOR_DIVIDER " · "

typedef struct {
    Db *db;
    Inlinks *inlinks;
    GArray *anchors;
    GString *indexed; /* the anchors as they are searched */
    GString *shown;
    PageFactsRow facts;
    CatalogueTotals totals; /* with sums in place of the means */
} Builder;

static void create_tables(Db *db, const char *schema)
{
    g_autofree char *sql =
        g_strdup_printf("DROP TABLE IF EXISTS %1$s.search_name;"
                        "DROP TABLE IF EXISTS %1$s.search_page;"
                        "DROP TABLE IF EXISTS %1$s.search_anchor;"
                        "CREATE TABLE %1$s.search_page (last INTEGER PRIMARY KEY, pages);"
                        "CREATE TABLE %1$s.search_anchor (id INTEGER PRIMARY KEY, text)",
                        schema);
    db_script(db, sql);
    fts_create(db, schema, "search_name", "title, url, anchors");
}

/* Writes out the page's anchors for the index and for snippets. In the index an anchor is repeated
 * once for each factor of four in the number of pages that use it: 1 page once, 4 twice, 16 three
 * times. */
static void spell_anchors(Builder *builder, UrlId id)
{
    inlinks_anchors(builder->inlinks, id, builder->anchors);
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

static uint32_t count_words(Span text)
{
    Words words;
    words_start(&words, text);
    uint32_t count = 0;
    for (Word word; words_next(&words, &word);)
        count++;
    return count;
}

/* Indexes the page's names, and counts their words. */
static void add_names(Builder *builder, Span url, Span title, PageFacts *page)
{
    g_autofree char *readable_url = page_name_readable(url);
    spell_anchors(builder, page->id);
    const uint64_t before = fts_words_read();
    db_run(builder->db,
           "INSERT OR FAIL INTO search_name (rowid, title, url, anchors) VALUES (?, ?, ?, ?)",
           DB_ARGS(DB_INT(page->id), DB_SPAN(title), DB_TEXT(readable_url),
                   DB_SPAN(span_of_string(builder->indexed))));
    page->words[FIELD_TITLE] = count_words(title);
    page->words[FIELD_URL] = count_words(span_of(readable_url));
    page->words[FIELD_ANCHORS] =
        (uint32_t)(fts_words_read() - before) - page->words[FIELD_TITLE] - page->words[FIELD_URL];
    if (builder->shown->len > 0)
        db_run(builder->db, "INSERT OR FAIL INTO search_anchor VALUES (?, ?)",
               DB_ARGS(DB_INT(page->id), DB_SPAN(span_of_string(builder->shown))));
}

static void add_page(Builder *builder, DbRows *row, uint32_t place)
{
    const UrlId id = (UrlId)db_int(row, 0);
    const Span url = db_text(row, 1);
    PageFacts page = {
        .id = id,
        .place = place,
        .words[FIELD_CONTENT] = (uint32_t)db_int(row, 3),
        .link_rank = (uint32_t)round(inlinks_rank(builder->inlinks, id) * PAGE_FACTS_ONE),
        .type = (uint32_t)round(page_name_type_score(url) * PAGE_FACTS_ONE),
    };
    add_names(builder, url, db_text(row, 2), &page);
    page_facts_add(&builder->facts, &page);

    builder->totals.pages++;
    builder->totals.pages_with_text += !db_is_null(row, 3);
    builder->totals.pages_cut += db_int(row, 4) != 0;
    for (SearchField field = 0; field < FIELD_COUNT; field++)
        builder->totals.mean_words[field] += page.words[field];
}

static CatalogueTotals with_means(CatalogueTotals totals)
{
    for (SearchField field = 0; field < FIELD_COUNT; field++)
        totals.mean_words[field] /=
            (double)MAX(field == FIELD_CONTENT ? totals.pages_with_text : totals.pages, 1);
    return totals;
}

/* By UrlId, of uint32_t. */
static GArray *places_by_url(Db *db)
{
    GArray *places = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_autoptr(DbRows) rows = url_index_query_sorted(db, "SELECT id FROM sorted");
    for (uint32_t place = 0; db_next(db, rows); place++) {
        const UrlId id = (UrlId)db_int(rows, 0) & SCHEMA_MAX_ID;
        g_array_set_size(places, MAX(places->len, id + 1));
        g_array_index(places, uint32_t, id) = place;
    }
    return places;
}

CatalogueTotals catalogue_build(Db *db, const char *schema)
{
    log_step("indexing links");
    create_tables(db, schema);
    g_autoptr(Inlinks) inlinks = inlinks_read(db);
    log_step("indexing titles and anchors");
    g_autoptr(GArray) places = places_by_url(db);
    g_autoptr(GArray) anchors = g_array_new(FALSE, FALSE, sizeof(Anchor));
    g_autoptr(GString) indexed = g_string_new(NULL);
    g_autoptr(GString) shown = g_string_new(NULL);
    Builder builder = {db, inlinks, anchors, indexed, shown, .facts.db = db};

    /* The same rows as the view `searchable`, but without looking up each page's original again. */
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT id, url, title, words, is_cut"
                                      " FROM search_candidate LEFT JOIN search_entry USING (id)"
                                      " WHERE NOT noindex AND id BETWEEN 1 AND ? ORDER BY id",
                                      DB_ARGS(DB_INT((int64_t)places->len - 1)));
    for (uint32_t done = 0; db_next(db, rows); done++) {
        log_count(done, 0);
        const UrlId id = (UrlId)db_int(rows, 0);
        if (inlinks_is_original(inlinks, id))
            add_page(&builder, rows, g_array_index(places, uint32_t, id));
    }
    page_facts_flush(&builder.facts);
    return with_means(builder.totals);
}
