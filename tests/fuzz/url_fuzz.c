/* URLs. The input is a byte that chooses the page's encoding, a line with the base, and the
 * reference, which is also read as typed text. */
#include "fuzz.h"

#include "web/domain.h"
#include "web/url.h"

typedef struct {
    const Url *base;
    const Charset *charset;
} Page;

/* Empty if it is no URL. */
static char *resolve(const Page *page, Span reference)
{
    GString *text = g_string_new(NULL);
    url_parse(reference, page->base, page->charset, text, &(Url){0});
    return g_string_free(text, FALSE);
}

static void assert_resolves_to(const Page *page, Span reference, const char *expected)
{
    g_autofree char *found = resolve(page, reference);
    g_assert_cmpstr(found, ==, expected);
}

static void check_parts(const Url *url)
{
    const Url view = url_view(url->text);
    fuzz_assert_same(view.origin, url->origin);
    fuzz_assert_same(view.host, url->host);
    fuzz_assert_same(view.path, url->path);
    fuzz_assert_same(view.query, url->query);
    g_assert_true(!view.query.data == !url->query.data);
    g_assert_true(view.port == url->port && view.https == url->https);
    g_assert_true(span_has_prefix(url->path, SPAN("/")));
    g_assert_false(fuzz_has_byte(url->origin, '@'));
    for (Span rest = url->path; rest.data;) {
        const Span segment = span_cut(&rest, '/');
        g_assert_false(span_equal(segment, SPAN(".")) || span_equal(segment, SPAN("..")));
    }
    g_autofree char *host = span_dup(url->host);
    const char *domain = domain_of(host);
    g_assert_true(domain == host || domain[-1] == '.');
}

static void check_result(const Page *page, const Url *url)
{
    check_parts(url);
    fuzz_assert_canonical(url->text);
    assert_resolves_to(page, url->text, url->text.data);
    assert_resolves_to(&(Page){url, page->charset}, SPAN("#top"), url->text.data);
}

/* Each of these takes the parser off its short cuts. */
static void check_spellings(const Page *page, Span reference, const char *expected)
{
    Span query = reference;
    const Span head = span_cut(&query, '?');
    g_autoptr(GString) backslashed = fuzz_replace(head, '/', "\\");
    g_string_append_len(backslashed, head.data + head.length,
                        (gssize)(reference.length - head.length));
    assert_resolves_to(page, span_of_string(backslashed), expected);

    if (!fuzz_is_utf8(reference))
        return;
    const char *middle = g_utf8_offset_to_pointer(
        reference.data, g_utf8_strlen(reference.data, (gssize)reference.length) / 2);
    g_autoptr(GString) wrapped = g_string_new_len(reference.data, (gssize)reference.length);
    g_string_insert_c(wrapped, middle - reference.data, '\n');
    assert_resolves_to(page, span_of_string(wrapped), expected);
}

static void check_typed(Span text)
{
    g_auto(TypedUrl) typed = {0};
    g_autoptr(GError) error = NULL;
    if (!url_parse_typed(text, &typed, &error)) {
        g_assert_true(fuzz_is_utf8(span_of(error->message)));
        for (const char *c = error->message; *c; c = g_utf8_next_char(c))
            g_assert_false(g_unichar_iscntrl(g_utf8_get_char(c)));
        return;
    }
    fuzz_assert_canonical(span_of(typed.url));
    /* Escaping may take it past the limit. */
    if (strlen(typed.url) > TYPED_URL_MAX)
        return;
    g_auto(TypedUrl) again = {0};
    url_parse_typed(span_of(typed.url), &again, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(again.url, ==, typed.url);
    g_assert_true(!again.bare && !again.credentials);
}

void fuzz_one(Span input)
{
    static const char *const labels[] = {"utf-8", "latin1", "sjis",   "iso-2022-jp",
                                         "gbk",   "big5",   "euc-kr", "utf-16"};
    const char *label = labels[fuzz_take_byte(&input) % G_N_ELEMENTS(labels)];
    g_autoptr(GString) base_text = g_string_new(NULL);
    Url base;
    const bool has_base = url_parse(fuzz_take_line(&input), NULL, NULL, base_text, &base);
    const Page page = {has_base ? &base : NULL, charset_for_label(span_of(label))};

    g_autoptr(GString) text = g_string_new(NULL);
    Url url;
    if (url_parse(input, page.base, page.charset, text, &url))
        check_result(&page, &url);
    check_spellings(&page, input, text->str);
    check_typed(input);
}
