/* The database file: opening it safely, transactions, and statements. The statement half is for
 * store/ alone, which holds every line of SQL.
 *
 * Errors are sticky. After the first, statements do nothing and return no rows, and db_commit()
 * and db_check() report it. So callers check once, and half a batch can never be committed. */
#pragma once

#include "base/span.h"

#include <sqlite3.h>
#include <stdint.h>

typedef struct Db Db;

typedef enum {
    DB_READ,   /* works beside a writer */
    DB_WRITE,  /* the file must exist; refused while another process writes */
    DB_CREATE, /* as DB_WRITE, but an absent or empty file becomes a new database */
} DbMode;

/* As a path, this stands for a new database that is gone once it is closed, or the process is
 * killed. It stays in memory until it outgrows the cache, and then takes a nameless file. */
#define DB_NAMELESS "the temporary database"

/* A file that is not ours, or of a newer format, is refused untouched. One of an older format is
 * upgraded: in place by a writer, and in a private copy by a reader. ":memory:" is for tests. */
Db *db_open(const char *path, DbMode mode, GError **error);

/* For db_atomic.c: makes the empty file `temporary` a database that goes by the name `path`. It has
 * no journal and is never synced. */
Db *db_open_temporary(const char *temporary, const char *path, GError **error);

/* Whatever is not committed is lost. */
void db_close(Db *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Db, db_close)

const char *db_path(const Db *db);

/* Whether another process has the file open for writing. */
bool db_has_other_writer(const Db *db);

/* Whether a writer would be refused because the file is read-only or has another writer. */
bool db_is_off_limits(const Db *db);

/* Whether this reader has a private copy of a file that has changed since. */
bool db_is_outdated_copy(const Db *db);

/* Empties the database, as one transaction. */
bool db_start_over(Db *db, GError **error);

/* For a reader, this pins a snapshot. */
void db_begin(Db *db);
bool db_commit(Db *db, GError **error);

/* How much was written to the file since the last call. */
int64_t db_take_bytes_written(Db *db);

/* False if any statement has failed, or if the file has changed under a reader that cannot lock. */
bool db_check(const Db *db, GError **error);

/* For leaving a loop early. Unlike db_check(), it never costs a system call. */
bool db_has_failed(const Db *db);

/* Makes the database fail with a message of our own. */
void db_fail(Db *db, const char *message);
void db_fail_as_damaged(Db *db, const char *evidence);

/* Keeps the transaction from being committed, for a failure that is not the database's. */
void db_fail_with(Db *db, const GError *cause);

/* 0 if the key is absent. */
int64_t db_meta(Db *db, const char *key);
void db_set_meta(Db *db, const char *key, int64_t value);

/* An int64_t of a struct that is kept as a row of the meta table. Lists end in an empty entry. */
typedef struct {
    const char *key;
    size_t offset;
} DbMetaField;

void db_read_meta_fields(Db *db, const DbMetaField *fields, void *record);
void db_write_meta_fields(Db *db, const DbMetaField *fields, const void *record);

typedef struct {
    int type; /* SQLITE_INTEGER and its kin */
    union {
        int64_t integer;
        double real;
        Span bytes;
    };
} DbValue;

#define DB_NULL ((DbValue){.type = SQLITE_NULL})
#define DB_INT(value) ((DbValue){.type = SQLITE_INTEGER, .integer = (int64_t)(value)})
#define DB_REAL(value) ((DbValue){.type = SQLITE_FLOAT, .real = (value)})
/* Absent text is NULL. Text is borrowed until the statement is done. */
#define DB_SPAN(value) ((DbValue){.type = SQLITE_TEXT, .bytes = (value)})
#define DB_TEXT(value) DB_SPAN(span_of(value))
#define DB_BLOB(value) ((DbValue){.type = SQLITE_BLOB, .bytes = (value)})
#define DB_INT_OR_NULL(value) ((value) ? DB_INT(value) : DB_NULL)

/* The last two arguments of db_query() and db_run(). */
#define DB_ARGS(...)                                                                               \
    (const DbValue[]){__VA_ARGS__}, sizeof((const DbValue[]){__VA_ARGS__}) / sizeof(DbValue)
#define DB_NO_ARGS NULL, 0

/* The rows of a query. Statements are cached by the address of their SQL, which must therefore be
 * a literal or come from g_intern_string(); and one query cannot be open twice at once. */
typedef struct sqlite3_stmt DbRows;
DbRows *db_query(Db *db, const char *sql, const DbValue *values, size_t count);
bool db_next(Db *db, DbRows *rows);
void db_rows_end(DbRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbRows, db_rows_end)

static inline int64_t db_int(DbRows *rows, int column)
{
    return sqlite3_column_int64(rows, column);
}

static inline double db_real(DbRows *rows, int column)
{
    return sqlite3_column_double(rows, column);
}

static inline bool db_is_null(DbRows *rows, int column)
{
    return sqlite3_column_type(rows, column) == SQLITE_NULL;
}

/* NUL-terminated, absent for NULL, and valid until the next row. */
static inline Span db_text(DbRows *rows, int column)
{
    const char *text = (const char *)sqlite3_column_text(rows, column);
    return (Span){text, (size_t)sqlite3_column_bytes(rows, column)};
}

/* For a column that is NOT NULL. In a damaged file it may be NULL all the same, and is then empty.
 */
static inline const char *db_string(DbRows *rows, int column)
{
    const char *text = (const char *)sqlite3_column_text(rows, column);
    return text ? text : "";
}

/* Runs a statement that gives no rows; returns how many it changed. */
int64_t db_run(Db *db, const char *sql, const DbValue *values, size_t count);

/* The first column of the first row; 0 if there is none. */
int64_t db_scalar(Db *db, const char *sql, const DbValue *values, size_t count);

/* Any number of statements, not cached. */
void db_script(Db *db, const char *sql);

/* For registering functions and the like. */
sqlite3 *db_handle(Db *db);
