#include "store/search/index.h"

#include "store/search/texts.h"

G_STATIC_ASSERT(FIELD_COUNT == FTS_MAX_COLUMNS);

#define PAGES_FOR_A_SECOND_OF_LIFE 1000
#define LONGEST_LIFE MINUTES(5)

/* The columns of search_summary, the one row that is written with the catalogue. */
enum {
    SUMMARY_STARTED_AT, /* tells whether --fresh has replaced the crawl since */
    SUMMARY_REVISION,
    SUMMARY_MADE_AT,
    SUMMARY_HAS_STORED_TEXTS,
    SUMMARY_HAS_TEMPORARY_TEXTS,
    SUMMARY_PAGES,
    SUMMARY_PAGES_WITH_TEXT,
    SUMMARY_PAGES_CUT,
    SUMMARY_MEAN_WORDS
};

static void write_summary(Db *db, const char *schema, const SearchIndex *index)
{
    g_autofree char *sql = g_strdup_printf(
        "DROP TABLE IF EXISTS %1$s.search_summary;"
        "CREATE TABLE %1$s.search_summary (started_at, revision, made_at, stored_texts,"
        " temporary_texts, pages, pages_with_text, pages_cut, title, url, anchors, content)",
        schema);
    db_script(db, sql);
    const CatalogueTotals *totals = &index->totals;
    const double *means = totals->mean_words;
    db_run(db, "INSERT INTO search_summary VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(db_meta(db, META_STARTED_AT)), DB_INT(db_meta(db, META_REVISION)),
                   DB_INT(index->made_at), DB_INT(index->has_stored_texts),
                   DB_INT(index->has_temporary_texts), DB_INT(totals->pages),
                   DB_INT(totals->pages_with_text), DB_INT(totals->pages_cut), DB_REAL(means[0]),
                   DB_REAL(means[1]), DB_REAL(means[2]), DB_REAL(means[3])));
}

/* Returns whether this crawl has an index at all. */
static bool read_summary(Db *db, SearchIndex *index)
{
    if (!db_scalar(db,
                   "SELECT EXISTS (SELECT 1 FROM sqlite_temp_schema WHERE name = ?1)"
                   " OR EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ?1)",
                   DB_ARGS(DB_TEXT("search_summary"))))
        return false;
    g_autoptr(DbRows) rows = db_query(db, "SELECT * FROM search_summary", DB_NO_ARGS);
    if (!db_next(db, rows) || db_int(rows, SUMMARY_STARTED_AT) != db_meta(db, META_STARTED_AT))
        return false;
    *index = (SearchIndex){
        .totals.pages = (size_t)db_int(rows, SUMMARY_PAGES),
        .totals.pages_with_text = (size_t)db_int(rows, SUMMARY_PAGES_WITH_TEXT),
        .totals.pages_cut = (size_t)db_int(rows, SUMMARY_PAGES_CUT),
        .has_stored_texts = db_int(rows, SUMMARY_HAS_STORED_TEXTS),
        .has_temporary_texts = db_int(rows, SUMMARY_HAS_TEMPORARY_TEXTS),
        .made_at = db_int(rows, SUMMARY_MADE_AT),
        .is_current = db_int(rows, SUMMARY_REVISION) == db_meta(db, META_REVISION),
    };
    for (int field = 0; field < FIELD_COUNT; field++)
        index->totals.mean_words[field] = db_real(rows, SUMMARY_MEAN_WORDS + field);
    return true;
}

static bool has_stored_texts(Db *db)
{
    return db_scalar(db, "SELECT EXISTS (SELECT 1 FROM main.search_entry)", DB_NO_ARGS);
}

bool search_index_is_current(Db *db)
{
    SearchIndex index;
    return read_summary(db, &index) && index.is_current;
}

Usec search_index_life(size_t pages)
{
    return MIN(SECONDS(pages / PAGES_FOR_A_SECOND_OF_LIFE), LONGEST_LIFE);
}

void search_index_store(Db *db, Usec now)
{
    fts_prepare(db);
    search_texts_complete(db);
    SearchIndex index = {.has_stored_texts = has_stored_texts(db), .made_at = now};
    index.totals = catalogue_build(db, "main");
    write_summary(db, "main", &index);
}

static SearchIndex catch_up_temporarily(Db *db, Usec now)
{
    SearchIndex index = {.made_at = now, .is_current = true, .caught_up = true};
    index.has_stored_texts = has_stored_texts(db) && !search_texts_are_stale(db);
    index.has_temporary_texts = search_texts_supplement(db, !index.has_stored_texts);
    index.totals = catalogue_build(db, "temp");
    write_summary(db, "temp", &index);
    return index;
}

static bool may_lag(const Db *db, const SearchIndex *index, Usec now)
{
    return index->made_at <= now && index->made_at > now - search_index_life(index->totals.pages) &&
           db_has_other_writer(db);
}

SearchIndex search_index_open(Db *db, Usec now)
{
    fts_prepare(db);
    SearchIndex index;
    if (read_summary(db, &index) && (index.is_current || may_lag(db, &index, now)))
        return index;
    return catch_up_temporarily(db, now);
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
    PageFactsRow facts = {.db = db};
    for (const PageFacts *page = page_facts_seek(&facts, 0); page && page->id <= SCHEMA_MAX_ID;
         page = page_facts_seek(&facts, page->id + 1))
        g_array_append_val(pages, ((Posting){.id = page->id}));
    return pages;
}
