/* Works out every depth again. A new link can only bring pages nearer, which admitting it takes
 * care of; a link that is gone can move any number of them further away, or out of reach. */
#pragma once

#include "crawl/core.h"

typedef struct Depths Depths;

Depths *depths_new(Crawl *crawl);
void depths_free(Depths *depths);

/* The same, with the one large array in borrowed memory of that size. */
size_t depths_memory_size(const Crawl *crawl);
Depths *depths_new_in(Crawl *crawl, void *memory);

/* False once it is done. If links changed meanwhile, the result is not yet exact. */
bool depths_step(Depths *depths, Crawl *crawl);
