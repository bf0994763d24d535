#include "web/content/reading.h"

Reading reading_of(const Layout *layout, Span title, TermWeigher *weigh)
{
    Reading reading = {.box_scores = g_new(float, layout->box_count),
                       .blocks = g_new(BlockWords, layout->block_count)};
    topic_of(layout->boxes[0].element, title, &reading.topic);
    Terms terms;
    for (uint32_t i = 0; i < layout->box_count; i++) {
        terms_of_box(layout, i, &terms);
        reading.box_scores[i] = weigh(&terms, true);
    }
    for (uint32_t i = 0; i < layout->block_count; i++) {
        terms_of_text(layout_text(layout, &layout->blocks[i]), &terms);
        reading.blocks[i] = (BlockWords){
            .score = weigh(&terms, false),
            .count = (uint8_t)terms.count,
            .in_title = (uint8_t)topic_shared_terms(&reading.topic.title, &terms),
            .in_description = (uint8_t)topic_shared_terms(&reading.topic.description, &terms),
        };
    }
    return reading;
}

void reading_clear(Reading *reading)
{
    g_free(reading->box_scores);
    g_free(reading->blocks);
}
