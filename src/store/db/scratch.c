#include "store/db/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* Returns an errno value, or 0. */
static int map_file(Scratch *scratch, int fd, size_t size)
{
    /* A full disk must show now: later it would be a SIGBUS. */
    const int cause = posix_fallocate(fd, 0, (off_t)size);
    if (cause)
        return cause;
    void *data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (data == MAP_FAILED)
        return errno;
    *scratch = (Scratch){data, size};
    return 0;
}

int scratch_open_file(Db *db)
{
    g_autofree char *path = g_strconcat(db_path(db), "-XXXXXX", NULL);
    const int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0)
        db_fail(db, g_strerror(errno));
    else
        unlink(path);
    return fd;
}

bool scratch_open(Scratch *scratch, Db *db, size_t size)
{
    *scratch = (Scratch){0};
    const int fd = scratch_open_file(db);
    if (fd < 0)
        return false;
    const int cause = map_file(scratch, fd, size);
    close(fd);
    if (cause)
        db_fail(db, g_strerror(cause));
    return cause == 0;
}

void scratch_close(Scratch *scratch)
{
    if (scratch->data)
        munmap(scratch->data, scratch->size);
    *scratch = (Scratch){0};
}
