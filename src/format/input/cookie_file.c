#include "format/input/cookie_file.h"

#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "format/input/text_stream.h"

#include <unistd.h>

typedef struct {
    CookieJar *jar;
    Usec now;
    int64_t live;
    int64_t expired;
    Usec last_expiry; /* of the expired ones */
} Import;

/* A line of cookies begins with '[' only for an IPv6 address. */
static bool is_json(Span line)
{
    const bool may_be_address =
        line.length > 1 && (line.data[1] == ':' || g_ascii_isxdigit(line.data[1]));
    return line.data[0] == '{' || (line.data[0] == '[' && !may_be_address);
}

static bool import_line(Import *import, Span line, GError **error)
{
    const Span http_only = SPAN("#HttpOnly_");
    if (line.length == 0 || (line.data[0] == '#' && !span_has_prefix(line, http_only)))
        return true;
    if (is_json(line))
        return error_usage(error, "this is JSON; export the cookies as a Netscape cookies.txt");
    if (line.data[0] == '#')
        line = span_slice(line, http_only.length, line.length);

    const char *fault = NULL;
    Cookie *cookie = cookie_from_netscape_line(line, &fault);
    if (!cookie)
        return error_usage(error, "%s", fault);
    if (cookie->expires > import->now) {
        import->live++;
    } else {
        import->expired++;
        import->last_expiry = MAX(import->last_expiry, cookie->expires);
    }
    return cookie_jar_import(import->jar, cookie, import->now) ||
           error_usage(error, "its site has more than %d cookies", COOKIES_IMPORTED_PER_SITE);
}

static bool import_lines(Import *import, TextStream *stream, GError **error)
{
    for (int64_t number = 1;; number++) {
        Span line = {0};
        const TextStatus status = text_stream_await(stream, &line, error);
        if (status != TEXT_LINE)
            return status == TEXT_END;
        if (!import_line(import, span_trim(line), error))
            return text_stream_blame(stream, number, error);
    }
}

static bool check_totals(const Import *import, const char *name, GError **error)
{
    if (import->live + import->expired == 0)
        return error_usage(error, "%s holds no cookie", name);
    if (import->live == 0)
        return error_usage(error,
                           "every cookie in %s has expired, the last at %s; log in and export "
                           "them again",
                           name, units_date(import->last_expiry).text);
    if (import->expired > 0)
        log_info("Expired, and so left out: %s of the %s cookies in %s.",
                 units_count(import->expired).text,
                 units_count(import->live + import->expired).text, name);
    return true;
}

bool cookie_file_read(const char *path, CookieJar *jar, Usec now, GError **error)
{
    /* curl also takes the cookies themselves here, as in --cookies 'id=secret'. That must not be
     * shown as the name of a missing file. */
    if (strchr(path, '=') && access(path, F_OK) != 0)
        return error_usage(error, "there is no such file; to send cookies as typed, use --header "
                                  "'Cookie: NAME=VALUE'");
    g_autoptr(TextStream) stream = text_stream_open(path, COOKIE_FILE_MAX_MEBIBYTES, error);
    Import import = {.jar = jar, .now = now};
    return stream && import_lines(&import, stream, error) &&
           check_totals(&import, text_stream_name(stream), error);
}
