#include "unit.h"

#include "frontier/pattern.h"

TEST(pattern, blanks_what_can_vary)
{
    static const struct {
        const char *url;
        const char *pattern; /* NULL if it has none */
        int year;
    } cases[] = {
        {"http://a.test/about/team.html", NULL, 0},
        {"http://www.a.test/caf%C3%A9", NULL, 0},
        {"http://a.test/p/123", "a.test/p/#", 0},
        {"http://a.test/p/-5", "a.test/p/#", 0},
        {"http://a.test/cal/2027-01-02/", "a.test/cal/#/", 2027},
        {"http://a.test/cal/2027/March", "a.test/cal/#/#", 2027},
        {"http://a.test/cal/2027/f%C3%A9vrier", "a.test/cal/#/#", 2027},
        {"http://a.test/day?t=1798761600", "a.test/day?t=*", 2027},
        {"http://a.test/about?visit=9f86d081884c7d659a2f", "a.test/(long tokens)", 0},
        {"http://a.test/page7.html", "a.test/page#.html", 0},
        {"http://a.test/s/6f1c2a9e-03bd-4c1e-9a77-52aa0c1de3f0/x", "a.test/s/#/x", 0},
        {"http://a.test/cal?d=20270102", "a.test/cal?d=*", 2027},
        {"http://a.test/shop?a=1&b=2", "a.test/shop?*&*", 0},
        {"http://a.test/shop?f=red,large", "a.test/shop?*&*", 0},
        {"http://a.test/x/y/x/y/", "a.test/(growing paths)", 0},
        {"http://deep.blog.a.test/", "*.a.test/", 0},
    };
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Url url = url_view(span_of(cases[i].url));
        const PatternShape shape = pattern_of(&url, false, true, pattern);
        g_assert_cmpstr(shape.kind != PATTERN_NONE ? pattern->str : NULL, ==, cases[i].pattern);
        g_assert_cmpint(shape.year, ==, cases[i].year);
    }
}
