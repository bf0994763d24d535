/* Runs rules on a crawl, and holds what they found. */
#pragma once

#include "store/audit/rule.h"
#include "store/db/db.h"

typedef enum {
    CHECK_PASSED,
    CHECK_FAILED,
    CHECK_PARTIAL,
    CHECK_NOT_RUN,
    CHECK_STATES
} CheckState;

/* A row of the view findings. Equal texts of one audit have the same address. */
typedef struct {
    const char *url;
    const char *target; /* may be NULL */
    const char *detail; /* may be NULL */
    const char *file;   /* that holds the page, if the site is a folder; otherwise NULL */
    uint32_t line;      /* in that file, from 1; 0 if it is not known */
} AuditFinding;

/* A row of the view checks, with its findings. */
typedef struct {
    const AuditRule *rule;
    CheckState coverage; /* its state if it has no findings */
    const char *why;     /* it is partial or not run; NULL if it is neither */
    GArray *findings;    /* of AuditFinding, by target, then detail, then URL */
    size_t occurrences;  /* counts a fault each time that its page repeats it */
} AuditCheck;

typedef struct {
    AuditCheck *checks;
    size_t check_count;
    GPtrArray *blind_spots; /* see coverage.h */
    bool has_success;       /* some URL answered 2xx */
    size_t ignored;         /* findings that an ignore file took out */
    size_t known;           /* and that a baseline did */
    GHashTable *texts;
} Audit;

/* Runs those `rules`, or all if that is NULL. The caller holds a transaction, and has no query
 * open. Takes 40 bytes for each finding, and each distinct text once. */
Audit *audit_run(Db *db, GPtrArray *rules);
void audit_free(Audit *audit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Audit, audit_free)

/* The audit's one copy of a text, or NULL for NULL. */
const char *audit_keep_text(const Audit *audit, const char *text);

CheckState audit_check_state(const AuditCheck *check);
const char *check_state_name(CheckState state);

/* Removes the findings that `matches`, and returns their number. */
typedef bool AuditMatchFn(const AuditRule *rule, const AuditFinding *finding, void *user);
size_t audit_remove(Audit *audit, AuditMatchFn *matches, void *user);

/* The findings of all checks of one severity. */
size_t audit_count(const Audit *audit, Severity severity);

/* Identifies a fault from one crawl to the next. `target` may be NULL. */
uint64_t audit_finding_key(const AuditRule *rule, const char *url, const char *target);
