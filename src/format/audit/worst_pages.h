/* The pages with most to mend. */
#pragma once

#include "store/audit/audit.h"

typedef struct {
    const AuditFinding *finding; /* one of the page's, for its URL and file */
    size_t faults[SEVERITY_COUNT];
} PageFaults;

/* A new array of PageFaults: the pages with at least `least` errors and warnings, the worst first.
 * It leaves out a template's faults, which editing one page would not mend. */
GArray *audit_worst_pages(const Audit *audit, size_t least);
