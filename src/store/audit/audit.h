/* What --fail-on and the export of a sitemap ask of the views of audit.sql. */
#pragma once

#include "store/db/db.h"

typedef enum {
    AUDIT_BROKEN,
    AUDIT_LOOPS,
    AUDIT_KINDS
} AuditKind;

typedef struct {
    int64_t rows;  /* of the view */
    size_t faults; /* links to one broken URL are one fault */
} AuditCount;

/* Adds a line of text to `examples` for each of the first `limit` faults. */
AuditCount audit_count(Db *db, AuditKind kind, size_t limit, GPtrArray *examples);

/* The URLs that belong in a sitemap, in order: HTML that answered 200, is not marked noindex, and
 * does not name another URL as canonical. */
DbRows *audit_indexable_urls(Db *db);
