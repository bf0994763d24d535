#include "unit.h"

#include "base/sort.h"

#include <stdlib.h>

static int compare(const void *a, const void *b)
{
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

TEST(sort, agrees_with_qsort)
{
    /* The masks leave some digits equal in all the numbers, which the sort skips. */
    static const uint32_t masks[] = {0, 0x7, 0xff00, 0xff0000ff, UINT32_MAX};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t count = 0; count < 200; count++) {
        uint32_t numbers[200];
        uint32_t expected[200];
        uint32_t scratch[200];
        for (size_t i = 0; i < count; i++)
            expected[i] = numbers[i] = g_rand_int(random) & masks[count % G_N_ELEMENTS(masks)];
        qsort(expected, count, sizeof *expected, compare);
        sort_numbers(numbers, count, scratch);
        g_assert_cmpmem(numbers, count * sizeof *numbers, expected, count * sizeof *expected);
    }
}
