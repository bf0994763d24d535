#include "unit.h"

#include "base/heap.h"

static const HeapNode *least_by_search(const HeapNode *nodes, size_t count)
{
    const HeapNode *least = NULL;
    for (const HeapNode *node = nodes; node < nodes + count; node++)
        if (heap_holds(node) && (!least || node->key < least->key ||
                                 (node->key == least->key && node->arrival < least->arrival)))
            least = node;
    return least;
}

TEST(heap, agrees_with_a_linear_search)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    HeapNode nodes[100] = {0};
    Heap heap = {0};
    for (int step = 0; step < 20000; step++) {
        HeapNode *node = &nodes[g_rand_int_range(random, 0, G_N_ELEMENTS(nodes))];
        if (g_rand_boolean(random))
            heap_set(&heap, node, g_rand_int_range(random, 0, 30));
        else
            heap_remove(&heap, node);
        g_assert_true(heap_first(&heap) == least_by_search(nodes, G_N_ELEMENTS(nodes)));
    }
    heap_clear(&heap);
}
