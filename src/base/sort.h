/* Sorting of node numbers, where a call of qsort's comparison would be most of the work. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Ascending. `scratch` has room for `count` numbers. */
void sort_numbers(uint32_t *numbers, size_t count, uint32_t *scratch);
