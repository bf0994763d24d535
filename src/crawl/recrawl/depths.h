/* Works out every depth again. A new link can only bring pages nearer, which admitting it takes
 * care of; a link that is gone can move any number of them further away, or out of reach. */
#pragma once

#include "crawl/pipeline/state.h"

typedef struct Depths Depths;

/* Told of each row whose depth or parent has just been changed. */
typedef void DepthMovedFn(const UrlRow *before, uint32_t depth, void *user);

Depths *depths_new(Crawl *crawl, DepthMovedFn *moved, void *user);
void depths_free(Depths *depths);

/* The same, with the one large array in borrowed memory of that size. */
size_t depths_memory_size(const Crawl *crawl);
Depths *depths_new_in(Crawl *crawl, void *memory);

/* False once it is done. If links changed meanwhile, the result is not yet exact. */
bool depths_step(Depths *depths, Crawl *crawl);
