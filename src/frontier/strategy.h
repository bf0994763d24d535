/* The order of a frontier. Every strategy is a rank: the least rank is crawled first, and among
 * equals the URL that was found first. The crawler and the simulator share these. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    STRATEGY_BFS,
    STRATEGY_DFS,
    STRATEGY_INDEGREE,
    STRATEGY_RANDOM,
    STRATEGY_OPIC,
} Strategy;

/* In the order of the enum, ending in NULL. */
extern const char *const strategy_names[];

/* What is known of a link when it is followed. */
typedef struct {
    int64_t depth;    /* of its target, by the best path known */
    int64_t sequence; /* grows with every URL found */
    double cash;      /* OPIC: the source's cash over its number of links; 1 for a seed */
    double clock;     /* the rank of the URL last taken from this frontier, or 0 */
} FoundLink;

/* URLs that the trap rules doubt come after all others, whatever the strategy. */
#define POSTPONED_RANK 2e15

static inline bool rank_is_postponed(double rank)
{
    return rank >= POSTPONED_RANK;
}

/* They go in the order of a hash of the URL, so that the first of them are a fair sample. */
static inline double rank_postponed(uint64_t hash)
{
    return POSTPONED_RANK + (uint32_t)hash;
}

/* The rank of a URL that joins the frontier. */
double strategy_first_rank(Strategy strategy, const FoundLink *link, GRand *random);

/* The rank of a waiting URL after one more link to it. */
double strategy_next_rank(Strategy strategy, double rank, const FoundLink *link);

/* Whether every further link changes a waiting URL's rank. */
bool strategy_counts_links(Strategy strategy);

/* The cash that a URL taken at `rank` hands to its links. */
double strategy_cash(Strategy strategy, double rank);
