#include "graph/extrapolation.h"

#include <stdbool.h>
#include <stddef.h>

#define MOVES EXTRAPOLATION_MOVES

/* Ridge regularisation: the diagonal grows by this share, so that rounding errors in the moves are
 * not fitted. */
#define RIDGE 1e-11

/* Fills the lower triangle. */
static void multiply_moves(const float *moves, uint32_t count, double products[MOVES][MOVES])
{
    for (uint32_t i = 0; i < count; i++)
#pragma GCC unroll 8
        for (size_t row = 0; row < MOVES; row++)
#pragma GCC unroll 8
            for (size_t column = 0; column <= row; column++)
                products[row][column] += (double)moves[row * count + i] * moves[column * count + i];
}

/* Solves products * weights = (1, ..., 1) by elimination; the matrix is symmetric and positive. */
static bool find_weights(double products[MOVES][MOVES], double weights[MOVES])
{
    for (int row = 0; row < MOVES; row++) {
        products[row][row] *= 1 + RIDGE;
        weights[row] = 1;
    }
    for (int pivot = 0; pivot < MOVES; pivot++) {
        if (products[pivot][pivot] <= 0)
            return false;
        for (int row = pivot + 1; row < MOVES; row++) {
            const double factor = products[row][pivot] / products[pivot][pivot];
            for (int column = pivot + 1; column <= row; column++)
                products[row][column] -= factor * products[column][pivot];
            weights[row] -= factor * weights[pivot];
        }
    }
    for (int pivot = MOVES - 1; pivot >= 0; pivot--) {
        for (int row = pivot + 1; row < MOVES; row++)
            weights[pivot] -= products[row][pivot] * weights[row];
        weights[pivot] /= products[pivot][pivot];
    }
    return true;
}

void extrapolate(double *values, const float *moves, uint32_t count)
{
    double products[MOVES][MOVES] = {{0}};
    double weights[MOVES];
    multiply_moves(moves, count, products);
    if (!find_weights(products, weights))
        return;

    /* The result is a weighted mean of the recent vectors. Those from before a move do not contain
     * it, so that move is undone by the sum of their weights. */
    double taken_back[MOVES];
    double total = 0;
    for (int move = 0; move < MOVES; move++) {
        taken_back[move] = total;
        total += weights[move];
    }
    if (total <= 0)
        return;
    for (int move = 0; move < MOVES; move++)
        taken_back[move] /= total;
    for (uint32_t i = 0; i < count; i++) {
        double change = 0;
        for (size_t move = 1; move < MOVES; move++)
            change += taken_back[move] * moves[move * count + i];
        values[i] -= change;
    }
}
