#include "format/keywords/keyword_pool.h"

#include "base/error.h"
#include "base/units.h"
#include "format/input/table.h"
#include "store/search/search.h"

#include <math.h>

#define MAX_WEIGHT 1e9
#define MAX_KEYWORDS 1000

enum {
    KEYWORD,
    WEIGHT,
    CATEGORY
};

/* Also true of a row of empty cells, whatever its separator. */
static bool is_comment(Span line, G_GNUC_UNUSED char separator)
{
    size_t empty = 0;
    while (empty < line.length && strchr(" \t;|,\"", line.data[empty]))
        empty++;
    return empty == line.length || span_equal(line, SPAN("#")) || span_has_prefix(line, SPAN("# "));
}

/* The comma comes last: in "apple;1,5" it is part of a cell. */
static const TableKind pool_kind = {
    .separators = "\t;|,",
    .default_separator = ',',
    .max_mebibytes = 1,
    .is_comment = is_comment,
    .headings = {[KEYWORD] = (const char *const[]){"keyword", "keywords", "term", "word", NULL},
                 [WEIGHT] = (const char *const[]){"weight", "weights", "score", NULL},
                 [CATEGORY] = (const char *const[]){"category", "categories", "topic", NULL}},
};

/* A lone "word" is a heading in the first row, and a keyword below it. */
static bool is_header(TableReader *table, const TableHeader *header)
{
    if (header->columns[KEYWORD] == TABLE_NO_COLUMN)
        return false;
    if (header->columns[WEIGHT] != TABLE_NO_COLUMN || header->columns[CATEGORY] != TABLE_NO_COLUMN)
        return true;
    TableRow first;
    table_seek(table, 1, header->separator);
    return header->filled == 1 && table_next_in_sample(table, &first) &&
           table_line(table) == header->line;
}

/* The first separator that every row has, or else the first that any has. */
static char find_separator(const GPtrArray *lines)
{
    char in_some = '\0';
    for (const char *separator = pool_kind.separators; *separator; separator++) {
        guint with = 0;
        guint without = 0;
        for (guint i = 0; i < lines->len; i++)
            if (!is_comment(span_of(lines->pdata[i]), *separator))
                ++*(strchr(lines->pdata[i], *separator) ? &with : &without);
        if (without == 0)
            return *separator;
        if (!in_some && with > 0)
            in_some = *separator;
    }
    return in_some ? in_some : pool_kind.default_separator;
}

/* Leaves the table before its first keyword. */
static bool find_columns(TableReader *table, TableHeader *header, GError **error)
{
    if (!table_find_header(table, 1, TABLE_SAMPLE_MAX_LINES, is_header, header))
        *header = (TableHeader){.separator = find_separator(table_sample(table)),
                                .width = TABLE_MAX_COLUMNS,
                                .columns = {KEYWORD, WEIGHT, CATEGORY}};
    table_seek(table, header->line + 1, header->separator);
    /* Numbers under an unknown heading, such as "importance", may well be the weights. */
    const size_t known = 1 + (header->columns[CATEGORY] != TABLE_NO_COLUMN);
    if (header->columns[WEIGHT] != TABLE_NO_COLUMN || header->filled == known)
        return true;
    error_set(error, ERROR_USAGE,
              "head the column of weights with 'weight', or keep only 'keyword' and 'category'");
    return text_stream_blame(table_stream(table), header->line, error);
}

static bool parse_weight(const char *text, double *weight, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return units_parse_real(text, -MAX_WEIGHT, MAX_WEIGHT, weight, &cause) ||
           error_usage(error,
                       "the weight %s; the columns are keyword, weight and category, in this "
                       "order or under these headings",
                       cause->message);
}

typedef struct {
    GArray *keywords;
    TableHeader header;
    bool has_weights;
    bool has_points;
    bool has_commas;
    double total;
    GHashTable *categories; /* from each one's folded case to its first spelling */
} Pool;

