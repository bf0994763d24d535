#include "unit.h"

#include "web/directives.h"

TEST(directives, spellings_and_addressees)
{
    static const struct {
        const char *value;
        bool noindex, nofollow;
    } cases[] = {
        {"", false, false},
        {" ,:; :", false, false},
        {"index, follow", false, false},
        {"NOINDEX", true, false},
        {"noindex nofollow", true, true},
        {"index;nofollow", false, true},
        {"None", true, true},
        {"noimageindex, nofollowing", false, false},
        {"max-image-preview:none", false, false},
        {"max-snippet: -1, nofollow", false, true},
        {"unavailable_after: Friday, 25-Jun-10 15:00:00 PST, noindex", true, false},
        {"otherbot: noindex, nofollow", false, false},
        {"noindex, otherbot: nofollow", true, false},
        {"otherbot: none, EvCrawl : nofollow", false, true},
        {"evcrawler: none", false, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].value);
        Directives directives = {0};
        directives_add(&directives, span_of(cases[i].value));
        g_assert_cmpint(directives.noindex, ==, cases[i].noindex);
        g_assert_cmpint(directives.nofollow, ==, cases[i].nofollow);
    }
}

TEST(directives, a_later_value_takes_nothing_back)
{
    Directives directives = {0};
    directives_add(&directives, SPAN("nofollow"));
    directives_add(&directives, SPAN("all, follow"));
    directives_add(&directives, (Span){0});
    g_assert_true(directives.nofollow && !directives.noindex);
}
