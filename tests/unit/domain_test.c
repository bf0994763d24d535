#include "unit.h"

#include "web/domain.h"
#include "web/url.h"

static char *host_of(const char *name)
{
    g_autofree char *text = g_strconcat("http://", name, NULL);
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url url;
    g_assert_true(url_parse(span_of(text), NULL, NULL, buffer, &url));
    return span_dup(url.host);
}

/* Where the set says "null", a host is its own domain. The one exception is the case whose input is
 * null, which is no host. */
TEST(domain, public_suffix_set)
{
    g_autofree char *path = unit_data_path("publicsuffix/tests.txt");
    if (!path)
        return;
    g_autofree char *contents = NULL;
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(contents, "\n", -1);
    unsigned count = 0;
    for (char **line = lines; *line; line++) {
        if (**line == '\0' || **line == '/' || g_str_has_prefix(*line, "null "))
            continue;
        g_auto(GStrv) words = g_strsplit(*line, " ", 2);
        g_autofree char *host = host_of(words[0]);
        g_autofree char *expected = host_of(words[g_str_equal(words[1], "null") ? 0 : 1]);
        g_assert_cmpstr(domain_of(host), ==, expected);
        count++;
    }
    g_assert_cmpuint(count, ==, 77);
}

TEST(domain, addresses_and_final_dots)
{
    g_assert_cmpstr(domain_of("127.0.0.1"), ==, "127.0.0.1");
    g_assert_cmpstr(domain_of("[::1]"), ==, "[::1]");
    g_assert_cmpstr(domain_of("www.site.test."), ==, "site.test.");
}
