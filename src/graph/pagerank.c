/* Gauss-Seidel sweeps on the eigenvector problem. The ranks are scaled to add up to 1 only at the
 * end. On a well-mixed graph their proportions converge much sooner than their sum would. */
#include "graph/pagerank.h"

#include "base/log.h"
#include "graph/array.h"
#include "graph/extrapolation.h"

#include <math.h>

/* Plain sweeps converge on any graph in about 150 rounds. Extrapolation has no such guarantee, so
 * it is used only in the first 100. */
#define EXTRAPOLATED_SWEEPS 100
#define MAX_SWEEPS 1000

typedef struct {
    double all;
    double linking; /* the rank of the nodes that have links */
} Totals;

typedef struct {
    uint32_t node_count;
    const Adjacency *in;
    const uint32_t *outdegrees;
    const Node *order;
    double *ranks;
    double *shares; /* what a node hands to each of its targets */
    Totals totals;
} Solver;

static inline void set_rank(const Solver *solver, Node node, double rank, Totals *totals)
{
    const uint32_t degree = solver->outdegrees[node];
    totals->all += rank;
    totals->linking += rank * MIN(degree, 1);
    solver->ranks[node] = rank;
    solver->shares[node] = rank * (PAGERANK_DAMPING / MAX(degree, 1));
}

/* One round over all nodes. Records each node's change in `moves`, and returns a bound on the
 * remaining error: the total change divided by 1 - damping. */
static double sweep(Solver *solver, float *moves)
{
    const double even =
        (solver->totals.all - PAGERANK_DAMPING * solver->totals.linking) / solver->node_count;
    Totals totals = {0};
    double change = 0;
    for (uint32_t i = 0; i < solver->node_count; i++) {
        /* The order jumps about, which the processor's own prefetching cannot follow. */
        const Node ahead = MIN(i + 2 * ADJACENCY_WINDOW, solver->node_count);
        __builtin_prefetch(adjacency_begin(solver->in, ahead));
        __builtin_prefetch(&solver->ranks[ahead]);
        __builtin_prefetch(&solver->shares[ahead]);
        __builtin_prefetch(&solver->outdegrees[ahead]);
        __builtin_prefetch(&moves[ahead]);

        const Node node = solver->order[i];
        const double rank = even + adjacency_sum(solver->in, node, solver->shares);
        const double move = rank - solver->ranks[node];
        moves[node] = (float)move;
        change += fabs(move);
        set_rank(solver, node, rank, &totals);
    }
    solver->totals = totals;
    return change / fabs(totals.all) / (1 - PAGERANK_DAMPING);
}

static void extrapolate_ranks(Solver *solver, const float *moves)
{
    extrapolate(solver->ranks, moves, solver->node_count);
    Totals totals = {0};
    for (Node node = 0; node < solver->node_count; node++)
        set_rank(solver, node, solver->ranks[node], &totals);
    solver->totals = totals;
}

static void iterate(Solver *solver)
{
    const size_t count = solver->node_count;
    g_autofree float *moves = ARRAY_NEW(float, EXTRAPOLATION_MOVES *count);
    double error = sweep(solver, moves);
    for (int done = 0; error >= PAGERANK_TOLERANCE && done < MAX_SWEEPS; done++) {
        log_progress("PageRank: error below %.0e", error);
        const int slot = done % EXTRAPOLATION_MOVES;
        if (slot == 0 && done > 0 && done < EXTRAPOLATED_SWEEPS)
            extrapolate_ranks(solver, moves);
        error = sweep(solver, moves + slot * count);
    }
}

double *pagerank_solve(uint32_t node_count, const Adjacency *in, const uint32_t *outdegrees)
{
    g_autofree double *shares = ARRAY_NEW(double, node_count);
    g_autofree Node *order = adjacency_even_order(in, node_count);
    Solver solver = {.node_count = node_count,
                     .in = in,
                     .outdegrees = outdegrees,
                     .order = order,
                     .ranks = ARRAY_NEW(double, node_count),
                     .shares = shares,
                     .totals.all = 1};
    if (node_count > 0)
        iterate(&solver);
    for (Node node = 0; node < node_count; node++)
        solver.ranks[node] /= solver.totals.all;
    return solver.ranks;
}

double *pagerank_of(const Graph *graph)
{
    g_autofree uint32_t *outdegrees = ARRAY_NEW(uint32_t, graph->node_count);
    for (Node node = 0; node < graph->node_count; node++)
        outdegrees[node] = adjacency_degree(&graph->out, node);
    return pagerank_solve(graph->node_count, &graph->in, outdegrees);
}
