/* Tells whether a page says anything that its host has not said before. Three things can be new:
 *
 *   wording   a sentence, or eight words in a row, leaving out numbers, month names and words that
 *             only repeat the URL, as in "Results for otter" at /search?q=otter
 *   figures   several numbers that the URL does not explain, as in a day's exchange rates
 *   an image  a file that no other page shows
 *
 * The memory is bounded and is not stored. What it has forgotten counts as new. */
#pragma once

#include "frontier/traps/traits.h"
#include "web/html/html.h"

typedef struct Novelty Novelty;

Novelty *novelty_new(void);
void novelty_free(Novelty *novelty);

typedef struct {
    const HtmlPage *page; /* read with its text */
    const Url *url;
    UrlTraits traits;
    bool is_grown;
    uint64_t host; /* hashes of its host pattern and its exact pattern */
    uint64_t pattern;
} NoveltyPage;

typedef struct {
    bool wording;
    bool figures;
    bool image;
    uint64_t digest; /* of the wording; the same in every run */
} News;

/* Remembers the page, and says what was new in it. */
News novelty_read(Novelty *novelty, const NoveltyPage *page);
