#include "crawl/parts/ranker.h"

/* Sitemaps are read once the pages that links lead to are done. */
#define SITEMAP_RANK 1e15

Ranker ranker_new(Strategy strategy)
{
    return (Ranker){strategy, strategy_counts_links(strategy), g_hash_table_new(NULL, NULL),
                    g_rand_new()};
}

void ranker_clear(Ranker *ranker)
{
    g_hash_table_unref(ranker->counted);
    g_rand_free(ranker->random);
}

void ranker_begin_page(Ranker *ranker)
{
    g_hash_table_remove_all(ranker->counted);
}

static bool is_first_link_of_page(Ranker *ranker, UrlId id)
{
    return ranker->strategy != STRATEGY_INDEGREE ||
           g_hash_table_add(ranker->counted, GUINT_TO_POINTER(id));
}

void ranker_note_new_url(Ranker *ranker, UrlId id)
{
    is_first_link_of_page(ranker, id);
}

static FoundLink link_to(const UrlRow *row, double clock, double cash)
{
    return (FoundLink){.depth = row->depth, .sequence = row->id, .cash = cash, .clock = clock};
}

double ranker_first_rank(Ranker *ranker, const UrlRow *row, double clock, double cash)
{
    if (row->flags & URL_SITEMAP)
        return SITEMAP_RANK;
    const FoundLink link = link_to(row, clock, cash);
    return strategy_first_rank(ranker->strategy, &link, ranker->random);
}

bool ranker_counts_link(Ranker *ranker, const UrlRow *row, uint32_t depth, double cash)
{
    return ranker->counts_links ? cash > 0 && is_first_link_of_page(ranker, row->id)
                                : depth < row->depth;
}

double ranker_next_rank(const Ranker *ranker, const UrlRow *row, double clock, double cash)
{
    const FoundLink link = link_to(row, clock, cash);
    return strategy_next_rank(ranker->strategy, row->rank, &link);
}
