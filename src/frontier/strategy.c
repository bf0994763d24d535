#include "frontier/strategy.h"

#include <math.h>

const char *const strategy_names[] = {"bfs", "dfs", "indegree", "random", "opic", NULL};

/* Each waiting URL holds an exponential timer that starts when it arrives. Such timers have no
 * memory, so whenever one is taken all are equally likely to be next: this is a uniform draw at
 * every pop, which a plain random priority is not. */
static double exponential_timer(double clock, GRand *random)
{
    return clock - log(1 - g_rand_double(random));
}

double strategy_first_rank(Strategy strategy, const Referral *referral, GRand *random)
{
    switch (strategy) {
    case STRATEGY_DFS:
        return -(double)referral->sequence;
    case STRATEGY_RANDOM:
        return exponential_timer(referral->clock, random);
    case STRATEGY_BFS:
        return (double)referral->depth;
    default:
        return strategy_next_rank(strategy, 0, referral);
    }
}

double strategy_next_rank(Strategy strategy, double rank, const Referral *referral)
{
    switch (strategy) {
    case STRATEGY_BFS:
        return MIN(rank, (double)referral->depth);
    case STRATEGY_INDEGREE:
        return rank - 1;
    case STRATEGY_OPIC:
        return rank - referral->cash;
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
    return strategy == STRATEGY_OPIC ? -rank : 0;
}
