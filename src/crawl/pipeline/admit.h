/* The one way in for URLs, and the one place where their rows change state. A URL is looked up in
 * the seen set; what is new about it is merged into its row; and the rules say whether it is queued
 * or skipped. */
#pragma once

#include "crawl/pipeline/state.h"

/* How a URL was found. */
typedef struct {
    uint32_t depth;
    UrlId parent;
    unsigned flags;
    unsigned hops;
    double cash; /* see FoundLink; 0 unless it is a link that counts for the ranks */
    unsigned flags_if_new;
} Arrival;

/* Whether admitting the URL again could change nothing. */
static inline bool admit_is_needless(const Crawl *crawl, Seen seen, const Arrival *arrival)
{
    const bool would_rerank =
        crawl->ranker.counts_links && seen_flags(seen) & URL_DUE && arrival->cash > 0;
    return arrival->depth >= seen_depth(seen) && (arrival->flags & ~seen_flags(seen)) == 0 &&
           !would_rerank;
}

typedef struct {
    Seen seen;
    bool is_new;
} Admitted;

/* The URL without its session and tracking parameters; it lasts until the next call. One that
 * already has a row stays as it is, so that a crawl begun under other rules keeps its links. */
Url admit_normalize(Crawl *crawl, Referrer *referrer, const Url *url);

/* The same for a URL that arrives with these flags. A requisite that is kept for a replay keeps its
 * tracking parameters, since the replay will ask for it as the page spells it. */
Url admit_normalize_as(Crawl *crawl, Referrer *referrer, const Url *url, unsigned flags);

/* Normalizes the URL, as far as that needs no referrer. */
Admitted admit(Crawl *crawl, const Url *found, const Arrival *arrival);

/* The same for a URL that has a row. */
void admit_by_id(Crawl *crawl, UrlId id, const Arrival *arrival);

/* Asks the rules again about a URL that was skipped or only probed. */
void admit_reconsider(Crawl *crawl, UrlId id);

/* Queues a URL afresh, forgetting its response. */
void admit_requeue(Crawl *crawl, UrlId id, unsigned more_flags);

/* Skips a URL for that reason, forgetting its response. With REASON_UNLINKED it also forgets how
 * the URL was found, and only a new arrival brings it back. */
void admit_withdraw(Crawl *crawl, UrlId id, Reason reason);

/* Gives a waiting URL the rank that a new one would have. */
void admit_reset_rank(Crawl *crawl, UrlId id);

bool admit_find(Crawl *crawl, const Url *url, UrlRow *row);

/* Writes a row, and keeps the counts of its host and the crawl in step. */
void admit_update(Crawl *crawl, Host *host, const UrlRow *before, const UrlRow *after);

/* One click further, unless that is unknown. */
static inline uint32_t depth_after(uint32_t depth, LinkKind kind)
{
    return kind == LINK_REDIRECT || depth >= DEPTH_UNKNOWN - 1 ? depth : depth + 1;
}
