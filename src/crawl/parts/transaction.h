/* Decides when the open transaction should be committed. Whatever writes a row counts it here. */
#pragma once

#include "base/clock.h"

#include <glib.h>

/* Short enough that a commit is over within a second of the work that it saves. */
#define COMMIT_INTERVAL MILLISECONDS(800)

/* For what a server asks of us, such as Retry-After, which a kill must not make us forget. */
#define URGENT_COMMIT MILLISECONDS(20)

typedef struct {
    const Usec *now; /* the crawl's clock */
    Usec commit_by;
    int64_t changes;     /* rows written since the last commit, roughly */
    int64_t max_changes; /* with this many the commit comes early, before it can stall the loop */
} Transaction;

/* The first commit is due at once. */
Transaction transaction_new(const Usec *now);

static inline void transaction_commit_within(Transaction *transaction, Usec patience)
{
    transaction->commit_by = MIN(transaction->commit_by, *transaction->now + patience);
}

static inline void transaction_count(Transaction *transaction, int64_t rows)
{
    transaction->changes += rows;
    transaction_commit_within(transaction, COMMIT_INTERVAL);
}

/* USEC_NEVER while there is nothing to save. */
Usec transaction_commit_time(const Transaction *transaction);

void transaction_note_commit(Transaction *transaction, int64_t bytes_written);
