/* Notes the pages that show a crawler less than they show a visitor, so that the audit does not
 * take "nothing found" on them for "nothing wrong". */
#include "crawl/readers/reader.h"
#include "store/readers/page_trait.h"
#include "web/page_traits.h"

static void *start(G_GNUC_UNUSED const Settings *settings, G_GNUC_UNUSED Db *db)
{
    return html_reader_new();
}

static void stop(void *parser)
{
    html_reader_free(parser);
}

static bool says_nofollow(const ReaderPage *page)
{
    Directives directives = page->html->directives;
    size_t next = 0;
    for (Span value;
         (value = response_next_field(page->response, SPAN("x-robots-tag"), &next)).data;)
        directives_add(&directives, value);
    return directives.nofollow;
}

/* Few pages could be shells, so it is cheaper to parse those again than to keep the text of all. */
static bool is_shell(HtmlReader *parser, const ReaderPage *page)
{
    if (!page_may_be_shell(page->html, page->body))
        return false;
    const HtmlOptions options = {
        .effort = HTML_BE_BRIEF, .charset = page->html->charset, .text = true};
    const HtmlPage *with_text = html_read(parser, page->body, &options);
    /* Either gumbo is needed, and the parser's process has sent the text, or the page is huge. */
    with_text = with_text ? with_text : page->html;
    if (!with_text->text.data)
        return false;
    return response_is_rendered(page->response) ? page_is_placeholder(with_text, page->body)
                                                : page_is_shell(with_text, page->body);
}

static void read_traits(void *parser, Db *db, const ReaderPage *page,
                        G_GNUC_UNUSED ReaderOutput *output)
{
    const unsigned traits =
        (is_shell(parser, page) ? PAGE_SHELL : 0) |
        (page_forbids_its_links(page->html, says_nofollow(page)) ? PAGE_NOFOLLOW : 0) |
        (page_forwards(page->html) ? PAGE_FORWARDS : 0);
    if (traits)
        page_trait_write(db, page->id, traits);
}

const PageReader traits_reader = {
    .name = "traits",
    .start = start,
    .stop = stop,
    .read = read_traits,
};
