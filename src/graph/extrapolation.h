/* Speeds up a linear iteration by reduced rank extrapolation: from its last few moves, it finds the
 * mix of the last few vectors that would move least. */
#pragma once

#include <stdint.h>

#define EXTRAPOLATION_MOVES 4

/* `moves` holds EXTRAPOLATION_MOVES arrays of `count`, the oldest first: what each round added to
 * `values`. Later rounds correct any error in the result, so single precision is enough. If the
 * moves are nearly linearly dependent, `values` stays as it is. */
void extrapolate(double *values, const float *moves, uint32_t count);
