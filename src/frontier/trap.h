/* The trap rules. A page is fruitful if its text is new to its pattern in more than digits, or if
 * it leads to a new URL outside its pattern. After some hundreds of barren pages in a row, a
 * pattern is exhausted, and those of its URLs are cut that only barren pages of it link to. So a
 * URL that any real page links to is never cut, and neither is a pattern for its size alone.
 *
 * URLs that have no shape in common are one pattern if they were found on copies: see copies.h. */
#pragma once

#include "frontier/pattern.h"
#include "frontier/wording.h"

typedef struct {
    int64_t pages;
    int64_t barren;  /* pages in a row that were not fruitful */
    int64_t leading; /* pages since the last new text that led to a new URL of another pattern */
    int64_t cut;
    int64_t wordy; /* pages in a row with new text; not stored */
} TrapRecord;

bool trap_is_exhausted(const TrapRecord *record, const PatternShape *shape);

/* Whether the next page's text must be read. If not, it counts as new. */
bool trap_wants_text(const TrapRecord *record, const PatternShape *shape);

/* Whether a page is read that follows `run` others with new text. */
bool trap_samples(int64_t run);

/* What counts in a page's text. Where the shape calls for it, words from its own URL do not. */
Wording trap_wording(const Url *url, const PatternShape *shape);

/* Whether a link between two patterns is just one trap feeding another, as a calendar's months and
 * days do, or a page and its print view, and so counts as a link within a pattern. */
bool trap_link_is_hollow(const PatternShape *source, const PatternShape *target,
                         const TrapRecord *target_record);

/* Whether a page with new text vouches for a link within its pattern. It does not for one more
 * filter, nor for the same pages under yet another token: a few such pages would bring thousands.
 * A page number is no filter: a forum's topics go on, however many copies its permalinks make. */
bool trap_text_vouches(const PatternShape *source, const PatternShape *target);

typedef struct {
    bool text;
    bool links;        /* to new URLs of other patterns */
    bool hollow_links; /* the same, but hollow */
    bool is_harmless;  /* though nothing in it is new, it is no sign of a trap */
} Novelty;

void trap_note_page(TrapRecord *record, const PatternShape *shape, Novelty novelty);
