#include "web/selector/scanner.h"

#define REPLACEMENT_CHARACTER 0xFFFD

static char peek(Span rest, size_t offset)
{
    return offset < rest.length ? rest.data[offset] : '\0';
}

static void skip(Span *rest, size_t count)
{
    *rest = span_slice(*rest, count, rest->length);
}

bool scan_char(Span *rest, char c)
{
    if (rest->length == 0 || rest->data[0] != c)
        return false;
    skip(rest, 1);
    return true;
}

static bool scan_comment(Span *rest)
{
    if (!span_has_prefix(*rest, SPAN("/*")))
        return false;
    const char *end = memmem(rest->data + 2, rest->length - 2, "*/", 2);
    skip(rest, end ? (size_t)(end + 2 - rest->data) : rest->length);
    return true;
}

bool scan_space(Span *rest)
{
    bool found = false;
    do {
        for (; g_ascii_isspace(peek(*rest, 0)); found = true)
            skip(rest, 1);
    } while (scan_comment(rest));
    return found;
}

static bool at_escape(Span rest)
{
    return rest.length > 1 && rest.data[0] == '\\' && rest.data[1] != '\n';
}

/* A backslash and a character, or up to six hexadecimal digits and an optional space. */
static void scan_escape(Span *rest, GString *text)
{
    skip(rest, 1);
    if (!g_ascii_isxdigit(peek(*rest, 0))) {
        g_string_append_c(text, rest->data[0]);
        skip(rest, 1);
        return;
    }
    gunichar code = 0;
    for (int digits = 0; digits < 6 && g_ascii_isxdigit(peek(*rest, 0)); digits++) {
        code = code * 16 + (gunichar)g_ascii_xdigit_value(rest->data[0]);
        skip(rest, 1);
    }
    if (g_ascii_isspace(peek(*rest, 0)))
        skip(rest, 1);
    g_string_append_unichar(text, code && g_unichar_validate(code) ? code : REPLACEMENT_CHARACTER);
}

static bool is_name_char(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '-' || (unsigned char)c >= 0x80;
}

static bool at_identifier(Span rest)
{
    scan_char(&rest, '-');
    return at_escape(rest) || (is_name_char(peek(rest, 0)) && !g_ascii_isdigit(peek(rest, 0)));
}

static void scan_character(Span *rest, GString *text)
{
    if (at_escape(*rest)) {
        scan_escape(rest, text);
    } else {
        g_string_append_c(text, rest->data[0]);
        skip(rest, 1);
    }
}

GString *scan_identifier(Span *rest)
{
    if (!at_identifier(*rest))
        return NULL;
    GString *name = g_string_new(NULL);
    while (at_escape(*rest) || is_name_char(peek(*rest, 0)))
        scan_character(rest, name);
    return name;
}

GString *scan_value(Span *rest)
{
    const char quote = peek(*rest, 0);
    if (quote != '"' && quote != '\'')
        return scan_identifier(rest);
    g_autoptr(GString) text = g_string_new(NULL);
    Span inside = span_slice(*rest, 1, rest->length);
    while (!scan_char(&inside, quote)) {
        if (inside.length == 0 || inside.data[0] == '\n')
            return NULL;
        scan_character(&inside, text);
    }
    *rest = inside;
    return g_steal_pointer(&text);
}

bool scan_keyword(Span *rest, const char *word)
{
    const size_t length = strlen(word);
    if (rest->length < length || is_name_char(peek(*rest, length)) ||
        !span_equal_nocase(span_slice(*rest, 0, length), span_of(word)))
        return false;
    skip(rest, length);
    return true;
}

/* 1, -1, or 0 for no sign. */
static int scan_sign(Span *rest)
{
    if (scan_char(rest, '-'))
        return -1;
    return scan_char(rest, '+') ? 1 : 0;
}

/* -1 for no digits. */
static int64_t scan_number(Span *rest)
{
    int64_t number = -1;
    for (; g_ascii_isdigit(peek(*rest, 0)); skip(rest, 1))
        number = MIN(MAX(number, 0) * 10 + (rest->data[0] - '0'), INT32_MAX);
    return number;
}

/* The "+ 2" of "3n + 2", which may be missing. */
static bool scan_offset(Span *rest, Nth *nth)
{
    scan_space(rest);
    const int sign = scan_sign(rest);
    if (sign == 0)
        return true;
    scan_space(rest);
    const int64_t number = scan_number(rest);
    nth->offset = sign * number;
    return number >= 0;
}

bool scan_nth(Span *rest, Nth *nth)
{
    const bool odd = scan_keyword(rest, "odd");
    if (odd || scan_keyword(rest, "even")) {
        nth->step = 2;
        nth->offset = odd;
        return true;
    }
    const int sign = scan_sign(rest) < 0 ? -1 : 1;
    const int64_t number = scan_number(rest);
    if (scan_char(rest, 'n') || scan_char(rest, 'N')) {
        nth->step = number < 0 ? sign : sign * number;
        return scan_offset(rest, nth);
    }
    nth->offset = sign * number;
    return number >= 0;
}
