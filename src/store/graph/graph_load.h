/* A crawl's graph in memory, numbered as its source numbers it, for the measures of graph/. */
#pragma once

#include "graph/graph.h"
#include "store/graph/graph_source.h"

/* Never NULL. A failure is left in `db`, the source's database, for db_check(). */
Graph *graph_load(Db *db, GraphSource *source);

/* A new array, by node: its place in the order of the crawl, or NODE_NONE. */
uint32_t *graph_load_positions(const GraphSource *source);
