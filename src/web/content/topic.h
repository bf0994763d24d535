/* What a page says that it is about, in its title and its meta elements. */
#pragma once

#include "web/content/terms.h"

/* A set of terms, as a bit for the hash of each. It may take a term for one that it holds. */
typedef struct {
    uint64_t bits[64];
} TermSet;

typedef struct {
    TermSet title;
    TermSet description;
    bool is_article; /* by its og:type */
    bool is_product; /* by its og:type or its JSON-LD */
} Topic;

void topic_of(const Node *root, Span title, Topic *topic);

/* How many of `terms` are among `known`. Only words of four letters or more count. */
unsigned topic_shared_terms(const TermSet *known, const Terms *terms);
