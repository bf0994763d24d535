#include "format/keywords/keyword_pool.h"

#include "base/error.h"
#include "base/units.h"
#include "format/input/cells.h"
#include "format/input/text_stream.h"
#include "format/keywords/pool_layout.h"
#include "store/search/search.h"

#include <math.h>

#define MAX_WEIGHT 1e9

enum {
    MAX_KEYWORDS = 1000,
    MAX_BYTES = 1 << 20
};

static bool read_lines(TextStream *stream, GPtrArray *lines, GError **error)
{
    const char *name = text_stream_name(stream);
    for (size_t bytes = 0; bytes <= MAX_BYTES;) {
        Span line = {0};
        const TextStatus status = text_stream_await(stream, &line, error);
        if (status != TEXT_LINE)
            return status == TEXT_END;
        if (!g_utf8_validate_len(line.data, line.length, NULL))
            return error_usage(error, "%s, line %u: this is not UTF-8; save the file as UTF-8",
                               name, lines->len + 1);
        g_ptr_array_add(lines, span_dup(line));
        bytes += line.length + 1;
    }
    return error_usage(error, "%s is larger than 1 MiB, the most for a keyword pool", name);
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
    PoolLayout layout;
    bool has_weights;
    bool has_points;
    bool has_commas;
    double total;
    GHashTable *categories; /* from each one's folded case to its first spelling */
} Pool;

/* Weights are for all rows or for none, so that a title or a note is not taken for a keyword. */
static bool read_weight(Pool *pool, const char *text, double *weight, GError **error)
{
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

static bool is_total(const Pool *pool, const char *words, double weight)
{
    return pool->keywords->len > 1 && fabs(weight - pool->total) <= fabs(weight) / 1000 &&
           (g_ascii_strcasecmp(words, "total") == 0 || g_ascii_strcasecmp(words, "sum") == 0);
}

static char *category_of(const Pool *pool, const char *written)
{
    if (written[0] == '\0')
        return NULL;
    g_autofree char *folded = g_utf8_casefold(written, -1);
    const char *known = g_hash_table_lookup(pool->categories, folded);
    char *category = g_strdup(known ? known : written);
    if (!known)
        g_hash_table_insert(pool->categories, g_steal_pointer(&folded), category);
    return category;
}

static bool add_row(Pool *pool, CellRow row, GError **error)
{
    const guint *places = pool->layout.places;
    for (size_t i = pool->layout.width; i < row.count; i++)
        if (row.cells[i].length > 0)
            return error_usage(error,
                               "'%s' is in no column; put a cell that holds a '%c' in "
                               "quotes",
                               row.cells[i].data, pool->layout.separator);
    Keyword keyword = {.weight = 1};
    if (!read_weight(pool, cell_at(row, places[COLUMN_WEIGHT]).data, &keyword.weight, error))
        return false;
    const char *words = cell_at(row, places[COLUMN_KEYWORD]).data;
    if (is_total(pool, words, keyword.weight))
        return error_usage(error, "this row is the total of the others; remove it");
    pool->total += keyword.weight;
    if (pool->keywords->len == MAX_KEYWORDS)
        return error_usage(error, "a pool may have at most %d keywords", MAX_KEYWORDS);
    g_autoptr(Term) term = term_new(span_of(words));
    if (!term || term->length == 0)
        return error_usage(error, "a keyword has from 1 to %d words", TERM_MAX_WORDS);
    keyword.term = g_steal_pointer(&term);
    keyword.category = category_of(pool, cell_at(row, places[COLUMN_CATEGORY]).data);
    g_array_append_val(pool->keywords, keyword);
    return true;
}

/* Numbers under a heading that we do not know may well be the weights. */
static bool check_headings(const PoolLayout *layout, const char *name, GError **error)
{
    const guint known = 1 + (layout->places[COLUMN_CATEGORY] != NO_COLUMN);
    if (layout->places[COLUMN_WEIGHT] != NO_COLUMN || layout->headings == known)
        return true;
    return error_usage(error,
                       "%s, line %u: head the column of weights with 'weight', or keep only "
                       "'keyword' and 'category'",
                       name, layout->first_line);
}

static bool add_rows(Pool *pool, const GPtrArray *lines, const TextStream *stream, GError **error)
{
    g_autoptr(Cells) cells = cells_new(pool->layout.separator, CELLS_LENIENT);
    guint row_start = 0;
    for (guint i = pool->layout.first_line; i < lines->len; i++) {
        if (!cells_within_quotes(cells) && pool_line_is_empty(lines->pdata[i]))
            continue;
        row_start = cells_within_quotes(cells) ? row_start : i + 1;
        CellRow row;
        if (!cells_add_line(cells, span_of(lines->pdata[i]), &row, error) ||
            (row.count > 0 && !add_row(pool, row, error)))
            return text_stream_blame(stream, row_start, error);
    }
    if (!cells_finish(cells, error))
        return text_stream_blame(stream, row_start, error);
    return pool->keywords->len > 0 ||
           error_usage(error, "%s holds no keyword", text_stream_name(stream));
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
    g_autoptr(TextStream) stream = text_stream_open(path, error);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    if (!stream || !read_lines(stream, lines, error))
        return NULL;
    g_autoptr(GArray) keywords = g_array_new(FALSE, FALSE, sizeof(Keyword));
    g_array_set_clear_func(keywords, clear_keyword);
    g_autoptr(GHashTable) categories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Pool pool = {.keywords = keywords, .layout = pool_layout_find(lines), .categories = categories};
    const char *name = text_stream_name(stream);
    if (!check_headings(&pool.layout, name, error) || !add_rows(&pool, lines, stream, error))
        return NULL;
    g_array_sort(keywords, by_category);
    return g_steal_pointer(&keywords);
}
