/* Numbers and units as people type them, whatever their locale. */
#include "base/units.h"

#include "base/error.h"
#include "base/span.h"

#include <inttypes.h>
#include <math.h>

#define MAX_DURATION DAYS(3650)

typedef struct {
    const char *names; /* separated by spaces; a first space allows a bare number */
    double scale;
} Unit;

static const Unit durations[] = {
    {" s sec secs second seconds", SECONDS(1)},
    {"ms msec millisecond milliseconds", MILLISECONDS(1)},
    {"m min mins minute minutes", MINUTES(1)},
    {"h hr hrs hour hours", HOURS(1)},
    {"d day days", DAYS(1)},
    {"w week weeks", DAYS(7)},
    {0},
};

static const Unit sizes[] = {
    {" b byte bytes", 1},
    {"k kb ki kib", KIBIBYTES(1)},
    {"m mb mi mib", MEBIBYTES(1)},
    {"g gb gi gib", MEBIBYTES(1024)},
    {0},
};

static const Unit counts[] = {{"", 1}, {"k", 1e3}, {"m", 1e6}, {0}};
static const Unit reals[] = {{"", 1}, {"%", 0.01}, {0}};

typedef enum {
    READ_GOOD,
    READ_BAD,
    READ_AMBIGUOUS,
} Reading;

static size_t count_digits(const char *text)
{
    return strspn(text, G_CSET_DIGITS);
}

/* Removes the marks from "10,000" and "1_000_000", and turns the comma of "0,5" into a point.
 * Returns the mark of a number such as "1,500" or "1.500", which could be either; otherwise 0. */
static char tidy_number(char *number)
{
    const size_t first = count_digits(number);
    const char mark = number[first];
    const bool may_be_grouped = first > 0 && first <= 3 && number[0] != '0';
    const bool is_unclear = may_be_grouped && (mark == ',' || mark == '.') &&
                            count_digits(number + first + 1) == 3 &&
                            !strpbrk(number + first + 1, ",.");
    if (may_be_grouped && (mark == ',' || mark == '_'))
        for (char *at = number + first; *at == mark && count_digits(at + 1) == 3; at += 3)
            memmove(at, at + 1, strlen(at));
    g_strdelimit(number, ",", '.');
    return is_unclear ? mark : '\0';
}

static const Unit *take_unit(const char **text, const Unit *units)
{
    *text += strspn(*text, " ");
    const Span name = {*text, strspn(*text, G_CSET_a_2_z "%")};
    *text += name.length + strspn(*text + name.length, " ");
    for (const Unit *unit = units; unit->names; unit++)
        for (Span rest = span_of(unit->names); rest.data;)
            if (span_equal(span_cut(&rest, ' '), name))
                return unit;
    return NULL;
}

/* Takes a number and its unit from `*text`. A bare count has no decimals, so there "1,500" is clear
 * and "1.500" is not. Elsewhere it is the other way round, and "1,500k" or "1.500k" is neither. */
static Reading take_quantity(const char **text, const Unit *units, double *quantity)
{
    g_autofree char *digits = g_strndup(*text, strspn(*text, G_CSET_DIGITS ",._e+-"));
    *text += strlen(digits);
    const char unclear_mark = tidy_number(digits);
    char *end = NULL;
    const double number = g_ascii_strtod(digits, &end);
    const Unit *unit = take_unit(text, units);
    if (!unit || end == digits || *end != '\0')
        return READ_BAD;
    *quantity = number * unit->scale;
    if (unit == counts)
        return unclear_mark == '.' ? READ_AMBIGUOUS : READ_GOOD;
    return unclear_mark == ',' || (unclear_mark && units == counts) ? READ_AMBIGUOUS : READ_GOOD;
}

static Reading read_quantity(const char *typed, const Unit *units, double *quantity)
{
    g_autofree char *plain = g_strstrip(g_ascii_strdown(typed, -1));
    const char *text = plain + (plain[0] == '-' || plain[0] == '+');
    Reading reading =
        *text == '-' || *text == '+' ? READ_BAD : take_quantity(&text, units, quantity);
    /* "1h30m" has two parts. "1h30" is refused: the 30 could be minutes or seconds. */
    while (reading == READ_GOOD && units == durations && g_ascii_isdigit(*text) &&
           g_ascii_isalpha(text[strlen(text) - 1]) && strpbrk(plain, G_CSET_a_2_z) < text) {
        double part = 0;
        reading = take_quantity(&text, units, &part);
        *quantity += part;
    }
    if (plain[0] == '-')
        *quantity = -*quantity;
    return *text == '\0' ? reading : READ_BAD;
}

typedef struct {
    const Unit *units;
    double least;
    double most;
    const char *description;
} Expectation;

static bool parse(const char *text, Expectation expected, double *quantity, GError **error)
{
    const Reading reading = read_quantity(text, expected.units, quantity);
    if (reading == READ_AMBIGUOUS)
        return error_usage(error,
                           "'%s' has a mark that may be for thousands or decimals; write it as "
                           "1500 or as 1.5",
                           text);
    const bool is_fraction = expected.units == counts && fabs(remainder(*quantity, 1)) > 1e-6;
    if (reading == READ_BAD || is_fraction ||
        !(*quantity >= expected.least && *quantity <= expected.most))
        return error_usage(error, "'%s' is not %s", text, expected.description);
    return true;
}

static bool parse_whole(const char *text, Expectation expected, int64_t *result, GError **error)
{
    double quantity = 0;
    if (!parse(text, expected, &quantity, error))
        return false;
    *result = llround(quantity);
    return true;
}

bool units_parse_duration(const char *text, Usec *duration, GError **error)
{
    const Expectation expected = {durations, 0, MAX_DURATION,
                                  "a time such as 250ms, 1.5s, 10m, 2h or 7d, up to ten years"};
    return parse_whole(text, expected, duration, error);
}

bool units_parse_size(const char *text, int64_t *bytes, GError **error)
{
    const Expectation expected = {sizes, 0, 0x1p62, "a size such as 512K or 8M"};
    return parse_whole(text, expected, bytes, error);
}

bool units_parse_count(const char *text, int64_t least, int64_t most, int64_t *count,
                       GError **error)
{
    g_autofree char *description =
        g_strdup_printf("a whole number from %" PRId64 " to %" PRId64, least, most);
    /* Beyond 2^53 a double skips whole numbers. */
    const Expectation expected = {counts, (double)least, MIN((double)most, 0x1p53), description};
    return parse_whole(text, expected, count, error);
}

bool units_parse_real(const char *text, double least, double most, double *real, GError **error)
{
    g_autofree char *description = g_strdup_printf("a number from %.10g to %.10g", least, most);
    double number = 0;
    if (!parse(text, (Expectation){reals, least, most, description}, &number, error))
        return false;
    *real = number;
    return true;
}
