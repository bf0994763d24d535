/* A requisite is what a page needs in order to be shown: an image, a script, a style, a font. It is
 * no page: it spends no budget and is no node of the graph. This stage reads the requisites that
 * name further ones, which are stylesheets and manifests. */
#pragma once

#include "crawl/pipeline/state.h"
#include "web/resources/list.h"

/* Whether the crawl reads the body of this response for the resources that it names. */
bool requisites_are_named_by(const Crawl *crawl, const Url *url, const Response *response);

/* NULL if it does not. `*cut` is set if some may be missing from the list. */
ResourceList *requisites_find(Crawl *crawl, const Job *job, const UrlRow *row,
                              const Response *response, Reason *cut);
