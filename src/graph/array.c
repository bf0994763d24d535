#include "graph/array.h"

#include <stdint.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

void *array_new(size_t count, size_t size)
{
    char *array = g_malloc0_n(MAX(count, 1), size);

    /* With small pages, nearly every step along an edge would also miss the TLB. */
    const size_t lead = -(uintptr_t)array % HUGE_PAGE;
    if (count * size >= lead + HUGE_PAGE)
        madvise(array + lead, (count * size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return array;
}
