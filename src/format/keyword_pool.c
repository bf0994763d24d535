#include "format/keyword_pool.h"

#include "base/error.h"
#include "base/units.h"
#include "format/seeds/cells.h"
#include "format/seeds/text_stream.h"
#include "store/search/search.h"

#include <math.h>
#include <poll.h>

#define MAX_WEIGHT 1e9
#define NO_COLUMN G_MAXUINT

enum {
    MAX_KEYWORDS = 1000,
    MAX_BYTES = 1 << 20
};

typedef enum {
    COLUMN_KEYWORD,
    COLUMN_WEIGHT,
    COLUMN_CATEGORY,
    COLUMN_COUNT,
} Column;

typedef struct {
    char separator;
    guint first_line;
    guint places[COLUMN_COUNT];
    guint width; /* a row has nothing beyond */
    guint headings;
} Layout;

/* In the order of trust: a comma may be part of a keyword or a number in a file that uses another.
 */
static const char separators[] = "\t;|,";

static bool read_lines(TextStream *stream, GPtrArray *lines, GError **error)
{
    const char *name = text_stream_name(stream);
    for (size_t bytes = 0; bytes <= MAX_BYTES;) {
        Span line = {0};
        const TextStatus status = text_stream_next(stream, &line, error);
        if (status == TEXT_END || status == TEXT_FAILED)
            return status == TEXT_END;
        if (status == TEXT_BLOCKED) {
            poll(&(struct pollfd){.fd = text_stream_fd(stream), .events = POLLIN}, 1, -1);
            continue;
        }
        if (!g_utf8_validate_len(line.data, line.length, NULL))
            return error_usage(error, "%s, line %u: this is not UTF-8; save the file as UTF-8",
                               name, lines->len + 1);
        g_ptr_array_add(lines, span_dup(line));
        bytes += line.length + 1;
    }
    return error_usage(error, "%s is larger than 1 MiB, the most for a keyword pool", name);
}

static bool is_comment(const char *line)
{
    return line[0] == '#' && (line[1] == '\0' || line[1] == ' ');
}

/* The column that a heading names; COLUMN_COUNT for none. */
static Column column_named(const char *heading)
{
    static const char *const names[COLUMN_COUNT][5] = {
        [COLUMN_KEYWORD] = {"keyword", "keywords", "term", "word", NULL},
        [COLUMN_WEIGHT] = {"weight", "weights", "score", NULL},
        [COLUMN_CATEGORY] = {"category", "categories", "topic", NULL},
    };
    g_autofree char *lower = g_ascii_strdown(heading, -1);
    Column column = 0;
    while (column < COLUMN_COUNT && !g_strv_contains(names[column], lower))
        column++;
    return column;
}

/* A lone "word" below the first row is a keyword, not a heading. */
static bool read_header(const char *line, bool is_first, Layout *layout)
{
    g_autoptr(Cells) cells = cells_new(layout->separator);
    const GPtrArray *row = cells_add_line(cells, span_of(line));
    guint named = 0;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        layout->places[column] = NO_COLUMN;
    for (guint i = 0; row && i < row->len; i++) {
        const Column column = column_named(row->pdata[i]);
        layout->headings += ((const char *)row->pdata[i])[0] != '\0';
        if (column != COLUMN_COUNT && layout->places[column] == NO_COLUMN) {
            layout->places[column] = i;
            named++;
        }
    }
    layout->width = row ? row->len : 0;
    return layout->places[COLUMN_KEYWORD] != NO_COLUMN &&
           (named > 1 || (is_first && layout->headings == 1));
}

static bool is_empty(const char *line)
{
    return line[strspn(line, " \t;|,\"")] == '\0' || is_comment(line);
}

static bool find_header(const GPtrArray *lines, Layout *layout)
{
    bool is_first = true;
    for (guint i = 0; i < lines->len; i++) {
        if (is_empty(lines->pdata[i]))
            continue;
        for (const char *separator = separators; *separator; separator++) {
            *layout = (Layout){.separator = *separator, .first_line = i + 1};
            if (read_header(lines->pdata[i], is_first, layout))
                return true;
        }
        is_first = false;
    }
    return false;
}

/* The first separator that every row has, or else the first that any has. */
static char find_separator(const GPtrArray *lines)
{
    char best = '\0';
    for (const char *separator = separators; *separator; separator++) {
        guint with = 0;
        guint without = 0;
        for (guint i = 0; i < lines->len; i++)
            if (!is_empty(lines->pdata[i]))
                ++*(strchr(lines->pdata[i], *separator) ? &with : &without);
        if (without == 0)
            return *separator;
        best = best || with == 0 ? best : *separator;
    }
    return best ? best : ',';
}

