#include "unit.h"

#include "frontier/traps/pattern.h"
#include "frontier/traps/traits.h"
#include "frontier/traps/versions.h"

#define COMMIT "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"

static Url url_of(const char *text)
{
    return url_view(span_of(text));
}

TEST(pattern, blanks_what_can_vary)
{
    static const struct {
        const char *url;
        PatternKind kind;
        const char *pattern; /* NULL if it has none */
    } cases[] = {
        {"http://www.a.test/caf%C3%A9", PATTERN_EXACT, "www.a.test/caf%C3%A9"},
        {"http://a.test/p/123", PATTERN_EXACT, "a.test/p/#"},
        {"http://a.test/p/-5", PATTERN_EXACT, "a.test/p/#"},
        {"http://a.test/cal/2027-01-02/", PATTERN_EXACT, "a.test/cal/#/"},
        {"http://a.test/cal/2027/f%C3%A9vrier", PATTERN_EXACT, "a.test/cal/#/#"},
        {"http://a.test/page7.html", PATTERN_EXACT, "a.test/page#.html"},
        {"http://a.test/s/6f1c2a9e-03bd-4c1e-9a77-52aa0c1de3f0/x", PATTERN_EXACT, "a.test/s/#/x"},
        {"http://a.test/w?title=Otter&action=edit", PATTERN_EXACT, "a.test/w?title&action=edit"},
        {"http://a.test/?p=code;a=tree;c=red;blue", PATTERN_EXACT, "a.test/?p&a=tree&c"},
        {"http://a.test/", PATTERN_FOLDER, "a.test/..."},
        {"http://a.test/wiki/Talk:Otter", PATTERN_FOLDER, "a.test/wiki/Talk:..."},
        {"http://a.test/blob/9f86d08/src/a.c", PATTERN_FOLDER, "a.test/blob/#/..."},
        {"http://a.test/code/log/src/a.c?n=1", PATTERN_FOLDER, "a.test/code/log/...?n"},
        {"http://a.test/posts/otter/print/", PATTERN_ENDING, "a.test/posts/.../print/"},
        {"http://a.test/about/", PATTERN_ENDING, NULL},
        {"http://a.test/x/y/x/y/", PATTERN_GROWN, "a.test/x/(growing paths)"},
        {"http://a.test/shop?a=1&b=2", PATTERN_GROWN, "a.test/shop?(growing queries)"},
        {"http://deep.blog.a.test/x", PATTERN_HOST, "*.a.test"},
    };
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Url url = url_of(cases[i].url);
        const PatternBase base = pattern_base(&url, true, buffer);
        const bool has_one = pattern_write(cases[i].kind, &base, text);
        g_assert_cmpstr(has_one ? text->str : NULL, ==, cases[i].pattern);
    }
}

TEST(pattern, tells_dates_and_page_numbers)
{
    static const struct {
        const char *url;
        bool is_dated;
        bool is_paged;
        unsigned values;
    } cases[] = {
        {"http://a.test/cal/2027-01-02/", true, false, 0},
        {"http://a.test/cal/2027/March", true, false, 0},
        {"http://a.test/day?t=1798761600", true, false, 1},
        {"http://a.test/cal?d=20270102&f=red,big", true, false, 3},
        {"http://a.test/2027/01/otters/", false, false, 0},
        {"http://a.test/login?next=/cal/2027", false, false, 1},
        {"http://a.test/list?page=2027&sort=up", false, true, 1},
        {"http://a.test/tag/otter/page/2/", false, true, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Url url = url_of(cases[i].url);
        const UrlTraits traits = traits_of(&url);
        g_test_message("%s", cases[i].url);
        g_assert_cmpint(traits.is_dated, ==, cases[i].is_dated);
        g_assert_cmpint(traits.is_paged, ==, cases[i].is_paged);
        g_assert_cmpuint(traits.values, ==, cases[i].values);
    }
}

TEST(pattern, tells_a_version_of_a_page_from_another_page)
{
    static const struct {
        const char *page;
        const char *other;
        bool is_its_version;
    } cases[] = {
        {"http://a.test/w?title=Otter", "http://a.test/w?title=Otter&diff=prev&oldid=7", true},
        {"http://a.test/w?title=Otter", "http://a.test/w?title=Heron&oldid=7", false},
        {"http://a.test/tree/a.c", "http://a.test/tree/a.c?id=9f86d08", true},
        {"http://a.test/blob/1234abc/a.c", "http://a.test/blob/9f86d08/a.c", true},
        {"http://a.test/otter/diff/1/2", "http://a.test/otter/diff/3/4", true},
        {"http://a.test/?a=blob_plain;f=a.c", "http://a.test/?a=blob_plain;f=a.c;hb=" COMMIT, true},
        {"http://a.test/?a=item", "http://a.test/?a=item;id=" COMMIT, false},
        {"http://a.test/?tag=tree", "http://a.test/?tag=tree&id=9f86d08", false},
        {"http://a.test/item/1234abc", "http://a.test/item/9f86d08", false},
        {"http://a.test/tree/1", "http://a.test/tree/2", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Url page = url_of(cases[i].page);
        const Url other = url_of(cases[i].other);
        const Version version = versions_read(&other);
        g_test_message("%s", cases[i].other);
        g_assert_cmpint(version.is_version && version.page == versions_read(&page).page, ==,
                        cases[i].is_its_version);
    }
}
