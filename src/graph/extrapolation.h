/* Speeds up a linear iteration by reduced rank extrapolation: from its last few moves, it finds the
 * mix of the last few vectors that would move least. */
#pragma once

#include <stdint.h>

#define EXTRAPOLATION_MOVES 4

/* `moves` holds that many arrays of `count`, the oldest first: what each round added to `values`.
 * They only steer, so single precision is enough. Changes nothing if they are too alike to tell. */
void extrapolate(double *values, const float *moves, uint32_t count);
