/* Answers the requests of a folder's crawl from disk, as a static server would. */
#pragma once

#include "crawl/settings.h"
#include "format/folder/site_folder.h"
#include "net/fetch.h"

typedef struct FolderServer FolderServer;

FolderServer *folder_server_new(const Settings *settings, const FetchCallbacks *callbacks,
                                GError **error);
void folder_server_free(FolderServer *server);

/* Takes the place of fetcher_start(), but has made all the callbacks when it returns. */
void folder_server_respond(FolderServer *server, const Request *request);

const SiteFolder *folder_server_site(const FolderServer *server);

/* Whether this run has read the file of that name as a page. */
bool folder_server_has_read(const FolderServer *server, const char *name);
