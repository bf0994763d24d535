/* A temporary file beside the one that it is to replace. Unless it is published it is removed,
 * also when a signal that the program does not handle ends it. Failures set errno. */
#pragma once

#include <stdbool.h>

typedef struct Draft Draft;

/* `fd` gets a descriptor for writing, which is the caller's to close. The draft takes on the
 * permissions of a file already at `path`; a symbolic link there is followed, not replaced. */
Draft *draft_open(const char *path, int *fd);

/* The temporary name, for a library that opens files itself. */
const char *draft_path(const Draft *draft);

/* Whether the two are to replace the same file. */
bool draft_same_target(const Draft *a, const Draft *b);

bool draft_publish(Draft *draft);

void draft_free(Draft *draft);
