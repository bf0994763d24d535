#include "store/search/matches.h"

static const uint32_t no_counts[FIELD_COUNT];

const uint32_t *term_cursor_counts(TermCursor *cursor, UrlId id)
{
    const GArray *postings = cursor->found.postings;
    for (; postings && cursor->next < postings->len; cursor->next++) {
        const Posting *posting = &g_array_index(postings, Posting, cursor->next);
        if (posting->id >= id)
            return posting->id == id ? posting->counts : no_counts;
    }
    return no_counts;
}

static size_t term_bytes(const Term *term)
{
    size_t bytes = 0;
    for (size_t i = 0; i < term->length; i++)
        bytes += term->words[i].key.length;
    return bytes;
}

static int longer_first(gconstpointer first, gconstpointer second)
{
    const size_t a = term_bytes(*(const Term *const *)first);
    const size_t b = term_bytes(*(const Term *const *)second);
    return (a < b) - (a > b);
}

/* Each term is looked up only among the pages that had all earlier terms. Long terms go first,
 * since they are usually the rarest. */
static void find_wanted(Matches *matches, Db *db, const SearchIndex *index, const GPtrArray *wanted)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_sized_new(wanted->len);
    g_ptr_array_extend(terms, (GPtrArray *)wanted, NULL, NULL);
    g_ptr_array_sort(terms, longer_first);
    GArray *among = NULL;
    for (guint i = 0; i < terms->len && (!among || among->len > 0); i++) {
        const TermMatches found = search_index_find(db, index, terms->pdata[i], among);
        matches->terms[matches->term_count++].found = found;
        among = found.postings;
    }
    matches->pages = among ? g_array_copy(among) : search_index_pages(db);
}

static void drop_unwanted(GArray *pages, Db *db, const SearchIndex *index, const Term *term)
{
    TermCursor cursor = {.found = search_index_find(db, index, term, pages)};
    guint kept = 0;
    for (guint i = 0; i < pages->len; i++) {
        const Posting page = g_array_index(pages, Posting, i);
        if (term_cursor_counts(&cursor, page.id) == no_counts)
            g_array_index(pages, Posting, kept++) = page;
    }
    g_array_set_size(pages, kept);
    g_array_unref(cursor.found.postings);
}

/* "/en/a" is indexed only as "/da/a" if the two have the same bytes, but site: finds either. */
char *matches_admitted_url(Db *db, UrlId id, const Query *query)
{
    g_autoptr(DbRows) rows = db_query(
        db,
        "SELECT url FROM url WHERE id = ?1 UNION ALL"
        " SELECT url FROM response a CROSS JOIN url USING (id) WHERE id != ?1 AND NOT noindex"
        " AND fingerprint = (SELECT fingerprint FROM response WHERE id = ?1)",
        DB_ARGS(DB_INT(id)));
    while (db_next(db, rows))
        if (query->sites->len == 0 || query_admits_url(query, span_of(db_string(rows, 0))))
            return g_strdup(db_string(rows, 0));
    return NULL;
}

static bool passes_filters(Db *db, UrlId id, const Query *query, Usec now)
{
    if (query->max_age && db_scalar(db, "SELECT fetched_at FROM response WHERE id = ?",
                                    DB_ARGS(DB_INT(id))) < now - query->max_age)
        return false;
    if (query->sites->len == 0)
        return true;
    g_autofree char *url = matches_admitted_url(db, id, query);
    return url != NULL;
}

static void apply_filters(GArray *pages, Db *db, const Query *query, Usec now)
{
    guint kept = 0;
    for (guint i = 0; i < pages->len; i++) {
        const Posting page = g_array_index(pages, Posting, i);
        if (passes_filters(db, page.id, query, now))
            g_array_index(pages, Posting, kept++) = page;
    }
    g_array_set_size(pages, kept);
}

void matches_find(Matches *matches, Db *db, const SearchIndex *index, const Query *query, Usec now)
{
    *matches = (Matches){0};
    find_wanted(matches, db, index, query->wanted);
    for (guint i = 0; i < query->unwanted->len && matches->pages->len > 0; i++)
        drop_unwanted(matches->pages, db, index, query->unwanted->pdata[i]);
    apply_filters(matches->pages, db, query, now);
    if (query->whole && matches->pages->len > 0)
        matches->whole.found = search_index_find(db, index, query->whole, matches->pages);
}

void matches_clear(Matches *matches)
{
    g_clear_pointer(&matches->pages, g_array_unref);
    for (size_t i = 0; i < matches->term_count; i++)
        g_clear_pointer(&matches->terms[i].found.postings, g_array_unref);
    g_clear_pointer(&matches->whole.found.postings, g_array_unref);
}
