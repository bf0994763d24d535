#include "unit.h"

#include "web/resources/css.h"

static void assert_finds(Span css, const char *expected)
{
    g_autoptr(ResourceList) list = resource_list_new();
    css_find_resources_in_bytes(css, NULL, list);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < list->links->len; i++)
        g_string_append_printf(found, "<%.*s>",
                               SPAN_ARGS(g_array_index(list->links, Link, i).href));
    g_assert_cmpstr(found->str, ==, expected);
}

TEST(css, finds_what_a_browser_loads)
{
    static const char *const cases[][2] = {
        {"a{b:url(x.png),URL( 'y z.png' ),u\\72l(\"z\")}", "<x.png><y z.png><z>"},
        {"@import 'a.css';@IMPORT url(b.css) supports(mask:url(c));d{e:url(f)}",
         "<a.css><b.css><f>"},
        {"a{b:url(x\\).png) url('y\\\r\n\\e9 .png')}", "<x).png><y\xC3\xA9.png>"},
        {"a{b:image-set('a' type('image/avif'),url('b') 2x,'c');content:'d'}", "<a><b><c>"},
        {"@font-face{src:url(f.eot?#iefix) format('eot'),local('F')}", "<f.eot?#iefix>"},
        {"@media(width>1px){a{b:url(/*x*/y)}}", "</*x*/y>"},
        {"a{content:'open\n;b:url(x)}c{d:url(end", "<x><end>"},
        {"@charset \"latin1\";a{b:url(\xE9)}", "<\xC3\xA9>"},
        {"\xEF\xBB\xBF@import 'a'", "<a>"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_finds(span_of(cases[i][0]), cases[i][1]);
}

TEST(css, passes_over_what_it_does_not)
{
    assert_finds(
        SPAN("/* url(a) */ a{content:'url(b)';c:myurl(d) url(#e) url() url('') url(f g)}"
             "@namespace svg url(http://www.w3.org/2000/svg);@supports(mask:url(h)){}"
             "a{b:url(DATA:image/png;base64,AA) url(i'j) url(\"data:,url(k)\")} /* url(l)"),
        "");
}

TEST(css, stops_at_the_limit)
{
    g_autoptr(ResourceList) list = resource_list_new();
    for (int i = 0; i < RESOURCES_MAX; i++)
        css_find_resources(SPAN("url(a)"), list);
    g_assert_false(list->is_cut);
    css_find_resources(SPAN("url(a)"), list);
    g_assert_true(list->is_cut);
    g_assert_cmpuint(list->links->len, ==, RESOURCES_MAX);
}
