/* The random-crawl model of Bennouas and de Montgolfier (2006).
 *
 * Every page draws an in-degree and an out-degree from power laws. The discovery list holds each
 * page as often as its in-degree, shuffled. The crawl starts from a random page; to crawl a page is
 * to take as many entries off the list as its out-degree. They are its links, less loops and
 * repeats, and those not seen before join the frontier.
 *
 * With one seed, the degrees, the list and the start are the same under every strategy. */
#pragma once

#include "frontier/strategy.h"
#include "graph/degree_law.h"
#include "graph/graph.h"

#define MODEL_MAX_PAGES 50000000
#define MODEL_MAX_LIST 500000000

typedef struct {
    uint32_t pages;
    DegreeLaw in;
    DegreeLaw out;
    double linkless; /* the chance that a page has no links, whatever `out` says */
    uint32_t max_crawled;
    Strategy strategy;
    uint32_t seed;
} Model;

typedef enum {
    MODEL_FRONTIER_EMPTY,
    MODEL_LIST_EMPTY,
    MODEL_LIMIT_REACHED,
} ModelEnd;

#define MODEL_NOT_CRAWLED UINT32_MAX

/* The pages that the crawl came to know are its nodes, numbered as they were found. Node 0 is the
 * start. The arrays are by node. */
typedef struct {
    uint32_t known;
    uint32_t crawled;
    ModelEnd end;
    Adjacency links;
    uint32_t *positions; /* its place in the order of the crawl, or MODEL_NOT_CRAWLED */
    uint32_t *depths;    /* the fewest links from the start */
    Node *parents;       /* on such a path; NODE_NONE for the start */
} ModelCrawl;

/* A usage error if the discovery list would be longer than MODEL_MAX_LIST. */
ModelCrawl *model_crawl(const Model *model, GError **error);
void model_crawl_free(ModelCrawl *crawl);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelCrawl, model_crawl_free)
