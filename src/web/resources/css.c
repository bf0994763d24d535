#include "web/resources/css.h"

enum {
    END = -1,
    MAX_HEX_DIGITS = 6,
    REPLACEMENT_CHARACTER = 0xFFFD,
    MAX_CHARSET_RULE = 1024,
};

/* What stands between an at-keyword and its ';' or '{'. */
typedef enum {
    PRELUDE_NONE,
    PRELUDE_IMPORT, /* its first string or url() is a stylesheet */
    PRELUDE_OTHER,  /* nothing is loaded, as in @namespace url(...) or @supports (mask: url(a)) */
} Prelude;

typedef struct {
    Span css;
    size_t at;
    GString *value; /* of the latest name, string or URL, without its escapes */
    ResourceList *list;
    Prelude prelude;
    size_t depth;           /* of parentheses */
    size_t image_set_depth; /* at which a string is an image; 0 outside image-set() */
} Scanner;

static int peek(const Scanner *scanner, size_t ahead)
{
    const size_t at = scanner->at + ahead;
    return at < scanner->css.length ? (unsigned char)scanner->css.data[at] : END;
}

static bool is_newline(int c)
{
    return c == '\n' || c == '\r' || c == '\f';
}

static bool is_space(int c)
{
    return c == ' ' || c == '\t' || is_newline(c);
}

static bool is_quote(int c)
{
    return c == '"' || c == '\'';
}

static bool is_name_byte(int c)
{
    return c != END && (g_ascii_isalnum(c) || c == '-' || c == '_' || c >= 0x80 || c == 0);
}

static bool is_at_escape(const Scanner *scanner)
{
    return peek(scanner, 0) == '\\' && !is_newline(peek(scanner, 1));
}

/* CR LF counts as one. */
static void skip_one_space(Scanner *scanner)
{
    if (peek(scanner, 0) == '\r' && peek(scanner, 1) == '\n')
        scanner->at++;
    if (is_space(peek(scanner, 0)))
        scanner->at++;
}

static void skip_spaces(Scanner *scanner)
{
    while (is_space(peek(scanner, 0)))
        scanner->at++;
}

static void skip_comment(Scanner *scanner)
{
    const Span rest = span_slice(scanner->css, scanner->at + 2, scanner->css.length);
    const char *end = memmem(rest.data, rest.length, "*/", 2);
    scanner->at = end ? (size_t)(end - scanner->css.data) + 2 : scanner->css.length;
}

static void take_byte(Scanner *scanner)
{
    const char c = scanner->css.data[scanner->at++];
    if (c == '\0')
        g_string_append_unichar(scanner->value, REPLACEMENT_CHARACTER);
    else
        g_string_append_c(scanner->value, c);
}

/* Both "\28 " and "\(" stand for a parenthesis. */
static void take_escape(Scanner *scanner)
{
    scanner->at++;
    gunichar code = 0;
    size_t digits = 0;
    for (; digits < MAX_HEX_DIGITS && g_ascii_isxdigit(peek(scanner, 0)); digits++)
        code = code * 16 + (gunichar)g_ascii_xdigit_value(scanner->css.data[scanner->at++]);
    if (digits == 0 && peek(scanner, 0) != END) {
        take_byte(scanner);
        return;
    }
    skip_one_space(scanner);
    g_string_append_unichar(scanner->value,
                            code != 0 && g_unichar_validate(code) ? code : REPLACEMENT_CHARACTER);
}

static void take_name(Scanner *scanner)
{
    g_string_truncate(scanner->value, 0);
    for (;;) {
        if (is_name_byte(peek(scanner, 0)))
            take_byte(scanner);
        else if (is_at_escape(scanner))
            take_escape(scanner);
        else
            return;
    }
}

/* False if a line ends inside the string, which makes it void. */
static bool take_string(Scanner *scanner)
{
    const int quote = peek(scanner, 0);
    scanner->at++;
    g_string_truncate(scanner->value, 0);
    for (int c; (c = peek(scanner, 0)) != END;) {
        if (c == quote) {
            scanner->at++;
            break;
        }
        if (is_newline(c))
            return false;
        if (c != '\\') {
            take_byte(scanner);
        } else if (is_at_escape(scanner) && peek(scanner, 1) != END) {
            take_escape(scanner);
        } else {
            scanner->at++;
            skip_one_space(scanner);
        }
    }
    return true;
}

static bool may_be_in_bare_url(int c)
{
    return c == 0 || (c > ' ' && c != 0x7F && !is_quote(c) && c != '(' && c != ')' && c != '\\');
}

