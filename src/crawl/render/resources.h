/* Fetches what a page needs while it is rendered. Each resource is an auxiliary request, so it is
 * paced, checked and archived like any other. A redirect goes back to the browser, which asks
 * again. */
#pragma once

#include "crawl/render/resource_rules.h"
#include "crawl/setup.h"
#include "web/exchange.h"

/* Gets the whole response, decoded, or NULL if there is none. It must not ask for a resource. */
typedef void ResourceFn(const Response *response, void *asker);

typedef struct Resources Resources;

/* The crawl owns the result. */
Resources *resources_attach(Crawl *crawl);

typedef struct {
    bool is_sent; /* it takes a request of its own */
    Usec delay;   /* between requests to its host; 0 if the cache has it */
} ResourceCost;

/* Calls `done` once, perhaps before it returns. */
ResourceCost resources_get(Resources *resources, Usec now, const ResourceRequest *request,
                           ResourceFn *done, void *asker);

/* `asker` is not to be called any more. */
void resources_forget(Resources *resources, const void *asker);
