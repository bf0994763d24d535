#include "store/db/db.h"

#include "base/error.h"
#include "base/log.h"
#include "store/audit/rule_views.h"
#include "store/db/db_failure.h"
#include "store/db/db_file.h"
#include "store/db/migrate.h"
#include "store/db/sql_names.h"
#include "store/db/statistics.h"
#include "store/schema.h"

#define PAGE_SIZE_BYTES 8192
#define BUSY_TIMEOUT_MS 5000
#define INSTRUCTIONS_BETWEEN_TICKS 10000

struct Db {
    char *path; /* as the user knows it */
    DbMode mode;
    DbFile file;
    bool is_unshared; /* see connect_unshared() */
    bool is_copy;     /* see switch_to_private_copy() */
    sqlite3 *handle;
    GHashTable *statements;
    GError *failure;
};

static const unsigned char schema_sql[] = {
#include "store/schema.inc"
};

/* Takes `message`. */
static void note_failure(Db *db, char *message)
{
    if (!db->failure)
        db->failure = g_error_new_literal(EV_ERROR, ERROR_FAILED, message);
    g_free(message);
}

void db_fail(Db *db, const char *message)
{
    note_failure(db, g_strdup_printf("%s: %s", db->path, message));
}

void db_fail_as_damaged(Db *db, const char *evidence)
{
    note_failure(db, g_strdup_printf(DB_DAMAGE_FORMAT, db->path, evidence));
}

void db_fail_with(Db *db, const GError *cause)
{
    note_failure(db, g_strdup(cause->message));
}

static bool succeeded(Db *db, int code)
{
    if (code == SQLITE_OK || code == SQLITE_DONE || code == SQLITE_ROW)
        return true;
    note_failure(db, db_failure_describe(db->handle, db->path));
    return false;
}

bool db_check(const Db *db, GError **error)
{
    if (db->is_unshared && db_file_has_changed(&db->file))
        return error_failed(error, "%s was written to while it was being read; try again",
                            db->path);
    if (db->failure)
        g_propagate_error(error, g_error_copy(db->failure));
    return !db->failure;
}

bool db_has_failed(const Db *db)
{
    return db->failure != NULL;
}

