#include "canned.h"
#include "unit.h"

#include "web/fields.h"

TEST(fields, retry_after)
{
    static const struct {
        const char *fields;
        Usec wait;
    } cases[] = {
        {"", -1},
        {"Retry-After:", -1},
        {"Retry-After: -5", -1},
        {"Retry-After: soon", -1},
        {"Retry-After: 0", 0},
        {"retry-after: 120", SECONDS(120)},
        {"Retry-After: 1.5", MILLISECONDS(1500)},
        {"Retry-After: 7, 7", SECONDS(7)},
        {"Retry-After: 9\nRetry-After: 2", SECONDS(9)},
        {"Retry-After: 99999999999999999999999999", DAYS(365)},
        {"Retry-After: Thu, 01 Jan 1970 00:02:00 GMT", SECONDS(20)},
        {"Retry-After: 01 Jan 1970 00:01:00 GMT", 0},
        {"Retry-After: Sun Nov  6 08:49:37 1994\nDate: Sun, 06 Nov 1994 08:49:30 GMT", SECONDS(7)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Canned canned;
        g_assert_cmpint(fields_retry_after(canned_response(&canned, cases[i].fields), SECONDS(100)),
                        ==, cases[i].wait);
    }
}

static void describe(const Link *link, void *out)
{
    g_string_append_printf(out, "[%s %.*s %.*s%s]", link_kind_name(link->kind),
                           SPAN_ARGS(link->href), SPAN_ARGS(link->rel), link->nofollow ? "!" : "");
}

TEST(fields, links)
{
    static const char *const cases[][2] = {
        {"Link: </a>; rel=canonical", "[canonical /a canonical]"},
        {"Link: </a,b;c>;title=\"x, <y>; rel=next\";REL = \"Alternate \t nofollow\", "
         "</d>;rel=canonical",
         "[alternate /a,b;c Alternate nofollow!][canonical /d canonical]"},
        {"Link: </a>; rel=preload; rel=canonical\nLink: </b>; rel=\"alternate stylesheet\"", ""},
        {"Link: </a>; rel=canonical; anchor=\"/other\"", ""},
        {"Link: junk, ,</a>;rel=alternate, </b>;rel, </c", "[alternate /a alternate]"},
        {"Refresh: 0; url=/caf\xe9\nLink: </é>;rel=canonical",
         "[canonical /é canonical][refresh /café ]"},
        {"Refresh: 30\nLink:", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Canned canned;
        g_autoptr(GString) links = g_string_new(NULL);
        fields_links(canned_response(&canned, cases[i][0]), describe, links);
        g_assert_cmpstr(links->str, ==, cases[i][1]);
    }
}

static void count_sound_link(const Link *link, void *count)
{
    g_assert_true(g_utf8_validate_len(link->href.data, link->href.length, NULL));
    g_assert_true(g_utf8_validate_len(link->rel.data, link->rel.length, NULL));
    ++*(int *)count;
}

TEST(fields, any_link_field_gives_utf8)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int count = 0;
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) field =
            canned_soup(random, "<|>|<\xe9>|,|;|\"|\\| |;rel=canonical|;rel=\"alternate |é", 9);
        Canned canned;
        fields_links(canned_response(&canned, g_string_prepend(field, "Link: ")->str),
                     count_sound_link, &count);
    }
    g_assert_cmpint(count, >, 20);
}
