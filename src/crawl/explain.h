/* Why a URL is in the state it is in, from the stored crawl alone. */
#pragma once

#include "crawl/settings.h"
#include "store/urls.h"

typedef struct {
    char *url;
    UrlRow row;
    const char *via; /* the kind of link from the step before, or how the path begins */
    char *anchor;    /* of that link, or NULL */
} PathStep;

/* The PathSteps from a seed, by the fewest clicks, to `id`. If no seed leads there, the path is the
 * one by which it was first found, from a sitemap or a list. Only the last `most` are given;
 * `earlier` gets the number of the others. */
GPtrArray *explain_path(Db *db, UrlTable *urls, UrlId id, uint32_t most, uint32_t *earlier);

/* The very rule that kept the URL out, such as a line of robots.txt; NULL if its reason says all.
 */
char *explain_rule(Db *db, const Settings *settings, const char *text, const UrlRow *row);

/* When `recrawl` will visit it, and why then; NULL if it has no such plan. */
char *explain_revisit(Db *db, const UrlRow *row);
