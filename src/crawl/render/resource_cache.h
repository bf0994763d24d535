/* The scripts, styles and data that pages share. When it is full, the least recently used go. */
#pragma once

#include "crawl/render/response_copy.h"

typedef struct ResourceCache ResourceCache;

ResourceCache *resource_cache_new(size_t max_bytes);
void resource_cache_free(ResourceCache *cache);

/* NULL if there is none, or it is too old. It is valid until the next call. */
const Response *resource_cache_get(ResourceCache *cache, const char *key, Usec now);

/* Takes `copy`. */
void resource_cache_put(ResourceCache *cache, const char *key, ResponseCopy *copy, Usec expires);
