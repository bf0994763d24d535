/* Only a run with credentials reads anchors for words such as "Log out". So when credentials are
 * added to a crawl, the links that were stored without them are read first, as background work.
 * Nothing is requested until that is done. */
#pragma once

#include "crawl/pipeline/state.h"

void anchor_review_attach(Crawl *crawl);
