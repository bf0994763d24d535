/* The database as a file, apart from SQLite: who may write it, whether it is ours, and the logs
 * beside it. */
#pragma once

#include "store/db/db.h"

#include <sys/stat.h>

typedef struct {
    /* Closing any descriptor of the file drops SQLite's locks, so this outlives the connection. */
    int fd;
    char *real_path; /* SQLite names its logs after this */
    char *wal_path;
    struct stat seen; /* this and the next are as of db_file_note_state() */
    struct stat seen_wal;
} DbFile;

/* Takes the writer's lock, unless `mode` is DB_READ. Whatever it returns, `file` must be closed. */
bool db_file_open(DbFile *file, const char *path, DbMode mode, GError **error);
void db_file_close(DbFile *file);

bool db_file_check_identity(const char *path, int64_t application_id, int64_t version,
                            GError **error);

bool db_file_has_other_writer(const DbFile *file);

/* Whether we may write the file, and make and remove logs beside it. */
bool db_file_is_writable(const DbFile *file);

void db_file_note_state(DbFile *file);
bool db_file_has_changed(const DbFile *file);

/* Call before a new database takes `path`. Otherwise SQLite would apply to it the logs of a deleted
 * database of that name, which a reader such as `serve` may still have open. */
void db_file_remove_logs(const char *path);

/* Whether `other` is the database at `path`, or one of its logs. */
bool db_file_owns(const char *path, const struct stat *other);
