/* The smaller parsers. The input is header fields, an empty line, and a body, which is decoded and
 * read as a sitemap. Each field's value is also tried as a date. */
#include "fuzz.h"

#include "web/coding.h"
#include "web/cookie.h"
#include "web/cookies.h"
#include "web/date.h"
#include "web/directives.h"
#include "web/fields.h"
#include "web/mime.h"
#include "web/sitemap.h"

#define NOW DAYS(20000)
#define BODY_LIMIT ((size_t)4096)
#define SITEMAP_SLICE ((size_t)64 * 1024)

typedef bool DateFn(Span text, Usec *moment);

static void assert_date_reads_back(DateFn *parse, const char *format, Usec moment)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(moment / SECONDS(1));
    if (!time || g_date_time_get_year(time) < 1601)
        return;
    g_autofree char *text = g_date_time_format(time, format);
    Usec again = 0;
    g_assert_true(parse(span_of(text), &again));
    g_assert_cmpint(again, ==, moment / SECONDS(1) * SECONDS(1));
}

static void check_date(Span text)
{
    static DateFn *const parsers[] = {date_parse_cookie, date_parse_message, date_parse_w3c};
    for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++) {
        Usec moment = 0;
        if (!parsers[i](text, &moment))
            continue;
        assert_date_reads_back(date_parse_cookie, "%a, %d-%b-%Y %T GMT", moment);
        assert_date_reads_back(date_parse_message, "%a %b %d %T %Y", moment);
        assert_date_reads_back(date_parse_w3c, "%FT%TZ", moment);
    }
}

static void check_directives(Span value)
{
    Directives plain = {0};
    directives_add(&plain, value);
    g_autofree char *text = span_dup(value);
    g_autofree char *upper = g_ascii_strup(text, -1);
    Directives shouted = {0};
    directives_add(&shouted, span_of(upper));
    g_assert_true(plain.noindex == shouted.noindex && plain.nofollow == shouted.nofollow);
    g_assert_true(strstr(upper, "NO") || !(plain.noindex || plain.nofollow));
}

static char *cookies_for(CookieJar *jar, const char *address)
{
    const Url url = url_view(span_of(address));
    return cookie_jar_header(jar, &url, NOW);
}

static void check_cookies(const Response *response, const Url *url)
{
    g_autoptr(CookieJar) jar = cookie_jar_new();
    cookie_jar_receive(jar, url, response, NOW);
    g_autofree char *header = cookies_for(jar, url->text.data);
    g_assert_true(!header || !strpbrk(header, "\r\n"));
    g_assert_null(cookies_for(jar, "https://b.co.uk/a/b"));
    g_assert_null(cookies_for(jar, "https://co.uk/a/b"));
    cookie_jar_receive(jar, url, response, NOW);
    g_autofree char *again = cookies_for(jar, url->text.data);
    g_assert_cmpuint(span_of(again).length, ==, span_of(header).length);
}

static void check_link(const Link *link, G_GNUC_UNUSED void *user)
{
    g_assert_true(link->href.data && fuzz_is_utf8(link->href) && fuzz_is_utf8(link->rel));
}

static void check_fields(const Response *response)
{
    const Url base = url_view(SPAN("https://www.a.co.uk/a/b"));
    check_cookies(response, &base);
    fields_links(response, check_link, NULL);
    g_autoptr(GString) location = g_string_new(NULL);
    if (fields_location(response, &base, location, &(Url){0}))
        fuzz_assert_canonical(span_of_string(location));
    g_assert_cmpint(fields_retry_after(response, NOW), <=, DAYS(365));
    const MimeType type = mime_of_response(response);
    for (const char *c = type.essence; *c; c++)
        g_assert_true(g_ascii_isgraph(*c) && !g_ascii_isupper(*c));
    for (size_t i = 0; i < response->field_count; i++) {
        check_date(response->fields[i].value);
        check_directives(response->fields[i].value);
    }
}

static void describe_entry(const SitemapEntry *entry, void *facts)
{
    g_assert_cmpuint(entry->url.length, <=, SITEMAP_MAX_URL);
    g_assert_true(fuzz_is_utf8(entry->url));
    g_string_append_printf(facts, "%.*s %d %" G_GINT64_FORMAT "\n", SPAN_ARGS(entry->url),
                           entry->sitemap, entry->modified);
}

static char *describe_sitemap(Span body)
{
    GString *facts = g_string_new(NULL);
    g_autoptr(SitemapReader) reader = sitemap_reader_new(body);
    sitemap_reader_read(reader, 4 * SITEMAP_SLICE, describe_entry, facts);
    g_string_append_printf(facts, "%d", sitemap_reader_cut(reader));
    return g_string_free(facts, FALSE);
}

/* Frees `variant`. */
static void assert_lists(GString *variant, const char *expected)
{
    g_autofree char *found = describe_sitemap(span_of_string(variant));
    g_string_free(variant, TRUE);
    g_assert_cmpstr(found, ==, expected);
}

static void check_sitemap(Span body)
{
    g_autofree char *facts = describe_sitemap(body);
    if (span_has_prefix(body, SPAN("\x1F")))
        return;
    assert_lists(fuzz_gzip(body), facts);
    /* Only where there are entries is it worth the time to have a slice end among them. */
    if (!strchr(facts, '\n') || !fuzz_is_utf8(body) || fuzz_has_byte(body, '?') ||
        span_has_prefix(body, SPAN("\uFEFF")))
        return;
    GString *late = g_string_set_size(g_string_new(NULL), SITEMAP_SLICE - body.length / 2);
    memset(late->str, ' ', late->len);
    late->str[late->len - 1] = '\n';
    assert_lists(g_string_append_len(late, body.data, (gssize)body.length), facts);
}

static void check_body(const Response *response)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    Reason cut = REASON_NONE;
    const Span body = coding_decode(response, BODY_LIMIT, scratch, &cut);
    g_assert_cmpuint(body.length, <=, BODY_LIMIT);
    check_sitemap(body);

    g_autoptr(GString) packed = fuzz_gzip(body);
    const Response coded = {.fields = &(HeaderField){SPAN("Content-Encoding"), SPAN("gzip")},
                            .field_count = 1,
                            .body = span_of_string(packed)};
    g_autoptr(GString) unpacked = g_string_new(NULL);
    const Span again = coding_decode(&coded, body.length, unpacked, &cut);
    fuzz_assert_same(again, body);
    g_assert_cmpint(cut, ==, REASON_NONE);
}

void fuzz_one(Span input)
{
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(HeaderField));
    for (Span line; (line = fuzz_take_line(&input)).length > 0;) {
        /* libcurl refuses a head with a NUL. */
        if (fuzz_has_byte(line, '\0'))
            return;
        const Span name = span_cut(&line, ':');
        const HeaderField field = {name, line.data ? span_trim(line) : SPAN("")};
        g_array_append_val(fields, field);
    }
    const Response response = {.status = 200,
                               .fields = (const HeaderField *)fields->data,
                               .field_count = fields->len,
                               .body = input};
    check_fields(&response);
    if (input.length > 0)
        check_body(&response);
}
