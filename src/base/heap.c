#include "base/heap.h"

#include <glib.h>

static bool precedes(const HeapNode *a, const HeapNode *b)
{
    return a->key != b->key ? a->key < b->key : a->arrival < b->arrival;
}

static void place(Heap *heap, HeapNode *node, size_t position)
{
    heap->nodes[position] = node;
    node->position = position;
}

/* Puts `node` where it belongs, starting from the hole at `position`. */
static void sift(Heap *heap, HeapNode *node, size_t position)
{
    while (position > 1 && precedes(node, heap->nodes[position / 2])) {
        place(heap, heap->nodes[position / 2], position);
        position /= 2;
    }
    for (size_t child = position * 2; child <= heap->count; child = position * 2) {
        if (child < heap->count && precedes(heap->nodes[child + 1], heap->nodes[child]))
            child++;
        if (!precedes(heap->nodes[child], node))
            break;
        place(heap, heap->nodes[child], position);
        position = child;
    }
    place(heap, node, position);
}

void heap_set(Heap *heap, HeapNode *node, int64_t key)
{
    if (!heap_holds(node)) {
        node->position = ++heap->count;
        if (heap->count >= heap->capacity) {
            heap->capacity = MAX(16, heap->capacity * 2);
            heap->nodes = g_renew(HeapNode *, heap->nodes, heap->capacity);
        }
    }
    node->key = key;
    node->arrival = heap->arrivals++;
    sift(heap, node, node->position);
}

void heap_remove(Heap *heap, HeapNode *node)
{
    if (!heap_holds(node))
        return;
    HeapNode *last = heap->nodes[heap->count--];
    if (last != node)
        sift(heap, last, node->position);
    node->position = 0;
}

void heap_clear(Heap *heap)
{
    g_free(heap->nodes);
    *heap = (Heap){0};
}