/* Reads past the ')' of a url() without quotes. False if it is void, as url(my file.png) is. */
static bool take_bare_url(Scanner *scanner)
{
    g_string_truncate(scanner->value, 0);
    for (;;) {
        if (may_be_in_bare_url(peek(scanner, 0)))
            take_byte(scanner);
        else if (is_at_escape(scanner))
            take_escape(scanner);
        else
            break;
    }
    skip_spaces(scanner);
    bool is_valid = true;
    for (; peek(scanner, 0) != END && peek(scanner, 0) != ')'; is_valid = false)
        scanner->at += peek(scanner, 0) == '\\' && peek(scanner, 1) != END ? 2 : 1;
    scanner->at += peek(scanner, 0) == ')';
    return is_valid;
}

static bool value_is(const Scanner *scanner, const char *name)
{
    return g_ascii_strcasecmp(scanner->value->str, name) == 0;
}

static void add_value(Scanner *scanner)
{
    if (scanner->prelude != PRELUDE_OTHER)
        resource_list_add(scanner->list, span_of_string(scanner->value));
    if (scanner->prelude == PRELUDE_IMPORT)
        scanner->prelude = PRELUDE_OTHER;
}

static void read_url(Scanner *scanner)
{
    skip_spaces(scanner);
    const bool is_quoted = is_quote(peek(scanner, 0));
    scanner->depth += is_quoted;
    if (is_quoted ? take_string(scanner) : take_bare_url(scanner))
        add_value(scanner);
}

static void read_name_or_function(Scanner *scanner)
{
    take_name(scanner);
    if (peek(scanner, 0) != '(')
        return;
    scanner->at++;
    if (value_is(scanner, "url")) {
        read_url(scanner);
        return;
    }
    scanner->depth++;
    if (value_is(scanner, "image-set") || value_is(scanner, "-webkit-image-set"))
        scanner->image_set_depth = scanner->depth;
}

/* In image-set("a.avif" type("image/avif")), only the first string is a URL. */
static void read_string(Scanner *scanner)
{
    const bool is_image = scanner->depth > 0 && scanner->depth == scanner->image_set_depth;
    if (take_string(scanner) && (is_image || scanner->prelude == PRELUDE_IMPORT))
        add_value(scanner);
}

static void read_punctuation(Scanner *scanner, int c)
{
    scanner->at++;
    if (c == '@') {
        take_name(scanner);
        scanner->prelude = value_is(scanner, "import") ? PRELUDE_IMPORT : PRELUDE_OTHER;
    } else if (c == '#') {
        take_name(scanner); /* "#url(" begins no URL */
    } else if (c == '(') {
        scanner->depth++;
    } else if (c == ')' && scanner->depth > 0) {
        if (scanner->depth-- == scanner->image_set_depth)
            scanner->image_set_depth = 0;
    } else if (c == ';' || c == '{' || c == '}') {
        scanner->prelude = PRELUDE_NONE;
        scanner->depth = scanner->image_set_depth = 0;
    }
}

void css_find_resources(Span css, ResourceList *list)
{
    g_autoptr(GString) value = g_string_new(NULL);
    Scanner scanner = {.css = css, .value = value, .list = list};
    for (int c; (c = peek(&scanner, 0)) != END;) {
        if (c == '/' && peek(&scanner, 1) == '*')
            skip_comment(&scanner);
        else if (is_quote(c))
            read_string(&scanner);
        else if (is_name_byte(c) || is_at_escape(&scanner))
            read_name_or_function(&scanner);
        else
            read_punctuation(&scanner, c);
    }
}

/* A sheet that could spell its @charset in ASCII is not in UTF-16, whatever it says. */
static const Charset *declared_charset(Span bytes)
{
    const Span start = SPAN("@charset \"");
    if (!span_has_prefix(bytes, start))
        return charset_utf8();
    Span rest = span_slice(bytes, start.length, MIN(bytes.length, MAX_CHARSET_RULE));
    const Charset *charset = charset_for_label(span_cut(&rest, '"'));
    const bool counts = charset && !charset_is_utf16(charset) && span_has_prefix(rest, SPAN(";"));
    return counts ? charset : charset_utf8();
}

void css_find_resources_in_bytes(Span bytes, const Charset *stated, ResourceList *list)
{
    size_t bom_length = 0;
    const Charset *charset = charset_from_bom(bytes, &bom_length);
    if (charset)
        bytes = span_slice(bytes, bom_length, bytes.length);
    else
        charset = stated ? stated : declared_charset(bytes);
    g_autoptr(GString) text = g_string_sized_new(bytes.length);
    charset_decode(charset, bytes, text);
    css_find_resources(span_of_string(text), list);
}
