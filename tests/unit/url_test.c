#include "unit.h"

#include "web/url_params.h"

#include <jansson.h>

#define TOKEN "0123456789abcdef0123456789abcdef"

static void assert_same_part(Span a, Span b)
{
    g_assert_true(a.data == b.data);
    g_assert_cmpuint(a.length, ==, b.length);
}

/* What url.h promises of every result. */
static void assert_stable(const Url *url)
{
    const Url view = url_view(url->text);
    assert_same_part(view.origin, url->origin);
    assert_same_part(view.host, url->host);
    assert_same_part(view.path, url->path);
    assert_same_part(view.query, url->query);
    g_assert_cmpuint(view.port, ==, url->port);
    g_assert_cmpint(view.https, ==, url->https);

    g_autoptr(GString) text = g_string_new(NULL);
    Url again;
    g_assert_true(url_parse(url->text, NULL, NULL, text, &again));
    g_assert_cmpstr(again.text.data, ==, url->text.data);
}

/* NULL if the reference is refused. A base that is not http or https counts as none. */
static char *resolve(Span reference, Span base_text, const char *label)
{
    g_autoptr(GString) base_buffer = g_string_new(NULL);
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url base;
    Url url;
    const bool has_base = url_parse(base_text, NULL, NULL, base_buffer, &base);
    if (!url_parse(reference, has_base ? &base : NULL, charset_for_label(span_of(label)), buffer,
                   &url))
        return NULL;
    assert_stable(&url);
    return span_dup(url.text);
}

static void assert_link(const char *reference, const char *label, const char *expected)
{
    g_autofree char *url = resolve(span_of(reference), SPAN("http://s.test/d/p?b"), label);
    g_assert_cmpstr(url, ==, expected);
}

static json_t *load_cases(const char *name)
{
    g_autofree char *path = unit_data_path(name);
    json_t *cases = path ? json_load_file(path, JSON_ALLOW_NUL, NULL) : NULL;
    g_assert_true(!path || json_array_size(cases) > 0);
    return cases;
}

static Span field(const json_t *object, const char *name)
{
    const json_t *value = json_object_get(object, name);
    return (Span){json_string_value(value), json_string_length(value)};
}

/* The case's href without credentials or fragment; NULL unless it is http or https. */
static char *expected_url(const json_t *item)
{
    Span href = field(item, "href");
    if (!span_has_prefix(href, SPAN("http://")) && !span_has_prefix(href, SPAN("https://")))
        return NULL;
    g_autofree char *whole = span_dup(span_cut(&href, '#'));
    return g_strconcat(field(item, "protocol").data, "//", field(item, "host").data,
                       strchr(whole + strlen("https://"), '/'), NULL);
}

TEST(url, web_platform_urls)
{
    json_auto_t *cases = load_cases("wpt-url/urltestdata.json");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *item = json_array_get(cases, i);
        if (!json_is_object(item))
            continue;
        g_autofree char *expected = expected_url(item);
        g_autofree char *url = resolve(field(item, "input"), field(item, "base"), NULL);
        g_assert_cmpstr(url, ==, expected);
    }
}

TEST(url, web_platform_hosts)
{
    json_auto_t *cases = load_cases("wpt-url/toascii.json");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *item = json_array_get(cases, i);
        if (!json_is_object(item))
            continue;
        const char *host = field(item, "output").data;
        g_autofree char *input = g_strconcat("https://", field(item, "input").data, "/x", NULL);
        g_autofree char *expected = host ? g_strconcat("https://", host, "/x", NULL) : NULL;
        assert_link(input, NULL, expected);
    }
}

TEST(url, web_platform_query_encodings)
{
    json_auto_t *cases = load_cases("wpt-url/percent-encoding.json");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *item = json_array_get(cases, i);
        json_t *outputs = json_object_get(item, "output");
        for (void *at = json_object_iter(outputs); at; at = json_object_iter_next(outputs, at)) {
            const char *label = json_object_iter_key(at);
            g_autofree char *input = g_strconcat("/?", field(item, "input").data, NULL);
            g_autofree char *expected =
                g_strconcat("http://s.test/?", field(outputs, label).data, NULL);
            assert_link(input, label, expected);
        }
    }
}

/* One character from each row of the revised mappings, and what UTS 46 now makes of it. */
TEST(url, revised_host_mappings)
{
    static const gunichar cases[][2] = {
        {0x04C0, 0x04CF},  {0x10C5, 0x2D25},  {0x1160, 0},       {0x17B4, 0},
        {0x180E, 0},       {0x1E9E, 0x00DF},  {0x2063, 0},       {0x206F, 0},
        {0x2132, 0x214E},  {0x2183, 0x2184},  {0x3164, 0},       {0xFFA0, 0},
        {0x1D17A, 0},      {0x2F868, 0x36FC}, {0x2F874, 0x5F53}, {0x2F91F, 0x243AB},
        {0x2F95F, 0x7AEE}, {0x2F9BF, 0x45D7},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) given = g_string_append_unichar(g_string_new("http://é"), cases[i][0]);
        g_autoptr(GString) mapped = g_string_new("http://é");
        if (cases[i][1] != 0)
            g_string_append_unichar(mapped, cases[i][1]);
        g_autofree char *expected = resolve(span_of_string(mapped), (Span){0}, NULL);
        g_assert_nonnull(expected);
        assert_link(given->str, NULL, expected);
    }
}

