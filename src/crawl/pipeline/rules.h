/* The rules that can leave a URL out without a request: scope, filters, unsafe links, depth and the
 * budgets. They are asked when a URL is admitted, again whenever more becomes known of it, and once
 * more just before it is fetched.
 *
 * Most of them look only at the URL, its row, the scope and the settings, and so end with the same
 * verdict in whatever order pages arrive. These do not: the budgets and the limit on empty sitemaps
 * go by what was fetched first, an unsafe link by the cookies held at the time, and "elsewhere" by
 * which process owns the host. */
#pragma once

#include "crawl/pipeline/state.h"

#define MAX_REDIRECTS 20
#define MAX_URL_LENGTH 8192

typedef struct {
    Reason refusal; /* or REASON_NONE */
    bool probe;     /* it is only to be asked for its status */
    bool download;  /* a probe whose body is wanted too, for the archive or for what it names */
} Verdict;

Verdict rules_judge(Crawl *crawl, Host *host, const Url *url, const UrlRow *row);

/* Whether --max-pages has been reached. */
bool rules_are_out_of_budget(const Crawl *crawl);
