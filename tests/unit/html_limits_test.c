/* Pages that break gumbo or reach a limit. Each must cost that page only. */
#include "unit.h"

#include "web/html/bound.h"
#include "web/html/bytes.h"
#include "web/html/html.h"

#include <sys/resource.h>

#define MEBIBYTE ((size_t)1 << 20)

/* A '#' in `piece` becomes the number of the repetition. */
static void repeat(GString *page, const char *piece, size_t times)
{
    const char *number = strchr(piece, '#');
    for (size_t i = 0; i < times; i++) {
        if (number)
            g_string_append_printf(page, "%.*s%zu%s", (int)(number - piece), piece, i, number + 1);
        else
            g_string_append(page, piece);
    }
}

static const HtmlPage *read_page(HtmlReader *reader, GString *page, bool gumbo_only)
{
    const HtmlOptions options = {.charset = charset_utf8(), .gumbo_only = gumbo_only};
    return html_read(reader, bytes_padded(page), &options);
}

/* Both links around `middle` are found, and the next page is read as usual. Returns the cut. */
static Reason read_between_links(GString *middle, bool gumbo_only)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    g_autoptr(GString) page = g_string_new(NULL);
    g_string_printf(page, "<a href=/first></a>%s<a href=/last>end</a>", middle->str);
    const HtmlPage *found = read_page(reader, page, gumbo_only);
    const Reason cut = found->cut;
    g_assert_cmpuint(found->link_count, ==, 2);
    assert_span(found->links[0].href, "/first");
    assert_span(found->links[1].href, "/last");
    assert_span(found->links[1].anchor, "end");

    found = read_page(reader, g_string_assign(page, "<p><a href=/x>a<p>b"), gumbo_only);
    g_assert_cmpint(found->cut, ==, REASON_NONE);
    g_assert_cmpuint(found->link_count, ==, 2);
    return cut;
}

static void assert_breaks_gumbo(GString *middle)
{
    g_assert_cmpint(read_between_links(middle, true), ==, REASON_PARSER);
    read_between_links(middle, false);
}

TEST(html_limits, failed_assertions)
{
    static const char *const pages[] = {
        "<table><math><th><mo><select></table>",
        "<table><svg><select><title><select><td>",
        "<table><svg><desc><![CDATA[x]]>y",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autoptr(GString) page = g_string_new(pages[i]);
        assert_breaks_gumbo(page);
    }
}

TEST(html_limits, quadratic_time)
{
    g_autoptr(GString) page = g_string_new(NULL);
    repeat(page, "<div>", 100000);
    assert_breaks_gumbo(page);

    repeat(g_string_assign(page, "<p"), " a#", 60000);
    assert_breaks_gumbo(g_string_append(page, ">"));
}

TEST(html_limits, a_page_has_one_allowance_of_time)
{
    g_assert_cmpint(bound_time_for(0), ==, MILLISECONDS(250));
    g_assert_cmpint(bound_time_for(17000000), ==, MILLISECONDS(1950));
    g_assert_cmpint(bound_time_for(512 * MEBIBYTE), ==, SECONDS(2));

    Arena arena = {0};
    Usec left = MILLISECONDS(50);
    g_assert_nonnull(bound_parse(&arena, SPAN("<p>"), &left));
    g_autoptr(GString) page = g_string_new(NULL);
    repeat(page, "<div>", 100000);
    g_assert_null(bound_parse(&arena, span_of_string(page), &left));
    g_assert_null(bound_parse(&arena, SPAN("<p>"), &left));
    arena_clear(&arena);
}

TEST(html_limits, quadratic_memory)
{
    g_autoptr(GString) page = g_string_new("<p>");
    repeat(page, "<b id=#>", 1000);
    repeat(page, "<p>x", 2000);
    assert_breaks_gumbo(page);
}

