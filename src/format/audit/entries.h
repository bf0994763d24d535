/* A rule's findings as they are shown: a fault of a shared template is folded into one entry, and
 * what matters most comes first. */
#pragma once

#include "store/audit/audit.h"

/* How many pages must have the same fault for it to count as their template's. With no target to go
 * by, as for a missing description, it takes more. */
#define FOLD_WITH_TARGET 3
#define FOLD_WITHOUT_TARGET 10

typedef struct {
    const AuditFinding *findings; /* `pages` of them, alike but for their pages */
    guint pages;
    guint faults_of_page; /* of the same rule; for an entry of one page */
} AuditEntry;

/* A new array of AuditEntry. The folded ones come first, the widest first. The others follow page
 * by page, those with most faults first. */
GArray *audit_entries(const AuditCheck *check, bool folds);

/* The same, but even two pages with one target or detail, such as a title, share an entry. */
GArray *audit_entries_grouped(const AuditCheck *check);

/* One line: "Broken links: https://example.org/gone (404) on https://example.org/". */
char *audit_entry_message(const AuditRule *rule, const AuditEntry *entry);