static int bind_value(sqlite3_stmt *statement, int index, const DbValue *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, index, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text64(statement, index, value->bytes.data, value->bytes.length,
                                   SQLITE_STATIC, SQLITE_UTF8);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, index, value->bytes.data, value->bytes.length,
                                   SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

DbRows *db_query(Db *db, const char *sql, const DbValue *values, size_t count)
{
    if (db->failure)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(db->statements, sql);
    if (!statement) {
        g_autofree char *expanded = sql_names_expand(sql);
        if (!succeeded(db, sqlite3_prepare_v3(db->handle, expanded, -1, SQLITE_PREPARE_PERSISTENT,
                                              &statement, NULL)))
            return NULL;
        g_hash_table_insert(db->statements, (gpointer)sql, statement);
    }
    for (size_t i = 0; i < count; i++) {
        const int code = bind_value(statement, (int)i + 1, &values[i]);
        if (code != SQLITE_OK)
            succeeded(db, code);
    }
    return statement;
}

bool db_next(Db *db, DbRows *rows)
{
    if (db->failure)
        return false;
    const int code = sqlite3_step(rows);
    return succeeded(db, code) && code == SQLITE_ROW;
}

void db_rows_end(DbRows *rows)
{
    sqlite3_reset(rows);
}

int64_t db_run(Db *db, const char *sql, const DbValue *values, size_t count)
{
    g_autoptr(DbRows) rows = db_query(db, sql, values, count);
    db_next(db, rows);
    return db->failure ? 0 : sqlite3_changes64(db->handle);
}

int64_t db_scalar(Db *db, const char *sql, const DbValue *values, size_t count)
{
    g_autoptr(DbRows) rows = db_query(db, sql, values, count);
    return db_next(db, rows) ? db_int(rows, 0) : 0;
}

void db_script(Db *db, const char *sql)
{
    if (db->failure || !sql)
        return;
    g_autofree char *expanded = sql_names_expand(sql);
    succeeded(db, sqlite3_exec(db->handle, expanded, NULL, NULL, NULL));
}

void db_begin(Db *db)
{
    db_run(db, db->mode == DB_READ ? "BEGIN" : "BEGIN IMMEDIATE", DB_NO_ARGS);
}

bool db_commit(Db *db, GError **error)
{
    db_run(db, "COMMIT", DB_NO_ARGS);
    return db_check(db, error);
}

int64_t db_take_bytes_written(Db *db)
{
    int pages = 0;
    int unused = 0;
    sqlite3_db_status(db->handle, SQLITE_DBSTATUS_CACHE_WRITE, &pages, &unused, true);
    return (int64_t)pages * PAGE_SIZE_BYTES;
}

int64_t db_meta(Db *db, const char *key)
{
    return db_scalar(db, "SELECT value FROM meta WHERE key = ?", DB_ARGS(DB_TEXT(key)));
}

void db_set_meta(Db *db, const char *key, int64_t value)
{
    db_run(db, "REPLACE INTO meta VALUES (?, ?)", DB_ARGS(DB_TEXT(key), DB_INT(value)));
}

void db_read_meta_fields(Db *db, const DbMetaField *fields, void *record)
{
    for (const DbMetaField *field = fields; field->key; field++)
        G_STRUCT_MEMBER(int64_t, record, field->offset) = db_meta(db, field->key);
}

void db_write_meta_fields(Db *db, const DbMetaField *fields, const void *record)
{
    for (const DbMetaField *field = fields; field->key; field++)
        db_set_meta(db, field->key, G_STRUCT_MEMBER(const int64_t, record, field->offset));
}

bool db_has_other_writer(const Db *db)
{
    return db_file_has_other_writer(&db->file);
}

bool db_is_off_limits(const Db *db)
{
    return !db_file_is_writable(&db->file) || db_has_other_writer(db);
}

static void create_schema(Db *db)
{
    db_script(db, "PRAGMA application_id = " G_STRINGIFY(
                      SCHEMA_APPLICATION_ID) ";"
                                             "PRAGMA user_version = " G_STRINGIFY(SCHEMA_VERSION));
    db_script(db, (const char *)schema_sql);
    g_autofree char *views_of_rules = rule_views_sql();
    db_script(db, views_of_rules);
    statistics_write(db);
}

/* db_file.c has checked the file's header, but the write-ahead log may hold a newer one. */
static bool check_identity(Db *db, GError **error)
{
    if (db_file_check_identity(db->path, db_scalar(db, "PRAGMA application_id", DB_NO_ARGS),
                               db_scalar(db, "PRAGMA user_version", DB_NO_ARGS), error))
        return true;
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
    return false;
}

static bool prepare_schema(Db *db, GError **error)
{
    const bool empty = db_scalar(db, "SELECT count(*) FROM sqlite_schema", DB_NO_ARGS) == 0;
    if (!db_check(db, error))
        return false;
    if (!empty)
        return check_identity(db, error);
    if (db->mode != DB_CREATE)
        return error_failed(error, "%s holds no crawl yet", db->path);

    /* This comes before the switch to WAL, so that the file's own header says that it is ours. */
    db_begin(db);
    create_schema(db);
    return db_commit(db, error);
}

static int tick(G_GNUC_UNUSED void *unused)
{
    log_tick();
    return 0;
}

/* `parameters` are those of SQLite's URIs. */
static void open_connection(Db *db, int access, const char *parameters)
{
    /* Only before its first use can SQLite be told to skip its locks and its accounting. */
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

    const char *path = db->file.real_path ? db->file.real_path : db->path;
    g_autofree char *escaped =
        g_uri_escape_string(g_str_equal(path, DB_NAMELESS) ? "" : path, ":", FALSE);
    g_autofree char *name = g_strconcat("file:", escaped, "?", parameters, NULL);
    if (!succeeded(db, sqlite3_open_v2(name, &db->handle, access | SQLITE_OPEN_URI, NULL)))
        return;
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    sqlite3_progress_handler(db->handle, INSTRUCTIONS_BETWEEN_TICKS, tick, NULL);
}

/* These are the first statements that read the file, so a failure to open it shows here. */
static void configure(Db *db)
{
    db_script(db, "PRAGMA page_size = " G_STRINGIFY(PAGE_SIZE_BYTES));
    db_script(db, "PRAGMA cache_size = -32768; PRAGMA secure_delete = OFF");
}

/* Opens the file without SQLite's locks and shared memory. That is for when the -wal and -shm files
 * cannot be made, or would lock the file's owner out. db_check() then notices if a writer changes
 * the file. */
static void connect_unshared(Db *db)
{
    db->is_unshared = true;
    db_file_note_state(&db->file);
    const bool has_log = db->file.seen_wal.st_size > 0;
    open_connection(db, SQLITE_OPEN_READONLY, has_log ? "vfs=unix-none" : "immutable=1");
    if (db->failure)
        return;
    /* In this mode the log's index is kept in memory. */
    db_script(db, "PRAGMA main.locking_mode = EXCLUSIVE");
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
    configure(db);
}

/* A reader opens the file for writing if it may, so that the last connection to close can
 * checkpoint and remove the -wal and -shm files. */
static void connect_reader(Db *db)
{
    const bool is_writable = db_file_is_writable(&db->file);
    if (is_writable || db_has_other_writer(db)) {
        open_connection(db, is_writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY, "");
        configure(db);
        const int code = sqlite3_errcode(db->handle);
        const bool lacks_room =
            code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
        if (!lacks_room || db_has_other_writer(db))
            return;
        g_clear_pointer(&db->handle, sqlite3_close);
        g_clear_error(&db->failure);
    }
    connect_unshared(db);
}

static void finalize_statement(gpointer statement)
{
    sqlite3_finalize(statement);
}

static Db *db_new(const char *path, DbMode mode)
{
    Db *db = g_new(Db, 1);
    *db = (Db){
        .path = g_strdup(path),
        .mode = mode,
        .file.fd = -1,
        .statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement),
    };
    return db;
}

