#include "canned.h"
#include "unit.h"

#include "web/robots.h"

#include <jansson.h>

#define ANYONE "User-agent: *\n"

static Robots *parse(const char *file)
{
    return robots_parse(span_of(file), ROBOTS_TOKEN, NULL, NULL);
}

static void check_targets(const Robots *robots, const char *targets, bool allowed)
{
    for (Span rest = span_of(targets); rest.length > 0;) {
        const Span target = span_cut(&rest, ' ');
        if (robots_allows(robots, target) != allowed)
            g_test_fail_printf("%.*s should be %s", SPAN_ARGS(target),
                               allowed ? "allowed" : "blocked");
    }
}

/* Also after a trip through robots_to_text(). Targets are parted by spaces. */
static void check_bytes(Span file, const char *blocked, const char *allowed)
{
    g_autoptr(Robots) robots = robots_parse(file, ROBOTS_TOKEN, NULL, NULL);
    g_autofree char *text = robots_to_text(robots);
    g_autoptr(Robots) again = parse(text);
    check_targets(robots, blocked, false);
    check_targets(robots, allowed, true);
    check_targets(again, blocked, false);
    check_targets(again, allowed, true);
}

static void check(const char *file, const char *blocked, const char *allowed)
{
    check_bytes(span_of(file), blocked, allowed);
}

TEST(robots, files_as_people_save_them)
{
    check(NULL, "", "/");
    check("\xef\xbb\xbf" ANYONE "Disallow: /no\n", "/no", "/yes");
    check("useragent : * # all\r  DISSALLOW:/no#x\r\nDisallow /a:b", "/no /a:b", "/yes");
    check("<html><pre>\n" ANYONE "Disallow: /no\n</pre></html>", "/no", "/yes");
    check(ANYONE "Disallow: /", "/ /robots.txt?x", "/robots.txt");
    gsize length = 0;
    g_autofree char *wide =
        g_convert(ANYONE "Disallow: /é\r\n", -1, "UTF-16", "UTF-8", NULL, &length, NULL);
    check_bytes((Span){wide, length}, "/%C3%A9", "/e");
}

TEST(robots, groups)
{
    check(
        "User-agent: EvCrawl\n\nUser-agent: other\nDisallow: /one\nUser-agent: *\nDisallow: /all\n"
        "User-agent: ev\nDisallow: /prefix\nuser-agent: evcrawl/1.0\nDisallow: /two\n",
        "/one /two", "/all /prefix");
    check(ANYONE "Disallow: /\nUser-agent: evcrawl\nDisallow:", "", "/a");
    check("Disallow: /a\nUser-agent: evcrawler\nDisallow: /b", "", "/a /b");
    check(ANYONE "Sitemap: /s\nUser-agent: other\nDisallow: /a", "/a", "/b");
}

TEST(robots, wildcards_and_longest_match)
{
    check(ANYONE "Allow: /\nDisallow: /en/\nAllow: /en/$\nAllow: /en/geo/\nDisallow: /*?sort=\n"
                 "Disallow: /*.pdf$\nDisallow: /tie\nAllow: /tie\n",
          "/en/x /l?sort=up /a.pdf", "/en/ /en/geo/a /EN/x /a.pdf?v=1 /tie");
}

TEST(robots, escapes)
{
    check(ANYONE "Disallow: /bücher/\nDisallow: /%D0%A8/\nDisallow: /*%2F\nDisallow: /~old/\n",
          "/b%C3%BCcher/1 /Ш/1 /%d0%a8/2 /a%2Fb /?a=%2f /%7Eold/x", "/a/b");
    check(ANYONE
          "Disallow: /a b\nDisallow: /x%2A\nDisallow: /p$q\nDisallow: /100%\nDisallow: /?it's",
          "/a%20b /x* /p$q /p%24q /100% /100%25 /?it%27s", "/a /xy /p /100");
    check(ANYONE "Disallow: /go?to=https://a\nDisallow: /*//",
          "/go?to=https%3A%2F%2Fa /go?to=https://a", "/go?to=https%3A%2F%2Fb");
}

