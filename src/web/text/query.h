/* A search as a person types it: words, "phrases", -word, site: and age:. No other character is
 * syntax. */
#pragma once

#include "base/clock.h"
#include "web/text/snippet.h"

#define QUERY_MAX_LENGTH 2048
#define QUERY_MAX_PARTS SNIPPET_MAX_TERMS

typedef struct {
    GPtrArray *wanted;   /* of Term: a page must have them all */
    GPtrArray *unwanted; /* and none of these */
    Term *whole;         /* several wanted terms as one phrase; or NULL */
    GArray *sites;
    Usec max_age; /* 0 for any */
} Query;

/* The error is a usage error. */
Query *query_parse(const char *text, GError **error);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

/* Whether its site: and -site: parts let the URL through. `url` is NUL-terminated. */
bool query_admits_url(const Query *query, Span url);
