/* Remembers pages by a digest of their content, to notice the same page under another URL. The
 * memory is bounded and is not stored. What it has forgotten is no copy. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Copies Copies;

Copies *copies_new(void);
void copies_free(Copies *copies);

typedef struct {
    unsigned number; /* 0 for an original, 1 for its first copy */
    /* The original has another pattern, and no page of this pattern was a copy of it before. A
     * thousand empty pages thus say no more about their pattern than one. */
    bool is_first_in_pattern;
} Copy;

/* Both arguments are hashes. */
Copy copies_note(Copies *copies, uint64_t digest, uint64_t pattern);

/* The same for anything else: whether the hash was seen before, without and with remembering it. */
bool copies_know(const Copies *copies, uint64_t hash);
bool copies_repeat(Copies *copies, uint64_t hash);