TEST(robots, crawl_delay)
{
    static const struct {
        const char *file;
        Usec delay;
    } cases[] = {
        {ANYONE "Crawl-delay: 1.5", MILLISECONDS(1500)},
        {ANYONE "crawl-delay: 0,25 # slow", MILLISECONDS(250)},
        {ANYONE "Crawl-delay: 10s\nCrawl-delay: 2", SECONDS(10)},
        {ANYONE "Crawl-delay: 1e999", DAYS(365)},
        {ANYONE "Crawl-delay: -3\nCrawl-delay: nan\nCrawl-delay:\nCrawl-delay: +nan", 0},
        {ANYONE "Crawl-delay: 1\n\nUser-agent: other\nCrawl-delay: 30", SECONDS(1)},
        {"User-agent: other\nCrawl-delay: 30\n" ANYONE "Disallow: /a", 0},
        {ANYONE "Crawl-delay: 9\nUser-agent: evcrawl\nUser-agent: b\nCrawl-delay: 2", SECONDS(2)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Robots) robots = parse(cases[i].file);
        g_autofree char *text = robots_to_text(robots);
        g_autoptr(Robots) again = parse(text);
        g_assert_cmpint(robots_crawl_delay(robots), ==, cases[i].delay);
        g_assert_cmpint(robots_crawl_delay(again), ==, cases[i].delay);
    }
}

static void collect(Span url, void *urls)
{
    g_string_append_printf(urls, "[%.*s]", SPAN_ARGS(url));
}

TEST(robots, sitemaps_and_the_deciding_rule)
{
    g_autoptr(GString) urls = g_string_new(NULL);
    g_autoptr(Robots) robots =
        robots_parse(SPAN("Sitemap: http://a.test/1\n" ANYONE
                          "disallow:/a/\nallow:/a/b\nUser-agent: b\nSITEMAP:/2 \nSitemap:"),
                     ROBOTS_TOKEN, collect, urls);
    g_assert_cmpstr(urls->str, ==, "[http://a.test/1][/2]");
    g_autofree char *blocking = robots_deciding_rule(robots, SPAN("/a/x"));
    g_autofree char *allowing = robots_deciding_rule(robots, SPAN("/a/b"));
    g_assert_cmpstr(blocking, ==, "Disallow: /a/");
    g_assert_cmpstr(allowing, ==, "Allow: /a/b");
    g_assert_null(robots_deciding_rule(robots, SPAN("/b")));
}

TEST(robots, the_line_that_the_limit_cuts_is_dropped)
{
    g_autoptr(GString) file = g_string_new(ANYONE "Disallow: /kept\n#");
    while (file->len < ROBOTS_MAX_SIZE - strlen("\nDisallow: /"))
        g_string_append_c(file, '#');
    check(g_string_append(file, "\nDisallow: /cut\nDisallow: /late\n")->str, "/kept",
          "/ /cut /late");
}

TEST(robots, rules_that_grow_when_escaped_are_all_kept)
{
    g_autoptr(GString) file = g_string_new(ANYONE "Disallow: /ю\n");
    for (int i = 0; file->len < ROBOTS_MAX_SIZE - 100; i++)
        g_string_append_printf(file, "Disallow:/шшшшшшшш%d/\n", i);
    check(file->str, "/ю /шшшшшшшш9999/", "/ш");
}

TEST(robots, thousands_of_wildcards_stay_exact_on_a_long_url)
{
    g_autoptr(GString) file = g_string_new(ANYONE);
    for (int i = 0; i < 15000; i++)
        g_string_append_printf(file, "Disallow: /*/item-%d/*.pdf\n", i);
    g_autofree char *filler = g_strnfill(4000, 'x');
    g_autofree char *blocked = g_strdup_printf("/%s/item-77/a.pdf", filler);
    g_autofree char *allowed = g_strdup_printf("/%s/item-15000/a.pdf", filler);
    check(file->str, blocked, allowed);
}

