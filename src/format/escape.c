#include "format/escape.h"

#include <csv.h>
#include <jansson.h>
#include <stdint.h>

#define REPLACEMENT_CHARACTER 0xFFFD

/* Graphviz refuses a string with 16,384 bytes on one line. */
#define DOT_LINE_LIMIT 4000

/* Why a byte cannot simply be copied: it is special in some syntax, or needs a closer look. */
enum {
    IN_CSV = 1 << 0,
    IN_TSV = 1 << 1,
    IN_JSON = 1 << 2,
    IN_XML = 1 << 3,
    IN_DOT = 1 << 4,
    MAYBE_INVALID = 1 << 5,
    STARTS_FORMULA = 1 << 6,
};

static const uint8_t *special_bytes(void)
{
    static const struct {
        const char *bytes;
        uint8_t reasons;
    } specials[] = {
        /* Spreadsheets also split a CSV file at tabs and semicolons. */
        {"\"\r\n\t,;", IN_CSV}, {"\"\r\n\t", IN_TSV}, {"\"\\", IN_JSON},
        {"\"'<>&", IN_XML},     {"\"\\&", IN_DOT},    {"=+-@\t\r", STARTS_FORMULA},
    };
    static uint8_t table[UINT8_MAX + 1];
    if (table[0] != 0)
        return table;
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        table[byte] |= byte < ' ' ? IN_JSON | IN_XML | IN_DOT : 0;
        table[byte] |= byte == 0 || byte > 0x7F ? MAYBE_INVALID | IN_XML : 0;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++)
        for (const char *byte = specials[i].bytes; *byte; byte++)
            table[(uint8_t)*byte] |= specials[i].reasons;
    return table;
}

static unsigned specials_in(Span text)
{
    const uint8_t *table = special_bytes();
    unsigned found = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < text.length; i++)
        found |= table[(uint8_t)text.data[i]];
    return found;
}

static void append_in_quotes(GString *out, Span text)
{
    g_string_append_c(out, '"');
    append_span(out, text);
    g_string_append_c(out, '"');
}

static char *valid_copy(Span text)
{
    return g_utf8_make_valid(text.data, (gssize)text.length);
}

static void append_checked_field(GString *out, Span text, bool quoted)
{
    g_autofree char *valid = valid_copy(text);
    text = span_of(valid);
    if (!quoted) {
        append_span(out, text);
        return;
    }
    const size_t start = out->len;
    const size_t room = 2 * text.length + 2;
    g_string_set_size(out, start + room);
    g_string_truncate(out, start + csv_write(out->str + start, room, text.data, text.length));
}

static void append_field(GString *out, Span text, unsigned syntax)
{
    const unsigned specials = specials_in(text);
    if (specials & (syntax | MAYBE_INVALID))
        append_checked_field(out, text, specials & syntax);
    else
        append_span(out, text);
}

static void append_spreadsheet_field(GString *out, Span text, unsigned syntax)
{
    if (text.length == 0 || !(special_bytes()[(uint8_t)text.data[0]] & STARTS_FORMULA)) {
        append_field(out, text, syntax);
        return;
    }
    g_autoptr(GString) guarded = g_string_new("'");
    append_span(guarded, text);
    append_field(out, span_of_string(guarded), syntax);
}

void escape_csv(GString *out, Span text)
{
    append_field(out, text, IN_CSV);
}

void escape_spreadsheet_csv(GString *out, Span text)
{
    append_spreadsheet_field(out, text, IN_CSV);
}

void escape_spreadsheet_tsv(GString *out, Span text)
{
    append_spreadsheet_field(out, text, IN_TSV);
}

static int append_dumped(const char *bytes, size_t length, void *out)
{
    append_span(out, (Span){bytes, length});
    return 0;
}

void escape_json(GString *out, Span text)
{
    const unsigned specials = specials_in(text);
    g_autofree char *valid = specials & MAYBE_INVALID ? valid_copy(text) : NULL;
    if (valid)
        text = span_of(valid);
    if (!(specials & IN_JSON)) {
        append_in_quotes(out, text);
        return;
    }
    json_t *string = json_stringn_nocheck(text.data, text.length);
    json_dump_callback(string, append_dumped, out, JSON_ENCODE_ANY);
    json_decref(string);
}

/* A valid copy with only the characters that XML 1.0 allows. Graphviz needs that too: it copies
 * its strings into SVG. */
static char *xml_characters(Span text)
{
    g_autofree char *valid = valid_copy(text);
    GString *allowed = g_string_sized_new(text.length);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const bool control = c < ' ' && c != '\t' && c != '\n' && c != '\r';
        g_string_append_unichar(allowed,
                                control || c == 0xFFFE || c == 0xFFFF ? REPLACEMENT_CHARACTER : c);
    }
    return g_string_free(allowed, FALSE);
}

void escape_xml(GString *out, Span text)
{
    if (!(specials_in(text) & IN_XML)) {
        append_span(out, text);
        return;
    }
    g_autofree char *allowed = xml_characters(text);
    g_autofree char *escaped = g_markup_escape_text(allowed, -1);
    g_string_append(out, escaped);
}

/* Graphviz decodes "&amp;" and its kin even in plain strings. Any other ampersand stays as it is,
 * so that programs that only parse the file see URLs unchanged. */
static bool starts_character_reference(const char *text)
{
    static const char name_bytes[] = "#" G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS;
    return text[0] == '&' && text[1 + strspn(text + 1, name_bytes)] == ';';
}

void escape_dot(GString *out, Span text)
{
    if (!(specials_in(text) & (IN_DOT | MAYBE_INVALID)) && text.length < DOT_LINE_LIMIT) {
        append_in_quotes(out, text);
        return;
    }
    g_autofree char *allowed = xml_characters(text);
    size_t line_start = out->len;
    g_string_append_c(out, '"');
    for (const char *at = allowed; *at; at = g_utf8_next_char(at)) {
        if (out->len - line_start > DOT_LINE_LIMIT)
            line_start = g_string_append(out, "\\\n")->len;
        if (*at == '"' || *at == '\\')
            g_string_append_c(out, '\\');
        g_string_append_unichar(out, g_utf8_get_char(at));
        if (starts_character_reference(at))
            g_string_append(out, "amp;");
    }
    g_string_append_c(out, '"');
}
