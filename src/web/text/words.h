/* Splits text in any script into the words that a search compares. Indexing, queries, snippets and
 * near-duplicates all use this, and stored indexes depend on it: a change here changes the file
 * format.
 *
 * A word is a run of letters and digits, folded as letters.h says. The "++" of "C++" and the "#" of
 * "C#" are words of their own.
 *
 * In a script without spaces, each character gives one "word" made of itself and the next, so any
 * stretch of such text is a phrase of these pairs. With Han characters and Hangul syllables, the
 * pair records only that some second character follows. Such a character is rare enough by itself,
 * and millions of distinct pairs would make indexing several times slower. */
#pragma once

#include "base/span.h"

/* A longer word is known by its first so many folded bytes. */
#define WORD_MAX_KEY 96
/* A pair has two bytes more, and a caller may add a few of its own. */
#define WORD_KEY_ROOM (WORD_MAX_KEY + 8)

typedef struct {
    Span key; /* valid until the next word; never empty, and without quotation marks */
    size_t start;
    size_t end;
    /* For a pair, how much of the key is its first character, and where that ends in the text. The
     * last character of a run is a pair with no second. Both are 0 for an ordinary word. */
    size_t first_length;
    size_t first_end;
} Word;

typedef struct {
    Span text; /* bytes that are not UTF-8 separate words */
    size_t at;
    size_t length;
    char key[WORD_KEY_ROOM];
} Words;

static inline void words_start(Words *words, Span text)
{
    words->text = text;
    words->at = 0;
}

bool words_next(Words *words, Word *word);
