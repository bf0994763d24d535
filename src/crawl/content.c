#include "crawl/content.h"

#include "web/coding.h"

typedef const HtmlPage *ReadFn(HtmlReader *reader, Span body, HtmlOptions options);

static const HtmlPage *read_html(HtmlReader *reader, Span body, HtmlOptions options)
{
    return html_read(reader, body, &options);
}

static const HtmlPage *read_xhtml(HtmlReader *reader, Span body, HtmlOptions options)
{
    options.xhtml = true;
    return html_read(reader, body, &options);
}

static const HtmlPage *read_untyped(HtmlReader *reader, Span body, HtmlOptions options)
{
    return mime_sniffs_as_html(body) ? html_read(reader, body, &options) : NULL;
}

static const struct {
    const char *type;
    ReadFn *read;
} handlers[] = {
    {"text/html", read_html},
    {"application/xhtml+xml", read_xhtml},
    {"", read_untyped},
};

static ReadFn *handler_for(const MimeType *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++)
        if (g_str_equal(handlers[i].type, type->essence))
            return handlers[i].read;
    return NULL;
}

bool content_is_wanted(const MimeType *type)
{
    return handler_for(type) != NULL;
}

Content content_read(Crawl *crawl, const Response *response, const MimeType *type, bool wants_text)
{
    Content content = {0};
    ReadFn *read = handler_for(type);
    if (!read)
        return content;
    const Settings *settings = crawl->settings;
    content.body = coding_decode(response, (size_t)settings->max_size, crawl->body, &content.cut);
    HtmlOptions options = {
        .charset = type->charset,
        .gumbo_only = settings->gumbo_only,
        .assets = settings->check & CHECK_ASSETS,
        .text = wants_text,
    };
    readers_ask(crawl->readers, &options);
    content.page = read(crawl->html, content.body, options);
    if (response->failure)
        content.cut = response->failure;
    else if (!content.cut && content.page)
        content.cut = content.page->cut;
    return content;
}