/* Weights are for all rows or for none, so that a title or a note is not taken for a keyword. */
static bool read_weight(Pool *pool, Span cell, double *weight, GError **error)
{
    g_autofree char *text = span_dup(cell);
    const bool has_weight = text[0] != '\0';
    if (has_weight && !parse_weight(text, weight, error))
        return false;
    if (pool->keywords->len > 0 && has_weight != pool->has_weights)
        return error_usage(error,
                           "this row has %s weight, unlike the one before; give all a "
                           "weight or none",
                           has_weight ? "a" : "no");
    pool->has_weights = has_weight;
    pool->has_points |= strchr(text, '.') != NULL;
    pool->has_commas |= strchr(text, ',') != NULL;
    if (pool->has_points && pool->has_commas)
        return error_usage(error, "the weights have both points and commas, so one of them marks "
                                  "thousands; leave those out");
    return true;
}

static bool is_total(const Pool *pool, Span words, double weight)
{
    return pool->keywords->len > 1 && fabs(weight - pool->total) <= fabs(weight) / 1000 &&
           (span_equal_nocase(words, SPAN("total")) || span_equal_nocase(words, SPAN("sum")));
}

static char *category_of(const Pool *pool, Span written)
{
    if (written.length == 0)
        return NULL;
    g_autofree char *folded = g_utf8_casefold(written.data, (gssize)written.length);
    const char *known = g_hash_table_lookup(pool->categories, folded);
    char *category = known ? g_strdup(known) : span_dup(written);
    if (!known)
        g_hash_table_insert(pool->categories, g_steal_pointer(&folded), category);
    return category;
}

static bool check_cells(const TableHeader *header, TableRow row, GError **error)
{
    for (size_t i = 0; i < row.count; i++) {
        if (!g_utf8_validate_len(row.cells[i].data, row.cells[i].length, NULL))
            return error_usage(error, "this is not UTF-8; save the file as UTF-8");
        if (i >= header->width && row.cells[i].length > 0)
            return error_usage(error,
                               "'%.*s' is in no column; put a cell that holds a '%c' in quotes",
                               SPAN_ARGS(row.cells[i]), header->separator);
    }
    return true;
}

static bool add_row(Pool *pool, TableRow row, GError **error)
{
    const size_t *columns = pool->header.columns;
    Keyword keyword = {.weight = 1};
    if (!read_weight(pool, table_cell(row, columns[WEIGHT]), &keyword.weight, error))
        return false;
    const Span words = table_cell(row, columns[KEYWORD]);
    if (is_total(pool, words, keyword.weight))
        return error_usage(error, "this row is the total of the others; remove it");
    pool->total += keyword.weight;
    if (pool->keywords->len == MAX_KEYWORDS)
        return error_usage(error, "a pool may have at most %d keywords", MAX_KEYWORDS);
    g_autoptr(Term) term = term_new(words);
    if (!term || term->length == 0)
        return error_usage(error, "a keyword has from 1 to %d words", TERM_MAX_WORDS);
    keyword.term = g_steal_pointer(&term);
    keyword.category = category_of(pool, table_cell(row, columns[CATEGORY]));
    g_array_append_val(pool->keywords, keyword);
    return true;
}

static bool add_rows(Pool *pool, TableReader *table, GError **error)
{
    TableRow row;
    TextStatus status;
    while ((status = table_await_row(table, &row, error)) == TEXT_LINE)
        if (!check_cells(&pool->header, row, error) || !add_row(pool, row, error))
            return table_blame(table, error);
    return status == TEXT_END &&
           (pool->keywords->len > 0 ||
            error_usage(error, "%s holds no keyword", text_stream_name(table_stream(table))));
}

static void clear_keyword(gpointer element)
{
    Keyword *keyword = element;
    term_free(keyword->term);
    g_free(keyword->category);
}

static int by_category(gconstpointer a, gconstpointer b)
{
    return g_strcmp0(((const Keyword *)a)->category, ((const Keyword *)b)->category);
}

GArray *keyword_pool_read(const char *path, GError **error)
{
    g_autoptr(TableReader) table = table_open(path, &pool_kind, error);
    if (!table || !table_await_sample(table, error))
        return NULL;
    g_autoptr(GArray) keywords = g_array_new(FALSE, FALSE, sizeof(Keyword));
    g_array_set_clear_func(keywords, clear_keyword);
    g_autoptr(GHashTable) categories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Pool pool = {.keywords = keywords, .categories = categories};
    if (!find_columns(table, &pool.header, error) || !add_rows(&pool, table, error))
        return NULL;
    g_array_sort(keywords, by_category);
    return g_steal_pointer(&keywords);
}
