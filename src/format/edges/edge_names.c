#include "format/edges/edge_names.h"

#include "base/error.h"

#define SHOWN_LENGTH 60

/* From here on a spreadsheet rounds what it shows, so two nodes could become one. */
#define LEAST_ROUNDED 1e11

/* Such as 3, 3.0 or 1e+05. */
static bool read_numeral(Span field, double *number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (field.length == 0 || field.length >= sizeof text || !g_ascii_isdigit(field.data[0]))
        return false;
    memcpy(text, field.data, field.length);
    text[field.length] = '\0';
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return *end == '\0' && text[strspn(text, G_CSET_DIGITS ".eE+")] == '\0';
}

static bool is_numeral(Span field)
{
    double number = 0;
    return span_is_digits(field) || read_numeral(field, &number);
}

static NameKind kind_of(const Span ends[2])
{
    if (is_numeral(ends[0]) && is_numeral(ends[1]))
        return NAMES_NUMBERS;
    return span_contains(ends[0], "://") || span_contains(ends[1], "://") ? NAMES_URLS : NAMES_ANY;
}

/* 7.0 or 1e+05; not 12e4, which may be a name, nor 2.000, which may be two thousand. */
static bool is_spelled_as_real(Span numeral)
{
    const char *point = memchr(numeral.data, '.', numeral.length);
    const bool has_group = point && numeral.data + numeral.length - point == sizeof ".000" - 1;
    return span_contains(numeral, "+") || (point && !has_group);
}

/* Data frames and spreadsheets write 7 as 7.0 and 100000 as 1e+05, which must not become nodes
 * beside those. Without a header, 007 is 7 too. */
static bool tidy_number(const EdgeNames *names, Span *name, DecimalBuffer *buffer, GError **error)
{
    if (span_is_digits(*name)) {
        while (!names->has_header && name->data[0] == '0' && name->length > 1)
            *name = span_slice(*name, 1, name->length);
        return true;
    }
    const int shown = (int)MIN(name->length, SHOWN_LENGTH);
    double number = 0;
    if (read_numeral(*name, &number) && is_spelled_as_real(*name)) {
        if (number >= LEAST_ROUNDED)
            return error_usage(error, "write the node '%.*s' in plain digits", shown, name->data);
        if (number == (double)(int64_t)number) {
            *name = decimal_of((int64_t)number, buffer);
            return true;
        }
    }
    return names->has_header ||
           error_usage(error,
                       "expected a node's number, but found '%.*s'; names of any kind need the "
                       "header 'source,target'",
                       shown, name->data);
}

/* A missing value ("NA", "#REF!"), or a number that is not in plain digits ("1,500"). */
static bool is_suspect(Span name)
{
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new("^(-|n/?a|nan|null|none|inf|#n/a|#[a-z/0]+[!?]|\\p{Nd}+|"
                              "[0-9]{1,3}([,.' \\x{A0}\\x{202F}][0-9]{3})+)$",
                              G_REGEX_CASELESS, 0, NULL);
    return g_utf8_validate_len(name.data, name.length, NULL) &&
           g_regex_match_full(pattern, name.data, (gssize)name.length, 0, 0, NULL, NULL);
}

/* "NA" is a node in a list of words and a mistake in a list of numbers. Which this list is shows
 * only at its end. */
static void note_name(EdgeNames *names, Span name, int64_t line)
{
    if (span_is_digits(name)) {
        names->has_numbers = true;
    } else if (!is_suspect(name)) {
        names->has_words = true;
    } else if (names->suspect_line == 0) {
        names->suspect_line = line;
        g_snprintf(names->suspect, sizeof names->suspect, "%.*s", SPAN_ARGS(name));
    }
}

bool edge_names_check(EdgeNames *names, Span ends[2], int64_t line, GError **error)
{
    if (++names->edges == 1)
        names->kind = kind_of(ends);
    if (names->edges == 2 && !names->has_header && names->kind == NAMES_ANY &&
        kind_of(ends) != NAMES_ANY)
        return error_usage(error,
                           "the row before this is unlike it: if that is a header, name its "
                           "columns 'source' and 'target'; if it is an edge, add that header");
    for (size_t i = 0; i < 2; i++) {
        if (names->kind == NAMES_NUMBERS &&
            !tidy_number(names, &ends[i], &names->respelled[i], error))
            return false;
        if (names->has_header && !names->has_words)
            note_name(names, ends[i], line);
    }
    return true;
}

bool edge_names_finish(const EdgeNames *names, GError **error)
{
    return names->suspect_line == 0 || names->has_words || !names->has_numbers ||
           error_usage(error, "'%s' is unlike the other nodes, which are numbers in plain digits",
                       names->suspect);
}