static bool is_host(const char *piece, size_t times, const char *end)
{
    g_autoptr(GString) text = g_string_new("http://");
    for (size_t i = 0; i < times; i++)
        g_string_append(text, piece);
    g_autofree char *url = resolve(span_of_string(g_string_append(text, end)), (Span){0}, NULL);
    return url != NULL;
}

TEST(url, limits_of_international_names)
{
    g_assert_true(is_host("洪", 100, "。水"));
    g_assert_false(is_host("洪", 101, ".test"));
    g_assert_true(is_host("洪.", 255, "test"));
    g_assert_false(is_host("洪.", 255, "tests"));
}

TEST(url, links_resolve_as_in_a_browser)
{
    static const char *const cases[][2] = {
        {"item?id=1", "http://s.test/d/item?id=1"},
        {"?p=2", "http://s.test/d/p?p=2"},
        {"..\\ships\\one.html", "http://s.test/ships/one.html"},
        {"/%D1%81/a-name-of-some-length/%2e%2E/x", "http://s.test/%D1%81/x"},
        {"?a-query-of-some-length=it's&more-after-that",
         "http://s.test/d/p?a-query-of-some-length=it%27s&more-after-that"},
        {"\\", "http://s.test/"},
        {"/q?x=a\\b", "http://s.test/q?x=a\\b"},
        {" http://s.test/a ", "http://s.test/a"},
        {"/c\n/d", "http://s.test/c/d"},
        {"/my file?q=x y", "http://s.test/my%20file?q=x%20y"},
        {"http://BÜCHER.test/a", "http://xn--bcher-kva.test/a"},
        {"//faß.test", "http://xn--fa-hia.test/"},
        {"HTTP://S.test:80/A", "http://s.test/A"},
        {"https://s.test:443/a", "https://s.test/a"},
        {"http://s.test:443/a", "http://s.test:443/a"},
        {"/\xFF", "http://s.test/%EF%BF%BD"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_link(cases[i][0], NULL, cases[i][1]);
    assert_link("/洪.html?n=洪", "gb2312", "http://s.test/%E6%B4%AA.html?n=%BA%E9");
    assert_link("/f?n=洪", "utf-16le", "http://s.test/f?n=%E6%B4%AA");
}

static void assert_stripped(const char *reference, const ParamRules *rules, const char *target)
{
    g_autofree char *text = g_strconcat("http://s.test", reference, NULL);
    g_autoptr(GString) first = g_string_new(NULL);
    g_autoptr(GString) second = g_string_new(NULL);
    Url url;
    Url stripped;
    g_assert_true(url_parse(span_of(text), NULL, NULL, first, &url));
    const Url *result = url_strip_params(&url, rules, second, &stripped) ? &stripped : &url;
    g_assert_cmpstr(url_target(result).data, ==, target);
}

static void assert_target(const char *reference, const char *target)
{
    assert_stripped(reference, &(ParamRules){0}, target);
}

TEST(url, escapes_and_real_parameters_stay)
{
    static const char *const targets[] = {"/no%2376",
                                          "/50%25",
                                          "/news/page:2",
                                          "/a%2Fb",
                                          "/100%",
                                          "/s?q=a+b%26c",
                                          "/s?z=1&a=2&flag",
                                          "/story?sid=1",
                                          "/p?cfid=7",
                                          "/p;v=2",
                                          "/(S(1))/p",
                                          "/p?",
                                          "/p?sid=507f1f77bcf86cd799439011",
                                          "/p?sessionid=123e4567-e89b-12d3-a456-426614174000",
                                          "/p?id=0123456789abcdef0123456789abcdef"};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        assert_target(targets[i], targets[i]);
}

TEST(url, session_ids_go)
{
    assert_target("/p;jsessionid=" TOKEN "?id=3", "/p?id=3");
    assert_target("/q?PHPSESSID=" TOKEN "&id=4", "/q?id=4");
    assert_target("/q?a=1;sid=" TOKEN "&b=2", "/q?a=1;sid=" TOKEN "&b=2");
    assert_stripped("/q?a=1;sid=" TOKEN "&b=2", &(ParamRules){.session_id = SPAN(TOKEN)},
                    "/q?a=1&b=2");
    assert_target("/q?ASPSESSIONIDQQGGQGPG=KJHG", "/q");
    assert_target("/q?CFID=1&x&CFTOKEN=2", "/q?x");
    assert_target("/(X(1)S(lit3py55t21z5v55vlm25s55))/p", "/p");
    assert_target("/a/b/..;jsessionid=1/c", "/a/c");
}

TEST(url, tracking_parameters_go)
{
    assert_target("/a?utm_source=menu&UTM_Medium=web", "/a");
    assert_target("/a?x=1&fbclid=Zx1&y=2;z&gclid=", "/a?x=1&y=2;z");
    assert_target("/a?gclid=1&", "/a");
    assert_target("/map?utm_zone=33&my_utm_source=1", "/map?utm_zone=33&my_utm_source=1");
}

TEST(url, the_users_parameters_go_or_stay)
{
    g_autoptr(GPtrArray) strip = g_ptr_array_new();
    g_autoptr(GPtrArray) keep = g_ptr_array_new();
    g_ptr_array_add(strip, "ref");
    g_ptr_array_add(strip, "x_*");
    g_ptr_array_add(keep, "x_id");
    g_ptr_array_add(keep, "jsessionid");
    const ParamRules rules = {.strip = strip, .keep = keep};
    assert_stripped("/a?Ref=1&ref&refs=2&x_a=3&x_id=4", &rules, "/a?refs=2&x_id=4");
    assert_stripped("/a;jsessionid=1;ref=2?fbclid=3", &rules, "/a;jsessionid=1");
}

TEST(url, any_result_parses_to_itself)
{
    static const char *const pieces[] = {
        "/",    "//",          "\\",   ".",   "..",    "%2e",      "?",     "#",
        "&",    ";",           "=",    ":",   "@",     "a",        "1",     "0x",
        "é",    "\xFF",        "\n",   " ",   "%",     "[::1]",    "http:", "https://",
        "xn--", "jsessionid=", "sid=", TOKEN, "cfid=", "cftoken=", "(S(",   "))"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned accepted = 0;
    for (unsigned round = 0; round < 50000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int n = g_rand_int_range(random, 0, 12); n > 0; n--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *url =
            resolve(span_of_string(text), SPAN("http://s.test/d/p?b"), round % 2 ? NULL : "sjis");
        accepted += url != NULL;
    }
    g_assert_cmpuint(accepted, >, 25000);
}

TEST(url, typed_forms)
{
    static const char *const cases[][2] = {
        {" Site.TEST ", "https://site.test/"},
        {"site.test:8080/a,b", "https://site.test:8080/a,b"},
        {"HTTP://bücher.test", "http://xn--bcher-kva.test/"},
        {"::1", "https://[::1]/"},
        {"127.0.0.1:81", "https://127.0.0.1:81/"},
        {"http://me:p%40ss@s.test", "http://s.test/"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TypedUrl) typed = {0};
        g_assert_true(url_parse_typed(span_of(cases[i][0]), &typed, NULL));
        g_assert_cmpstr(typed.url, ==, cases[i][1]);
        g_assert_cmpint(typed.bare, ==, strstr(cases[i][0], "://") == NULL);
        g_assert_cmpstr(typed.credentials, ==, strchr(cases[i][0], '@') ? "me:p@ss" : NULL);
    }
}

static void assert_is_longest(const char *text)
{
    g_auto(TypedUrl) typed = {0};
    g_assert_true(url_parse_typed(span_of(text), &typed, NULL));
    g_autofree char *longer = g_strconcat(text, "x", NULL);
    g_autoptr(GError) error = NULL;
    g_assert_false(url_parse_typed(span_of(longer), &(TypedUrl){0}, &error));
    g_assert_nonnull(strstr(error->message, "longer than"));
}

TEST(url, limits_of_typed_text)
{
    g_autofree char *whole = g_strdup_printf("a.test/%0*d", TYPED_URL_MAX - 7, 0);
    g_autofree char *label = g_strdup_printf("a.z%062d", 0);
    g_autofree char *name = g_strdup_printf("%063d.%063d.%063d.z%060d", 0, 0, 0, 0);
    assert_is_longest(whole);
    assert_is_longest(label);
    assert_is_longest(name);
}

TEST(url, typed_slips_are_named_without_the_password)
{
    static const char *const cases[][2] = {
        {"htp://s.test", "scheme"},
        {"ftp://me:secret@s.test", "scheme"},
        {"http//s.test", "must start"},
        {"http://https://s.test", "once"},
        {"http\u00ADs:/s.test", "once"},
        {"http://me:secret/x@s.test", "port"},
        {"me@s.test", "e-mail"},
        {"17", "number"},
        {"a.test,b.test", "only letters"},
        {"./list", "path"},
        {"", "empty"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TypedUrl) typed = {0};
        g_autoptr(GError) error = NULL;
        g_assert_false(url_parse_typed(span_of(cases[i][0]), &typed, &error));
        g_assert_nonnull(strstr(error->message, cases[i][1]));
        g_assert_null(strstr(error->message, "secret"));
    }
}
