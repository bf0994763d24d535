/* Authorities are the first eigenvector of M = A'A, where A is the adjacency matrix. Each round
 * takes the best vector in the span of the present one, its residual and the last step (Knyazev's
 * LOBPCG). That needs about the square root of the rounds of plain iteration, which is very slow
 * when two communities are nearly equally strong. */
#include "graph/hits.h"

#include "base/log.h"
#include "graph/array.h"

#include <math.h>

#define TOLERANCE 1e-11
#define MAX_ROUNDS 1000
#define JACOBI_SWEEPS 10

/* The basis, which is kept orthonormal. STEP is zero in the first round. */
enum {
    PRESENT,
    RESIDUAL,
    STEP,
    BASIS
};

typedef struct {
    const Graph *graph;
    double *basis[BASIS];
    double *images[BASIS]; /* M times each */
    double *hubs;
} Solver;

static double dot(const double *first, const double *second, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += first[i] * second[i];
    return sum;
}

static void scale(double *vector, uint32_t count, double factor)
{
    for (uint32_t i = 0; i < count; i++)
        vector[i] *= factor;
}

static void sum_lists(const Adjacency *lists, uint32_t count, const double *values, double *sums)
{
    for (Node node = 0; node < count; node++)
        sums[node] = adjacency_sum(lists, node, values);
}

static void find_image(const Solver *solver, int which)
{
    const Graph *graph = solver->graph;
    sum_lists(&graph->out, graph->node_count, solver->basis[which], solver->hubs);
    sum_lists(&graph->in, graph->node_count, solver->hubs, solver->images[which]);
}

/* One Jacobi rotation of rows and columns p and q, which makes matrix[p][q] zero. */
static void rotate(double matrix[BASIS][BASIS], double vectors[BASIS][BASIS], int p, int q)
{
    if (matrix[p][q] == 0)
        return;
    const double angle = atan(2 * matrix[p][q] / (matrix[p][p] - matrix[q][q])) / 2;
    const double cosine = cos(angle);
    const double sine = sin(angle);
    for (int i = 0; i < BASIS; i++) {
        const double entry = matrix[p][i];
        matrix[p][i] = cosine * entry + sine * matrix[q][i];
        matrix[q][i] = cosine * matrix[q][i] - sine * entry;
        const double part = vectors[p][i];
        vectors[p][i] = cosine * part + sine * vectors[q][i];
        vectors[q][i] = cosine * vectors[q][i] - sine * part;
    }
    for (int i = 0; i < BASIS; i++) {
        const double entry = matrix[i][p];
        matrix[i][p] = cosine * entry + sine * matrix[i][q];
        matrix[i][q] = cosine * matrix[i][q] - sine * entry;
    }
}

/* The Rayleigh-Ritz step: finds the mix of the three basis vectors that is closest to M's first
 * eigenvector. */
static void find_best_mix(const Solver *solver, double mix[BASIS])
{
    double matrix[BASIS][BASIS] = {{0}};
    for (Node node = 0; node < solver->graph->node_count; node++) {
        const double residual = solver->basis[RESIDUAL][node];
        matrix[PRESENT][PRESENT] += solver->basis[PRESENT][node] * solver->images[PRESENT][node];
        matrix[PRESENT][RESIDUAL] += residual * solver->images[PRESENT][node];
        matrix[RESIDUAL][RESIDUAL] += residual * solver->images[RESIDUAL][node];
        matrix[RESIDUAL][STEP] += residual * solver->images[STEP][node];
        matrix[STEP][STEP] += solver->basis[STEP][node] * solver->images[STEP][node];
    }
    matrix[RESIDUAL][PRESENT] = matrix[PRESENT][RESIDUAL];
    matrix[STEP][RESIDUAL] = matrix[RESIDUAL][STEP];

    double vectors[BASIS][BASIS] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < JACOBI_SWEEPS * BASIS; i++)
        rotate(matrix, vectors, i % BASIS, (i + 1) % BASIS);
    int best = 0;
    for (int i = 1; i < BASIS; i++)
        if (matrix[i][i] > matrix[best][best])
            best = i;
    for (int i = 0; i < BASIS; i++)
        mix[i] = vectors[best][PRESENT] < 0 ? -vectors[best][i] : vectors[best][i];
}

