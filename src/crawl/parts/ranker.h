/* Gives each waiting URL its place in its host's queue, by --strategy: see frontier/strategy.h.
 * `clock` and `cash` are those of FoundLink. */
#pragma once

#include "frontier/strategy.h"
#include "store/urls.h"

typedef struct {
    Strategy strategy;
    bool counts_links;   /* every further link to a waiting URL changes its rank */
    GHashTable *counted; /* the URLs whose in-degree the current page has raised */
    GRand *random;
} Ranker;

Ranker ranker_new(Strategy strategy);
void ranker_clear(Ranker *ranker);

/* A page raises a URL's in-degree once, however often it links there. */
void ranker_begin_page(Ranker *ranker);
void ranker_note_new_url(Ranker *ranker, UrlId id);

double ranker_first_rank(Ranker *ranker, const UrlRow *row, double clock, double cash);

/* Whether one more link to a waiting URL, which would put it at `depth`, changes its rank. */
bool ranker_counts_link(Ranker *ranker, const UrlRow *row, uint32_t depth, double cash);
double ranker_next_rank(const Ranker *ranker, const UrlRow *row, double clock, double cash);
