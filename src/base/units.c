#include "base/units.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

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
    for (; size >= 999.95 && name + 1 < G_N_ELEMENTS(names); name++)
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
