#include "store/db/db_failure.h"

#include <errno.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/statvfs.h>

static uint64_t free_bytes(const char *path)
{
    struct statvfs disk;
    return statvfs(path, &disk) == 0 ? (uint64_t)disk.f_bavail * disk.f_frsize : UINT64_MAX;
}

static char *temporary_folder(sqlite3 *handle)
{
    char *name = NULL;
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_TEMPFILENAME, (void *)&name);
    char *folder = g_path_get_dirname(name ? name : "");
    sqlite3_free(name);
    return folder;
}

/* SQLite does not say which file it could not write, so the disk with less room is blamed. */
static char *describe_full_disk(sqlite3 *handle, const char *path)
{
    g_autofree char *folder = temporary_folder(handle);
    if (free_bytes(folder) >= free_bytes(sqlite3_db_filename(handle, "main")))
        return g_strdup_printf("cannot write %s: %s", path, g_strerror(ENOSPC));
    return g_strdup_printf("cannot use a temporary file in %s (set TMPDIR for another folder): %s",
                           folder, g_strerror(ENOSPC));
}

/* The errno of the failure. After a failed commit, only the file object of the database or of its
 * log still has it. */
static int system_error(sqlite3 *handle)
{
    int number = sqlite3_system_errno(handle);
    if (number == 0)
        sqlite3_file_control(handle, "main", SQLITE_FCNTL_LAST_ERRNO, &number);
    sqlite3_file *log = NULL;
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_JOURNAL_POINTER, (void *)&log);
    if (number == 0 && log && log->pMethods)
        log->pMethods->xFileControl(log, SQLITE_FCNTL_LAST_ERRNO, &number);
    return number;
}

static char *describe_system_error(sqlite3 *handle, const char *path)
{
    const int code = sqlite3_extended_errcode(handle);
    if (code == SQLITE_IOERR_GETTEMPPATH)
        return g_strdup("no folder for temporary files can be written; set TMPDIR to one");
    const bool writes = code == SQLITE_IOERR_WRITE || code == SQLITE_IOERR_FSYNC ||
                        code == SQLITE_IOERR_TRUNCATE || code == SQLITE_IOERR_SHMSIZE;
    const int number = system_error(handle);
    return g_strdup_printf("cannot %s %s: %s", writes ? "write" : "use", path,
                           number ? g_strerror(number) : sqlite3_errmsg(handle));
}

/* Our statements match our schema, so "no such table" means that somebody dropped or altered
 * one. */
static bool shows_damage(int code, const char *message)
{
    return code == SQLITE_CORRUPT || code == SQLITE_NOTADB ||
           (code == SQLITE_ERROR &&
            (g_str_has_prefix(message, "no such ") || g_str_equal(message, "malformed JSON")));
}

char *db_failure_describe(sqlite3 *handle, const char *path)
{
    const int code = sqlite3_errcode(handle);
    const char *message = sqlite3_errmsg(handle);
    if (shows_damage(code, message))
        return g_strdup_printf(DB_DAMAGE_FORMAT, path, message);
    switch (code) {
    case SQLITE_FULL:
        return describe_full_disk(handle, path);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        return describe_system_error(handle, path);
    case SQLITE_BUSY:
        return g_strdup_printf("%s is in use: another program keeps it locked", path);
    case SQLITE_READONLY:
        return g_strdup_printf("cannot write %s: its -wal or -shm file is read-only", path);
    default:
        return g_strdup_printf("%s: %s", path, message);
    }
}
