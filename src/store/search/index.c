#include "store/search/index.h"

#include "base/log.h"
#include "store/search/texts.h"

G_STATIC_ASSERT(FIELD_COUNT == FTS_MAX_COLUMNS);

/* The columns of search_summary, the one row that is written with the catalogue. */
enum {
    SUMMARY_IS_CURRENT,
    SUMMARY_PAGES,
    SUMMARY_PAGES_WITH_TEXT,
    SUMMARY_PAGES_CUT,
    SUMMARY_HAS_STORED_TEXTS,
    SUMMARY_HAS_TEMPORARY_TEXTS,
    SUMMARY_MEAN_WORDS
};

/* The start tells a crawl from one that replaced it with --fresh under a running reader. */
#define CRAWL_STATE                                                                                \
    "(SELECT group_concat(value) FROM meta"                                                        \
    " WHERE key IN ('" META_REVISION "', '" META_STARTED_AT "'))"

static void write_summary(Db *db, const char *schema, bool stored_texts, bool temporary_texts)
{
    g_autofree char *sql = g_strdup_printf(
        "DROP TABLE IF EXISTS %1$s.search_summary;"
        "CREATE TABLE %1$s.search_summary AS SELECT " CRAWL_STATE " AS state, count(*) AS pages,"
        " count(content_words) AS pages_with_text, %2$d AS stored_texts, %3$d AS temporary_texts,"
        " (SELECT count(*) FROM search_entry JOIN search_page USING (id) WHERE is_cut) AS cut,"
        " avg(title_words) AS title, avg(url_words) AS url, avg(anchor_words) AS anchors,"
        " avg(content_words) AS content FROM search_page",
        schema, stored_texts, temporary_texts);
    db_script(db, sql);
    log_progress_end();
}

/* Returns whether there is an index at all. */
static bool read_summary(Db *db, SearchIndex *index, bool *is_current)
{
    if (!db_scalar(db,
                   "SELECT EXISTS (SELECT 1 FROM sqlite_temp_schema WHERE name = ?1)"
                   " OR EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ?1)",
                   DB_ARGS(DB_TEXT("search_summary"))))
        return false;
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT state IS " CRAWL_STATE ", pages, pages_with_text, cut, stored_texts,"
                 " temporary_texts, title, url, anchors, content FROM search_summary",
                 DB_NO_ARGS);
    if (!db_next(db, rows))
        return false;
    *is_current = db_int(rows, SUMMARY_IS_CURRENT);
    index->pages = (size_t)db_int(rows, SUMMARY_PAGES);
    index->pages_with_text = (size_t)db_int(rows, SUMMARY_PAGES_WITH_TEXT);
    index->pages_cut = (size_t)db_int(rows, SUMMARY_PAGES_CUT);
    index->has_stored_texts = db_int(rows, SUMMARY_HAS_STORED_TEXTS);
    index->has_temporary_texts = db_int(rows, SUMMARY_HAS_TEMPORARY_TEXTS);
    for (int field = 0; field < FIELD_COUNT; field++)
        index->mean_words[field] = db_real(rows, SUMMARY_MEAN_WORDS + field);
    return true;
}

static bool has_stored_texts(Db *db)
{
    return db_scalar(db, "SELECT EXISTS (SELECT 1 FROM main.search_entry)", DB_NO_ARGS);
}

bool search_index_is_current(Db *db)
{
    SearchIndex index;
    bool is_current = false;
    return read_summary(db, &index, &is_current) && is_current;
}

void search_index_store(Db *db)
{
    fts_prepare(db);
    search_texts_complete(db);
    catalogue_build(db, "main");
    write_summary(db, "main", has_stored_texts(db), false);
}

static void catch_up_temporarily(Db *db)
{
    const bool uses_stored_texts = has_stored_texts(db) && !search_texts_are_stale(db);
    const bool added_texts = search_texts_supplement(db, !uses_stored_texts);
    catalogue_build(db, "temp");
    write_summary(db, "temp", uses_stored_texts, added_texts);
}

SearchIndex search_index_open(Db *db, bool may_lag)
{
    fts_prepare(db);
    SearchIndex index = {0};
    bool is_current = false;
    if (!read_summary(db, &index, &is_current) || !(is_current || may_lag)) {
        catch_up_temporarily(db);
        index.caught_up = read_summary(db, &index, &is_current);
    }
    return index;
}

static GArray *postings_new(guint room)
{
    return g_array_sized_new(FALSE, FALSE, sizeof(Posting), room);
}

/* Takes over `names`. */
static GArray *with_content_counts(GArray *names, const GArray *texts)
{
    GArray *merged = postings_new(names->len + texts->len);
    guint next = 0;
    for (guint i = 0; i < texts->len; i++) {
        const Posting *text = &g_array_index(texts, Posting, i);
        const guint first = next;
        while (next < names->len && g_array_index(names, Posting, next).id < text->id)
            next++;
        if (next > first)
            g_array_append_vals(merged, &g_array_index(names, Posting, first), next - first);
        const bool in_both =
            next < names->len && g_array_index(names, Posting, next).id == text->id;
        Posting posting = in_both ? g_array_index(names, Posting, next++) : *text;
        posting.counts[FIELD_CONTENT] = text->counts[FIELD_CONTENT];
        g_array_append_val(merged, posting);
    }
    if (next < names->len)
        g_array_append_vals(merged, &g_array_index(names, Posting, next), names->len - next);
    g_array_unref(names);
    return merged;
}

/* Returns how many texts have the term. */
static size_t find_in_texts(Db *db, const char *sql, const Term *term, const GArray *among,
                            TermMatches *matches)
{
    g_autoptr(GArray) texts = postings_new(0);
    const size_t pages = fts_find(db, &(FtsLookup){sql, FIELD_CONTENT, among}, term, texts);
    matches->postings = with_content_counts(matches->postings, texts);
    return pages;
}

TermMatches search_index_find(Db *db, const SearchIndex *index, const Term *term,
                              const GArray *among)
{
    TermMatches matches = {.postings = postings_new(0)};
    const FtsLookup names = {FTS_FIND("", "search_name"), FIELD_TITLE, among};
    const size_t named = fts_find(db, &names, term, matches.postings);
    size_t texts = 0;
    if (index->has_stored_texts)
        texts += find_in_texts(db, FTS_FIND("main.", "search_text"), term, among, &matches);
    if (index->has_temporary_texts)
        texts += find_in_texts(db, FTS_FIND("temp.", "search_text"), term, among, &matches);
    matches.pages = MAX(named, texts);
    return matches;
}

GArray *search_index_pages(Db *db)
{
    GArray *pages = postings_new(0);
    g_autoptr(DbRows) rows = db_query(db, "SELECT id FROM search_page ORDER BY id", DB_NO_ARGS);
    while (db_next(db, rows))
        g_array_append_val(pages, ((Posting){.id = (UrlId)db_int(rows, 0)}));
    return pages;
}
