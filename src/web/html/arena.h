/* The memory that gumbo parses in: one mapping of a fixed size. That bounds the memory, and spares
 * us gumbo's way of freeing a tree, whose recursion overflows the stack on a deep one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ARENA_SIZE_CLASSES 32

typedef struct {
    char *memory;
    size_t size;
    size_t used;
    void *given_back[ARENA_SIZE_CLASSES]; /* lists of small blocks, by size */
} Arena;

/* Makes the arena empty and about `size` bytes large: smaller if address space is short. */
void arena_open(Arena *arena, size_t size);

/* NULL if it is full. Every block is padded (see bytes.h). */
void *arena_take(Arena *arena, size_t size);
void arena_give_back(Arena *arena, void *block);

/* Gives up the address space that has not been used. */
void arena_trim(Arena *arena);

/* Ends the life of all blocks. A little memory is kept for the next page. */
void arena_close(Arena *arena);

void arena_clear(Arena *arena);
