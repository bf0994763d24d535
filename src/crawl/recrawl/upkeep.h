/* What is known of a URL only grows, until a recrawl finds a link or a sitemap's entry gone. Then
 * depths or listings are worked out anew, and what nothing leads to any more is withdrawn. Each is
 * a pass over the whole crawl, so it waits for a lull; that it is due is stored, and survives a
 * kill. */
#pragma once

#include "crawl/core.h"

typedef struct Upkeep Upkeep;

Upkeep *upkeep_new(Db *db);
void upkeep_free(Upkeep *upkeep);
void upkeep_flush(Crawl *crawl);

/* A page has links for the first time, or with `replaced`, others than it had. */
void upkeep_note_links(Crawl *crawl, UrlId page, bool replaced);

/* The same for a sitemap's entries. */
void upkeep_note_listing(Crawl *crawl, bool replaced);

/* robots.txt forbade this URL, and may have changed. It is asked again in the next lull. */
void upkeep_note_forbidden(Crawl *crawl, UrlId id);

/* When upkeep_work() has something to do, or USEC_NEVER. */
Usec upkeep_time(const Crawl *crawl);
void upkeep_work(Crawl *crawl);
