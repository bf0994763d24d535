/* A host's template: the pieces of main content that most of its pages repeat, such as a plea to
 * subscribe under each article.
 *
 * A page is stored with the template cut out, and with what it takes to put that back. So it can be
 * cut again when more is known, and the outcome depends on the host's pages but not on their order.
 */
#pragma once

#include "web/markdown/pieces.h"

#include <stdint.h>

/* A template is learnt from at most this many pages. A piece must be on half of them, and on at
 * least TEMPLATE_LEAST_PAGES. */
#define TEMPLATE_SAMPLE 64
#define TEMPLATE_LEAST_PAGES 5
/* Of a page, so many pieces count at each end, and so many of its margin. */
#define TEMPLATE_MAX_END 512
#define TEMPLATE_MAX_MARGIN 1024

/* A page as it is stored. */
typedef struct {
    Span text; /* its pieces that are kept, joined by blank lines */
    Span markdown;
    Span outline; /* a record for each piece, kept or not */
    Span removed; /* the text and the Markdown of each piece that is not kept */
} CutPage;

typedef struct {
    GString *text;
    GString *markdown;
    GString *outline;
    GString *removed;
} CutBuffers;

CutBuffers cut_buffers_new(void);
void cut_buffers_clear(CutBuffers *buffers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CutBuffers, cut_buffers_clear)

/* What a piece is known by. White space does not count. */
uint32_t template_hash(Span text);

/* The pages that a template is learnt from. */
typedef struct {
    GArray *hashes; /* each once for every page that has it */
    unsigned pages;
} TemplateSample;

TemplateSample template_sample_new(void);
void template_sample_clear(TemplateSample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TemplateSample, template_sample_clear)

/* `stored` is an outline. `margin` is hashes of four bytes each, little-endian: see margin.h. */
void template_sample_add(TemplateSample *sample, Span stored, Span margin);

/* A template is such hashes too, sorted. */
GString *template_learn(TemplateSample *sample);

/* The result points into `buffers`. */
CutPage template_cut(Span template, const Pieces *pieces, CutBuffers *buffers);

/* Whether the page with this stored outline is already cut as `template` would cut it. */
bool template_fits(Span template, Span stored);

/* Adds all the pieces of a stored page to `pieces`. False if its parts do not fit together. */
bool template_restore(const CutPage *page, Pieces *pieces);
