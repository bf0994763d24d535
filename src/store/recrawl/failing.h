/* The failing table: URLs whose latest visits went wrong, while an earlier response is kept. */
#pragma once

#include "base/clock.h"
#include "store/db/db.h"
#include "store/schema.h"
#include "web/judgement.h"

#define FAILING_CAUSE_SIZE 16

typedef struct {
    Usec since;
    Judgement judgement;
    int status;                     /* 0 if there was no response */
    char cause[FAILING_CAUSE_SIZE]; /* pages.failing_reason: the name of a Reason, or a status such
                                       as "500" */
} Failing;

/* The failure of a visit at `now`. The arguments are those of judgement_of(). */
Failing failing_of(int status, Reason reason, Usec now);

/* If the URL was failing already, it keeps its `since`. */
void failing_write(Db *db, UrlId id, const Failing *failing);

/* False if the URL is not failing. */
bool failing_read(Db *db, UrlId id, Failing *failing);

void failing_clear(Db *db, UrlId id);

/* How many URLs fail for each cause, the commonest first. */
typedef void FailingCauseFn(const char *cause, int64_t count, void *user);
void failing_each_cause(Db *db, FailingCauseFn *each, void *user);
