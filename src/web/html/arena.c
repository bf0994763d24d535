#include "web/html/arena.h"

#include "web/html/bytes.h"

#include <sys/mman.h>

#define MEBIBYTE ((size_t)1 << 20)
/* Enough for most pages, which then cost no page faults. */
#define KEPT_SIZE (8 * MEBIBYTE)
/* Address space left for what is extracted while the tree is still there. */
#define HEADROOM (128 * MEBIBYTE)

/* A block is a whole number of words, after one that holds that number. */
#define WORD sizeof(size_t)

static void shrink(Arena *arena, size_t size)
{
    if (arena->size <= size)
        return;
    munmap(arena->memory + size, arena->size - size);
    arena->size = size;
}

static bool grow(Arena *arena, size_t size)
{
    void *memory = arena->size > 0 ? mremap(arena->memory, arena->size, size, MREMAP_MAYMOVE)
                                   : mmap(NULL, size, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    arena->memory = memory;
    arena->size = size;
    return true;
}

void arena_open(Arena *arena, size_t size)
{
    *arena = (Arena){.memory = arena->memory, .size = arena->size};
    for (size_t mebibytes = size / MEBIBYTE; mebibytes * MEBIBYTE > arena->size;
         mebibytes = mebibytes * 7 / 8) {
        if (grow(arena, mebibytes * MEBIBYTE + HEADROOM))
            shrink(arena, mebibytes * MEBIBYTE);
    }
}

void *arena_take(Arena *arena, size_t size)
{
    const size_t words = MAX((size + WORD - 1) / WORD, 1);
    if (words < ARENA_SIZE_CLASSES && arena->given_back[words]) {
        void **block = arena->given_back[words];
        arena->given_back[words] = *block;
        return block;
    }
    if (size > arena->size || (words + 1) * WORD + BYTES_PADDING > arena->size - arena->used)
        return NULL;
    size_t *header = (size_t *)(arena->memory + arena->used);
    arena->used += (words + 1) * WORD;
    *header = words;
    return header + 1;
}

void arena_give_back(Arena *arena, void *block)
{
    if (!block)
        return;
    const size_t words = ((const size_t *)block)[-1];
    if (words < ARENA_SIZE_CLASSES) {
        *(void **)block = arena->given_back[words];
        arena->given_back[words] = block;
    }
}

void arena_trim(Arena *arena)
{
    shrink(arena, MAX((arena->used / MEBIBYTE + 2) * MEBIBYTE, KEPT_SIZE));
}

void arena_close(Arena *arena)
{
    shrink(arena, KEPT_SIZE);
}

void arena_clear(Arena *arena)
{
    shrink(arena, 0);
}
