#include "format/warc/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WRITE_BYTES = 1024 * 1024,
    WARCINFO_BYTES_MAX = 512,
    OPEN_FLAGS = O_RDWR | O_CLOEXEC | O_NONBLOCK,
};

static size_t length_of_extension(const char *path)
{
    static const char *const extensions[] = {".warc.gz", ".warc", ".gz"};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
        if (g_str_has_suffix(path, extensions[i]))
            return strlen(extensions[i]);
    return 0;
}

char *warc_file_name(const char *first, int64_t number)
{
    if (number == 0)
        return g_strdup(first);
    const size_t stem = strlen(first) - length_of_extension(first);
    return g_strdup_printf("%.*s-%05" G_GINT64_FORMAT "%s", (int)stem, first, number, first + stem);
}

char *warc_index_name(const char *path)
{
    return g_strconcat(path, ".cdxj", NULL);
}

bool warc_name_is_gzip(const char *path)
{
    return !g_str_has_suffix(path, ".warc");
}

static bool holds_nothing(const char *path)
{
    struct stat status;
    return lstat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0);
}

bool warc_name_is_free(const char *path)
{
    g_autofree char *index = warc_index_name(path);
    return holds_nothing(path) && holds_nothing(index);
}

static bool cannot(const char *verb, const char *path, GError **error)
{
    return error_failed(error, "cannot %s %s: %s", verb, path, g_strerror(errno));
}

static WarcFile *file_new(const char *path, int fd)
{
    WarcFile *file = g_new(WarcFile, 1);
    *file = (WarcFile){.path = g_strdup(path), .fd = fd, .pending = g_string_new(NULL)};
    return file;
}

void warc_file_close(WarcFile *file)
{
    if (file->fd >= 0)
        close(file->fd);
    g_string_free(file->pending, true);
    g_free(file->path);
    g_free(file);
}

/* Locks the file and reads its length, which no other crawl can then change. */
static bool claim(WarcFile *file, GError **error)
{
    if (flock(file->fd, LOCK_EX | LOCK_NB) != 0)
        return errno == EWOULDBLOCK
                   ? error_failed(error, "%s is in use: another program has locked it", file->path)
                   : cannot("lock", file->path, error);
    file->written = file->synced = lseek(file->fd, 0, SEEK_END);
    return file->written >= 0 || cannot("read", file->path, error);
}

static bool sync_folder_of(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return cannot("open", folder, error);
    const bool synced = fsync(fd) == 0 || cannot("sync", folder, error);
    close(fd);
    return synced;
}

static bool claim_empty(WarcFile *file, GError **error)
{
    if (file->fd < 0)
        return cannot("create", file->path, error);
    if (!claim(file, error))
        return false;
    return file->written == 0 ? sync_folder_of(file->path, error)
                              : error_failed(error, "%s has been taken meanwhile", file->path);
}

WarcFile *warc_file_create(const char *path, GError **error)
{
    const int fd = open(path, OPEN_FLAGS | O_CREAT | O_NOFOLLOW, 0666);
    g_autoptr(WarcFile) file = file_new(path, fd);
    return claim_empty(file, error) ? g_steal_pointer(&file) : NULL;
}

static bool start_holds(const char *path, const char *text)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    char start[WARCINFO_BYTES_MAX];
    const ssize_t length = pread(fd, start, sizeof start, 0);
    close(fd);
    return length > 0 && memmem(start, (size_t)length, text, strlen(text));
}

bool warc_file_is_ours(const char *path)
{
    return start_holds(path, "\r\nsoftware: evcrawl/");
}

WarcFile *warc_file_reopen(const char *path, const WarcId *id, GError **error)
{
    if (!start_holds(path, id->text))
        return NULL;
    const int fd = open(path, OPEN_FLAGS);
    if (fd < 0) {
        cannot("open", path, error);
        return NULL;
    }
    g_autoptr(WarcFile) file = file_new(path, fd);
    return claim(file, error) ? g_steal_pointer(&file) : NULL;
}

static bool write_pending(WarcFile *file, GError **error)
{
    for (Span rest = span_of_string(file->pending); rest.length > 0;) {
        const ssize_t length = pwrite(file->fd, rest.data, rest.length, file->written);
        if (length < 0)
            return cannot("write", file->path, error);
        file->written += length;
        rest = span_slice(rest, (size_t)length, rest.length);
    }
    g_string_truncate(file->pending, 0);
    return true;
}

bool warc_file_drain(WarcFile *file, GError **error)
{
    if (file->pending->len < WRITE_BYTES)
        return true;
    const int64_t start = file->written;
    if (!write_pending(file, error))
        return false;
    /* Starts the write-back now, so that the next sync has little to wait for. */
    sync_file_range(file->fd, start, 0, SYNC_FILE_RANGE_WRITE);
    return true;
}

bool warc_file_sync(WarcFile *file, GError **error)
{
    if (!write_pending(file, error))
        return false;
    if (file->synced != file->written && fdatasync(file->fd) != 0)
        return cannot("write", file->path, error);
    file->synced = file->written;
    return true;
}

bool warc_file_cut(WarcFile *file, int64_t length, GError **error)
{
    if (ftruncate(file->fd, length) != 0)
        return cannot("shorten", file->path, error);
    g_string_truncate(file->pending, 0);
    file->written = length;
    return warc_file_sync(file, error);
}

bool warc_file_remove(const WarcFile *file, GError **error)
{
    g_autofree char *index = warc_index_name(file->path);
    if (unlink(index) != 0 && errno != ENOENT)
        return cannot("remove", index, error);
    return unlink(file->path) == 0 || cannot("remove", file->path, error);
}
