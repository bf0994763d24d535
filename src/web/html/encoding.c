#include "web/html/encoding.h"

#include "web/html/token.h"

#define PRESCAN_LENGTH 1024

static const Charset *windows_1252(void)
{
    return charset_for_label(SPAN("windows-1252"));
}

/* A page whose <meta charset=utf-16> could be read as ASCII is not in UTF-16. The standard then
 * takes UTF-8. */
static const Charset *declared_by_label(Span label)
{
    const Charset *charset = charset_for_label(label);
    if (charset && charset_is_utf16(charset))
        return charset_utf8();
    if (charset && strcmp(charset_name(charset), "x-user-defined") == 0)
        return windows_1252();
    return charset;
}

/* What follows the first `name` that has an '=' after it, or NULL. */
static const char *find_parameter(Span text, Span name)
{
    const char *end = text.data + text.length;
    for (const char *at = text.data; at < end; at++) {
        if ((*at | 0x20) != name.data[0] || !bytes_start_nocase(at, end, name))
            continue;
        const char *equals = bytes_skip_space(at + name.length, end);
        if (equals < end && *equals == '=')
            return bytes_skip_space(equals + 1, end);
    }
    return NULL;
}

static const Charset *declared_by_parameter(Span text, Span name)
{
    const char *end = text.data + text.length;
    const char *start = find_parameter(text, name);
    if (!start || start == end)
        return NULL;
    if (*start == '"' || *start == '\'') {
        const char *quote = memchr(start + 1, *start, (size_t)(end - start - 1));
        return quote ? declared_by_label(bytes_between(start + 1, quote)) : NULL;
    }
    const char *at = start;
    while (at < end && *at != ';' && !byte_is_space(*at))
        at++;
    return declared_by_label(bytes_between(start, at));
}

const Charset *encoding_of_meta(Span charset, Span http_equiv, Span content)
{
    const Charset *declared = charset.data ? declared_by_label(charset) : NULL;
    if (!declared && content.data && span_equal_nocase(http_equiv, SPAN("content-type")))
        return declared_by_parameter(content, SPAN("charset"));
    return declared;
}

static const Charset *declared_by_tag(const TagToken *token)
{
    if (!span_equal_nocase(token->name, SPAN("meta")))
        return NULL;
    return encoding_of_meta(attributes_get(&token->attributes, ATTRIBUTE_CHARSET),
                            attributes_get(&token->attributes, ATTRIBUTE_HTTP_EQUIV),
                            attributes_get(&token->attributes, ATTRIBUTE_CONTENT));
}

/* The standard's search for a meta element in the first 1024 bytes. Unlike the parser, it also sees
 * tags inside scripts and titles. */
static const Charset *prescan(Span body)
{
    const char *end = body.data + MIN(body.length, PRESCAN_LENGTH);
    const char *at = body.data;
    const Charset *declared = NULL;
    while (!declared && at && (at = bytes_find(at, end, '<')) + 2 < end) {
        TagToken token;
        if (g_ascii_isalpha(at[1])) {
            at = token_read_tag(at + 1, end, &token);
            declared = at ? declared_by_tag(&token) : NULL;
        } else if (at[1] == '/' && g_ascii_isalpha(at[2])) {
            at = token_read_tag(at + 2, end, &token);
        } else if (at[1] == '!' || at[1] == '/' || at[1] == '?') {
            at = token_skip_comment(at, end);
        } else {
            at++;
        }
    }
    return declared;
}

static const Charset *declared_by_xml(Span body)
{
    if (!span_has_prefix(body, SPAN("<?xml")))
        return NULL;
    const char *close = memchr(body.data, '>', MIN(body.length, PRESCAN_LENGTH));
    return close ? declared_by_parameter(bytes_between(body.data, close), SPAN("encoding")) : NULL;
}

static const Charset *utf16_without_bom(Span body)
{
    if (span_has_prefix(body, SPAN("<\0?\0x\0")))
        return charset_for_label(SPAN("utf-16le"));
    if (span_has_prefix(body, SPAN("\0<\0?\0x")))
        return charset_for_label(SPAN("utf-16be"));
    return NULL;
}

Encoding encoding_sniff(Span body, const Charset *header, bool xhtml)
{
    size_t bom_length = 0;
    const Charset *charset = charset_from_bom(body, &bom_length);
    if (charset)
        return (Encoding){.charset = charset, .bom_length = bom_length};

    charset = header ? header : utf16_without_bom(body);
    if (charset)
        return (Encoding){.charset = charset};

    if (xhtml) {
        charset = declared_by_xml(body);
        return (Encoding){.charset = charset ? charset : charset_utf8()};
    }

    charset = prescan(body);
    if (!charset)
        charset = declared_by_xml(body);
    return (Encoding){.charset = charset ? charset : windows_1252(), .tentative = true};
}
