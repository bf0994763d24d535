#include "run/heap_pages.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    /* Blocks up to this size come from the heap. It is the most that glibc allows. */
    LARGEST_BLOCK = 32 << 20,
    BLOCK = LARGEST_BLOCK - HUGE_PAGE,
    BLOCKS = 2,
};

void heap_pages_prepare(void)
{
#ifdef __GLIBC__
    if (!mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK) ||
        !mallopt(M_TRIM_THRESHOLD, (BLOCKS + 1) * BLOCK))
        return;
    /* Allocating these blocks grows the heap. It stays grown when they are freed, and keeps the
     * huge-page advice. */
    char *blocks[BLOCKS];
    for (int i = 0; i < BLOCKS; i++) {
        blocks[i] = malloc(BLOCK);
        if (blocks[i])
            madvise(blocks[i] + -(uintptr_t)blocks[i] % HUGE_PAGE, BLOCK - HUGE_PAGE,
                    MADV_HUGEPAGE);
    }
    for (int i = 0; i < BLOCKS; i++)
        free(blocks[i]);
#endif
}
