/* The main content of a page and its Markdown, against cmark-gfm. The input is a page. */
#include "fuzz.h"

#include "web/content/main_content.h"
#include "web/content/template.h"
#include "web/exchange.h"

#include <cmark-gfm-core-extensions.h>

static void append_ink(GString *ink, const char *text)
{
    for (; text && *text; text++)
        if (!g_ascii_isspace(*text))
            g_string_append_c(ink, *text);
}

static void assert_safe_url(const char *url)
{
    g_autofree char *scheme = g_ascii_strdown(url, (gssize)strcspn(url, ":"));
    g_assert_true(
        g_strv_contains((const char *[]){"http", "https", "mailto", "tel", NULL}, scheme));
}

static void collect_ink(cmark_node *node, GString *ink)
{
    const cmark_node_type type = cmark_node_get_type(node);
    g_assert_true(type != CMARK_NODE_HTML_BLOCK && type != CMARK_NODE_HTML_INLINE);
    if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE)
        assert_safe_url(cmark_node_get_url(node));
    if (type == CMARK_NODE_IMAGE)
        return;
    append_ink(ink, cmark_node_get_literal(node));
    for (cmark_node *child = cmark_node_first_child(node); child; child = cmark_node_next(child))
        collect_ink(child, ink);
}

static void check_rendering(const CutPage *page)
{
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("strikethrough"));
    cmark_parser_feed(parser, page->markdown.data, page->markdown.length);
    cmark_node *root = cmark_parser_finish(parser);
    g_autoptr(GString) rendered = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    collect_ink(root, rendered);
    append_ink(expected, page->text.data);
    cmark_node_free(root);
    cmark_parser_free(parser);
    if (!g_string_equal(rendered, expected))
        g_error("'%s' is rendered as '%s'", page->markdown.data, rendered->str);
}

/* The first half of the pieces is made the template, is cut out and is put back. */
static void check_restoring(const Pieces *pieces, Span outline, Span margin)
{
    g_auto(TemplateSample) sample = template_sample_new();
    for (int i = 0; i < TEMPLATE_LEAST_PAGES; i++)
        template_sample_add(&sample, span_slice(outline, 0, outline.length / 2), margin);
    g_autoptr(GString) template = template_learn(&sample);
    g_auto(CutBuffers) buffers = cut_buffers_new();
    const CutPage page = template_cut(span_of_string(template), pieces, &buffers);
    g_assert_true(template_fits(span_of_string(template), page.outline));
    check_rendering(&page);
    g_auto(Pieces) restored = pieces_new();
    g_assert_true(template_restore(&page, &restored));
    g_assert_cmpstr(restored.text->str, ==, pieces->text->str);
    g_assert_cmpstr(restored.markdown->str, ==, pieces->markdown->str);
}

void fuzz_one(Span input)
{
    static HtmlReader *reader;
    if (!reader)
        reader = html_reader_new();
    g_autofree char *body = g_malloc0(input.length + RESPONSE_PADDING);
    memcpy(body, input.data, input.length);
    const HtmlOptions options = {.charset = charset_utf8(), .document = true};
    const Url base = url_view(SPAN("https://a.test/b/c?d"));
    g_auto(Pieces) pieces = pieces_new();
    g_autoptr(GString) margin = g_string_new(NULL);
    main_content(html_read(reader, (Span){body, input.length}, &options), &base, &pieces, margin);

    g_auto(CutBuffers) buffers = cut_buffers_new();
    const CutPage page = template_cut(SPAN(""), &pieces, &buffers);
    g_assert_true(fuzz_is_utf8(page.text) && fuzz_is_utf8(page.markdown));
    check_rendering(&page);
    check_restoring(&pieces, page.outline, span_of_string(margin));
}
