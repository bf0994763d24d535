#include "html_support.h"

#include "web/exchange.h"
#include "web/html/packing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void describe_text(GString *facts, const char *label, Span text)
{
    if (!text.data)
        return;
    g_assert_true(g_utf8_validate_len(text.data, text.length, NULL));
    g_string_append_printf(facts, "%s %.*s\n", label, SPAN_ARGS(text));
}

static void describe_link(GString *facts, const Link *link)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%.*s [%.*s]", SPAN_ARGS(link->href), SPAN_ARGS(link->anchor));
    if (link->rel.length > 0)
        g_string_append_printf(line, " rel=%.*s", SPAN_ARGS(link->rel));
    if (link->nofollow)
        g_string_append(line, " (nofollow)");
    if (link->region != REGION_CONTENT)
        g_string_append_printf(line, " in %s", link_region_name(link->region));
    describe_text(facts, link_kind_name(link->kind), span_of_string(line));
}

static void describe_start_tag(GString *tree, const Node *element, bool lines)
{
    static const char *const spaces[] = {"", "svg:", "math:"};
    g_string_append_printf(tree, "<%s%.*s", spaces[element->space], SPAN_ARGS(element->name));
    for (uint32_t i = 0; i < element->attribute_count; i++) {
        const NodeAttribute *attribute = &element->attributes[i];
        if (node_attribute(element, attribute->name).data == attribute->value.data)
            g_string_append_printf(tree, " %.*s=\"%.*s\"", SPAN_ARGS(attribute->name),
                                   SPAN_ARGS(attribute->value));
    }
    /* For these three, gumbo counts only a start tag that made the element. */
    if (lines && element->tag != TAG_HTML && element->tag != TAG_HEAD && element->tag != TAG_BODY)
        g_string_append_printf(tree, " @%u", element->line);
    g_string_append_c(tree, '>');
}

/* gumbo puts the last text of a form after it, so that is where it is shown for both parsers. */
/* NOLINTNEXTLINE(misc-no-recursion): a document is at most DOCUMENT_MAX_DEPTH deep. */
static void describe_node(GString *tree, const Node *node, bool lines, uint32_t *count)
{
    g_assert_cmpuint(node->index, ==, (*count)++);
    g_assert_true(!node->next || node->next->previous == node);
    if (node->is_text) {
        g_assert_true(node->text.length > 0 && !(node->next && node->next->is_text));
        g_string_append_len(tree, node->text.data, (gssize)node->text.length);
        return;
    }
    describe_start_tag(tree, node, lines);
    gssize end = -1;
    for (const Node *child = node->first_child; child; child = child->next) {
        g_assert_true(child->parent == node);
        end = node->tag == TAG_FORM && child->is_text ? (gssize)tree->len : -1;
        describe_node(tree, child, lines, count);
    }
    g_string_insert(tree, end, "</>");
}

static void describe_document(GString *facts, const Document *document, bool lines)
{
    g_autoptr(GString) tree = g_string_new(NULL);
    uint32_t count = 0;
    describe_node(tree, document->root, lines, &count);
    g_assert_cmpuint(count, ==, document->node_count);
    describe_text(facts, document->quirks ? "quirks" : "tree", span_of_string(tree));
}

static char *describe_page(const HtmlPage *page, const HtmlOptions *options)
{
    GString *facts = g_string_new(NULL);
    g_string_printf(facts, "%s %016" PRIx64 "\n", charset_name(page->charset), page->text_digest);
    describe_text(facts, "cut", span_of(reason_name(page->cut)));
    describe_text(facts, "title", page->title);
    describe_text(facts, "base", page->base);
    if (page->directives.noindex)
        g_string_append(facts, "noindex\n");
    if (page->directives.nofollow)
        g_string_append(facts, "nofollow\n");
    for (size_t i = 0; i < page->link_count; i++)
        describe_link(facts, &page->links[i]);
    describe_text(facts, "text", page->text);
    describe_text(facts, "prose", page->prose);
    if (options->document)
        describe_document(facts, page->document, options->lines);
    return g_string_free(facts, FALSE);
}

