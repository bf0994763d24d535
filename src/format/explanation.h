/* What a crawl knows of one URL. Both `evcrawl why` and the page view of `serve` show this. */
#pragma once

#include "crawl/explain.h"

#include <jansson.h>

typedef struct {
    GPtrArray *path;         /* of PathStep */
    uint32_t earlier_steps;  /* that were left out of it */
    const PathStep *subject; /* its last */
    char *rule;              /* that kept the URL out, or NULL */
    char *due;               /* its next revisit, or NULL */
    struct {
        char *url; /* NULL if the subject does not redirect */
        UrlRow row;
        uint32_t hops;
        bool is_loop;
    } end;
} Explanation;

/* `text` is a URL as people type it, or a path alone. Text that is neither is a usage error; a URL
 * that the crawl does not know is a failure. The caller holds a transaction. */
Explanation *explanation_new(Db *db, const char *text, uint32_t most_steps, GError **error);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

/* "fetched, status 200", or "skipped: robots (...)". */
char *explanation_state(const UrlRow *row);

/* As `why --json` prints it. */
json_t *explanation_json(const Explanation *explanation);
