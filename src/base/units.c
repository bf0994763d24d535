#include "base/units.h"

#include "base/error.h"
#include "base/span.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

typedef struct {
    const char *names; /* separated by spaces */
    int64_t scale;
} Unit;

static const Unit durations[] = {
    {" s sec secs second seconds", SECONDS(1)},
    {"ms", MILLISECONDS(1)},
    {"m min mins minute minutes", MINUTES(1)},
    {"h hour hours", HOURS(1)},
    {"d day days", DAYS(1)},
    {0},
};

static const Unit sizes[] = {
    {" b", 1},
    {"k kb kib", KIBIBYTES(1)},
    {"m mb mib", MEBIBYTES(1)},
    {"g gb gib", MEBIBYTES(1024)},
    {0},
};

static const Unit *find_unit(const Unit *units, Span name)
{
    for (const Unit *unit = units; unit->names; unit++)
        for (Span rest = span_of(unit->names); rest.data;)
            if (span_equal_nocase(span_cut(&rest, ' '), name))
                return unit;
    return NULL;
}

static bool parse_quantity(const char *text, const Unit *units, int64_t most, int64_t *quantity)
{
    text += strspn(text, " ");
    const size_t number_length = strspn(text, "0123456789.");
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);
    if (number_length == 0 || end != text + number_length)
        return false;
    const Unit *unit = find_unit(units, span_trim(span_of(end)));
    if (!unit || number * (double)unit->scale > (double)most)
        return false;
    *quantity = llround(number * (double)unit->scale);
    return true;
}

bool units_parse_duration(const char *text, Usec *duration, GError **error)
{
    return parse_quantity(text, durations, DAYS(3650), duration) ||
           error_usage(error, "'%s' is not a duration such as 250ms, 1.5s, 10m, 2h or 7d", text);
}

bool units_parse_size(const char *text, int64_t *bytes, GError **error)
{
    return parse_quantity(text, sizes, INT64_MAX / 2, bytes) ||
           error_usage(error, "'%s' is not a size such as 512K or 8M", text);
}

bool units_parse_count(const char *text, int64_t least, int64_t most, int64_t *count,
                       GError **error)
{
    g_autofree char *trimmed = span_dup(span_trim(span_of(text)));
    gint64 number = 0;
    if (!g_ascii_string_to_signed(trimmed, 10, least, most, &number, NULL))
        return error_usage(error, "'%s' is not a whole number from %" PRId64 " to %" PRId64, text,
                           least, most);
    *count = number;
    return true;
}

bool units_parse_real(const char *text, double least, double most, double *real, GError **error)
{
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);
    if (end == text || span_trim(span_of(end)).length > 0 || !(number >= least && number <= most))
        return error_usage(error, "'%s' is not a number from %g to %g", text, least, most);
    *real = number;
    return true;
}

G_GNUC_PRINTF(1, 2) static UnitsText text_of(const char *format, ...)
{
    UnitsText result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

UnitsText units_count(int64_t count)
{
    const UnitsText digits = text_of("%" PRId64, count);
    const size_t length = strlen(digits.text);
    UnitsText result = {0};
    char *out = result.text;
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && g_ascii_isdigit(digits.text[i - 1]) && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits.text[i];
    }
    return result;
}

UnitsText units_size(int64_t bytes)
{
    static const char *const names[] = {"kB", "MB", "GB", "TB"};
    if (bytes < 1000)
        return text_of("%" PRId64 " B", bytes);
    double size = (double)bytes / 1000;
    size_t name = 0;
    for (; size >= 1000 && name + 1 < G_N_ELEMENTS(names); name++)
        size /= 1000;
    return text_of("%.1f %s", size, names[name]);
}

UnitsText units_duration(Usec time)
{
    if (time < SECONDS(1))
        return text_of("%" PRId64 " ms", time / MILLISECONDS(1));
    if (time < MINUTES(1))
        return text_of("%.1f s", (double)time / SECONDS(1));
    if (time < HOURS(1))
        return text_of("%" PRId64 " min %" PRId64 " s", time / MINUTES(1), time / SECONDS(1) % 60);
    if (time < DAYS(2))
        return text_of("%" PRId64 " h %" PRId64 " min", time / HOURS(1), time / MINUTES(1) % 60);
    return text_of("%" PRId64 " days", time / DAYS(1));
}

UnitsText units_date(Usec moment)
{
    const time_t seconds = moment / SECONDS(1);
    struct tm date;
    UnitsText result = {0};
    if (gmtime_r(&seconds, &date))
        strftime(result.text, sizeof result.text, "%Y-%m-%dT%H:%M:%SZ", &date);
    return result;
}
