#include "graph/array.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)
#define LARGE_ARRAY ((size_t)32 << 20)

void *array_new(size_t count, size_t size)
{
#ifdef __GLIBC__
    /* glibc keeps freed blocks of up to 32 MB resident, where they would add to the peak memory of
     * the next measure. */
    if (count * size >= LARGE_ARRAY)
        malloc_trim(0);
#endif
    char *array = g_malloc0_n(MAX(count, 1), size);

    /* With small pages, nearly every step along an edge would also miss the TLB. */
    const size_t lead = -(uintptr_t)array % HUGE_PAGE;
    if (count * size >= lead + HUGE_PAGE)
        madvise(array + lead, (count * size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return array;
}
