/* Charikar's simhash of a page's own words: alike texts get hashes that differ in few bits.
 *
 * A site's boilerplate is learnt from a sample of its pages, as the runs of words that many of them
 * share. That needs no markup, so it finds a footer whatever element holds it. */
#pragma once

#include "base/span.h"

#include <stdint.h>

/* More pages than this teach little more. */
#define SIMHASH_SAMPLE_PAGES 100
/* Boilerplate is on at least this many pages, so fewer teach nothing. */
#define SIMHASH_LEAST_SAMPLE 5

typedef struct Simhasher Simhasher;

Simhasher *simhasher_new(void);
void simhasher_free(Simhasher *hasher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simhasher, simhasher_free)

/* Forgets the boilerplate, to learn another site's. */
void simhasher_start_site(Simhasher *hasher);

/* Takes one page of the sample. All come before the site's first simhasher_hash(). */
void simhasher_learn(Simhasher *hasher, Span text);

/* False if the text has too few words to be like any other. */
bool simhasher_hash(Simhasher *hasher, Span text, uint64_t *hash);
