#include "format/browser/listing.h"

#include "base/error.h"
#include "format/browser/markup.h"
#include "format/browser/table.h"

struct Listing {
    const ListingColumn *columns;
    size_t column_count;
    GArray *cells;     /* row after row */
    GPtrArray *folded; /* for each row, all its text as filters compare it */
    size_t unsearched;
    GStringChunk *texts;
    GString *scratch;
};

Listing *listing_new(const ListingColumn *columns, size_t count)
{
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){
        .columns = columns,
        .column_count = count,
        .cells = g_array_new(FALSE, FALSE, sizeof(ListingCell)),
        .folded = g_ptr_array_new(),
        .texts = g_string_chunk_new(1 << 20),
        .scratch = g_string_new(NULL),
    };
    return listing;
}

void listing_free(Listing *listing)
{
    g_array_unref(listing->cells);
    g_ptr_array_unref(listing->folded);
    g_string_chunk_free(listing->texts);
    g_string_free(listing->scratch, TRUE);
    g_free(listing);
}

void listing_fold(GString *out, const char *text)
{
    g_autofree char *unescaped = strchr(text, '%') ? g_uri_unescape_string(text, NULL) : NULL;
    text = unescaped ? unescaped : text;
    if (!g_str_is_ascii(text)) {
        g_autofree char *valid = g_utf8_make_valid(text, -1);
        g_autofree char *folded = g_utf8_casefold(valid, -1);
        g_string_append(out, folded);
        return;
    }
    const size_t start = out->len;
    for (char *at = g_string_append(out, text)->str + start; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
}

void listing_add(Listing *listing, const ListingCell *cells)
{
    if (listing->folded->len == LISTING_MAX_ROWS) {
        listing->unsearched++;
        return;
    }
    g_string_truncate(listing->scratch, 0);
    for (size_t i = 0; i < listing->column_count; i++) {
        ListingCell cell = cells[i];
        if (listing->columns[i].type != LISTING_NUMBER && cell.text) {
            listing_fold(listing->scratch, cell.text);
            g_string_append_c(listing->scratch, '\n');
            cell.text = listing->columns[i].type == LISTING_TEXT
                            ? g_string_chunk_insert(listing->texts, cell.text)
                            : g_string_chunk_insert_const(listing->texts, cell.text);
        }
        g_array_append_val(listing->cells, cell);
    }
    g_ptr_array_add(listing->folded, g_string_chunk_insert(listing->texts, listing->scratch->str));
}

static ListingCell cell_at(const Listing *listing, uint32_t row, size_t column)
{
    return g_array_index(listing->cells, ListingCell, row * listing->column_count + column);
}

/* The count of columns if there is none of that name. */
static size_t column_named(const Listing *listing, const char *name)
{
    size_t column = 0;
    while (column < listing->column_count && !g_str_equal(listing->columns[column].name, name))
        column++;
    return column;
}

json_t *listing_count_values(const Listing *listing, const char *column)
{
    const size_t place = column_named(listing, column);
    json_t *counts = json_object();
    for (uint32_t row = 0; row < listing->folded->len; row++) {
        const char *value = cell_at(listing, row, place).text;
        json_t *count = json_object_get(counts, value);
        if (count)
            json_integer_set(count, json_integer_value(count) + 1);
        else
            json_object_set_new(counts, value, json_integer(1));
    }
    return counts;
}

/* A row that matches, with the cell that it is sorted by. */
typedef struct {
    ListingCell key;
    uint32_t row;
} Match;

typedef struct {
    size_t column;
    bool is_number;
    int direction; /* 1, -1, or 0 to keep the rows' order */
} Order;

static bool read_order(const Listing *listing, const char *sort, Order *order, GError **error)
{
    if (!sort || !sort[0])
        return true;
    const bool descends = sort[0] == '-';
    const size_t column = column_named(listing, sort + descends);
    if (column == listing->column_count)
        return error_usage(error, "sort: there is no column '%s'", sort + descends);
    const bool is_number = listing->columns[column].type == LISTING_NUMBER ||
                           listing->columns[column].type == LISTING_RANK;
    *order = (Order){column, is_number, descends ? -1 : 1};
    return true;
}

static size_t keep_equal(const Listing *listing, size_t column, const char *value, Match *matches,
                         size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (g_strcmp0(cell_at(listing, matches[i].row, column).text, value) == 0)
            matches[kept++] = matches[i];
    return kept;
}

static ListingCell sort_key(const Listing *listing, uint32_t row, size_t column)
{
    return listing->columns[column].type == LISTING_RANK ? (ListingCell){.number = row}
                                                         : cell_at(listing, row, column);
}

/* Returns how many there are. `matches` has room for all rows. */
static size_t find_matches(const Listing *listing, const json_t *params, size_t key, Match *matches)
{
    g_autoptr(GString) wanted = g_string_new(NULL);
    listing_fold(wanted, json_text_at(params, "filter") ? json_text_at(params, "filter") : "");
    const char *filter = g_strstrip(wanted->str);
    size_t count = 0;
    for (uint32_t row = 0; row < listing->folded->len; row++)
        if (!filter[0] || strstr(listing->folded->pdata[row], filter))
            matches[count++] = (Match){sort_key(listing, row, key), row};
    for (size_t i = 0; i < listing->column_count; i++) {
        const char *value = json_text_at(params, listing->columns[i].name);
        if (value && value[0] && listing->columns[i].type != LISTING_NUMBER)
            count = keep_equal(listing, i, value, matches, count);
    }
    return count;
}

static inline bool precedes(Order order, Match a, Match b)
{
    const bool a_is_empty = order.is_number ? a.key.number < 0 : !a.key.text;
    const bool b_is_empty = order.is_number ? b.key.number < 0 : !b.key.text;
    if (a_is_empty != b_is_empty)
        return b_is_empty;
    int sign = 0;
    if (order.is_number)
        sign = (a.key.number > b.key.number) - (a.key.number < b.key.number);
    else if (a.key.text && b.key.text && a.key.text != b.key.text)
        sign = strcmp(a.key.text, b.key.text);
    return sign ? (sign < 0) == (order.direction > 0) : a.row < b.row;
}

static void swap(Match *a, Match *b)
{
    const Match first = *a;
    *a = *b;
    *b = first;
}

/* Moves a random match to its final place, which it returns, with all that precede it before it. */
static size_t partition(Order order, Match *matches, size_t start, size_t end)
{
    swap(&matches[g_random_int_range((gint32)start, (gint32)end)], &matches[end - 1]);
    size_t place = start;
    for (size_t i = start; i < end - 1; i++)
        if (precedes(order, matches[i], matches[end - 1]))
            swap(&matches[i], &matches[place++]);
    swap(&matches[place], &matches[end - 1]);
    return place;
}

/* Quickselect: in linear time, puts at `wanted` the match that a full sort would. */
static void select_match(Order order, Match *matches, size_t start, size_t end, size_t wanted)
{
    while (end - start > 1) {
        const size_t place = partition(order, matches, start, end);
        if (place == wanted)
            return;
        if (place < wanted)
            start = place + 1;
        else
            end = place;
    }
}

/* Sorts only the matches that are shown, from `first` to `end`. */
static void sort_stretch(Order order, Match *matches, size_t count, size_t first, size_t end)
{
    if (first >= end)
        return;
    select_match(order, matches, 0, count, end - 1);
    if (first > 0)
        select_match(order, matches, 0, end, first);
    for (size_t i = first; i < end; i++)
        select_match(order, matches, i, end, i);
}

static json_t *row_json(const Listing *listing, uint32_t row)
{
    json_t *cells = json_array();
    for (size_t i = 0; i < listing->column_count; i++) {
        const ListingCell cell = cell_at(listing, row, i);
        if (listing->columns[i].type != LISTING_NUMBER)
            json_array_append_new(cells, table_text(span_of(cell.text)));
        else
            json_array_append_new(cells, cell.number < 0 ? json_null() : json_integer(cell.number));
    }
    return cells;
}

json_t *listing_json(const Listing *listing, const json_t *params, size_t offset, GError **error)
{
    Order order = {0};
    if (!read_order(listing, json_text_at(params, "sort"), &order, error))
        return NULL;
    g_autofree Match *matches = g_new0(Match, listing->folded->len + 1);
    const size_t count = find_matches(listing, params, order.column, matches);
    const size_t end = MIN(offset + LISTING_ROWS_AT_ONCE, count);
    if (order.direction)
        sort_stretch(order, matches, count, offset, end);

    json_t *columns = json_array();
    for (size_t i = 0; i < listing->column_count; i++)
        json_array_append_new(columns, json_string(listing->columns[i].name));
    json_t *rows = json_array();
    for (size_t i = offset; i < end; i++)
        json_array_append_new(rows, row_json(listing, matches[i].row));
    return json_pack("{so sI si sI}", "table",
                     table_pack(columns, rows, (int64_t)count, NULL, NULL), "offset",
                     (json_int_t)offset, "at_once", LISTING_ROWS_AT_ONCE, "unsearched",
                     (json_int_t)listing->unsearched);
}
