#include "web/name_words.h"

bool word_is_listed(const char *list, Span word)
{
    if (word.length == 0 || memchr(word.data, ' ', word.length))
        return false;
    const char *end = list + strlen(list);
    for (const char *at = list + 1; (at = memmem(at, (size_t)(end - at), word.data, word.length));
         at++)
        if (at[-1] == ' ' && at[word.length] == ' ')
            return true;
    return false;
}

bool word_is_listed_nocase(const char *list, Span word)
{
    g_autofree char *lower =
        word.length > 0 ? g_ascii_strdown(word.data, (gssize)word.length) : NULL;
    return word_is_listed(list, span_of(lower));
}

GStrv name_words(Span name)
{
    if (name.length == 0)
        return g_new0(char *, 1);
    g_autofree char *valid = g_utf8_make_valid(name.data, (gssize)name.length);
    g_autoptr(GString) spaced = g_string_new(NULL);
    gunichar previous = ' ';
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        if (g_unichar_isalpha(c)) {
            if (spaced->len > 0 && (!g_unichar_isalpha(previous) ||
                                    (g_unichar_islower(previous) && g_unichar_isupper(c))))
                g_string_append_c(spaced, ' ');
            g_string_append_unichar(spaced, g_unichar_tolower(c));
        }
        previous = c;
    }
    return g_strsplit(spaced->str, " ", -1);
}
