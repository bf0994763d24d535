/* The faults of an earlier crawl, so that an audit can count only the new ones. A fault is the same
 * if its rule, page and target are: a 404 that has become a 410 is not new. */
#pragma once

#include "store/audit/audit.h"
#include "web/url_map.h"

typedef struct Baseline Baseline;

/* Takes 8 bytes for each finding of `earlier`, whose URLs are put through `map`. */
Baseline *baseline_new(const Audit *earlier, const UrlMap *map);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* An AuditMatchFn. */
bool baseline_has(const AuditRule *rule, const AuditFinding *finding, void *baseline);
