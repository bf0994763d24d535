/* What is known of one pattern, and what follows from it. There are two rules.
 *
 * Traps. A page is barren if nothing in it is new. A pattern that has gone on giving barren pages
 * is exhausted, and its URLs are cut unless a real page links to them.
 *
 * Samples. If every page of a pattern has been unindexable (noindex, a copy, an old version, or
 * with its canonical URL elsewhere), a sample is fetched and the rest is left.
 *
 * Under either rule a pattern is first in doubt: its URLs go to the end of the queue, in random
 * order. A page that turns out to be the only way to a real one earns its pattern more time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t pages;
    int64_t indexable;   /* of those pages */
    int64_t unindexable; /* of those pages; record_note_lead() resets it to below zero */
    int64_t barren;      /* pages with nothing new; each fruitful page lowers it */
    int64_t postponed;   /* URLs */
    int64_t cut;         /* URLs, under either rule */
    bool is_sampled;     /* the latest was cut as the rest of a sample */

    /* Not stored. */
    int64_t streak;       /* fruitful pages in a row, since their texts are being read */
    bool repeats_a_title; /* of a host: its latest page had the title of an earlier one */
} PatternRecord;

typedef enum {
    STANDING_GOOD,
    STANDING_IN_DOUBT,
    STANDING_EXHAUSTED,
} Standing;

/* `is_suspect` is for the shapes that are nearly always endless, such as calendars. */
Standing record_standing_as_trap(const PatternRecord *record, bool is_suspect);

/* `is_suspect` is for the shapes that are nearly always views of another page, such as
 * ?title=Otter&action=edit. Their sample is half as large. */
Standing record_standing_as_sample(const PatternRecord *record, bool is_suspect);

/* Reading a page's text is costly. Once a pattern has proved fruitful, few of its pages are read.
 */
bool record_wants_text(const PatternRecord *record, bool has_query);

/* `combines` is for filters, where each page brings many more: one fruitful page in a hundred must
 * not keep those going. */
void record_note_fruitful(PatternRecord *record, bool combines);
void record_note_barren(PatternRecord *record);

/* A page of the pattern led to a real page that no real page links to. */
void record_note_lead(PatternRecord *record);
