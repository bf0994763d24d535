/* Pieces of output, by number. An export needs its rows in an order that SQLite's tables
 * are not in, and asking for each costs a walk down a tree and often a page read. So a table is
 * scanned once, each row is put on a spill file as it will be written, and taken from there.
 *
 * Memory is bounded but for two bytes a key: what does not fit goes to a nameless temporary file.
 */
#pragma once

#include "store/db/db.h"

typedef struct SpillFile SpillFile;

/* A failure of the temporary file sticks to `db`, as one of SQLite's own would. */
SpillFile *spill_file_new(Db *db);
void spill_file_free(SpillFile *spill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpillFile, spill_file_free)

/* Keys ascend, and are row ids or node numbers. */
void spill_file_put(SpillFile *spill, int64_t key, Span bytes);

/* Absent if nothing was put there. Valid until the next call. All putting comes first. */
Span spill_file_get(SpillFile *spill, uint32_t key);

/* The same for a row of values, none a blob. Where nothing was put, they are all NULL. */
void spill_file_put_values(SpillFile *spill, int64_t key, const DbValue *values, size_t count);
void spill_file_get_values(SpillFile *spill, uint32_t key, DbValue *values, size_t count);
