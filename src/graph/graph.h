/* A directed graph as compact adjacency arrays: 8 bytes an edge and 8 a node, both directions
 * together. Nodes are numbered from 0. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t Node;

#define NODE_NONE UINT32_MAX
#define GRAPH_MAX_EDGES INT32_MAX

/* One list of nodes for each node: that of v is nodes[start[v]] up to nodes[start[v + 1]]. */
typedef struct {
    uint32_t *start;
    Node *nodes;
} Adjacency;

/* Every list is ascending, without repeats and without its own node. */
typedef struct {
    uint32_t node_count;
    uint32_t edge_count;
    Adjacency out;
    Adjacency in;
} Graph;

static inline const Node *adjacency_begin(const Adjacency *lists, Node node)
{
    return lists->nodes + lists->start[node];
}

static inline const Node *adjacency_end(const Adjacency *lists, Node node)
{
    return lists->nodes + lists->start[node + 1];
}

static inline uint32_t adjacency_degree(const Adjacency *lists, Node node)
{
    return lists->start[node + 1] - lists->start[node];
}

/* Runs the statement that follows with `item` pointing at each entry of a node's list. */
#define ADJACENCY_EACH(item, lists, node)                                                          \
    for (const Node *item = adjacency_begin(lists, node), *const item##_end =                      \
                                                              adjacency_end(lists, node);          \
         item != item##_end; item++)

/* The sum of `values` over a node's list. Two running sums let the additions overlap. */
static inline double adjacency_sum(const Adjacency *lists, Node node, const double *values)
{
    const Node *item = adjacency_begin(lists, node);
    const Node *const end = adjacency_end(lists, node);
    double first = 0;
    double second = 0;
    for (; end - item >= 2; item += 2) {
        first += values[item[0]];
        second += values[item[1]];
    }
    return first + second + (item != end ? values[*item] : 0);
}

/* Room for lists of `entry_count` entries in all, with every start at 0. */
Adjacency adjacency_new(uint32_t node_count, uint32_t entry_count);
void adjacency_clear(Adjacency *lists);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Adjacency, adjacency_clear)

/* For filling lists in any order. Count the entries of each node v in start[v + 1], call this, and
 * then adjacency_append() exactly those entries. */
void adjacency_set_starts(Adjacency *lists, uint32_t node_count);

static inline void adjacency_append(Adjacency *lists, Node node, Node entry)
{
    lists->nodes[lists->start[node + 1]++] = entry;
}

/* adjacency_even_order() reorders nodes only within windows of this many, whose lists fit in the
 * cache. */
#define ADJACENCY_WINDOW 2048

/* A new array of all nodes, nearly in order, but with lists of equal length next to each other. A
 * pass over short lists otherwise spends most of its time on mispredicted branches at their
 * ends. */
Node *adjacency_even_order(const Adjacency *lists, uint32_t node_count);

/* Takes over `links`, each node's targets in any order. Repeats and loops are dropped. */
Graph *graph_new(uint32_t node_count, Adjacency *links);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)
