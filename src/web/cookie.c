#include "web/cookie.h"

#include "web/date.h"
#include "web/domain.h"
#include "web/field_syntax.h"
#include "web/name_words.h"

/* A longer value is an id or a token. */
#define MAX_PREFERENCE_LENGTH 15

#include <math.h>

#define MAX_ATTRIBUTE_SIZE 1024
#define MAX_LIFETIME DAYS(400)
#define LONG_AGO INT64_MIN
#define LAST_EXPIRY 1e11 /* seconds, in the year 5138 */

typedef enum {
    COLUMN_DOMAIN,
    COLUMN_SUBDOMAINS,
    COLUMN_PATH,
    COLUMN_SECURE,
    COLUMN_EXPIRY,
    COLUMN_NAME,
    COLUMN_VALUE,
    COLUMN_COUNT
} Column;

bool cookie_is_preference(const Cookie *cookie, const Url *from)
{
    static const char subjects[] = " lang language locale lng currency country region theme skin"
                                   " layout view sort order units timezone tz ";
    if (cookie->value.length == 0 || cookie->value.length > MAX_PREFERENCE_LENGTH)
        return false;
    g_auto(GStrv) name = name_words(cookie->name);
    for (char *const *word = name; *word; word++)
        if (word_is_listed(subjects, span_of(*word)))
            return true;
    g_auto(GStrv) value = name_words(cookie->value);
    g_auto(GStrv) target = name_words(url_target(from));
    return value[0] && value[0][1] && g_strv_contains((const char *const *)target, value[0]);
}

size_t cookie_size(const Cookie *cookie)
{
    return sizeof *cookie + cookie->name.length + cookie->value.length + cookie->path.length +
           cookie->domain.length + 1;
}

static char *move_to(char *place, Span *text)
{
    if (text->length > 0)
        memcpy(place, text->data, text->length);
    text->data = place;
    return place + text->length;
}

/* A copy that owns the strings which `draft` borrows. */
static Cookie *cookie_copy(const Cookie *draft)
{
    Cookie *cookie = g_malloc0(cookie_size(draft));
    *cookie = *draft;
    char *place = move_to((char *)(cookie + 1), &cookie->name);
    place = move_to(place, &cookie->value);
    place = move_to(place, &cookie->path);
    move_to(place, &cookie->domain);
    return cookie;
}

bool cookie_domain_covers(Span domain, Span host)
{
    if (host.length < domain.length)
        return false;
    const size_t start = host.length - domain.length;
    return span_equal_nocase(span_slice(host, start, host.length), domain) &&
           (start == 0 || host.data[start - 1] == '.');
}

bool cookie_path_covers(Span cookie_path, Span path)
{
    return span_has_prefix(path, cookie_path) &&
           (path.length == cookie_path.length || cookie_path.data[cookie_path.length - 1] == '/' ||
            path.data[cookie_path.length] == '/');
}

static Span site_of(Span host)
{
    g_autofree char *name = span_dup(host);
    return span_slice(host, host.length - strlen(domain_of(name)), host.length);
}

static bool has_control(Span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (g_ascii_iscntrl(text.data[i]) && text.data[i] != '\t')
            return true;
    return false;
}

static bool has_char(Span text, char c)
{
    return text.length > 0 && memchr(text.data, c, text.length);
}

/* Set-Cookie */

static bool parse_max_age(Span text, Usec now, Usec *expires)
{
    const bool negative = field_take_prefix(&text, SPAN("-"));
    Usec age = 0;
    if (has_char(text, '.') || !date_take_seconds(&text, &age) || text.length > 0)
        return false;
    *expires = negative || age == 0 ? LONG_AGO : now + age;
    return true;
}

/* The last valid attribute of each name counts, and Max-Age outranks Expires. */
static void read_attributes(Span attributes, Usec now, Cookie *cookie)
{
    bool has_max_age = false;
    while (attributes.data) {
        Span value = span_cut(&attributes, ';');
        const Span name = span_trim(span_cut(&value, '='));
        value = span_trim(value);
        if (value.length > MAX_ATTRIBUTE_SIZE)
            continue;
        if (span_equal_nocase(name, SPAN("Max-Age")))
            has_max_age |= parse_max_age(value, now, &cookie->expires);
        else if (span_equal_nocase(name, SPAN("Expires")) && !has_max_age)
            date_parse_cookie(value, &cookie->expires);
        else if (span_equal_nocase(name, SPAN("Domain")) && value.length > 0)
            cookie->domain = value;
        else if (span_equal_nocase(name, SPAN("Path")))
            cookie->path = span_has_prefix(value, SPAN("/")) ? value : (Span){0};
        else if (span_equal_nocase(name, SPAN("Secure")))
            cookie->secure = true;
    }
    if (cookie->expires != USEC_NEVER)
        cookie->expires = MIN(cookie->expires, now + MAX_LIFETIME);
}

/* On www.example.co.uk, a Domain may be that host or example.co.uk, but not co.uk. That is, it must
 * lie between the host and its registrable domain, which also rules out parts of IP addresses. */
static bool settle_domain(Cookie *cookie, Span host)
{
    field_take_prefix(&cookie->domain, SPAN("."));
    cookie->host_only = cookie->domain.length == 0;
    const size_t length = cookie->host_only ? host.length : cookie->domain.length;
    if (!cookie->host_only &&
        (!cookie_domain_covers(cookie->domain, host) || length < site_of(host).length))
        return false;
    cookie->domain = span_slice(host, host.length - length, host.length);
    return true;
}

