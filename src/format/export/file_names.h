/* Paths for pages that are safe and distinct on any file system, whatever their URLs:
 *
 *     https://example.org/Guide/Start.html  example.org/guide/start.md
 *     https://example.org/guide/            example.org/guide/index.md
 *     https://example.org/list?page=2       example.org/list_page_2+HASH.md
 *
 * A name gets a hash of the URL if it has lost more than letter case, or if it is taken. */
#pragma once

#include "web/url.h"

/* In bytes. Windows allows 260 in all, and the user's folder needs some. */
#define FILE_NAMES_MAX_PATH 200

typedef struct FileNames FileNames;

FileNames *file_names_new(void);
void file_names_free(FileNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileNames, file_names_free)

/* A relative path that ends in ".md". The caller frees it. */
char *file_names_take(FileNames *names, const Url *url);
