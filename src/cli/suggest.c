#include "cli/suggest.h"

#include <stdbool.h>
#include <string.h>

enum {
    LONGEST_NAME = 32,
    SHORTEST_PART = 3,
    LETTERS_PER_EDIT = 4,
    FAR = LONGEST_NAME
};

/* The edit distance: the fewest insertions, deletions, replacements and swaps of neighbours that
 * turn one string into the other. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0)
                least = MIN(MIN(edits[i - 1][j], edits[i][j - 1]) + 1,
                            edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MIN(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = least;
        }
    return edits[a_length][b_length];
}

static size_t distance(const char *typed, const char *name)
{
    const size_t length = strlen(typed);
    if (length == 0 || length > LONGEST_NAME || strlen(name) > LONGEST_NAME)
        return FAR;
    if (g_str_has_prefix(name, typed) || (length >= SHORTEST_PART && strstr(name, typed)))
        return 0;
    const size_t edits = edit_distance(typed, length, name, strlen(name));
    return edits <= (length + 2) / LETTERS_PER_EDIT ? edits : FAR;
}

char *suggest(const char *typed, const GPtrArray *names, const char *prefix)
{
    size_t least = FAR;
    for (guint i = 0; i < names->len; i++)
        least = MIN(least, distance(typed, names->pdata[i]));
    if (least == FAR)
        return NULL;
    GString *text = g_string_new("; did you mean");
    bool is_first = true;
    for (guint i = 0; i < names->len; i++)
        if (distance(typed, names->pdata[i]) == least) {
            g_string_append_printf(text, "%s %s%s", is_first ? "" : " or", prefix,
                                   (const char *)names->pdata[i]);
            is_first = false;
        }
    return g_string_free(g_string_append_c(text, '?'), FALSE);
}
