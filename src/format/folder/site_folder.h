/* A built site on disk, and which of its files a static server would give for a URL.
 *
 * No path that this module hands out lies outside the folder, whatever the URL says and wherever
 * symbolic links point. The folder is taken not to change while it is read. */
#pragma once

#include "web/url.h"

typedef struct SiteFolder SiteFolder;

/* `base_url` ends in a slash. A path that is no folder is a usage error. */
SiteFolder *site_folder_open(const char *path, const char *base_url, GError **error);
void site_folder_free(SiteFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SiteFolder, site_folder_free)

typedef enum {
    FOUND_NOTHING,
    FOUND_FILE,
    FOUND_FOLDER,    /* named without its final slash */
    FOUND_OUTSIDE,   /* a symbolic link leads out of the site */
    FOUND_FORBIDDEN, /* the system does not let us look */
} Found;

typedef struct {
    Found found;
    char *name; /* of a file, from the top of the folder and free of symbolic links: "a/b.html" */
    int64_t size;
    bool is_alias; /* the URL reaches it through a symbolic link or a doubled slash */
    const char *type;
} SiteFile;

/* The query is ignored, and "/docs/" stands for docs/index.html. */
SiteFile site_folder_find(const SiteFolder *folder, const Url *url);
void site_file_clear(SiteFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SiteFile, site_file_clear)

/* Puts at most `limit` bytes of a file that was found into `body`, and RESPONSE_PADDING zero bytes
 * after them. False, with errno set, if the file cannot be read. */
bool site_folder_read(const SiteFolder *folder, const SiteFile *file, size_t limit, GString *body);

/* Calls `each` with the URL of every HTML file, in the order of their names. A subfolder that
 * cannot be listed is reported too, so that it is not passed over in silence. */
typedef void SitePageFn(const char *name, const char *url, void *user);
void site_folder_each_page(const SiteFolder *folder, SitePageFn *each, void *user);
