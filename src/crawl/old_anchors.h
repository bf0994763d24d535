/* Only a run with credentials reads anchors for words such as "Log out". So before such a run asks
 * for anything, it reads those of the links that were stored without. */
#pragma once

#include "crawl/core.h"

/* Leaves crawl->old_anchors NULL if there are none. */
void old_anchors_init(Crawl *crawl);
void old_anchors_free(OldAnchors *anchors);

/* Reads a slice of them. After the last, crawl->old_anchors is NULL. */
void old_anchors_work(Crawl *crawl);
