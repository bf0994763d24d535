/* The formats of `evcrawl audit`, one file each. */
#pragma once

#include "format/audit/entries.h"
#include "format/escape.h"
#include "format/output.h"

typedef struct {
    Output *output;
    const Audit *audit;
    bool shows_all; /* folds nothing, and shortens no list */
    GString *scratch;
} AuditWriter;

void audit_write_text(const AuditWriter *writer);
void audit_write_json(const AuditWriter *writer);
void audit_write_junit(const AuditWriter *writer);
void audit_write_sarif(const AuditWriter *writer);
void audit_write_github(const AuditWriter *writer);

/* Writes `before` as it is, and then `text` escaped. */
void audit_put(const AuditWriter *writer, const char *before, Escape escape, const char *text);

/* The same for a JSON string, or null. */
void audit_put_json(const AuditWriter *writer, const char *before, const char *text);

/* "broken-link, broken-url": the checks that passed, or that are partial or not run for one reason,
 * like `first`. NULL if it is not the first of them, so that each group is told once. A check with
 * findings is among them only if it may have missed more. */
char *audit_names_alike(const Audit *audit, const AuditCheck *first);
