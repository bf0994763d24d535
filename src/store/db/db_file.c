#include "store/db/db_file.h"

#include "base/error.h"
#include "store/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* The writer holds a lock on this byte, far from those that SQLite locks. */
#define WRITER_LOCK_OFFSET ((off_t)1 << 62)

/* Where SQLite's file header keeps what we need. */
enum {
    HEADER_SIZE = 100,
    HEADER_USER_VERSION = 60,
    HEADER_APPLICATION_ID = 68
};

static const char *const log_suffixes[] = {"-wal", "-shm", "-journal"};

static char *real_path_of(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? real : g_strdup(path);
}

void db_file_remove_logs(const char *path)
{
    g_autofree char *real = real_path_of(path);
    for (size_t i = 0; i < G_N_ELEMENTS(log_suffixes); i++) {
        g_autofree char *name = g_strconcat(real, log_suffixes[i], NULL);
        unlink(name);
    }
}

static bool names_file(const char *path, const struct stat *file)
{
    struct stat named;
    return stat(path, &named) == 0 && named.st_dev == file->st_dev && named.st_ino == file->st_ino;
}

bool db_file_owns(const char *path, const struct stat *other)
{
    g_autofree char *real = real_path_of(path);
    for (size_t i = 0; i < G_N_ELEMENTS(log_suffixes); i++) {
        g_autofree char *name = g_strconcat(real, log_suffixes[i], NULL);
        if (names_file(name, other))
            return true;
    }
    return names_file(real, other);
}

static struct flock writer_lock(void)
{
    return (struct flock){.l_type = F_WRLCK, .l_start = WRITER_LOCK_OFFSET, .l_len = 1};
}

bool db_file_has_other_writer(const DbFile *file)
{
    struct flock lock = writer_lock();
    return fcntl(file->fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static bool lock_for_writing(const DbFile *file, const char *path, GError **error)
{
    struct flock lock = writer_lock();
    if (fcntl(file->fd, F_OFD_SETLK, &lock) == 0)
        return true;
    return errno == EAGAIN || errno == EACCES
               ? error_failed(error, "%s is in use: another evcrawl is writing to it", path)
               : error_failed(error, "cannot lock %s: %s", path, g_strerror(errno));
}

bool db_file_check_identity(const char *path, int64_t application_id, int64_t version,
                            GError **error)
{
    if (application_id != SCHEMA_APPLICATION_ID)
        return error_failed(error, "%s is not an evcrawl database; name another file with --db",
                            path);
    if (version > SCHEMA_VERSION)
        return error_failed(error,
                            "%s has format %d, from a newer evcrawl; this one reads up to %d", path,
                            (int)version, SCHEMA_VERSION);
    return true;
}

static int64_t header_number(const uint8_t *header, size_t offset)
{
    uint32_t number = 0;
    memcpy(&number, header + offset, sizeof number);
    return GUINT32_FROM_BE(number);
}

/* Reads the header without SQLite, which may run recovery on another program's database just by
 * opening it. */
static bool check_header(const DbFile *file, const char *path, GError **error)
{
    uint8_t header[HEADER_SIZE] = {0};
    const ssize_t length = pread(file->fd, header, sizeof header, 0);
    if (length < 0)
        return error_failed(error, "cannot read %s: %s", path, g_strerror(errno));
    if (length == 0)
        return true;
    const bool sqlite = memcmp(header, "SQLite format 3", sizeof "SQLite format 3") == 0;
    return db_file_check_identity(path, sqlite ? header_number(header, HEADER_APPLICATION_ID) : 0,
                                  header_number(header, HEADER_USER_VERSION), error);
}

static bool may_write_beside(const DbFile *file)
{
    g_autofree char *folder = g_path_get_dirname(file->real_path);
    return access(folder, W_OK) == 0;
}

bool db_file_open(DbFile *file, const char *path, DbMode mode, GError **error)
{
    static const int flags[] = {
        [DB_READ] = O_RDONLY, [DB_WRITE] = O_RDWR, [DB_CREATE] = O_RDWR | O_CREAT};
    *file = (DbFile){.fd = open(path, flags[mode] | O_CLOEXEC | O_NONBLOCK, DEFFILEMODE)};
    if (file->fd < 0 && errno == ENOENT && mode != DB_CREATE)
        return error_failed(
            error, "%s does not exist; run 'evcrawl crawl URL', or name a database with --db",
            path);
    if (file->fd < 0)
        return error_failed(error, "cannot %s %s: %s", mode == DB_READ ? "read" : "write", path,
                            g_strerror(errno));
    struct stat status;
    if (fstat(file->fd, &status) == 0 && !S_ISREG(status.st_mode))
        return error_failed(error, "cannot use %s: %s", path,
                            S_ISDIR(status.st_mode) ? g_strerror(EISDIR)
                                                    : "it is no ordinary file");
    file->real_path = real_path_of(path);
    file->wal_path = g_strconcat(file->real_path, "-wal", NULL);

    if (mode != DB_READ && !may_write_beside(file))
        return error_failed(error, "cannot write %s: its log needs a folder that is not read-only",
                            path);
    if (mode != DB_READ && !lock_for_writing(file, path, error))
        return false;
    if (mode == DB_CREATE && lseek(file->fd, 0, SEEK_END) == 0)
        db_file_remove_logs(path);
    return check_header(file, path, error);
}

void db_file_close(DbFile *file)
{
    if (file->fd >= 0)
        close(file->fd);
    g_free(file->real_path);
    g_free(file->wal_path);
}

/* A file marked read-only counts as such even for root. Its logs would get the same permissions,
 * and would then lock its owner out. */
bool db_file_is_writable(const DbFile *file)
{
    struct stat status;
    return fstat(file->fd, &status) == 0 && status.st_mode & S_IWUSR &&
           access(file->real_path, W_OK) == 0 && may_write_beside(file);
}

void db_file_note_state(DbFile *file)
{
    file->seen = file->seen_wal = (struct stat){0};
    fstat(file->fd, &file->seen);
    stat(file->wal_path, &file->seen_wal);
}

/* Empty logs count as equal whatever their time, since other readers make and remove them. */
static bool differs(const struct stat *a, const struct stat *b)
{
    return a->st_size != b->st_size ||
           (a->st_size > 0 && memcmp(&a->st_mtim, &b->st_mtim, sizeof a->st_mtim) != 0);
}

bool db_file_has_changed(const DbFile *file)
{
    DbFile now = *file;
    db_file_note_state(&now);
    return differs(&file->seen, &now.seen) || differs(&file->seen_wal, &now.seen_wal);
}
