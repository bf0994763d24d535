/* A temporary file beside the one that it is to replace. Unless it is published it is removed,
 * also when a signal that the program does not handle ends it. After a kill, the next draft in
 * that folder removes it. Failures set errno. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Draft Draft;

/* The draft takes on the permissions of a file already at `path`; a symbolic link there is
 * followed, not replaced. */
Draft *draft_open(const char *path);

/* Open for writing. The draft closes it. */
int draft_descriptor(const Draft *draft);

/* The temporary name, for a library that opens files itself. */
const char *draft_path(const Draft *draft);

/* Whether the two are to replace the same file. */
bool draft_same_target(const Draft *a, const Draft *b);

bool draft_publish(Draft *draft);

void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* For a program that must end at once. Safe in a signal handler. */
void draft_remove_all(void);
