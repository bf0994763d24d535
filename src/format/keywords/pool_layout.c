#include "format/keywords/pool_layout.h"

#include "format/input/cells.h"

/* In the order of trust: a comma may be part of a keyword or a number in a file that uses another.
 */
static const char separators[] = "\t;|,";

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
static bool read_header(const char *line, bool is_first, PoolLayout *layout)
{
    g_autoptr(Cells) cells = cells_new(layout->separator, CELLS_LENIENT);
    CellRow row;
    cells_add_line(cells, span_of(line), &row, NULL);
    guint named = 0;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        layout->places[column] = NO_COLUMN;
    for (guint i = 0; i < row.count; i++) {
        const Column column = column_named(row.cells[i].data);
        layout->headings += row.cells[i].length > 0;
        if (column != COLUMN_COUNT && layout->places[column] == NO_COLUMN) {
            layout->places[column] = i;
            named++;
        }
    }
    layout->width = (guint)row.count;
    return layout->places[COLUMN_KEYWORD] != NO_COLUMN &&
           (named > 1 || (is_first && layout->headings == 1));
}

bool pool_line_is_empty(const char *line)
{
    return line[strspn(line, " \t;|,\"")] == '\0' || is_comment(line);
}

static bool find_header(const GPtrArray *lines, PoolLayout *layout)
{
    bool is_first = true;
    for (guint i = 0; i < lines->len; i++) {
        if (pool_line_is_empty(lines->pdata[i]))
            continue;
        for (const char *separator = separators; *separator; separator++) {
            *layout = (PoolLayout){.separator = *separator, .first_line = i + 1};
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
            if (!pool_line_is_empty(lines->pdata[i]))
                ++*(strchr(lines->pdata[i], *separator) ? &with : &without);
        if (without == 0)
            return *separator;
        best = best || with == 0 ? best : *separator;
    }
    return best ? best : ',';
}

PoolLayout pool_layout_find(const GPtrArray *lines)
{
    PoolLayout layout;
    if (find_header(lines, &layout))
        return layout;
    return (PoolLayout){find_separator(lines), 0, {0, 1, 2}, COLUMN_COUNT, 0};
}
