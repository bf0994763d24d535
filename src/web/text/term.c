#include "web/text/term.h"

/* In a script without spaces, the term's last character must match any pair that starts with it,
 * since in a page more characters may follow. If a whole pair comes before it at the end of the
 * term, that pair already covers it. */
Term *term_new(Span text)
{
    g_autoptr(Term) term = g_malloc0(sizeof(Term) + (TERM_MAX_WORDS + 1) * sizeof(TermWord));
    Words words;
    words_start(&words, text);
    bool repeats_last = false;
    size_t last_end = 0;
    for (Word word; words_next(&words, &word); last_end = word.end) {
        if (term->length > TERM_MAX_WORDS)
            return NULL;
        repeats_last = word.end == last_end;
        term->words[term->length++] = (TermWord){
            .key = {span_dup(word.key), word.key.length},
            .prefix = word.first_length == word.key.length,
        };
    }
    if (repeats_last)
        g_free((char *)term->words[--term->length].key.data);
    return term->length <= TERM_MAX_WORDS ? g_steal_pointer(&term) : NULL;
}

void term_free(Term *term)
{
    for (size_t i = 0; i < term->length; i++)
        g_free((char *)term->words[i].key.data);
    g_free(term);
}

static void free_element(gpointer term)
{
    term_free(term);
}

GPtrArray *term_array_new(void)
{
    return g_ptr_array_new_with_free_func(free_element);
}
