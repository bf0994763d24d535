/* Stores pieces of output by number. An export needs its rows in another order than SQLite's tables
 * have, and looking each one up costs a B-tree descent and often a page read. So a table is scanned
 * once, and each row is put here as it will be written.
 *
 * Memory is bounded except for two bytes a key: what does not fit goes to an unlinked temporary
 * file. */
#pragma once

#include "store/db/db.h"

typedef struct SpillFile SpillFile;

/* A failure of the temporary file makes `db` fail, like one of SQLite's own errors. */
SpillFile *spill_file_new(Db *db);
void spill_file_free(SpillFile *spill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpillFile, spill_file_free)

/* Keys are row ids or node numbers, and must be put in ascending order. */
void spill_file_put(SpillFile *spill, int64_t key, Span bytes);

/* Absent if nothing was put there. Valid until the next call. Nothing may be put after the first
 * get. */
Span spill_file_get(SpillFile *spill, uint32_t key);

/* The same for a row of values, none a blob. Where nothing was put, they are all NULL. */
void spill_file_put_values(SpillFile *spill, int64_t key, const DbValue *values, size_t count);
void spill_file_get_values(SpillFile *spill, uint32_t key, DbValue *values, size_t count);