/* A reader leaves a file of an older format as it is, and upgrades a temporary copy instead. */
static void switch_to_private_copy(Db *db)
{
    log_step("copying the database, which is of an older format");
    db_file_note_state(&db->file);
    g_hash_table_remove_all(db->statements);
    sqlite3 *original = g_steal_pointer(&db->handle);
    succeeded(db, sqlite3_open("", &db->handle));
    sqlite3_progress_handler(db->handle, INSTRUCTIONS_BETWEEN_TICKS, tick, NULL);
    configure(db);
    sqlite3_backup *backup = sqlite3_backup_init(db->handle, "main", original, "main");
    if (backup)
        sqlite3_backup_step(backup, -1);
    succeeded(db, backup ? sqlite3_backup_finish(backup) : SQLITE_ERROR);
    sqlite3_close(original);
    db->is_copy = true;
}

bool db_is_outdated_copy(const Db *db)
{
    return db->is_copy && db_file_has_changed(&db->file);
}

static bool upgrade_if_old(Db *db, GError **error)
{
    if (db_scalar(db, "PRAGMA user_version", DB_NO_ARGS) == SCHEMA_VERSION)
        return db_check(db, error);
    if (db->mode == DB_READ)
        switch_to_private_copy(db);
    g_autoptr(Db) model = db_new(":memory:", DB_CREATE);
    open_connection(model, SQLITE_OPEN_READWRITE, "");
    create_schema(model);
    return db_check(model, error) && migrate(db, model, error);
}

Db *db_open(const char *path, DbMode mode, GError **error)
{
    g_autoptr(Db) db = db_new(path, mode);
    const bool is_file = !g_str_equal(path, ":memory:") && !g_str_equal(path, DB_NAMELESS);
    if (is_file && !db_file_open(&db->file, path, mode, error))
        return NULL;
    if (is_file && mode == DB_READ) {
        connect_reader(db);
    } else {
        open_connection(db, SQLITE_OPEN_READWRITE, "");
        configure(db);
    }
    if (!prepare_schema(db, error))
        return NULL;
    /* FULL syncs the log at each commit, so a power cut loses no more than a kill does. */
    if (mode != DB_READ)
        db_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                      "PRAGMA journal_size_limit = 67108864");
    return upgrade_if_old(db, error) ? g_steal_pointer(&db) : NULL;
}

Db *db_open_temporary(const char *temporary, const char *path, GError **error)
{
    g_autoptr(Db) db = db_new(path, DB_CREATE);
    if (!db_file_open(&db->file, temporary, DB_WRITE, error))
        return NULL;
    open_connection(db, SQLITE_OPEN_READWRITE, "");
    configure(db);
    db_script(db, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    return prepare_schema(db, error) ? g_steal_pointer(&db) : NULL;
}

void db_close(Db *db)
{
    g_hash_table_unref(db->statements);
    sqlite3_close(db->handle);
    db_file_close(&db->file);
    g_clear_error(&db->failure);
    g_free(db->path);
    g_free(db);
}

/* Virtual tables go first: they take their shadow tables with them. */
static char *script_to_drop_everything(Db *db)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT group_concat(format('DROP %s IF EXISTS \"%w\";', type, name), '') FROM"
                 " (SELECT type, name FROM sqlite_schema WHERE type IN ('table', 'view')"
                 "  AND name NOT LIKE 'sqlite%' ORDER BY rootpage)",
                 DB_NO_ARGS);
    return db_next(db, rows) ? span_dup(db_text(rows, 0)) : NULL;
}

bool db_start_over(Db *db, GError **error)
{
    db_begin(db);
    g_autofree char *script = script_to_drop_everything(db);
    g_hash_table_remove_all(db->statements);
    db_script(db, script);
    create_schema(db);
    if (!db_commit(db, error))
        return false;
    db_script(db, "VACUUM");
    return db_check(db, error);
}

const char *db_path(const Db *db)
{
    return db->path;
}

sqlite3 *db_handle(Db *db)
{
    return db->handle;
}
