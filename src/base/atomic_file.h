/* A temporary file beside the one that it is to replace. Unless it is published it is removed,
 * also when a signal that the program does not handle ends it. After a kill, the next temporary
 * file in that folder removes it. Failures set errno. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct AtomicFile AtomicFile;

/* The temporary file takes on the permissions of a file already at `path`; a symbolic link there is
 * followed, not replaced. */
AtomicFile *atomic_file_open(const char *path);

/* Open for writing, and closed by atomic_file_free(). */
int atomic_file_descriptor(const AtomicFile *atomic);

/* The temporary name, for a library that opens files itself. */
const char *atomic_file_path(const AtomicFile *atomic);

/* Whether the two are to replace the same file. */
bool atomic_file_same_target(const AtomicFile *a, const AtomicFile *b);

bool atomic_file_publish(AtomicFile *atomic);

void atomic_file_free(AtomicFile *atomic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AtomicFile, atomic_file_free)

/* For a program that must end at once. Safe in a signal handler. */
void atomic_file_remove_all(void);
