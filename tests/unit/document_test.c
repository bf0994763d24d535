/* The tree that page readers get. The expected trees are those of the HTML standard. */
#include "html_support.h"
#include "unit.h"

#include "web/html/visible_text.h"

static void check_parser(const char *body, bool gumbo_only, bool lines, const char *expected)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    const HtmlOptions options = {
        .charset = charset_utf8(), .gumbo_only = gumbo_only, .document = true, .lines = lines};
    g_autofree char *facts = html_describe(reader, span_of(body), &options, NULL);
    g_autofree char *whole = g_strdup_printf("<body>%s</></>\n", expected);
    g_assert_cmpstr(strstr(facts, "<body>"), ==, whole);
}

static void check(const char *body, const char *expected)
{
    check_parser(body, false, false, expected);
    check_parser(body, true, false, expected);
}

TEST(document, has_every_element_and_attribute_decoded)
{
    check("<X-Y Data-A='&lt;\r\n' b b=2>a<!-- -->&amp;<script>&amp;</script></x-y><svg viewBox=1>",
          "<x-y data-a=\"<\n\" b=\"\">a&<script>&amp;</></><svg:svg viewbox=\"1\"></>");
    check("a<template><p>b</template><image><table><td>c",
          "a<template></><img></><table><tbody><tr><td>c</></></></>");
}

TEST(document, mends_misnested_markup)
{
    check("<p><b>1<p>2", "<p><b>1</></><p><b>2</></>");
    check("<b>1<i>2<p>3</b>4", "<b>1<i>2</></><i><p><b>3</>4</></>");
    check("<table><tr>1<b>2</b><td>3", "1<b>2</><table><tbody><tr><td>3</></></></>");
}

TEST(document, follows_the_standard_where_gumbo_does_not)
{
    check_parser("<x-a><x-b></x-c>1</x-a>2", false, false, "<x-a><x-b>1</></>2");
    check_parser("<i>1<b><x><y><z><div>2</i></div>3", false, false,
                 "<i>1<b><x><y><z></></></></></><div><i>2</></>3");
    check_parser("<svg><g></g >1", false, false, "<svg:svg><svg:g></>1</>");
}

TEST(document, gives_lines_when_asked)
{
    for (int gumbo_only = 0; gumbo_only <= 1; gumbo_only++)
        check_parser("<p>\r\n<!--\r--><b\n>\n<i>", gumbo_only, true,
                     "<p @1>\n<b @3>\n<i @5></></></>");
}

static const Document *parse(HtmlReader *reader, GString *page)
{
    return html_read(reader, bytes_padded(page), &(HtmlOptions){.document = true})->document;
}

TEST(document, lifts_what_is_too_deep_and_keeps_its_order)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    g_autoptr(GString) page = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int i = 0; i < 2 * DOCUMENT_MAX_DEPTH - 100; i++) {
        g_string_append_printf(page, "<span>%d,", i);
        g_string_append_printf(expected, "%d,", i);
    }
    const Node *root = parse(reader, page)->root;
    size_t depth = 0;
    for (const Node *node = root; node; node = node->last_child)
        depth++;
    g_assert_cmpuint(depth, ==, DOCUMENT_MAX_DEPTH);
    g_autoptr(GString) text = g_string_new(NULL);
    visible_text(root, text, NULL);
    g_assert_cmpstr(text->str, ==, expected->str);
}
