#include "crawl/parts/parser.h"

#include "web/challenge.h"
#include "web/coding.h"

struct Parser {
    const Settings *settings;
    const Readers *readers;
    HtmlReader *html;
    GString *body;
    Content ahead; /* the body and page of the latest parser_read_ahead() */
};

Parser *parser_new(const Settings *settings, const Readers *readers)
{
    Parser *parser = g_new(Parser, 1);
    *parser = (Parser){settings, readers, html_reader_new(), g_string_new(NULL), {.page = NULL}};
    return parser;
}

void parser_free(Parser *parser)
{
    html_reader_free(parser->html);
    g_string_free(parser->body, TRUE);
    g_free(parser);
}

static bool is_xhtml(const MimeType *type)
{
    return g_str_equal(type->essence, "application/xhtml+xml");
}

static bool is_untyped(const MimeType *type)
{
    return type->essence[0] == '\0';
}

bool parser_reads_type(const MimeType *type)
{
    return g_str_equal(type->essence, "text/html") || is_xhtml(type) || is_untyped(type);
}

static bool is_page(const MimeType *type, Span body)
{
    return is_untyped(type) ? mime_sniffs_as_html(body) : parser_reads_type(type);
}

size_t parser_error_body_limit(const Response *response)
{
    const MimeType type = mime_of_response(response);
    const bool is_small = response_stated_length(response) <= (int64_t)CHALLENGE_MAX_ERROR_BODY;
    return is_small && parser_reads_type(&type) ? CHALLENGE_MAX_ERROR_BODY : 0;
}

static HtmlOptions options_for(const Parser *parser, const MimeType *type, bool wants_text)
{
    const Settings *settings = parser->settings;
    HtmlOptions options = {
        .charset = type->charset,
        .xhtml = is_xhtml(type),
        .assets = settings_want_requisites(settings),
        .text = wants_text,
    };
    readers_ask(parser->readers, &options);
    return options;
}

static Content decode(Parser *parser, const Response *response, const MimeType *type)
{
    const size_t limit = (size_t)parser->settings->max_size;
    Content content = {0};
    if (parser_reads_type(type))
        content.body = coding_decode(response, limit, parser->body, &content.cut);
    return content;
}

bool parser_read_ahead(Parser *parser, Response *response)
{
    const MimeType type = mime_of_response(response);
    parser->ahead = decode(parser, response, &type);
    if (!is_page(&type, parser->ahead.body))
        return true;
    HtmlOptions options = options_for(parser, &type, false);
    options.effort = HTML_BE_BRIEF;
    if (!parser->settings->gumbo_only)
        response->page = parser->ahead.page = html_read(parser->html, parser->ahead.body, &options);
    return response->page != NULL;
}

/* The trap rules and recrawl do without the text of a huge page, which would cost several times as
 * much as its links. A page reader that needs the text still gets it. */
static bool is_worth_its_text(Span body)
{
    return body.length <= HTML_BRIEF_LENGTH_WITH_TREE;
}

/* It is not yet known whether the trap rules will want the text, so that is asked for in case. */
HtmlTask parser_task(Parser *parser, const Response *response)
{
    const MimeType type = mime_of_response(response);
    const Span body = decode(parser, response, &type).body;
    HtmlTask task = {body, options_for(parser, &type, is_worth_its_text(body))};
    task.options.gumbo_only = parser->settings->gumbo_only;
    return task;
}

static const HtmlPage *read_page(Parser *parser, const Response *response, const MimeType *type,
                                 Span body, bool wants_text)
{
    if (response->page && (response->page->text.data || !wants_text || !is_worth_its_text(body)))
        return response->page;
    HtmlOptions options = options_for(parser, type, wants_text);
    /* A page that was read ahead must now be neither guessed at nor slow. It does without its text
     * instead. */
    options.effort = response->page ? HTML_BE_BRIEF : HTML_GUESS;
    const HtmlPage *page = html_read(parser->html, body, &options);
    options.text = false;
    return page ? page : html_read(parser->html, body, &options);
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
    const bool is_decoded = response->page && response->page == parser->ahead.page;
    Content content = is_decoded ? parser->ahead : decode(parser, response, type);
    if (challenge_detect(response, content.body))
        return (Content){.is_challenge = true};
    if (is_page(type, content.body))
        content.page = read_page(parser, response, type, content.body, wants_text);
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
