/* PageRank by blocks (Kamvar, Haveliwala, Manning and Golub, 2003): a page's PageRank among the
 * pages of its host, times the PageRank of that host. An edge between hosts weighs as much local
 * rank as their pages' links would carry. */
#pragma once

#include "graph/graph.h"

typedef struct {
    uint32_t count;
    uint32_t *of; /* each node's block, from 0; no block is empty */
} Blocks;

/* Nodes with equal keys share a block. Keys are small numbers, such as the ids of hosts. */
Blocks blocks_new(const uint32_t *keys, uint32_t node_count);
void blocks_clear(Blocks *blocks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Blocks, blocks_clear)

/* By node; the sum is 1. With one block, or one for each node, it equals PageRank. */
double *block_rank_of(const Graph *graph, const Blocks *blocks);
