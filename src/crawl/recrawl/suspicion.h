/* Which responses to a revisit may be an outage in disguise, though they are whole and real. */
#pragma once

#include "crawl/recrawl/host_watch.h"
#include "crawl/recrawl/state.h"

/* True, with `turn` filled in, if the URL is newly gone, redirects to a new place, or has become a
 * page that bears no likeness to its copy. A changed page is read again into `content`. */
bool suspicion_falls_on(Recrawl *recrawl, const WatchedVisit *visit, const UrlRow *row,
                        const Response *response, Content *content, Turn *turn);