/* Turns PRESENT into the mix, and STEP into the direction of that move, at right angles to it. */
static void move(double *const vectors[BASIS], uint32_t count, const double mix[BASIS])
{
    const double length = hypot(mix[RESIDUAL], mix[STEP]);
    const double onward = length > 0 ? mix[PRESENT] / length : 0;
    for (uint32_t i = 0; i < count; i++) {
        const double present = vectors[PRESENT][i];
        const double step = mix[RESIDUAL] * vectors[RESIDUAL][i] + mix[STEP] * vectors[STEP][i];
        vectors[PRESENT][i] = mix[PRESENT] * present + step;
        vectors[STEP][i] = onward * step - length * present;
    }
}

/* Sets RESIDUAL, normalised. Returns its length before that, relative to the eigenvalue. */
static double find_residual(const Solver *solver)
{
    const uint32_t count = solver->graph->node_count;
    const double *present = solver->basis[PRESENT];
    const double *step = solver->basis[STEP];
    double *residual = solver->basis[RESIDUAL];
    const double value = dot(present, solver->images[PRESENT], count);

    /* In exact arithmetic it would be at right angles to the others already. */
    double along_present = 0;
    double along_step = 0;
    for (uint32_t i = 0; i < count; i++) {
        residual[i] = solver->images[PRESENT][i] - value * present[i];
        along_present += residual[i] * present[i];
        along_step += residual[i] * step[i];
    }
    double squares = 0;
    for (uint32_t i = 0; i < count; i++) {
        residual[i] -= along_present * present[i] + along_step * step[i];
        squares += residual[i] * residual[i];
    }
    if (squares > 0)
        scale(residual, count, 1 / sqrt(squares));
    return sqrt(squares) / value;
}

static double solve(const Solver *solver)
{
    const uint32_t count = solver->graph->node_count;
    double *present = solver->basis[PRESENT];
    for (Node node = 0; node < count; node++)
        present[node] = adjacency_degree(&solver->graph->in, node);
    scale(present, count, 1 / sqrt(dot(present, present, count)));
    find_image(solver, PRESENT);

    double residual = find_residual(solver);
    for (int round = 1; residual > TOLERANCE && round <= MAX_ROUNDS; round++) {
        log_progress("hubs and authorities: round %d, residual %.0e", round, residual);
        double mix[BASIS];
        find_image(solver, RESIDUAL);
        find_best_mix(solver, mix);
        move(solver->basis, count, mix);
        move(solver->images, count, mix);
        residual = find_residual(solver);
    }
    return residual;
}

/* Scales the vector to add up to 1. Entries that rounding has made negative become 0. */
static void make_shares(double *vector, uint32_t count)
{
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        vector[i] = MAX(vector[i], 0);
        total += vector[i];
    }
    scale(vector, count, 1 / total);
}

Hits hits_of(const Graph *graph)
{
    const uint32_t count = graph->node_count;
    Hits hits = {ARRAY_NEW(double, count), ARRAY_NEW(double, count), 0, true};
    if (graph->edge_count == 0)
        return hits;

    g_autofree double *space = ARRAY_NEW(double, (size_t)count *(2 * BASIS - 1));
    Solver solver = {.graph = graph, .basis[PRESENT] = hits.authorities, .hubs = hits.hubs};
    for (size_t i = 0; i < BASIS; i++)
        solver.images[i] = space + i * count;
    solver.basis[RESIDUAL] = solver.images[STEP] + count;
    solver.basis[STEP] = solver.basis[RESIDUAL] + count;

    hits.residual = solve(&solver);
    hits.converged = hits.residual <= TOLERANCE;
    make_shares(hits.authorities, count);
    sum_lists(&graph->out, count, hits.authorities, hits.hubs);
    make_shares(hits.hubs, count);
    return hits;
}

void hits_clear(Hits *hits)
{
    g_clear_pointer(&hits->hubs, g_free);
    g_clear_pointer(&hits->authorities, g_free);
}
