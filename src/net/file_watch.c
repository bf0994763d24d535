#include "net/file_watch.h"

FileWatch file_watch_begin(const char *path)
{
    FileWatch watch = {.path = path};
    if (stat(path, &watch.seen) != 0)
        watch.seen = (struct stat){0};
    return watch;
}

bool file_watch_has_changed(FileWatch *watch)
{
    const struct stat before = watch->seen;
    *watch = file_watch_begin(watch->path);
    const struct stat *now = &watch->seen;
    return now->st_dev != before.st_dev || now->st_ino != before.st_ino ||
           now->st_size != before.st_size || now->st_ctim.tv_sec != before.st_ctim.tv_sec ||
           now->st_ctim.tv_nsec != before.st_ctim.tv_nsec;
}
