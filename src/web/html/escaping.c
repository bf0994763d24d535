#include "web/html/escaping.h"

#include "web/html/bytes.h"

#define MARK "\xF4\x8F\xBF\xBD"
#define MARK_CHARACTER 0x10FFFD
#define MARK_LENGTH (sizeof MARK - 1)
#define DIGITS 6
#define NOTHING MARK "000000"

/* So that a binary file served as a page does not grow tenfold. gumbo replaces the rest. */
#define MAX_ESCAPED 1000000

static bool needs_escaping(gunichar character)
{
    if (character < ' ')
        return character != 0 && !byte_is_space((char)character);
    return (character >= 0x7F && character <= 0x9F) ||
           (character >= 0xFDD0 && character <= 0xFDEF) || (character & 0xFFFEU) == 0xFFFE ||
           character == MARK_CHARACTER;
}

Span escaping_apply(Span utf8, GString *copy)
{
    const char *end = utf8.data + utf8.length;
    const char *copied = utf8.data;
    size_t escaped = 0;
    g_string_truncate(copy, 0);
    for (const char *at = utf8.data; at < end && escaped < MAX_ESCAPED;) {
        if (*at >= ' ' && *at <= '~') {
            at++;
            continue;
        }
        const gunichar character = g_utf8_get_char(at);
        const char *next = g_utf8_next_char(at);
        if (needs_escaping(character)) {
            g_string_append_len(copy, copied, at - copied);
            g_string_append_printf(copy, MARK "%0*x", DIGITS, character);
            copied = next;
            escaped++;
        } else if (character == 0 && next < end && g_ascii_isalpha(*next)) {
            g_string_append_len(copy, copied, next - copied);
            g_string_append(copy, NOTHING);
            copied = next;
            escaped++;
        }
        at = next;
    }
    if (escaped == 0)
        return utf8;
    return span_of_string(g_string_append_len(copy, copied, end - copied));
}

/* 0 if `text` does not start with an escaped character. */
static gunichar escaped_at(const char *text)
{
    if (strncmp(text, MARK, MARK_LENGTH) != 0)
        return 0;
    gunichar character = 0;
    for (size_t i = MARK_LENGTH; i < MARK_LENGTH + DIGITS; i++) {
        if (!g_ascii_isxdigit(text[i]))
            return 0;
        character = character * 16 + (gunichar)g_ascii_xdigit_value(text[i]);
    }
    return needs_escaping(character) && g_unichar_validate(character) ? character : 0;
}

Span escaping_undo(char *text)
{
    char *kept = strchrnul(text, MARK[0]);
    for (const char *at = kept; *at;) {
        const gunichar character = escaped_at(at);
        if (character) {
            kept += g_unichar_to_utf8(character, kept);
            at += MARK_LENGTH + DIGITS;
        } else if (strncmp(at, NOTHING, strlen(NOTHING)) == 0) {
            at += strlen(NOTHING);
        } else {
            *kept++ = *at++;
        }
    }
    return bytes_between(text, kept);
}
