#include "web/mime.h"

#include "web/field_syntax.h"

/* The "resource header": all that sniffing may look at. */
#define SNIFFED_BYTES 1445

typedef struct {
    Span essence;
    Span charset; /* as written, perhaps quoted; or absent */
} StatedType;

static bool is_token(Span text)
{
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.data[i];
        if (!g_ascii_isalnum(c) && (c == '\0' || !strchr("!#$%&'*+-.^_`|~", c)))
            return false;
    }
    return text.length > 0;
}

static Span first_charset(Span parameters)
{
    while (parameters.data) {
        Span value = span_trim(field_cut(&parameters, ';'));
        const Span name = span_cut(&value, '=');
        if (value.length > 0 && span_equal_nocase(name, SPAN("charset")))
            return value;
    }
    return (Span){0};
}

static bool parse_type(Span value, StatedType *type)
{
    type->essence = span_trim(span_cut(&value, ';'));
    type->charset = first_charset(value);
    Span subtype = type->essence;
    return is_token(span_cut(&subtype, '/')) && is_token(subtype) &&
           !span_equal(type->essence, SPAN("*/*"));
}

/* Fetch's "extract a MIME type": the last valid type wins, and inherits the charset of the first
 * in a run of equal types. */
static StatedType extract_type(const Response *response)
{
    StatedType last = {0};
    Span inherited = {0};
    size_t next = 0;
    for (Span list; (list = response_next_field(response, SPAN("Content-Type"), &next)).data;) {
        while (list.data) {
            StatedType type;
            if (!parse_type(field_cut(&list, ','), &type))
                continue;
            if (!span_equal_nocase(type.essence, last.essence))
                inherited = type.charset;
            else if (!type.charset.data)
                type.charset = inherited;
            last = type;
        }
    }
    return last;
}

static const Charset *charset_stated(Span value)
{
    if (!span_has_prefix(value, SPAN("\"")))
        return value.data ? charset_for_label(value) : NULL;
    g_autofree char *label = field_unquote(value);
    return charset_for_label(span_of(label));
}

MimeType mime_of_response(const Response *response)
{
    const StatedType stated = extract_type(response);
    MimeType type = {.charset = charset_stated(stated.charset)};
    if (span_equal_nocase(stated.essence, SPAN("unknown/unknown")) ||
        span_equal_nocase(stated.essence, SPAN("application/unknown")))
        return type;
    const size_t length = MIN(stated.essence.length, sizeof type.essence - 1);
    for (size_t i = 0; i < length; i++)
        type.essence[i] = g_ascii_tolower(stated.essence.data[i]);
    return type;
}

static Span resource_header(Span body)
{
    return (Span){body.data, MIN(body.length, SNIFFED_BYTES)};
}

/* The standard ends a tag with a space or '>'. A line break is the same tag to the parser. */
static bool starts_with_tag(Span text, Span tag)
{
    return text.length > tag.length && span_equal_nocase(span_slice(text, 0, tag.length), tag) &&
           (text.data[tag.length] == '>' || g_ascii_isspace(text.data[tag.length]));
}

bool mime_sniffs_as_html(Span body)
{
    static const char *const tags[] = {
        "<!doctype html", "<html", "<head",  "<script", "<iframe", "<h1",   "<div", "<font",
        "<table",         "<a",    "<style", "<title",  "<b",      "<body", "<br",  "<p",
    };
    Span text = resource_header(body);
    while (text.length > 0 && g_ascii_isspace(text.data[0]))
        text = span_slice(text, 1, text.length);
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++)
        if (starts_with_tag(text, span_of(tags[i])))
            return true;
    return span_has_prefix(text, SPAN("<!--"));
}

bool mime_sniffs_as_text(Span body)
{
    const Span text = resource_header(body);
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ' && !g_ascii_isspace(byte) && byte != '\033')
            return false;
    }
    return true;
}
