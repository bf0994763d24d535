#include "store/search/search.h"

#include "base/log.h"
#include "store/search/cache.h"
#include "store/search/ranking.h"
#include "store/search/spelling.h"

/* Chosen with tests/bench/cases/search_quality.py. Its queries seldom name a page, so the title and
 * the URL weigh more than it would advise. */
static const struct {
    const char *name;
    double weight;
} parts[PART_COUNT] = {
    [PART_TITLE] = {"title", 0.5},     [PART_URL] = {"url", 0.2},
    [PART_ANCHORS] = {"anchors", 0.7}, [PART_CONTENT] = {"content", 1},
    [PART_PHRASE] = {"phrase", 1},     [PART_LINKS] = {"links", 0.3},
    [PART_KEYWORDS] = {"keywords", 1}, [PART_TYPE] = {"type", 0.1},
};

const char *search_part_name(ScorePart part)
{
    return parts[part].name;
}

SearchOptions search_default_options(Usec now)
{
    SearchOptions options = {.limit = 10, .now = now};
    for (ScorePart part = 0; part < PART_COUNT; part++)
        options.weights[part] = parts[part].weight;
    return options;
}

static Snippet snippet_from(Db *db, const char *sql, UrlId id, const Query *query)
{
    g_autoptr(DbRows) rows = db_query(db, sql, DB_ARGS(DB_INT(id)));
    const Span text = db_next(db, rows) ? db_text(rows, 0) : SPAN("");
    return snippet_best(span_slice(text, 0, MIN(text.length, FTS_MAX_TEXT)), query->wanted);
}

/* The anchors stand in for content that is missing, or that cannot show why the page matched. */
static Snippet choose_snippet(Db *db, UrlId id, const Query *query)
{
    Snippet content = snippet_from(db, "SELECT text FROM page_text WHERE id = ?", id, query);
    if (content.highlights->len > 0)
        return content;
    Snippet anchors = snippet_from(db, "SELECT text FROM search_anchor WHERE id = ?", id, query);
    const bool prefers_anchors = anchors.highlights->len > 0 || content.text[0] == '\0';
    snippet_clear(prefers_anchors ? &content : &anchors);
    return prefers_anchors ? anchors : content;
}

/* An index that lags may list a page whose response has since been removed; that hit is dropped. */
static void add_hit(Db *db, const RankedPage *page, const Query *query, GArray *hits)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT url, title, fetched_at FROM url JOIN response USING (id)"
                 " LEFT JOIN page_title USING (id) WHERE id = ?",
                 DB_ARGS(DB_INT(page->id)));
    if (!db_next(db, rows))
        return;
    g_autofree char *url = matches_admitted_url(db, page->id, query);
    SearchHit hit = {
        .id = page->id,
        .url = g_utf8_make_valid(url ? url : db_string(rows, 0), -1),
        .title = snippet_whole(db_text(rows, 1), query->wanted),
        .snippet = choose_snippet(db, page->id, query),
        .fetched_at = db_int(rows, 2),
        .score = page->score,
        .category = page->category,
    };
    memcpy(hit.parts, page->parts, sizeof hit.parts);
    g_array_append_val(hits, hit);
}

static void clear_hit(gpointer element)
{
    SearchHit *hit = element;
    g_free(hit->url);
    snippet_clear(&hit->title);
    snippet_clear(&hit->snippet);
}

static SearchResults *results_new(const SearchIndex *index, Usec now)
{
    SearchResults *results = g_new(SearchResults, 1);
    *results = (SearchResults){
        .hits = g_array_new(FALSE, FALSE, sizeof(SearchHit)),
        .pages = index->totals.pages,
        .pages_with_text = index->totals.pages_with_text,
        .pages_cut = index->totals.pages_cut,
        .lag = index->is_current ? 0 : MAX(now - index->made_at, 1),
        .caught_up = index->caught_up,
    };
    g_array_set_clear_func(results->hits, clear_hit);
    return results;
}

/* A pasted URL finds nothing as words, since its scheme is not indexed. NULL for any other text. */
static char *as_site_query(const char *text)
{
    const Span url = span_trim(span_of(text));
    const bool is_url =
        span_has_prefix(url, SPAN("http://")) || span_has_prefix(url, SPAN("https://"));
    return is_url ? g_strdup_printf("site:%.*s", SPAN_ARGS(url)) : NULL;
}

/* A mended query is suggested only if it finds something. */
static char *suggest_query(Db *db, const SearchIndex *index, const Query *query, const char *text,
                           Usec now)
{
    g_autofree char *mended = as_site_query(text);
    if (!mended)
        mended = spelling_mend(db, index, query, text);
    g_autoptr(Query) parsed = mended ? query_parse(mended, NULL) : NULL;
    if (!parsed)
        return NULL;
    g_auto(Matches) matches = {0};
    matches_find(&matches, db, index, parsed, now);
    const SearchOptions options = search_default_options(now);
    size_t count = 0;
    g_array_unref(ranking_best(db, index, &matches, &options, &count));
    return count > 0 ? g_steal_pointer(&mended) : NULL;
}

SearchResults *search_run(Db *db, const char *query, const SearchOptions *options, GError **error)
{
    g_autoptr(Query) parsed = query_parse(query, error);
    if (!parsed)
        return NULL;
    const SearchIndex index = search_index_open(db, options->now);
    log_step("searching");
    g_autoptr(SearchResults) results = results_new(&index, options->now);
    g_auto(Matches) matches = {0};
    matches_find(&matches, db, &index, parsed, options->now);
    g_autoptr(GArray) best = ranking_best(db, &index, &matches, options, &results->matches);
    for (size_t i = options->offset; i < best->len; i++)
        add_hit(db, &g_array_index(best, RankedPage, i), parsed, results->hits);
    if (results->matches == 0)
        results->suggestion = suggest_query(db, &index, parsed, query, options->now);
    log_progress_end();
    return db_check(db, error) ? g_steal_pointer(&results) : NULL;
}

void search_results_free(SearchResults *results)
{
    g_array_unref(results->hits);
    g_free(results->suggestion);
    g_free(results);
}

/* If the file is busy or read-only, the search builds a temporary index instead, so that is no
 * error. */
static void try_to_store_index(const char *path, Usec now)
{
    g_autoptr(Db) db = db_open(path, DB_WRITE, NULL);
    if (!db)
        return;
    db_begin(db);
    search_index_store(db, now);
    log_step("saving the index");
    g_autoptr(GError) failure = NULL;
    if (!db_commit(db, &failure))
        log_info("The search index could not be saved: %s", failure->message);
}

Db *search_open(const char *path, Usec now, GError **error)
{
    Db *db = db_open(path, DB_READ, error);
    if (!db || search_index_is_current(db))
        return db;
    if (db_has_other_writer(db)) {
        search_cache_load(db);
        return db;
    }
    search_cache_remove(db);
    db_close(db);
    try_to_store_index(path, now);
    return db_open(path, DB_READ, error);
}

void search_save_cache(Db *db, const SearchResults *results)
{
    if (results->caught_up && search_index_life(results->pages) > 0 && db_has_other_writer(db))
        search_cache_save(db);
}
