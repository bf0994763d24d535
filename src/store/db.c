#include "store/db.h"

#include "base/error.h"
#include "base/log.h"
#include "store/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The writer holds a lock on this byte, far from those that SQLite locks. */
#define WRITER_LOCK_OFFSET ((off_t)1 << 62)
#define PAGE_SIZE_BYTES 8192
#define BUSY_TIMEOUT_MS 5000
#define INSTRUCTIONS_BETWEEN_TICKS 10000

/* Where SQLite's file header keeps what we need. */
enum {
    HEADER_SIZE = 100,
    HEADER_USER_VERSION = 60,
    HEADER_APPLICATION_ID = 68
};

struct Db {
    char *path;
    DbMode mode;
    /* Closing any descriptor of the file drops SQLite's locks, so this one outlives `handle`. */
    int fd;
    sqlite3 *handle;
    GHashTable *statements;
    GError *failure;
};

static const unsigned char schema_sql[] = {
#include "store/schema.inc"
};

void db_fail(Db *db, const char *message)
{
    if (!db->failure)
        error_set(&db->failure, ERROR_FAILED, "%s: %s", db->path, message);
}

static bool succeeded(Db *db, int code)
{
    if (code == SQLITE_OK || code == SQLITE_DONE || code == SQLITE_ROW)
        return true;
    const int cause = sqlite3_system_errno(db->handle);
    const bool has_cause = cause != 0 && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    g_autofree char *message =
        g_strjoin(": ", sqlite3_errmsg(db->handle), has_cause ? g_strerror(cause) : NULL, NULL);
    db_fail(db, message);
    return false;
}

