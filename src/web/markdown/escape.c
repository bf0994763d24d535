#include "web/markdown/escape.h"

/* Renderers limit the run of backticks that opens a code span; cmark-gfm to 80. */
#define MAX_BACKTICKS 32
#define MAX_LIST_DIGITS 9

typedef enum {
    NEVER,
    ALWAYS,
    AT_LINE_START,
    AFTER_NUMBER, /* "1." and "1)" start a list */
    OUTSIDE_WORD, /* snake_case is no emphasis */
    BEFORE_NAME,  /* "&copy;" is a reference, and "R & D" is not */
    HASH_MARK,    /* it starts a heading, and may end one */
} Rule;

static const unsigned char rules[256] = {
    ['\\'] = ALWAYS,       ['`'] = ALWAYS,        ['*'] = ALWAYS,        ['['] = ALWAYS,
    [']'] = ALWAYS,        ['<'] = ALWAYS,        ['|'] = ALWAYS,        ['~'] = ALWAYS,
    ['>'] = AT_LINE_START, ['-'] = AT_LINE_START, ['+'] = AT_LINE_START, ['='] = AT_LINE_START,
    [':'] = AT_LINE_START, ['^'] = AT_LINE_START, ['.'] = AFTER_NUMBER,  [')'] = AFTER_NUMBER,
    ['_'] = OUTSIDE_WORD,  ['&'] = BEFORE_NAME,   ['#'] = HASH_MARK,
};

static bool needs_backslash(Span line, Span rest, ParagraphPlace place)
{
    const char next = rest.length > 1 ? rest.data[1] : '\0';
    switch (rules[(unsigned char)rest.data[0]]) {
    case AT_LINE_START:
        return line.length == 0 && place == PLACE_PARAGRAPH;
    case AFTER_NUMBER:
        return line.length <= MAX_LIST_DIGITS && span_is_digits(line) && !g_ascii_isdigit(next) &&
               place == PLACE_PARAGRAPH;
    case OUTSIDE_WORD:
        return line.length == 0 || !g_ascii_isalnum(line.data[line.length - 1]) ||
               !g_ascii_isalnum(next);
    case BEFORE_NAME:
        return next != ' ';
    case HASH_MARK:
        return line.length == 0 || place == PLACE_HEADING;
    default:
        return true;
    }
}

void escape_text(GString *markdown, size_t line, Span text, ParagraphPlace place)
{
    while (text.length > 0) {
        size_t plain = 0;
        while (plain < text.length && rules[(unsigned char)text.data[plain]] == NEVER)
            plain++;
        append_span(markdown, span_slice(text, 0, plain));
        if (plain == text.length)
            return;
        text = span_slice(text, plain, text.length);
        if (needs_backslash(span_slice(span_of_string(markdown), line, markdown->len), text, place))
            g_string_append_c(markdown, '\\');
        g_string_append_c(markdown, text.data[0]);
        text = span_slice(text, 1, text.length);
    }
}

size_t escape_longest_backticks(Span text)
{
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.length; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

/* A paragraph that starts with [`a]: b`](url) would be read as the definition of a link. */
bool escape_can_be_code(Span text, bool in_link)
{
    return escape_longest_backticks(text) < MAX_BACKTICKS &&
           !(in_link && span_contains(text, "]:"));
}

void escape_code(GString *markdown, Span text, ParagraphPlace place)
{
    const size_t inside = escape_longest_backticks(text);
    append_repeated(markdown, '`', inside + 1);
    append_repeated(markdown, ' ', inside > 0);
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '|' && place == PLACE_CELL)
            g_string_append_c(markdown, '\\');
        g_string_append_c(markdown, text.data[i]);
    }
    append_repeated(markdown, ' ', inside > 0);
    append_repeated(markdown, '`', inside + 1);
}

/* Whether what follows an '&' could make it a reference, as in "?a&copy;". */
static bool looks_like_reference(Span url, size_t at)
{
    while (at < url.length && (g_ascii_isalnum(url.data[at]) || url.data[at] == '#'))
        at++;
    return at < url.length && url.data[at] == ';';
}

void escape_destination(GString *markdown, Span url)
{
    for (size_t i = 0; i < url.length; i++) {
        const unsigned char c = (unsigned char)url.data[i];
        if (c <= ' ' || c >= 0x7F || c == '<' || c == '>' || c == '`' || c == '"' || c == '|')
            g_string_append_printf(markdown, "%%%02X", c);
        else if (c == '&' && looks_like_reference(url, i + 1))
            g_string_append(markdown, "&amp;");
        else if (c == '(' || c == ')' || c == '\\')
            g_string_append_c(g_string_append_c(markdown, '\\'), (char)c);
        else
            g_string_append_c(markdown, (char)c);
    }
}
