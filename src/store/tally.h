/* Counts of pages by state, reason and status. Reading them costs the same at any size. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"
#include "web/reason.h"

#define STATE_COUNT (STATE_SKIPPED + 1)

typedef struct {
    int64_t by_state[STATE_COUNT];
    int64_t by_reason[STATE_COUNT][REASON_COUNT];
    int64_t
        by_class[6]; /* fetched pages by the first digit of their status; [0] has the odd ones */
    int commonest_status; /* 0 if nothing was fetched */
} Tally;

Tally tally_read(Db *db);

const char *tally_state_name(UrlState state);

/* Changes that have yet to be written. */
typedef struct TallyChanges TallyChanges;

TallyChanges *tally_changes_new(void);
void tally_changes_free(TallyChanges *changes);
void tally_change(TallyChanges *changes, UrlState state, Reason reason, int status, int change);
void tally_changes_write(TallyChanges *changes, Db *db);
