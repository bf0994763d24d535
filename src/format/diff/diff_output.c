#include "format/diff/diff_output.h"

#include "base/log.h"
#include "base/units.h"

enum {
    MAX_LINES = 50 /* of one kind */
};

static void append_change(GString *line, DiffKind kind, const char *old, const char *new)
{
    if (kind == DIFF_REACHES || kind == DIFF_MISSES || kind == DIFF_UNTRIED)
        g_string_append_printf(line, ": %s", new ? new : "not in the new crawl");
    else if (kind == DIFF_BROKEN && !old)
        g_string_append_printf(line, ": %s", new);
    else if (kind != DIFF_LOST && kind != DIFF_TEXT && (kind != DIFF_ADDED || old))
        g_string_append_printf(line, ": %s -> %s", old ? old : "none", new ? new : "none");
}

/* "https://example.org/a: 200 -> 404" */
static void write_line(DiffKind kind, const Difference *difference, Output *output)
{
    g_autoptr(GString) line = g_string_new(difference->url);
    append_change(line, kind, difference->old, difference->new);
    if (difference->successor && kind != DIFF_REACHES)
        g_string_append_printf(line, " (successor %s)", difference->successor);
    g_autofree char *printable = log_printable(line->str);
    output_printf(output, "  %s\n", printable);
}

static void write_kind(DiffKind kind, const GArray *differences, bool shows_all, Output *output)
{
    output_printf(output, "%s [%s]: %s\n", diff_kind_title(kind), diff_kind_name(kind),
                  units_count(differences->len).text);
    const guint shown = shows_all ? differences->len : MIN(differences->len, MAX_LINES);
    for (guint i = 0; i < shown; i++)
        write_line(kind, &g_array_index(differences, Difference, i), output);
    if (shown < differences->len)
        output_printf(output, "  and %s more: add --all\n",
                      units_count(differences->len - shown).text);
    output_char(output, '\n');
}

void diff_write_text(const Diff *diff, bool shows_all, Output *output)
{
    g_autoptr(GString) counts = g_string_new(NULL);
    for (DiffKind kind = 0; kind < DIFF_KINDS; kind++) {
        const GArray *differences = diff->by_kind[kind];
        if (differences->len == 0)
            continue;
        write_kind(kind, differences, shows_all, output);
        g_string_append_printf(counts, "%s%s %s",
                               counts->len ? ", " : "Differences: ", diff_kind_name(kind),
                               units_count(differences->len).text);
    }
    output_printf(output, "%s. Pages in both crawls: %s.\n",
                  counts->len ? counts->str : "No differences", units_count(diff->compared).text);
}

void diff_write_rows(const Diff *diff, const RowSyntax *syntax, Output *output)
{
    static const char *const columns[] = {"change", "url", "old", "new", "successor", NULL};
    g_autoptr(RowWriter) rows = rows_start(output, syntax, columns);
    for (DiffKind kind = 0; kind < DIFF_KINDS; kind++)
        for (guint i = 0; i < diff->by_kind[kind]->len; i++) {
            const Difference *row = &g_array_index(diff->by_kind[kind], Difference, i);
            rows_write(rows, (const DbValue[]){DB_TEXT(diff_kind_name(kind)), DB_TEXT(row->url),
                                               DB_TEXT(row->old), DB_TEXT(row->new),
                                               DB_TEXT(row->successor)});
        }
}