/* Every page of every test also makes the journey from the parser's process. */
static void assert_packing_keeps(const HtmlPage *page, const HtmlOptions *options,
                                 const char *facts)
{
    g_autoptr(GString) packed = g_string_new(NULL);
    html_pack(page, packed);
    const HtmlPage *unpacked = html_unpack(packed);
    g_autofree char *after = describe_page(unpacked, options);
    g_assert_cmpstr(after, ==, facts);
    g_assert_true(!page->title.data || unpacked->title.data != page->title.data);
}

/* After one, gumbo may lose the next attribute: in <a x x y xy> it takes y for a second xy. */
static bool repeats_a_bare_attribute(const Document *document)
{
    for (const Node *node = document->root; node; node = node_following(node, document->root))
        for (uint32_t i = 0; i < node->attribute_count; i++)
            if (node->attributes[i].value.length == 0 &&
                node_attribute(node, node->attributes[i].name).data !=
                    node->attributes[i].value.data)
                return true;
    return false;
}

/* What outlasts the copy of the body. */
typedef struct {
    bool skimmed;
    bool corrects_gumbo;
    bool repeats_a_bare_attribute;
} Outcome;

static char *read_and_describe(HtmlReader *reader, Span body, const HtmlOptions *options,
                               Outcome *outcome)
{
    static const char *const paddings[] = {">", "a>", "\">", "/a>", ";", "->", "<a href=\"x\">"};
    const char *padding = paddings[body.length % G_N_ELEMENTS(paddings)];
    g_autofree char *copy = g_malloc(body.length + RESPONSE_PADDING);
    memcpy(copy, body.data, body.length);
    for (size_t i = 0; i < RESPONSE_PADDING; i++)
        copy[body.length + i] = padding[i % strlen(padding)];

    const HtmlPage *page = html_read(reader, (Span){copy, body.length}, options);
    *outcome = (Outcome){page->skimmed, page->corrects_gumbo,
                         options->document && repeats_a_bare_attribute(page->document)};
    char *facts = describe_page(page, options);
    assert_packing_keeps(page, options, facts);
    return facts;
}

char *html_describe(HtmlReader *reader, Span body, const HtmlOptions *options, bool *skimmed)
{
    Outcome page;
    char *facts = read_and_describe(reader, body, options, &page);
    if (skimmed)
        *skimmed = page.skimmed;
    return facts;
}

static bool streaming_agrees_with_building(HtmlReader *reader, Span body, HtmlOptions options)
{
    bool skimmed = false;
    options.text = options.document = false;
    g_autofree char *streamed = html_describe(reader, body, &options, NULL);
    options.document = true;
    g_autofree char *built = html_describe(reader, body, &options, &skimmed);
    if (skimmed && !g_str_has_prefix(built, streamed))
        g_error("streaming and building disagree on\n%.*s\n%s%s", SPAN_ARGS(body), streamed, built);
    return true;
}

bool html_assert_parsers_agree(HtmlReader *reader, Span body, HtmlOptions options)
{
    Outcome page;
    options.gumbo_only = false;
    g_autofree char *by_skimmer = read_and_describe(reader, body, &options, &page);
    if (!page.skimmed)
        return false;
    /* Where gumbo is known to err, streaming is held against building instead. */
    if (page.corrects_gumbo)
        return streaming_agrees_with_building(reader, body, options);
    if (page.repeats_a_bare_attribute) {
        options.document = false;
        g_free(by_skimmer);
        by_skimmer = html_describe(reader, body, &options, NULL);
    }
    options.gumbo_only = true;
    g_autofree char *by_gumbo = html_describe(reader, body, &options, NULL);
    if (strcmp(by_skimmer, by_gumbo) == 0)
        return true;
    fputs("the parsers disagree on\n", stderr);
    fwrite(body.data, 1, MIN(body.length, 2000), stderr);
    fprintf(stderr, "\n-- skimmer\n%s-- gumbo\n%s", by_skimmer, by_gumbo);
    abort();
}
