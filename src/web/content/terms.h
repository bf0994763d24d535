/* The terms that the model has weights for: the words in a box's names, and a block's first words.
 *
 * A term is up to eight bytes of a word in lower case, packed into an integer with the first byte
 * lowest. So "comment", "Comments" and "commentary" give "comment", "comments" and "commenta". */
#pragma once

#include "web/content/layout.h"

#define TERMS_MAX 24

typedef uint64_t Term;

typedef struct {
    Term terms[TERMS_MAX];
    unsigned count;
    float scale; /* what the sum of their weights is multiplied by */
} Terms;

/* <div class="relatedPosts" id="box-2"> has "<div", "related", "posts" and "box". */
void terms_of_box(const Layout *layout, uint32_t box, Terms *terms);

/* Every number is the term "0". */
void terms_of_text(Span text, Terms *terms);

Term term_of(Span word);

/* Its high bits are the good ones. */
static inline uint64_t term_hash(Term term)
{
    return term * 0x9E3779B97F4A7C15;
}
