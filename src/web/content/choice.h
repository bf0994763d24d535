/* From the model's chances to the blocks that are kept. */
#pragma once

#include "web/content/layout.h"

/* Whether each block is kept. The caller frees it. */
bool *choose_blocks(const Layout *layout, const float *chances);

/* The same with no model: all but navigation, footers and the like. */
bool *choose_blocks_by_markup(const Layout *layout);
