#include "crawl/parts/transaction.h"

enum {
    LEAST_CHANGES = 1000,
    MAX_CHANGES = 40000,
    MAX_COMMIT_BYTES = 40 << 20,
};

Transaction transaction_new(const Usec *now)
{
    return (Transaction){.now = now, .commit_by = *now, .max_changes = MAX_CHANGES};
}

Usec transaction_commit_time(const Transaction *transaction)
{
    return transaction->changes >= transaction->max_changes ? 0 : transaction->commit_by;
}

/* Rows that are scattered over a large index cost a page of the file each, while neighbours share
 * one. So the size of this commit sets how many rows the next may hold. */
void transaction_note_commit(Transaction *transaction, int64_t bytes_written)
{
    const int64_t affordable =
        MAX(transaction->changes, 1) * MAX_COMMIT_BYTES / MAX(bytes_written, 1);
    transaction->max_changes = CLAMP(affordable, LEAST_CHANGES, MAX_CHANGES);
    transaction->changes = 0;
    transaction->commit_by = USEC_NEVER;
}
