#include "store/search/fts.h"

#define TOKENIZER_NAME "ascii"
#define VISIT_TYPE "evcrawl_visit"

typedef int TokenFn(void *context, int flags, const char *token, int length, int start, int end);

static uint64_t words_read;

uint64_t fts_words_read(void)
{
    return words_read;
}

static int create_tokenizer(void *user, G_GNUC_UNUSED const char **arguments,
                            G_GNUC_UNUSED int count, Fts5Tokenizer **tokenizer)
{
    *tokenizer = user;
    return SQLITE_OK;
}

static void delete_tokenizer(G_GNUC_UNUSED Fts5Tokenizer *tokenizer)
{
}

/* Only FTS5's own highlighting would use the offsets. */
static int tokenize_line(Span line, void *context, TokenFn *emit)
{
    Words words;
    words_start(&words, line);
    int code = SQLITE_OK;
    for (Word word; code == SQLITE_OK && words_next(&words, &word); words_read++)
        code = emit(context, 0, word.key.data, (int)word.key.length, 0, 0);
    return code;
}

/* Each string of a query is a finished key: see match_expression(). */
static int tokenize(G_GNUC_UNUSED Fts5Tokenizer *tokenizer, void *context, int flags,
                    const char *text, int length, TokenFn *emit)
{
    if (flags & FTS5_TOKENIZE_QUERY)
        return emit(context, 0, text, length, 0, length);
    int code = SQLITE_OK;
    for (Span rest = {text, (size_t)length}; rest.data && code == SQLITE_OK;) {
        code = tokenize_line(span_cut(&rest, FTS_GAP), context, emit);
        if (rest.data && code == SQLITE_OK)
            code = emit(context, 0, &(char){FTS_GAP}, 1, 0, 0);
    }
    return code;
}

typedef struct {
    const FtsLookup *lookup;
    GArray *postings;
    guint next_among;
    size_t pages;
} Visit;

static bool is_among(Visit *visit, UrlId id)
{
    const GArray *among = visit->lookup->among;
    for (; among && visit->next_among < among->len; visit->next_among++) {
        const UrlId next = g_array_index(among, Posting, visit->next_among).id;
        if (next >= id)
            return next == id;
    }
    return !among;
}

static int visit_page(const Fts5ExtensionApi *api, Fts5Context *context, void *user)
{
    Visit *visit = user;
    Posting posting = {.id = (UrlId)api->xRowid(context)};
    visit->pages++;
    if (!is_among(visit, posting.id))
        return SQLITE_OK;
    Fts5PhraseIter places;
    int column = -1;
    int offset = 0;
    const int code = api->xPhraseFirst(context, 0, &places, &column, &offset);
    for (; column >= 0; api->xPhraseNext(context, &places, &column, &offset))
        posting.counts[MIN(visit->lookup->first_column + (size_t)column, FTS_MAX_COLUMNS - 1)]++;
    g_array_append_val(visit->postings, posting);
    return code;
}

/* An auxiliary function that, called for one row, goes through them all. That is several times
 * cheaper than a step of SQL for each. */
static void visit_matches(const Fts5ExtensionApi *api, Fts5Context *context,
                          sqlite3_context *result, int count, sqlite3_value **values)
{
    Visit *visit = count == 1 ? sqlite3_value_pointer(values[0], VISIT_TYPE) : NULL;
    const int code = visit ? api->xQueryPhrase(context, 0, visit, visit_page) : SQLITE_MISUSE;
    if (code != SQLITE_OK)
        sqlite3_result_error_code(result, code);
}

static fts5_api *find_api(Db *db)
{
    fts5_api *api = NULL;
    g_autoptr(DbRows) rows = db_query(db, "SELECT fts5(?)", DB_NO_ARGS);
    if (rows)
        sqlite3_bind_pointer(rows, 1, (void *)&api, "fts5_api_ptr", NULL);
    db_next(db, rows);
    return api;
}

void fts_prepare(Db *db)
{
    fts5_api *api = find_api(db);
    if (!api)
        return;
    void *user = NULL;
    fts5_tokenizer present = {0};
    api->xFindTokenizer(api, TOKENIZER_NAME, &user, &present);
    if (present.xTokenize == tokenize)
        return;
    fts5_tokenizer ours = {create_tokenizer, delete_tokenizer, tokenize};
    if (api->xCreateTokenizer(api, TOKENIZER_NAME, api, &ours, NULL) != SQLITE_OK ||
        api->xCreateFunction(api, "visit_matches", NULL, visit_matches, NULL) != SQLITE_OK)
        db_fail(db, "cannot set up full-text search");
}

static char *match_expression(const Term *term)
{
    GString *expression = g_string_new(NULL);
    for (size_t i = 0; i < term->length; i++) {
        g_string_append(expression, i > 0 ? " + \"" : "\"");
        g_string_append(expression, term->words[i].key.data);
        g_string_append(expression, term->words[i].prefix ? "\"*" : "\"");
    }
    return g_string_free(expression, FALSE);
}

size_t fts_find(Db *db, const FtsLookup *lookup, const Term *term, GArray *postings)
{
    Visit visit = {.lookup = lookup, .postings = postings};
    g_autofree char *expression = match_expression(term);
    g_autoptr(DbRows) rows = db_query(db, lookup->sql, DB_ARGS(DB_TEXT(expression)));
    if (rows)
        sqlite3_bind_pointer(rows, 2, &visit, VISIT_TYPE, NULL);
    db_next(db, rows);
    return visit.pages;
}
