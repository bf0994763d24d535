#include "web/fragment.h"

#include "web/url_internal.h"

/* The URL Standard's fragment percent-encode set. */
static bool needs_escape(unsigned char byte)
{
    return byte <= ' ' || byte > '~' || byte == '"' || byte == '<' || byte == '>' || byte == '`';
}

static bool is_plain(Span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (needs_escape((unsigned char)text.data[i]) || text.data[i] == '%')
            return false;
    return true;
}

void fragment_append_encoded(GString *out, Span text)
{
    static const char digits[] = "0123456789ABCDEF";
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = (unsigned char)text.data[i];
        if (!needs_escape(byte))
            g_string_append_c(out, text.data[i]);
        else if (!is_tab_or_newline(text.data[i]))
            g_string_append_len(out, (char[]){'%', digits[byte >> 4], digits[byte & 15]}, 3);
    }
}

static void recode(Fragment *fragment, GString *buffer)
{
    fragment_append_encoded(g_string_truncate(buffer, 0), fragment->written);
    const size_t length = buffer->len;
    g_autoptr(GString) bytes = g_string_new(NULL);
    url_append_unescaped(bytes, span_of_string(buffer));
    g_autofree char *valid = g_utf8_make_valid(bytes->str, (gssize)bytes->len);
    g_string_append(buffer, valid);
    fragment->encoded = (Span){buffer->str, length};
    fragment->decoded = text_from(buffer, length);
}

/* "intro:~:text=word" still names the anchor "intro". */
static Span without_directive(Span text)
{
    while (text.length > 0 && (unsigned char)text.data[text.length - 1] <= ' ')
        text.length--;
    const char *directive = memmem(text.data, text.length, ":~:", 3);
    return directive ? (Span){text.data, (size_t)(directive - text.data)} : text;
}

static bool is_for_a_script(Span text)
{
    return text.data[0] == '/' || text.data[0] == '!' || text.data[0] == '?' ||
           memchr(text.data + 1, '=', text.length - 1);
}

bool fragment_read(Span text, GString *buffer, Fragment *fragment)
{
    text = without_directive(text);
    if (text.length == 0 || is_for_a_script(text))
        return false;
    *fragment = (Fragment){text, text, text};
    if (!is_plain(text))
        recode(fragment, buffer);
    return !span_equal_nocase(fragment->decoded, SPAN("top"));
}
