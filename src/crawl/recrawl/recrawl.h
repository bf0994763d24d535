/* Keeps a crawl fresh, as an extension. Every crawl has it, since a plain resume finishes the
 * visits that an interrupted `recrawl` had queued. */
#pragma once

#include "crawl/recrawl/mode.h"
#include "crawl/setup.h"

typedef struct Recrawl Recrawl;

Recrawl *recrawl_attach(Crawl *crawl, unsigned mode);

/* Has a known URL visited next at its host, outside the budget. False if it is unknown or skipped.
 */
bool recrawl_make_due(Recrawl *recrawl, const Url *url);