bool db_check(const Db *db, GError **error)
{
    if (db->failure)
        g_propagate_error(error, g_error_copy(db->failure));
    return !db->failure;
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
        if (!succeeded(db, sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                              &statement, NULL)))
            return NULL;
        g_hash_table_insert(db->statements, (gpointer)sql, statement);
    }
    for (size_t i = 0; i < count; i++)
        succeeded(db, bind_value(statement, (int)i + 1, &values[i]));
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
    if (!db->failure)
        succeeded(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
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

static struct flock writer_lock(void)
{
    return (struct flock){.l_type = F_WRLCK, .l_start = WRITER_LOCK_OFFSET, .l_len = 1};
}

bool db_has_other_writer(const Db *db)
{
    struct flock lock = writer_lock();
    return fcntl(db->fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static bool check_identity(const Db *db, int64_t application_id, int64_t version, GError **error)
{
    if (application_id != SCHEMA_APPLICATION_ID)
        return error_failed(error, "%s is not an evcrawl database; name another file with --db",
                            db->path);
    if (version > SCHEMA_VERSION)
        return error_failed(error,
                            "%s has format %d, from a newer evcrawl; this one reads up to %d",
                            db->path, (int)version, SCHEMA_VERSION);
    return true;
}

static int64_t header_number(const uint8_t *header, size_t offset)
{
    uint32_t number = 0;
    memcpy(&number, header + offset, sizeof number);
    return GUINT32_FROM_BE(number);
}

void db_remove_orphaned_logs(const char *path)
{
    static const char *const suffixes[] = {"-wal", "-shm", "-journal"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *name = g_strconcat(path, suffixes[i], NULL);
        unlink(name);
    }
}

/* Reads the header ourselves, because merely opening a stranger's file, SQLite may recover it. */
static bool check_header(const Db *db, GError **error)
{
    uint8_t header[HEADER_SIZE] = {0};
    const ssize_t length = pread(db->fd, header, sizeof header, 0);
    if (length < 0)
        return error_failed(error, "cannot read %s: %s", db->path, g_strerror(errno));
    if (length == 0)
        return true;
    const bool sqlite = memcmp(header, "SQLite format 3", sizeof "SQLite format 3") == 0;
    return check_identity(db, sqlite ? header_number(header, HEADER_APPLICATION_ID) : 0,
                          header_number(header, HEADER_USER_VERSION), error);
}

static bool claim_file(Db *db, GError **error)
{
    static const int flags[] = {
        [DB_READ] = O_RDONLY, [DB_WRITE] = O_RDWR, [DB_CREATE] = O_RDWR | O_CREAT};
    db->fd = open(db->path, flags[db->mode] | O_CLOEXEC | O_NONBLOCK, 0666);
    if (db->fd < 0 && errno == ENOENT && db->mode != DB_CREATE)
        return error_failed(error,
                            "%s does not exist; run 'evcrawl crawl URL', or name a database "
                            "with --db",
                            db->path);
    if (db->fd < 0)
        return error_failed(error, "cannot open %s: %s", db->path, g_strerror(errno));

    struct flock lock = writer_lock();
    if (db->mode != DB_READ && fcntl(db->fd, F_OFD_SETLK, &lock) != 0)
        return errno == EAGAIN || errno == EACCES
                   ? error_failed(error, "%s is in use: another evcrawl is writing to it", db->path)
                   : error_failed(error, "cannot lock %s: %s", db->path, g_strerror(errno));
    if (db->mode == DB_CREATE && lseek(db->fd, 0, SEEK_END) == 0)
        db_remove_orphaned_logs(db->path);
    return check_header(db, error);
}

static void create_schema(Db *db)
{
    db_script(db, "PRAGMA application_id = " G_STRINGIFY(
                      SCHEMA_APPLICATION_ID) ";"
                                             "PRAGMA user_version = " G_STRINGIFY(SCHEMA_VERSION));
    db_script(db, (const char *)schema_sql);
}

static bool prepare_schema(Db *db, GError **error)
{
    const bool empty = db_scalar(db, "SELECT count(*) FROM sqlite_schema", DB_NO_ARGS) == 0;
    if (!db_check(db, error))
        return false;
    if (!empty)
        return check_identity(db, db_scalar(db, "PRAGMA application_id", DB_NO_ARGS),
                              db_scalar(db, "PRAGMA user_version", DB_NO_ARGS), error);
    if (db->mode != DB_CREATE)
        return error_failed(error, "%s holds no crawl yet", db->path);

    /* This comes before the switch to WAL, so that the file's own header says that it is ours. */
    db_begin(db);
    create_schema(db);
    return db_commit(db, error);
}

/* To read a WAL database SQLite makes files beside it: it cannot in an archive's folder, and those
 * of a write-protected file would keep writers out later. With none there, nobody is writing. */
static bool is_frozen(const Db *db)
{
    g_autofree char *folder = g_path_get_dirname(db->path);
    g_autofree char *wal = g_strconcat(db->path, "-wal", NULL);
    struct stat file;
    const bool write_protected = fstat(db->fd, &file) == 0 && !(file.st_mode & S_IWUSR);
    return db->mode == DB_READ && (write_protected || access(folder, W_OK) != 0) &&
           access(wal, F_OK) != 0;
}

static char *sqlite_name(const Db *db)
{
    if (db->fd < 0)
        return g_strdup(db->path);
    g_autofree char *escaped = g_uri_escape_string(db->path, NULL, FALSE);
    return g_strconcat("file:", escaped, is_frozen(db) ? "?immutable=1" : "", NULL);
}

static int tick(G_GNUC_UNUSED void *unused)
{
    log_tick();
    return 0;
}

static bool connect_sqlite(Db *db, GError **error)
{
    /* Only before its first use can SQLite be told to skip its locks and its accounting. */
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

    g_autofree char *name = sqlite_name(db);
    const int flags =
        SQLITE_OPEN_URI | (db->mode == DB_READ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
    if (!succeeded(db, sqlite3_open_v2(name, &db->handle, flags, NULL)))
        return db_check(db, error);
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    sqlite3_progress_handler(db->handle, INSTRUCTIONS_BETWEEN_TICKS, tick, NULL);
    db_script(db, "PRAGMA page_size = " G_STRINGIFY(
                      PAGE_SIZE_BYTES) ";"
                                       "PRAGMA cache_size = -32768; PRAGMA secure_delete = OFF");
    if (!prepare_schema(db, error))
        return false;
    if (db->mode != DB_READ)
        db_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                      "PRAGMA journal_size_limit = 67108864");
    return db_check(db, error);
}

static void finalize_statement(gpointer statement)
{
    sqlite3_finalize(statement);
}

Db *db_open(const char *path, DbMode mode, GError **error)
{
    g_autoptr(Db) db = g_new0(Db, 1);
    db->path = g_strdup(path);
    db->mode = mode;
    db->fd = -1;
    db->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement);
    if (!g_str_equal(path, ":memory:") && !claim_file(db, error))
        return NULL;
    return connect_sqlite(db, error) ? g_steal_pointer(&db) : NULL;
}

void db_close(Db *db)
{
    g_hash_table_unref(db->statements);
    sqlite3_close(db->handle);
    if (db->fd >= 0)
        close(db->fd);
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
