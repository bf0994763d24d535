/* Keeps depths exact. When a shorter path to a fetched page turns up, the pages that it links to
 * come nearer as well, and so on. That is background work, done in slices, and a resume carries on
 * with it. */
#pragma once

#include "crawl/pipeline/state.h"

DepthUpdates *depth_updates_attach(Crawl *crawl);

/* Puts the work off no longer. False once none is left. */
bool depth_updates_hurry(DepthUpdates *updates);
