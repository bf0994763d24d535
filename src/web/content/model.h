/* The fitted model: how likely each block of a page is to be main content.
 *
 * Weights for the names in the markup and for the first words of a block give a first estimate.
 * Two rounds of boosted decision trees then refine it, each knowing what the last thought of the
 * blocks around. The numbers are in model.def, which tests/bench/fit_content writes. */
#pragma once

#include "web/content/layout.h"

/* A chance for each block, which the caller frees. The page must have a block. */
float *model_judge(const Layout *layout, Span title);
