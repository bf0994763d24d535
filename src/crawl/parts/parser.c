#include "crawl/parts/parser.h"

#include "web/challenge.h"
#include "web/coding.h"

struct Parser {
    const Settings *settings;
    const Readers *readers;
    HtmlReader *html;
    GString *body;
};

Parser *parser_new(const Settings *settings, const Readers *readers)
{
    Parser *parser = g_new(Parser, 1);
    *parser = (Parser){settings, readers, html_reader_new(), g_string_new(NULL)};
    return parser;
}

void parser_free(Parser *parser)
{
    html_reader_free(parser->html);
    g_string_free(parser->body, TRUE);
    g_free(parser);
}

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

bool parser_reads_type(const MimeType *type)
{
    return handler_for(type) != NULL;
}

size_t parser_error_body_limit(const Response *response)
{
    const MimeType type = mime_of_response(response);
    const bool is_small = response_stated_length(response) <= (int64_t)CHALLENGE_MAX_ERROR_BODY;
    return is_small && parser_reads_type(&type) ? CHALLENGE_MAX_ERROR_BODY : 0;
}

static const HtmlPage *read_page(Parser *parser, const MimeType *type, Span body, bool wants_text)
{
    const Settings *settings = parser->settings;
    HtmlOptions options = {
        .charset = type->charset,
        .gumbo_only = settings->gumbo_only,
        .assets = settings_want_requisites(settings),
        .text = wants_text,
    };
    readers_ask(parser->readers, &options);
    return handler_for(type)(parser->html, body, options);
}

bool parser_finds_challenge(Parser *parser, const Response *response)
{
    Reason cut = REASON_NONE;
    const bool has_body = response->status >= 400 && parser_error_body_limit(response) > 0;
    return challenge_detect(
        response, has_body ? coding_decode(response, CHALLENGE_MAX_ERROR_BODY, parser->body, &cut)
                           : (Span){0});
}

Content parser_read(Parser *parser, const Response *response, const MimeType *type, bool wants_text)
{
    if (response->status / 100 != 2)
        return (Content){.is_challenge = parser_finds_challenge(parser, response)};
    const size_t limit = (size_t)parser->settings->max_size;
    Content content = {0};
    if (parser_reads_type(type))
        content.body = coding_decode(response, limit, parser->body, &content.cut);
    if (challenge_detect(response, content.body))
        return (Content){.is_challenge = true};
    if (parser_reads_type(type))
        content.page = read_page(parser, type, content.body, wants_text);
    if (response->failure)
        content.cut = response->failure;
    content.is_cut_by_us = !content.cut || MAX(response->body.length, content.body.length) >= limit;
    if (!content.cut && content.page)
        content.cut = content.page->cut;
    return content;
}

Reason content_reason(const Content *content, int status)
{
    if (content->is_challenge)
        return REASON_CHALLENGE;
    return status == 429 || status == 503 ? REASON_THROTTLED : content->cut;
}
