/* robots.txt. The input is a line with a path, less its first slash, and then the file. */
#include "fuzz.h"

#include "web/robots.h"

static Robots *parse(Span file)
{
    return robots_parse(file, ROBOTS_TOKEN, NULL, NULL);
}

static void assert_reads_as(Span file, const char *kept)
{
    g_autoptr(Robots) robots = parse(file);
    g_autofree char *text = robots_to_text(robots);
    g_assert_cmpstr(text, ==, kept);
}

/* Whether it is spelled in one way only, so that rules can be compared with it as they are. */
static bool is_plain(const char *target)
{
    for (const char *c = target; *c; c++)
        if (!g_ascii_isalnum(*c) && !strchr("/?=&-._", *c))
            return false;
    return strcmp(target, "/robots.txt") != 0;
}

static bool matches(Span pattern, const char *target)
{
    const bool anchored = pattern.data[pattern.length - 1] == '$';
    g_autofree char *glob = g_strdup_printf("%.*s%s", (int)pattern.length - anchored, pattern.data,
                                            anchored ? "" : "*");
    /* To GLib, '?' is a wildcard too. */
    g_autofree char *subject = g_strdelimit(g_strdup(target), "?", '#');
    return g_pattern_match_simple(g_strdelimit(glob, "?", '#'), subject);
}

/* RFC 9309, 2.2.2, by trying every rule. */
static bool plainly_allows(const char *kept, const char *target)
{
    bool allowed = true;
    size_t longest = 0;
    for (Span rest = span_of(kept); rest.length > 0;) {
        Span pattern = span_cut(&rest, '\n');
        const Span key = span_cut(&pattern, ' ');
        const bool allow = span_equal(key, SPAN("Allow:"));
        if ((!allow && !span_equal(key, SPAN("Disallow:"))) || !matches(pattern, target))
            continue;
        if (pattern.length > longest || (pattern.length == longest && allow)) {
            longest = pattern.length;
            allowed = allow;
        }
    }
    return allowed;
}

static void check_verdict(const Robots *robots, const char *kept, Span target)
{
    const bool allowed = robots_allows(robots, target);
    g_autofree char *rule = robots_deciding_rule(robots, target);
    g_assert_true(allowed == (!rule || g_str_has_prefix(rule, "Allow")));
    g_autoptr(Robots) restored = parse(span_of(kept));
    g_assert_true(allowed == robots_allows(restored, target));

    if (fuzz_has_byte(target, '\0') || !is_plain(target.data))
        return;
    g_assert_true(allowed == plainly_allows(kept, target.data));
    g_autoptr(GString) escaped = fuzz_replace(target, 'a', "%61");
    g_assert_true(allowed == robots_allows(robots, span_of_string(escaped)));
}

void fuzz_one(Span input)
{
    const Span path = fuzz_take_line(&input);
    g_autoptr(GString) target =
        g_string_append_len(g_string_new("/"), path.data, (gssize)path.length);
    g_autoptr(Robots) robots = parse(input);
    g_autofree char *kept = robots_to_text(robots);
    g_assert_true(g_str_is_ascii(kept));
    g_assert_cmpint(robots_crawl_delay(robots), >=, 0);
    assert_reads_as(span_of(kept), kept);
    check_verdict(robots, kept, span_of_string(target));

    if (!fuzz_is_utf8(input) || span_has_prefix(input, SPAN("\xEF")))
        return;
    g_autoptr(GString) with_cr = fuzz_replace(input, '\n', " \r");
    assert_reads_as(span_of_string(with_cr), kept);
    g_autoptr(GString) wide = fuzz_utf16(input);
    assert_reads_as(span_of_string(wide), kept);
}
