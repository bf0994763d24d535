#include "frontier/strategy.h"

#include <math.h>

const char *const strategy_names[] = {"bfs", "dfs", "indegree", "random", "opic", NULL};

/* Each waiting URL gets an exponential timer that starts when it arrives. Such timers are
 * memoryless, so at every pop all waiting URLs are equally likely to be next. A plain random
 * priority would not do that: URLs that drew a bad one would wait behind ever more newcomers. */
static double exponential_timer(double clock, GRand *random)
{
    return clock - log(1 - g_rand_double(random));
}

double strategy_first_rank(Strategy strategy, const FoundLink *link, GRand *random)
{
    switch (strategy) {
    case STRATEGY_DFS:
        return -(double)link->sequence;
    case STRATEGY_RANDOM:
        return exponential_timer(link->clock, random);
    case STRATEGY_BFS:
        return (double)link->depth;
    default:
        return strategy_next_rank(strategy, 0, link);
    }
}

double strategy_next_rank(Strategy strategy, double rank, const FoundLink *link)
{
    if (rank_is_postponed(rank))
        return rank;
    switch (strategy) {
    case STRATEGY_BFS:
        return MIN(rank, (double)link->depth);
    case STRATEGY_INDEGREE:
        return rank - 1;
    case STRATEGY_OPIC:
        return rank - link->cash;
    default:
        return rank;
    }
}

bool strategy_counts_links(Strategy strategy)
{
    return strategy == STRATEGY_INDEGREE || strategy == STRATEGY_OPIC;
}

double strategy_cash(Strategy strategy, double rank)
{
    return strategy == STRATEGY_OPIC && !rank_is_postponed(rank) ? -rank : 0;
}
