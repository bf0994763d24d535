/* Pages that break gumbo or reach a limit. Each must cost that page only. */
#include "unit.h"

#include "run/parser/child.h"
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

typedef void CheckFn(const HtmlPage *page);

typedef struct {
    CheckFn *check;
    bool is_done;
    bool has_died;
} Outcome;

static void on_done(const HtmlPage *page, void *user)
{
    Outcome *outcome = user;
    outcome->is_done = true;
    outcome->has_died = !page;
    if (page)
        outcome->check(page);
}

/* Returns whether the child survived gumbo, in which case its reading has been checked. */
static bool read_in_child(GString *page, HtmlOptions options, CheckFn *check)
{
    struct event_base *base = event_base_new();
    Outcome outcome = {.check = check};
    ParserChild *child = parser_child_start(base, on_done, &outcome);
    options.gumbo_only = true;
    parser_child_ask(child, &(HtmlTask){span_of_string(page), options});
    event_base_dispatch(base);
    parser_child_free(child);
    event_base_free(base);
    g_assert_true(outcome.is_done);
    return !outcome.has_died;
}

static void check_both_links(const HtmlPage *page)
{
    g_assert_cmpuint(page->link_count, ==, 2);
    assert_span(page->links[0].href, "/first");
    assert_span(page->links[1].href, "/last");
    assert_span(page->links[1].anchor, "end");
}

static void put_between_links(GString *page)
{
    g_string_append(g_string_prepend(page, "<a href=/first></a>"), "<a href=/last>end</a>");
}

/* Puts two links around `page`. The skimmer alone must find them, and then read another page. */
static void assert_skimmer_finds_links(GString *page)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    put_between_links(page);
    check_both_links(read_page(reader, page, false));

    g_autoptr(GString) next = g_string_new("<p><a href=/x>a<p>b");
    const HtmlPage *found = read_page(reader, next, false);
    g_assert_cmpint(found->cut, ==, REASON_NONE);
    g_assert_cmpuint(found->link_count, ==, 2);
}

static void assert_breaks_gumbo(GString *page)
{
    assert_skimmer_finds_links(page);
    g_assert_false(read_in_child(page, (HtmlOptions){0}, check_both_links));
}

static void assert_gumbo_reads(GString *page)
{
    assert_skimmer_finds_links(page);
    g_assert_true(read_in_child(page, (HtmlOptions){0}, check_both_links));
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
    g_assert_cmpint(bound_time_for(17000000), ==, MILLISECONDS(4500));
    g_assert_cmpint(bound_time_for(512 * MEBIBYTE), ==, SECONDS(5));

    Arena arena = {0};
    Usec left = SECONDS(2);
    g_autoptr(GString) page = g_string_new(NULL);
    repeat(page, "<p>x", 200000);
    g_assert_nonnull(bound_parse(&arena, span_of_string(page), &left));
    g_assert_cmpint(left, <, SECONDS(2));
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
    assert_gumbo_reads(page);

    /* A frameset makes gumbo destroy the body, by recursion. */
    repeat(g_string_truncate(page, 0), "<span>", 600000);
    g_string_append(page, "<frameset><frame src=/f>");
    g_assert_false(read_in_child(page, (HtmlOptions){0}, check_both_links));
    g_autoptr(HtmlReader) reader = html_reader_new();
    g_assert_cmpuint(read_page(reader, page, false)->link_count, ==, 1);
}

TEST(html_limits, many_unknown_references)
{
    g_autoptr(GString) page = g_string_new(NULL);
    repeat(page, "&name#;", 20000);
    assert_gumbo_reads(page);
}

TEST(html_limits, a_brief_reading_gives_up_on_what_would_take_long)
{
    static const struct {
        const char *piece;
        size_t times;
        bool document;
    } pages[] = {
        {"<table><svg><desc><![CDATA[x]]>y", 1, false},
        {"xxxxxxxx", 1000000, false},
        {"<p>x", 300000, false},
        {"&lt", 400000, false},
        {"<i a b c d e f g h></i>", 50000, true},
    };
    g_autoptr(HtmlReader) reader = html_reader_new();
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autoptr(GString) page = g_string_new(NULL);
        const HtmlOptions options = {.effort = HTML_BE_BRIEF, .document = pages[i].document};
        repeat(page, pages[i].piece, pages[i].times / 10);
        g_assert_nonnull(html_read(reader, bytes_padded(page), &options));
        repeat(page, pages[i].piece, pages[i].times);
        g_assert_null(html_read(reader, bytes_padded(page), &options));
    }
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

static void check_long_prose(const HtmlPage *page)
{
    g_assert_cmpuint(page->prose.length, ==, 48 * MEBIBYTE);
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
    assert_gumbo_reads(g_string_append(page, "</table>"));

    /* Each of these bytes decodes to three. */
    repeat(g_string_assign(page, "<p>"), "\x80\x80\x80\x80", 4 * MEBIBYTE);
    g_assert_true(read_in_child(page, (HtmlOptions){.text = true}, check_long_prose));

    repeat(g_string_assign(page, ""), "<p>x", 4 * MEBIBYTE);
    assert_breaks_gumbo(page);
}
