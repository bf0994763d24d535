/* The one way in for URLs, and the one place where their rows change state.
 *
 * What is known of a URL only grows: its depth falls and its flags gather. So a stale Seen can
 * cause a needless look at the row, but never a missed one. */
#pragma once

#include "crawl/core.h"

/* How a URL was come upon. */
typedef struct {
    uint32_t depth;
    UrlId parent;
    unsigned flags;
    unsigned hops;
    double cash; /* see FoundLink; 0 unless it is a link that counts for the ranks */
    unsigned flags_if_new;
} Arrival;

/* A URL's id, depth and lower flags, in one word for the memos. Here URL_DUE marks any URL that may
 * still have a turn to come. */
typedef uint64_t Seen;

enum {
    SEEN_FLAGS_SHIFT = 28,
    SEEN_DEPTH_SHIFT = 44
};

static inline unsigned seen_flags(uint64_t flags)
{
    return flags & ((1U << (SEEN_DEPTH_SHIFT - SEEN_FLAGS_SHIFT)) - 1);
}

static inline UrlId seen_id(Seen seen)
{
    return (UrlId)(seen & SCHEMA_MAX_ID);
}

/* Whether admitting the URL again could change nothing. */
static inline bool seen_covers(const Crawl *crawl, Seen seen, const Arrival *arrival)
{
    const unsigned flags = seen_flags(seen >> SEEN_FLAGS_SHIFT);
    return arrival->depth >= seen >> SEEN_DEPTH_SHIFT && (arrival->flags & ~flags) == 0 &&
           !(crawl->counts_links && flags & URL_DUE && arrival->cash > 0);
}

typedef struct {
    Seen seen;
    bool is_new;
} Admitted;

/* The URL without its session and tracking parameters; it lasts until the next call. One that
 * already has a row stays as it is, so that a crawl begun under other rules keeps its links. */
Url admit_normalize(Crawl *crawl, Referrer *referrer, const Url *url);

/* Normalizes the URL, as far as that needs no referrer. */
Admitted admit(Crawl *crawl, const Url *found, const Arrival *arrival);

/* The same for a URL that has a row. */
void admit_by_id(Crawl *crawl, UrlId id, const Arrival *arrival);

/* Asks the rules again about a URL that was skipped or only probed. */
void admit_again(Crawl *crawl, UrlId id);

/* Queues a URL afresh, forgetting its answer. */
void admit_anew(Crawl *crawl, UrlId id, unsigned more_flags);

/* Skips a URL for that reason, forgetting its response. With REASON_UNLINKED it also forgets how
 * the URL was come upon, and only a new arrival brings it back. */
void admit_withdraw(Crawl *crawl, UrlId id, Reason reason);

/* Gives a waiting URL the rank that a new one would have. */
void admit_rank_anew(Crawl *crawl, UrlId id);

/* Starts the memos anew: due if a depth is ever raised. */
void admit_forget_seen(Crawl *crawl);

bool admit_find(Crawl *crawl, const Url *url, UrlRow *row);

/* Whether it has a row, which the memo can mostly tell by itself. */
bool admit_knows(Crawl *crawl, const Url *url);

/* Writes a row, and keeps the counts of its host and the crawl in step. */
void admit_update(Crawl *crawl, Site *site, const UrlRow *before, const UrlRow *after);

/* One click further, unless that is unknown. */
static inline uint32_t depth_after(uint32_t depth, LinkKind kind)
{
    return kind == LINK_REDIRECT || depth >= DEPTH_UNKNOWN - 1 ? depth : depth + 1;
}
