#include "web/text/term.h"

/* The last character of a run stands for any pair that it starts, since in a page the run may go
 * on. At the end of a term, a whole pair before it says all that it would. */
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
