#include "store/search/cache.h"

#include "base/atomic_file.h"

#include <sys/stat.h>
#include <unistd.h>

/* The file is replaced and removed without asking, so its name must be one that no user would
 * choose. */
static char *cache_path(const Db *db)
{
    return g_strconcat(db_path(db), ".evcrawl-index", NULL);
}

/* Copies the connection's temporary tables to the file at `path`, or from it. */
static bool copy(Db *db, const char *path, bool to_file)
{
    /* A name that starts with a folder is never taken for a URI. */
    g_autofree char *name = g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
    sqlite3 *file = NULL;
    sqlite3_backup *backup = NULL;
    const int flags = to_file ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    if (sqlite3_open_v2(name, &file, flags, NULL) == SQLITE_OK &&
        sqlite3_exec(file, "PRAGMA journal_mode = OFF", NULL, NULL, NULL) == SQLITE_OK)
        backup = to_file ? sqlite3_backup_init(file, "main", db_handle(db), "temp")
                         : sqlite3_backup_init(db_handle(db), "temp", file, "main");
    const bool copied = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    sqlite3_backup_finish(backup);
    sqlite3_close(file);
    return copied;
}

/* The file holds the crawl's words, so it gets the database's permissions. */
void search_cache_save(Db *db)
{
    g_autofree char *path = cache_path(db);
    struct stat original;
    g_autoptr(AtomicFile) atomic =
        stat(db_path(db), &original) == 0 ? atomic_file_open(path) : NULL;
    if (atomic && fchmod(atomic_file_descriptor(atomic), original.st_mode & DEFFILEMODE) == 0 &&
        copy(db, atomic_file_path(atomic), true) && db_has_other_writer(db))
        atomic_file_publish(atomic);
}

void search_cache_load(Db *db)
{
    g_autofree char *path = cache_path(db);
    copy(db, path, false);
}

void search_cache_remove(const Db *db)
{
    g_autofree char *path = cache_path(db);
    unlink(path);
}
