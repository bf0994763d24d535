/* Tells whether the later of two crawls met an outage, as crawl/recrawl/host_watch.h does for a
 * recrawl. A later response that would wipe out a good copy is held until all URLs of the input
 * have been compared. If most of a host's pages turned alike, their copies are kept.
 *
 * A new crawl of a site that is down gets no further than its start page, and a merge can ask for
 * no more pages. So if only one page can be compared, and the later crawl lost its links, that is
 * taken for an outage too. */
#pragma once

#include "store/merge/source.h"
#include "store/recrawl/failing.h"
#include "store/urls.h"

/* What one database got for a URL that it asked for. */
typedef struct {
    Db *db;
    const UrlRow *row; /* its id is that database's, and its host the output's */
    Usec time;
} Outcome;

typedef struct MergeWatch MergeWatch;

MergeWatch *merge_watch_new(const MergeSource *source);
void merge_watch_free(MergeWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MergeWatch, merge_watch_free)

/* Is told of each later outcome that is about to win. True if it must wait for the verdict. */
bool merge_watch_holds(MergeWatch *watch, const Outcome *later, const Outcome *earlier);

/* Gives each held URL, by its id in the input. `outage` is NULL if the later outcome stands. */
typedef void MergeVerdictFn(UrlId id, const Failing *outage, void *user);
void merge_watch_conclude(MergeWatch *watch, MergeVerdictFn *each, void *user);
