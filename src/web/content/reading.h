/* What the terms of a page say about its boxes and blocks. */
#pragma once

#include "web/content/topic.h"

/* About a block's terms. A score is log-odds of being content. */
typedef struct {
    float score;
    uint8_t count;
    uint8_t in_title;
    uint8_t in_description;
} BlockWords;

typedef struct {
    Topic topic;
    float *box_scores;
    BlockWords *blocks;
} Reading;

/* The score of `terms`, as names in the markup or as words of the text. */
typedef float TermWeigher(const Terms *terms, bool as_names);

Reading reading_of(const Layout *layout, Span title, TermWeigher *weigh);
void reading_clear(Reading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)
