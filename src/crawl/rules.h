/* The rules that can leave a URL out without asking anyone. The verdict depends only on the URL,
 * its row and the settings, so it is the same in whatever order pages arrive. It is asked when a
 * URL is admitted, again whenever more becomes known of it, and once more just before it is
 * fetched. */
#pragma once

#include "crawl/core.h"

#define MAX_REDIRECTS 20
#define MAX_URL_LENGTH 8192

typedef struct {
    Reason refusal; /* or REASON_NONE */
    bool probe;     /* it is only to be asked for its status */
} Verdict;

Verdict rules_judge(Crawl *crawl, Site *site, const Url *url, const UrlRow *row);
