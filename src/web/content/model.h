/* The fitted model: how likely each block of a page is to be main content.
 *
 * Weights for the names in the markup and for the first words of a block give a first estimate.
 * Boosted decision trees then refine it, from the block's shape and from the estimates of the
 * blocks around it. The numbers are in model.def, which tests/bench/fit_content writes. */
#pragma once

#include "web/content/layout.h"

/* A chance for each block, which the caller frees. The page must have a block. */
float *model_judge(const Layout *layout, Span title);
