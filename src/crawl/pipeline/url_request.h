/* The kinds of request for a URL that has a row: whether it is tried again, and who records it. */
#pragma once

#include "crawl/pipeline/state.h"

extern const JobKind page_kind;
extern const JobKind probe_kind; /* for --check */
extern const JobKind sitemap_kind;
