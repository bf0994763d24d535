/* Pairs of URL prefixes, which say where the pages of a site that moved now belong. */
#pragma once

#include "base/span.h"

typedef struct UrlMap UrlMap;

UrlMap *url_map_new(void);
void url_map_free(UrlMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UrlMap, url_map_free)

/* Adds "https://old.example/blog/=https://example.org/news/". Errors are usage errors. */
bool url_map_add(UrlMap *map, const char *pair, GError **error);

bool url_map_is_empty(const UrlMap *map);

/* `url` with its longest old prefix replaced, or NULL if it has none. */
char *url_map_apply(const UrlMap *map, const char *url);
