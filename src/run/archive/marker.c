#include "run/archive/marker.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Written whole by one call, and always of one size, so that a kill cannot leave half of it. Its
 * numbers need not be portable: on another machine the inode differs anyway. */
typedef struct {
    char run[64];
    uint64_t inode;
    int64_t number;
    int64_t length;
} Marker;

static char *path_of(const char *first)
{
    g_autofree char *folder = g_path_get_dirname(first);
    g_autofree char *name = g_path_get_basename(first);
    return g_strdup_printf("%s/.%s.writer", folder, name);
}

static uint64_t inode_of(Db *db)
{
    struct stat file;
    return stat(db_path(db), &file) == 0 ? file.st_ino : 0;
}

bool marker_write(Db *db, const WarcState *committed, GError **error)
{
    Marker marker = {
        .inode = inode_of(db), .number = committed->number, .length = committed->length};
    g_strlcpy(marker.run, committed->run, sizeof marker.run);
    g_autofree char *path = path_of(committed->first);
    const int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    const bool written = (fd >= 0 && write(fd, &marker, sizeof marker) == (ssize_t)sizeof marker) ||
                         error_failed(error, "cannot write %s: %s", path, g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return written;
}

static bool read_marker(const char *path, const char *run, Marker *marker)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return false;
    const bool is_whole = read(fd, marker, sizeof *marker) == (ssize_t)sizeof *marker;
    close(fd);
    return is_whole && strncmp(marker->run, run, sizeof marker->run) == 0;
}

bool marker_names(Db *db, const WarcState *state)
{
    g_autofree char *path = path_of(state->first);
    Marker marker;
    return read_marker(path, state->run, &marker) && marker.inode == inode_of(db) &&
           (state->number != marker.number ? state->number > marker.number
                                           : state->length >= marker.length);
}

void marker_remove(const char *first, const char *run)
{
    g_autofree char *path = path_of(first);
    Marker marker;
    if (read_marker(path, run, &marker))
        unlink(path);
}
