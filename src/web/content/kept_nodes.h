/* From the blocks that are kept to the nodes that are written. */
#pragma once

#include "web/content/layout.h"

/* Sets NODE_KEPT on the text of those blocks, on what holds it, and on the images, rules and empty
 * cells among it. */
void mark_kept_nodes(Layout *layout, const bool *kept);
