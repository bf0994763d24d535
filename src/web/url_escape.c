/* Percent-encoding. An escape that is already there is never touched: servers tell "%2F" from "/".
 */
#include "web/url_internal.h"

#define ESCAPE_BOTH (ESCAPE_PATH | ESCAPE_QUERY)

/* The sets that each printable character is in. Controls and non-ASCII bytes are in all. */
static const uint8_t printable_sets[256] = {
    ['"'] = ESCAPE_BOTH, ['#'] = ESCAPE_BOTH,   ['<'] = ESCAPE_BOTH, ['>'] = ESCAPE_BOTH,
    ['?'] = ESCAPE_PATH, ['^'] = ESCAPE_PATH,   ['`'] = ESCAPE_PATH, ['{'] = ESCAPE_PATH,
    ['}'] = ESCAPE_PATH, ['\''] = ESCAPE_QUERY,
};

static inline bool needs_escape(uint8_t byte, EscapeSet set)
{
    return byte <= ' ' || byte > '~' || (printable_sets[byte] & set) != 0;
}

/* Whether the block is of the commonest characters only, which are in no set. */
static inline bool is_safe_block(Block c)
{
    const Block letter = (Block)((Block)((c | 0x20) - 'a') <= 'z' - 'a');
    const Block digit_or_mark = (Block)((Block)(c - '(') <= ';' - '('); /* also ) * + , - . / : */
    return block_is_all(letter | digit_or_mark |
                        (Block)((c == '%') | (c == '&') | (c == '=') | (c == '_')));
}

static bool append_escaped_bytes(GString *text, Span bytes, EscapeSet set)
{
    static const char hex[] = "0123456789ABCDEF";
    char *out = text_reserve(text, 3 * bytes.length);
    for (size_t i = 0; i < bytes.length; i++) {
        const uint8_t byte = (uint8_t)bytes.data[i];
        if (!needs_escape(byte, set)) {
            *out++ = (char)byte;
        } else if (is_tab_or_newline((char)byte)) {
            return false;
        } else {
            *out++ = '%';
            *out++ = hex[byte >> 4];
            *out++ = hex[byte & 0xF];
        }
    }
    text->len = (size_t)(out - text->str);
    return true;
}

bool url_append_escaped(GString *text, Span utf8, EscapeSet set, const Charset *charset)
{
    /* Every encoding starts out writing printable ASCII as it is. */
    char *out = text_reserve(text, utf8.length);
    size_t plain = 0;
    for (; plain + sizeof(Block) <= utf8.length && is_safe_block(load_block(utf8.data + plain));
         plain += sizeof(Block))
        memcpy(out + plain, utf8.data + plain, sizeof(Block));
    for (; plain < utf8.length && !needs_escape((uint8_t)utf8.data[plain], set); plain++)
        out[plain] = utf8.data[plain];
    text->len += plain;
    if (plain == utf8.length)
        return true;

    const Span rest = span_slice(utf8, plain, utf8.length);
    if (!charset)
        charset = charset_utf8();
    if (charset == charset_utf8() && g_utf8_validate_len(rest.data, rest.length, NULL))
        return append_escaped_bytes(text, rest, set);
    g_autoptr(GString) bytes = g_string_new(NULL);
    charset_encode_query(charset, rest, bytes);
    return append_escaped_bytes(text, span_of_string(bytes), set);
}

void url_append_unescaped(GString *text, Span escaped)
{
    char *out = text_reserve(text, escaped.length);
    for (size_t i = 0; i < escaped.length; i++) {
        const char *c = escaped.data + i;
        if (c[0] == '%' && i + 2 < escaped.length && g_ascii_isxdigit(c[1]) &&
            g_ascii_isxdigit(c[2])) {
            *out++ = (char)(g_ascii_xdigit_value(c[1]) * 16 + g_ascii_xdigit_value(c[2]));
            i += 2;
        } else {
            *out++ = c[0];
        }
    }
    text->len = (size_t)(out - text->str);
}
