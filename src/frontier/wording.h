/* Tells texts apart by their words, as the trap rules do: digits and punctuation never count. */
#pragma once

#include "base/memo.h"

enum {
    WORDING_MAX_ECHOES = 64
};

/* What else does not count. Zeroed, every word does. */
typedef struct {
    bool skips_codes; /* ASCII letters that touch a digit, as in a request id */
    Span echoes[WORDING_MAX_ECHOES];
    size_t echo_count;
} Wording;

/* The words of `text`, a part of the page's URL, which must outlive `wording`. */
void wording_ignore(Wording *wording, Span text);

/* Of those, only such as "xKqPzt", with a capital inside. */
void wording_ignore_mixed_case(Wording *wording, Span text);

/* Equal for texts with the same words in the same order. Chain calls through `seed`. */
uint64_t wording_digest(const Wording *wording, Span text, uint64_t seed);

/* Whether any word has new neighbours on both sides; `pairs` holds those seen under this `seed`,
 * and gets the new ones. Known passages, in whatever choice and order, have no such word. */
bool wording_has_new_passage(const Wording *wording, Span text, Memo *pairs, uint64_t seed);
