#include "web/xml_repair.h"

#include <stdint.h>

#define MAX_CODE_POINT 0x10ffff

static bool is_xml_char(uint32_t c)
{
    return c == '\t' || c == '\n' || c == '\r' || (c >= ' ' && c < 0xd800) ||
           (c >= 0xe000 && c < 0xfffe) || (c >= 0x10000 && c <= MAX_CODE_POINT);
}

/* `text` starts with "&#". */
static bool is_character_reference(Span text)
{
    const bool hex = span_has_prefix(text, SPAN("&#x"));
    uint32_t code = 0;
    for (size_t i = hex ? 3 : 2; i < text.length && code <= MAX_CODE_POINT; i++) {
        const int digit =
            hex ? g_ascii_xdigit_value(text.data[i]) : g_ascii_digit_value(text.data[i]);
        if (digit < 0)
            return text.data[i] == ';' && is_xml_char(code);
        code = code * (hex ? 16 : 10) + (uint32_t)digit;
    }
    return false;
}

static bool starts_with_reference(Span text)
{
    if (span_has_prefix(text, SPAN("&#")))
        return is_character_reference(text);
    return span_has_prefix(text, SPAN("&amp;")) || span_has_prefix(text, SPAN("&lt;")) ||
           span_has_prefix(text, SPAN("&gt;")) || span_has_prefix(text, SPAN("&quot;")) ||
           span_has_prefix(text, SPAN("&apos;"));
}

static void track_section(XmlRepair *repair, Span rest)
{
    if (repair->closer.data) {
        if (span_has_prefix(rest, repair->closer))
            repair->closer = (Span){0};
    } else if (span_has_prefix(rest, SPAN("<![CDATA["))) {
        repair->closer = SPAN("]]>");
    } else if (span_has_prefix(rest, SPAN("<!--"))) {
        repair->closer = SPAN("-->");
    }
}

void xml_repair(XmlRepair *repair, Span text, GString *out)
{
    size_t copied = 0;
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char c = (unsigned char)text.data[i];
        const Span rest = span_slice(text, i, text.length);
        const char *replacement = NULL;
        if (c == '<' || c == ']' || c == '-')
            track_section(repair, rest);
        else if (c == '&' && !repair->closer.data && !starts_with_reference(rest))
            replacement = "&amp;";
        else if (c < ' ' && !is_xml_char(c))
            replacement = " ";
        if (replacement) {
            g_string_append_len(out, text.data + copied, (gssize)(i - copied));
            g_string_append(out, replacement);
            copied = i + 1;
        }
    }
    g_string_append_len(out, text.data + copied, (gssize)(text.length - copied));
}
