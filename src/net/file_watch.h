/* Notices that a file of settings, such as resolv.conf, was edited, replaced, made or removed. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    const char *path;
    struct stat seen; /* zeroed while there is no such file */
} FileWatch;

/* Borrows `path`. */
FileWatch file_watch_begin(const char *path);

/* Since the last call. */
bool file_watch_has_changed(FileWatch *watch);