TEST(html_limits, deep_nesting)
{
    g_autoptr(GString) page = g_string_new(NULL);
    repeat(page, "<span>", 300000);
    g_assert_cmpint(read_between_links(page, false), ==, REASON_NONE);
    /* A frameset makes gumbo destroy the body, by recursion. */
    repeat(page, "<span>", 300000);
    g_autoptr(HtmlReader) reader = html_reader_new();
    const HtmlPage *found =
        read_page(reader, g_string_append(page, "<frameset><frame src=/f>"), true);
    g_assert_cmpuint(found->link_count, ==, 1);
}

TEST(html_limits, many_unknown_references)
{
    g_autoptr(GString) page = g_string_new(NULL);
    repeat(page, "&name#;", 20000);
    g_assert_cmpint(read_between_links(page, false), ==, REASON_NONE);
}

TEST(html_limits, long_phrases_are_cut_at_a_character)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    g_autoptr(GString) page = g_string_new("<title>");
    repeat(page, "x", HTML_MAX_PHRASE + 1);
    repeat(g_string_append(page, "</title><a href=/x>"), "€", HTML_MAX_PHRASE);
    for (int gumbo_only = 0; gumbo_only <= 1; gumbo_only++) {
        const HtmlPage *found = read_page(reader, page, gumbo_only);
        g_assert_cmpuint(found->title.length, ==, HTML_MAX_PHRASE);
        g_assert_cmpuint(found->links[0].anchor.length, ==, HTML_MAX_PHRASE / 3 * 3);
    }
}

TEST(html_limits, nested_links_do_not_repeat_text_without_end)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    g_autoptr(GString) page = g_string_new("<svg>");
    repeat(page, "<a href=/#>", 1000);
    repeat(page, "word ", 100000);
    const HtmlPage *found = read_page(reader, page, false);
    g_assert_cmpint(found->cut, ==, REASON_TRUNCATED);
    g_assert_cmpuint(found->link_count, ==, 1000);
}

TEST(html_limits, too_many_links)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    g_autoptr(GString) page = g_string_new(NULL);
    repeat(page, "<a href=/>x</a>", HTML_MAX_LINKS);
    g_assert_cmpint(read_page(reader, page, false)->cut, ==, REASON_NONE);
    const HtmlPage *found = read_page(reader, g_string_append(page, "<a href=/>"), false);
    g_assert_cmpint(found->cut, ==, REASON_TRUNCATED);
    g_assert_cmpuint(found->link_count, ==, HTML_MAX_LINKS);
}

/* AddressSanitizer reserves terabytes. */
static bool address_space_can_be_capped(void)
{
#ifdef __SANITIZE_ADDRESS__
    return false;
#elif defined(__has_feature)
    return !__has_feature(address_sanitizer);
#else
    return true;
#endif
}

TEST(html_limits, largest_pages_in_a_gigabyte)
{
    if (!address_space_can_be_capped()) {
        g_test_skip("the address space cannot be capped under AddressSanitizer");
        return;
    }
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
        return;
    }
    const struct rlimit limit = {1024 * MEBIBYTE, 1024 * MEBIBYTE};
    g_assert_cmpint(setrlimit(RLIMIT_AS, &limit), ==, 0);
    const char *row = "<tr class=odd><td>12</td><td><b>Name</b></td><td>3.5 kB</td></tr>\n";
    g_autoptr(GString) page = g_string_new("<table>");
    repeat(page, row, 16 * MEBIBYTE / strlen(row));
    g_assert_cmpint(read_between_links(g_string_append(page, "</table>"), true), ==, REASON_NONE);

    /* Each of these bytes decodes to three. */
    g_autoptr(HtmlReader) reader = html_reader_new();
    repeat(g_string_assign(page, "<p>"), "\x80\x80\x80\x80", 4 * MEBIBYTE);
    const HtmlOptions with_text = {.gumbo_only = true, .text = true};
    g_assert_cmpuint(html_read(reader, bytes_padded(page), &with_text)->prose.length, ==,
                     48 * MEBIBYTE);

    repeat(g_string_assign(page, ""), "<p>x", 4 * MEBIBYTE);
    g_assert_cmpint(read_between_links(page, true), ==, REASON_PARSER);
}
