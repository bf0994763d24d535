/* Makes a folder's crawl begin at its index.html, and end with the HTML files that no link led to.
 */
#pragma once

#include "crawl/crawl.h"
#include "run/folder/folder_server.h"

/* Call once the crawl has started. The server is borrowed. */
void folder_seeds_attach(Crawl *crawl, const FolderServer *server);
