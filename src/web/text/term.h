/* One thing to search for: words that must follow each other, most often just one. */
#pragma once

#include "web/text/words.h"

#define TERM_MAX_WORDS 64

typedef struct {
    Span key;    /* owned */
    bool prefix; /* it matches any pair that starts with this character */
} TermWord;

typedef struct {
    size_t length; /* 0 if the text has no word */
    TermWord words[];
} Term;

/* NULL if the text has more than TERM_MAX_WORDS words. */
Term *term_new(Span text);
void term_free(Term *term);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Term, term_free)

/* An empty array that owns its terms. */
GPtrArray *term_array_new(void);

static inline bool term_word_matches(const TermWord *wanted, Span key)
{
    return wanted->prefix ? span_has_prefix(key, wanted->key) : span_equal(key, wanted->key);
}
