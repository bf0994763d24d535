/* Estimates each URL's PageRank from the stored links, in slices and in four bytes a URL. It is
 * OPIC run over the database: each page hands the cash it holds to its links, and its importance is
 * all the cash it has ever held. The same pass finds the anchors that no link uses any more. */
#pragma once

#include "crawl/pipeline/state.h"

typedef struct Importance Importance;

Importance *importance_new(void);
void importance_free(Importance *importance);

void importance_begin(Importance *importance, Crawl *crawl);

/* False once the estimate is complete. Until then the previous one stands. */
bool importance_step(Importance *importance, Crawl *crawl);

/* The mean page has 1, and so has a URL that is newer than the estimate. 0 if there is none yet. */
double importance_of(const Importance *importance, UrlId id);
