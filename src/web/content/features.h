/* What the model is told about each block: a row of bytes.
 *
 * The model knows a feature only by its place in the row. After any change to the rows, or to what
 * they are made from, fit it again: see tests/bench/fit_content. */
#pragma once

#include "web/content/reading.h"

#define OWN_FEATURES 104
#define CONTEXT_FEATURES 34
#define FEATURE_COUNT (OWN_FEATURES + CONTEXT_FEATURES)

typedef struct {
    const Layout *layout;
    uint8_t (*rows)[FEATURE_COUNT]; /* by block */
    float *chances;                 /* by block: of being content, by the terms alone */

    uint32_t *wider;    /* by box: the nearest around it that holds more blocks, or box 0 */
    uint32_t *kin;      /* by block: the first block with the same tags and classes around it */
    uint32_t *sections; /* by block: the latest heading, or block 0 */
} Features;

/* The page must have a block. */
Features features_of(const Layout *layout, const Reading *reading);
void features_clear(Features *features);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Features, features_clear)

/* For features_of(): fills in the last CONTEXT_FEATURES of each row, from `chances`. */
void features_add_context(Features *features);