TEST(robots, hostile_wildcards)
{
    g_autofree char *target = g_strnfill(8000, 'a');
    target[0] = '/';
    g_autoptr(GString) file = g_string_new(ANYONE "Disallow: /");
    for (int i = 0; i < 3000; i++)
        g_string_append(file, "*a");
    check(g_string_append(file, "*b$\n")->str, "", target);

    for (int i = 0; i < 10000; i++)
        g_string_append_printf(file, "Disallow: /*a*%d*%d\n", i / 100, i % 100);
    g_autoptr(Robots) robots = parse(file->str);
    g_autofree char *rule = robots_deciding_rule(robots, span_of(target));
    g_assert_nonnull(strstr(rule, "too many wildcard rules"));
    check(file->str, target, "/aaaa");
}

static bool matches_by_backtracking(const char *pattern, const char *text)
{
    if (*pattern == '*')
        return matches_by_backtracking(pattern + 1, text) ||
               (*text && matches_by_backtracking(pattern, text + 1));
    if (*pattern == '\0' || *pattern == '$')
        return *pattern == '\0' || *text == '\0';
    return *pattern == *text && matches_by_backtracking(pattern + 1, text + 1);
}

TEST(robots, agrees_with_trying_every_rule)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(25);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) target = g_string_prepend_c(canned_soup(random, "a|b|/|?", 9), '/');
        g_autoptr(GString) file = g_string_new(ANYONE);
        size_t best = 1; /* twice the length, and one more for Allow */
        for (int count = g_rand_int_range(random, 0, 80); count > 0; count--) {
            g_autoptr(GString) pattern = canned_soup(random, "a|b|/|?|*|*", 7);
            g_string_prepend_c(pattern, g_rand_boolean(random) ? '/' : '*');
            g_string_append(pattern, g_rand_boolean(random) ? "$" : "");
            const bool allow = g_rand_boolean(random);
            g_string_append_printf(file, "%s: %s\n", allow ? "Allow" : "Disallow", pattern->str);
            if (matches_by_backtracking(pattern->str, target->str))
                best = MAX(best, 2 * pattern->len + allow);
        }
        check(file->str, best % 2 ? "" : target->str, best % 2 ? target->str : "");
    }
}

/* Google's robotstxt-spec-test. It predates RFC 9309, which compares the first three after
 * escaping; the last is Google's own rule that allowing index.html allows its folder. */
static const char *const departures[] = {
    "correctness/non-ascii-paths:2:2", "correctness/non-ascii-paths:3:2",
    "correctness/non-ascii-paths:4:1", "correctness/index-page:1:1", NULL};

static const char *member(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

static void check_public_case(const json_t *test)
{
    gsize length = 0;
    g_autofree char *file = (char *)g_base64_decode(member(test, "robots_b64"), &length);
    g_autoptr(Robots) robots =
        robots_parse((Span){file, length}, member(test, "user_agent"), NULL, NULL);
    const char *authority = strstr(member(test, "url"), "//");
    const Span target = span_of(authority ? strchr(authority + 2, '/') : "");
    const bool agrees =
        robots_allows(robots, target) == json_is_true(json_object_get(test, "allowed"));
    if (agrees == (bool)g_strv_contains(departures, member(test, "id")))
        g_test_fail_printf("%s", member(test, "id"));
}

TEST(robots, public_suite)
{
    g_autofree char *path = unit_data_path("robotstxt-spec-test/cases.jsonl");
    if (!path)
        return;
    g_autofree char *lines = NULL;
    g_assert_true(g_file_get_contents(path, &lines, NULL, NULL));
    int count = 0;
    for (Span rest = span_of(lines); rest.length > 0; count++) {
        const Span line = span_cut(&rest, '\n');
        json_t *test = json_loadb(line.data, line.length, 0, NULL);
        check_public_case(test);
        json_decref(test);
    }
    g_assert_cmpint(count, ==, 146);
}
