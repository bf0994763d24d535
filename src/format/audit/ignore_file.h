/* The findings that a user accepts. Each line is a rule, a URL pattern, or a rule and a pattern:
 *
 *     title-repeated
 *     https://social.example/share*
 *     broken-link /archive*       # left as it was
 *
 * A star stands for any text. A pattern is a whole URL, one without its scheme, or a path. */
#pragma once

#include "store/audit/audit.h"

typedef struct IgnoreFile IgnoreFile;

/* Errors are usage errors that name the line. */
IgnoreFile *ignore_file_read(const char *path, GError **error);
void ignore_file_free(IgnoreFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IgnoreFile, ignore_file_free)

/* An AuditMatchFn: whether an entry matches the finding's page or its target. */
bool ignore_file_matches(const AuditRule *rule, const AuditFinding *finding, void *file);

/* Warns of each entry that has matched nothing, unless `audit` did not run its rule. */
void ignore_file_warn_of_unused(const IgnoreFile *file, const Audit *audit);
