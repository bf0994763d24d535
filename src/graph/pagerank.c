/* Gauss-Seidel sweeps on the eigenvector problem. The ranks' scale is left free until the end,
 * which spares a well-mixed graph the slow settling of their sum. */
#include "graph/pagerank.h"

#include "base/log.h"
#include "graph/array.h"

#include <math.h>

/* About 150 are the most that any graph needs. */
#define MAX_SWEEPS 1000

typedef struct {
    uint32_t node_count;
    const Adjacency *in;
    const uint32_t *outdegrees;
    const Node *order;
    double *ranks;
    double *shares; /* what a node hands to each of its targets */
    double total;
    double handed_on; /* the part of the total that goes along edges */
} Solver;

/* Returns the change in sum, as a share of the total. */
static double sweep(Solver *solver)
{
    const double even = (solver->total - solver->handed_on) / solver->node_count;
    double change = 0;
    double total = 0;
    double linking = 0;
    for (uint32_t i = 0; i < solver->node_count; i++) {
        const Node node = solver->order[i];
        const double rank = even + adjacency_sum(solver->in, node, solver->shares);
        const uint32_t degree = solver->outdegrees[node];
        change += fabs(rank - solver->ranks[node]);
        total += rank;
        linking += rank * MIN(degree, 1);
        solver->ranks[node] = rank;
        solver->shares[node] = rank * (PAGERANK_DAMPING / MAX(degree, 1));
    }
    solver->total = total;
    solver->handed_on = PAGERANK_DAMPING * linking;
    return change / total;
}

double *pagerank_solve(uint32_t node_count, const Adjacency *in, const uint32_t *outdegrees)
{
    g_autofree double *shares = ARRAY_NEW(double, node_count);
    g_autofree Node *order = adjacency_even_order(in, node_count);
    Solver solver = {.node_count = node_count,
                     .in = in,
                     .outdegrees = outdegrees,
                     .ranks = ARRAY_NEW(double, node_count),
                     .order = order,
                     .shares = shares,
                     .total = 1};

    /* A sweep's change bounds the residual, and the error is at most that over 1 - damping. */
    for (int sweeps = 1; node_count > 0 && sweeps <= MAX_SWEEPS; sweeps++) {
        const double error = sweep(&solver) / (1 - PAGERANK_DAMPING);
        if (error < PAGERANK_TOLERANCE)
            break;
        log_progress("PageRank: round %d, error below %.0e", sweeps, error);
    }
    for (Node node = 0; node < node_count; node++)
        solver.ranks[node] /= solver.total;
    return solver.ranks;
}

double *pagerank_of(const Graph *graph)
{
    g_autofree uint32_t *outdegrees = ARRAY_NEW(uint32_t, graph->node_count);
    for (Node node = 0; node < graph->node_count; node++)
        outdegrees[node] = adjacency_degree(&graph->out, node);
    return pagerank_solve(graph->node_count, &graph->in, outdegrees);
}