static Span default_path(Span path)
{
    const char *slash = memrchr(path.data, '/', path.length);
    return slash && slash > path.data ? span_slice(path, 0, (size_t)(slash - path.data))
                                      : SPAN("/");
}

/* The name prefixes "__Secure-" and "__Host-" require certain attributes. A cookie without a name
 * may not have a value that starts with one, since it would be sent looking like such a name. */
static bool keeps_its_prefix(const Cookie *cookie)
{
    const bool named = cookie->name.length > 0;
    Span start = named ? cookie->name : cookie->value;
    if (field_take_prefix(&start, SPAN("__Host-")))
        return named && cookie->secure && cookie->host_only && span_equal(cookie->path, SPAN("/"));
    return !field_take_prefix(&start, SPAN("__Secure-")) || (named && cookie->secure);
}

Cookie *cookie_from_field(Span field, const Url *url, Usec now)
{
    if (has_control(field))
        return NULL;
    Span pair = span_cut(&field, ';');
    Cookie cookie = {.expires = USEC_NEVER, .used = now};
    if (has_char(pair, '='))
        cookie.name = span_trim(span_cut(&pair, '='));
    cookie.value = span_trim(pair);
    const size_t size = cookie.name.length + cookie.value.length;
    if (size == 0 || size > COOKIE_MAX_SIZE)
        return NULL;
    read_attributes(field, now, &cookie);
    if (!settle_domain(&cookie, url->host) || (cookie.secure && !url->https) ||
        !keeps_its_prefix(&cookie))
        return NULL;
    if (!cookie.path.data)
        cookie.path = default_path(url->path);
    return cookie_copy(&cookie);
}

/* cookies.txt */

/* Columns are separated by tabs, unless copying the file has turned them into spaces. The tab
 * before an empty value may be missing. */
static bool split_columns(Span line, Span columns[static COLUMN_COUNT])
{
    size_t tabs = 0;
    for (size_t i = 0; i < line.length; i++)
        tabs += line.data[i] == '\t';
    for (size_t i = 0; i < COLUMN_VALUE; i++)
        columns[i] = tabs >= COLUMN_NAME ? span_trim(span_cut(&line, '\t')) : field_cut_word(&line);
    columns[COLUMN_VALUE] = span_trim(line);
    return columns[COLUMN_NAME].length + columns[COLUMN_VALUE].length > 0;
}

static bool parse_flag(Span text, bool *flag)
{
    *flag = span_equal_nocase(text, SPAN("TRUE"));
    return *flag || span_equal_nocase(text, SPAN("FALSE"));
}

/* Exporters mark a session cookie with 0, with -1 or with nothing. Some write a real number. */
static bool parse_expiry(Span text, Usec *expires)
{
    g_autofree char *copy = span_dup(text.length > 0 ? text : SPAN("0"));
    char *end = NULL;
    const double seconds = g_ascii_strtod(copy, &end);
    *expires = seconds > 0 && seconds < LAST_EXPIRY ? SECONDS(seconds) : USEC_NEVER;
    return *end == '\0' && isfinite(seconds);
}

static bool parse_host(Span text, GString *buffer, Span *host)
{
    Span after_colon = text;
    span_cut(&after_colon, ':');
    const bool bare_ipv6 = has_char(after_colon, ':') && text.data[0] != '[';
    g_autofree char *reference =
        g_strdup_printf(bare_ipv6 ? "http://[%.*s]/" : "http://%.*s/", SPAN_ARGS(text));
    Url url;
    if (has_char(text, '/') || has_char(text, '@') || !g_utf8_validate(reference, -1, NULL) ||
        !url_parse(span_of(reference), NULL, NULL, buffer, &url))
        return false;
    *host = url.host;
    return true;
}

static const char *read_columns(const Span *columns, GString *buffer, Cookie *cookie)
{
    bool subdomains = false;
    if (!parse_flag(columns[COLUMN_SUBDOMAINS], &subdomains) ||
        !parse_flag(columns[COLUMN_SECURE], &cookie->secure))
        return "its second and fourth columns must be TRUE or FALSE, without quotes";
    cookie->host_only = !subdomains;
    Span domain = columns[COLUMN_DOMAIN];
    field_take_prefix(&domain, SPAN("."));
    if (!parse_host(domain, buffer, &cookie->domain))
        return "its first column is not a host name";
    if (!parse_expiry(columns[COLUMN_EXPIRY], &cookie->expires))
        return "its expiry is not a number of seconds";
    cookie->path =
        span_has_prefix(columns[COLUMN_PATH], SPAN("/")) ? columns[COLUMN_PATH] : SPAN("/");
    cookie->name = columns[COLUMN_NAME];
    cookie->value = columns[COLUMN_VALUE];
    if (cookie->name.length + cookie->value.length > COOKIE_MAX_SIZE)
        return "the cookie is larger than " G_STRINGIFY(COOKIE_MAX_SIZE) " bytes";
    if (has_char(cookie->name, ';') || has_char(cookie->name, '=') || has_char(cookie->value, ';'))
        return "a cookie cannot hold ';', nor its name '='";
    return NULL;
}

Cookie *cookie_from_netscape_line(Span line, const char **fault)
{
    Span columns[COLUMN_COUNT];
    Cookie cookie = {.imported = true};
    g_autoptr(GString) buffer = g_string_new(NULL);
    if (has_control(line))
        *fault = "it holds a control character";
    else if (!split_columns(line, columns))
        *fault = "it lacks the seven tab-separated columns of a Netscape cookies.txt";
    else
        *fault = read_columns(columns, buffer, &cookie);
    return *fault ? NULL : cookie_copy(&cookie);
}
