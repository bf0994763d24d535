/* Corrects the crawl after a recrawl has found a link or a sitemap's entry gone: depths or listings
 * are worked out anew, and what nothing leads to any more is withdrawn. Each is a pass over the
 * whole crawl, so it waits for a lull, when nothing is being fetched. That a pass is due is stored,
 * and survives a kill. */
#pragma once

#include "crawl/recrawl/state.h"

Upkeep *upkeep_new(Db *db);
void upkeep_free(Upkeep *upkeep);
void upkeep_flush(Recrawl *recrawl);

/* A page has links for the first time, or with `replaced`, others than it had. */
void upkeep_note_links(Recrawl *recrawl, UrlId page, bool replaced);

/* The same for a sitemap's entries. */
void upkeep_note_listing(Recrawl *recrawl, bool replaced);

/* robots.txt forbade this URL, and may have changed. It is asked again in the next lull. */
void upkeep_note_forbidden(Recrawl *recrawl, UrlId id);

/* When upkeep_work() has something to do, or USEC_NEVER. */
Usec upkeep_time(const Recrawl *recrawl);
void upkeep_work(Recrawl *recrawl);