static Layout find_layout(const GPtrArray *lines)
{
    Layout layout;
    if (find_header(lines, &layout))
        return layout;
    return (Layout){find_separator(lines), 0, {0, 1, 2}, COLUMN_COUNT, 0};
}

static const char *cell(const GPtrArray *row, guint place)
{
    return place < row->len ? row->pdata[place] : "";
}

static bool parse_weight(const char *text, double *weight, GError **error)
{
    const char *comma = strchr(text, ',');
    if (comma && strlen(comma + 1) == 3 && !g_str_has_prefix(text, "0,"))
        return error_usage(error,
                           "the comma in the weight '%s' may mark thousands or decimals; "
                           "leave it out, or write a point",
                           text);
    g_autofree char *plain = g_strdelimit(g_strdup(text), ",", '.');
    if (!units_parse_real(plain, -MAX_WEIGHT, MAX_WEIGHT, weight, NULL))
        return error_usage(error,
                           "the weight '%s' is not a number within a billion of 0; the "
                           "columns are keyword, weight and category, in this order or "
                           "under these headings",
                           text);
    return true;
}

typedef struct {
    GArray *keywords;
    Layout layout;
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

static bool add_row(Pool *pool, const GPtrArray *row, GError **error)
{
    const guint *places = pool->layout.places;
    for (guint i = pool->layout.width; i < row->len; i++)
        if (cell(row, i)[0] != '\0')
            return error_usage(error,
                               "'%s' is in no column; put a cell that holds a '%c' in "
                               "quotes",
                               cell(row, i), pool->layout.separator);
    Keyword keyword = {.weight = 1};
    if (!read_weight(pool, cell(row, places[COLUMN_WEIGHT]), &keyword.weight, error))
        return false;
    const char *words = cell(row, places[COLUMN_KEYWORD]);
    if (is_total(pool, words, keyword.weight))
        return error_usage(error, "this row is the total of the others; remove it");
    pool->total += keyword.weight;
    if (pool->keywords->len == MAX_KEYWORDS)
        return error_usage(error, "a pool may have at most %d keywords", MAX_KEYWORDS);
    g_autoptr(Term) term = term_new(span_of(words));
    if (!term || term->length == 0)
        return error_usage(error, "a keyword has from 1 to %d words", TERM_MAX_WORDS);
    keyword.term = g_steal_pointer(&term);
    keyword.category = category_of(pool, cell(row, places[COLUMN_CATEGORY]));
    g_array_append_val(pool->keywords, keyword);
    return true;
}

/* Numbers under a heading that we do not know may well be the weights. */
static bool check_headings(const Layout *layout, const char *name, GError **error)
{
    const guint known = 1 + (layout->places[COLUMN_CATEGORY] != NO_COLUMN);
    if (layout->places[COLUMN_WEIGHT] != NO_COLUMN || layout->headings == known)
        return true;
    return error_usage(error,
                       "%s, line %u: head the column of weights with 'weight', or keep only "
                       "'keyword' and 'category'",
                       name, layout->first_line);
}

static bool add_rows(Pool *pool, const GPtrArray *lines, const char *name, GError **error)
{
    g_autoptr(Cells) cells = cells_new(pool->layout.separator);
    guint row_start = 0;
    for (guint i = pool->layout.first_line; i < lines->len; i++) {
        if (cells_pending(cells) == 0 && is_empty(lines->pdata[i]))
            continue;
        row_start = cells_pending(cells) == 0 ? i + 1 : row_start;
        const GPtrArray *row = cells_add_line(cells, span_of(lines->pdata[i]));
        if (row && !add_row(pool, row, error)) {
            g_prefix_error(error, "%s, line %u: ", name, row_start);
            return false;
        }
    }
    if (cells_pending(cells) > 0)
        return error_usage(error, "%s, line %u: a quote is opened and never closed", name,
                           row_start);
    return pool->keywords->len > 0 || error_usage(error, "%s holds no keyword", name);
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

static GArray *read_pool(TextStream *stream, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    if (!read_lines(stream, lines, error))
        return NULL;
    g_autoptr(GArray) keywords = g_array_new(FALSE, FALSE, sizeof(Keyword));
    g_array_set_clear_func(keywords, clear_keyword);
    g_autoptr(GHashTable) categories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Pool pool = {.keywords = keywords, .layout = find_layout(lines), .categories = categories};
    const char *name = text_stream_name(stream);
    if (!check_headings(&pool.layout, name, error) || !add_rows(&pool, lines, name, error))
        return NULL;
    g_array_sort(keywords, by_category);
    return g_steal_pointer(&keywords);
}

GArray *keyword_pool_read(const char *path, GError **error)
{
    TextStream *stream = text_stream_open(path, error);
    if (!stream)
        return NULL;
    GArray *keywords = read_pool(stream, error);
    text_stream_free(stream);
    return keywords;
}
