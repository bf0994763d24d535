#include "store/search/fts.h"

#include "base/log.h"
#include "base/memo.h"

#define TOKENIZER_NAME "ascii"
#define VISIT_TYPE "evcrawl_visit"

typedef int TokenFn(void *context, int flags, const char *token, int length, int start, int end);

enum {
    SALT_LENGTH = 2
};

/* One for each connection. FTS5 leaves the definition to us. */
struct Fts5Tokenizer {
    uint64_t seed;
};

G_STATIC_ASSERT(WORD_MAX_KEY + 2 + SALT_LENGTH <= WORD_KEY_ROOM);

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

/* FTS5 gathers words in a hash table with a fixed hash function, so a page could be made of
 * colliding words and take quadratic time. Each word therefore gets a secret suffix. `key` must
 * have room for it. */
static int add_salt(const Fts5Tokenizer *tokenizer, char *key, size_t length)
{
    uint64_t hash = memo_key((Span){key, length}, tokenizer->seed);
    for (int i = 0; i < SALT_LENGTH; i++, hash >>= CHAR_BIT)
        key[length++] = (char)(hash | 0x80);
    return (int)length;
}

/* Only FTS5's own highlighting would use the offsets. */
static int tokenize_line(const Fts5Tokenizer *tokenizer, Span line, void *context, TokenFn *emit)
{
    Words words;
    words_start(&words, line);
    int code = SQLITE_OK;
    for (Word word; code == SQLITE_OK && words_next(&words, &word); words_read++)
        code = emit(context, 0, words.key, add_salt(tokenizer, words.key, word.key.length), 0, 0);
    return code;
}

/* Each string of a query is a finished key: see match_expression(). */
static int tokenize_query(const Fts5Tokenizer *tokenizer, Span word, bool is_prefix, void *context,
                          TokenFn *emit)
{
    char key[WORD_KEY_ROOM];
    const size_t length = MIN(word.length, sizeof key - SALT_LENGTH);
    memcpy(key, word.data, length);
    return emit(context, 0, key, is_prefix ? (int)length : add_salt(tokenizer, key, length), 0, 0);
}

static int tokenize(Fts5Tokenizer *tokenizer, void *context, int flags, const char *text,
                    int length, TokenFn *emit)
{
    Span rest = {text, MIN((size_t)length, FTS_MAX_TEXT)};
    if (flags & FTS5_TOKENIZE_QUERY)
        return tokenize_query(tokenizer, rest, flags & FTS5_TOKENIZE_PREFIX, context, emit);
    int code = SQLITE_OK;
    while (rest.data && code == SQLITE_OK) {
        code = tokenize_line(tokenizer, span_cut(&rest, FTS_GAP), context, emit);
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

/* An FTS5 auxiliary function that is called for the first match and visits them all. That is
 * several times cheaper than one SQL step for each. */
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

/* NULL on failure. */
static Fts5Tokenizer *install(fts5_api *api)
{
    void *user = NULL;
    fts5_tokenizer present = {0};
    api->xFindTokenizer(api, TOKENIZER_NAME, &user, &present);
    if (present.xTokenize == tokenize)
        return user;
    if (api->xCreateFunction(api, "visit_matches", NULL, visit_matches, NULL) != SQLITE_OK)
        return NULL;
    fts5_tokenizer methods = {create_tokenizer, delete_tokenizer, tokenize};
    g_autofree Fts5Tokenizer *tokenizer = g_new0(Fts5Tokenizer, 1);
    const int code = api->xCreateTokenizer(api, TOKENIZER_NAME, tokenizer, &methods, g_free);
    return code == SQLITE_OK ? g_steal_pointer(&tokenizer) : NULL;
}

void fts_prepare(Db *db)
{
    fts5_api *api = find_api(db);
    Fts5Tokenizer *tokenizer = api ? install(api) : NULL;
    if (tokenizer)
        tokenizer->seed = (uint64_t)db_scalar(db, "SELECT seed FROM search_secret", DB_NO_ARGS);
    else
        db_fail(db, "cannot set up full-text search");
}

/* Gathering more in memory, and merging more segments at a time, rewrites each entry less often. A
 * leaf fills one page of the file. */
void fts_create(Db *db, const char *schema, const char *table, const char *columns)
{
    g_autofree char *sql = g_strdup_printf(
        "CREATE VIRTUAL TABLE %1$s.%2$s"
        " USING fts5(%3$s, content = '', columnsize = 0, tokenize = " TOKENIZER_NAME ");"
        "INSERT INTO %1$s.%2$s (%2$s, rank)"
        " VALUES ('hashsize', 4000000), ('automerge', 16), ('crisismerge', 64), ('pgsz', 8100)",
        schema, table, columns);
    db_script(db, sql);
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
    log_tick(); /* SQLite counts all that as a few instructions, too few for its progress handler */
    return visit.pages;
}
