/* The faults that --fail-on asks about, from the views of audit.sql. */
#pragma once

#include "store/db.h"

typedef enum {
    AUDIT_BROKEN,
    AUDIT_LOOPS,
    AUDIT_KINDS
} AuditKind;

/* Counts the rows of that kind, and adds a line of text to `examples` for the first `limit`. */
int64_t audit_count(Db *db, AuditKind kind, size_t limit, GPtrArray *examples);
