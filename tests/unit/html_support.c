#include "html_support.h"

#include "web/exchange.h"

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

static char *describe_page(const HtmlPage *page)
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
    return g_string_free(facts, FALSE);
}

char *html_describe(HtmlReader *reader, Span body, const HtmlOptions *options, bool *skimmed)
{
    static const char *const paddings[] = {">", "a>", "\">", "/a>", ";", "->", "<a href=\"x\">"};
    const char *padding = paddings[body.length % G_N_ELEMENTS(paddings)];
    g_autofree char *copy = g_malloc(body.length + RESPONSE_PADDING);
    memcpy(copy, body.data, body.length);
    for (size_t i = 0; i < RESPONSE_PADDING; i++)
        copy[body.length + i] = padding[i % strlen(padding)];

    const HtmlPage *page = html_read(reader, (Span){copy, body.length}, options);
    if (skimmed)
        *skimmed = page->skimmed;
    return describe_page(page);
}

bool html_assert_parsers_agree(HtmlReader *reader, Span body, HtmlOptions options)
{
    bool skimmed = false;
    options.gumbo_only = false;
    g_autofree char *by_skimmer = html_describe(reader, body, &options, &skimmed);
    if (!skimmed)
        return false;
    options.gumbo_only = true;
    g_autofree char *by_gumbo = html_describe(reader, body, &options, NULL);
    if (strcmp(by_skimmer, by_gumbo) == 0 || strstr(by_gumbo, "\ncut parser\n"))
        return true;
    fputs("the parsers disagree on\n", stderr);
    fwrite(body.data, 1, MIN(body.length, 2000), stderr);
    fprintf(stderr, "\n-- skimmer\n%s-- gumbo\n%s", by_skimmer, by_gumbo);
    abort();
}
