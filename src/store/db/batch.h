/* Inserts many rows with each statement, which costs about half of one statement a row. */
#pragma once

#include "store/db/db.h"

typedef struct DbBatch DbBatch;

/* `head` is "INSERT OR FAIL INTO t VALUES " or the like. OR FAIL spares SQLite the journal that
 * would undo half a statement. That is safe because errors are sticky, so the half is never
 * committed. */
DbBatch *db_batch_new(Db *db, const char *head, size_t columns);

/* Drops the rows that were not flushed. */
void db_batch_free(DbBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbBatch, db_batch_free)

/* Takes one row, as DB_ARGS(...). Its text is copied. Queries see it after the next flush. */
void db_batch_add(DbBatch *batch, const DbValue *values, size_t count);

void db_batch_flush(DbBatch *batch);
