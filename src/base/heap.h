/* A priority queue of nodes embedded in their owners, least key first, and among equal keys first
 * come, first served. A zeroed Heap is empty and a zeroed node is in no heap. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t key;
    uint64_t arrival;
    size_t position; /* from 1; 0 while outside */
} HeapNode;

typedef struct {
    HeapNode **nodes;
    size_t count;
    size_t capacity;
    uint64_t arrivals;
} Heap;

#define HEAP_OWNER(node, Type, member) ((Type *)(void *)((char *)(node)-offsetof(Type, member)))

/* Adds the node, or moves it if it is there already. */
void heap_set(Heap *heap, HeapNode *node, int64_t key);

/* Does nothing if the node is outside. */
void heap_remove(Heap *heap, HeapNode *node);

void heap_clear(Heap *heap);

/* NULL if empty. */
static inline HeapNode *heap_first(const Heap *heap)
{
    return heap->count > 0 ? heap->nodes[1] : NULL;
}

/* INT64_MAX, which as a time is never, if empty. */
static inline int64_t heap_first_key(const Heap *heap)
{
    return heap->count > 0 ? heap->nodes[1]->key : INT64_MAX;
}

static inline bool heap_holds(const HeapNode *node)
{
    return node->position != 0;
}
