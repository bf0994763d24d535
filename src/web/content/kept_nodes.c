#include "web/content/kept_nodes.h"

static const Node *next_shown(const Layout *layout, const Node *node)
{
    const Node *root = layout->boxes[0].element;
    node = node_following(node, root);
    while (node && !(layout->marks[node->index] & NODE_SHOWN))
        node = node_after(node, root);
    return node;
}

/* The first block from `block` on that does not end before the node. There may be none. */
static uint32_t advance(const Layout *layout, uint32_t block, const Node *node)
{
    while (block < layout->block_count && layout->blocks[block].last_node < node->index)
        block++;
    return block;
}

static void mark_outwards(uint8_t *marks, const Node *node, uint8_t mark)
{
    for (; node && !(marks[node->index] & mark); node = node->parent)
        marks[node->index] |= mark;
}

static void mark_words(Layout *layout, const bool *kept)
{
    uint32_t block = 0;
    for (const Node *node = layout->boxes[0].element; node; node = next_shown(layout, node)) {
        const uint8_t mark = layout->marks[node->index];
        if (!(mark & NODE_WORDS))
            continue;
        block = advance(layout, block, node);
        if (!kept[block])
            mark_outwards(layout->marks, node, NODE_DROPPED);
        else if (!(mark & NODE_HIDDEN) || layout_surroundings(layout, block) & IN_HIDDEN)
            mark_outwards(layout->marks, node, NODE_KEPT);
    }
}

/* Whether the node lies inside a block that is kept, or between two. A hidden one is no gap. */
static bool is_amid_content(const Layout *layout, const bool *kept, uint32_t block,
                            const Node *node)
{
    if (block == layout->block_count || !kept[block])
        return false;
    if (layout->blocks[block].first_node < node->index)
        return true;
    return block > 0 && (kept[block - 1] || layout_surroundings(layout, block - 1) & IN_HIDDEN);
}

static void mark_wordless(Layout *layout, const bool *kept)
{
    const Node *root = layout->boxes[0].element;
    uint32_t block = 0;
    for (const Node *node = next_shown(layout, root); node; node = next_shown(layout, node)) {
        const uint8_t mark = layout->marks[node->index];
        const uint8_t outer = layout->marks[node->parent->index];
        if (mark & (NODE_KEPT | NODE_DROPPED) || !(outer & NODE_KEPT) ||
            mark & ~outer & NODE_HIDDEN)
            continue;
        block = advance(layout, block, node);
        if (!(outer & NODE_DROPPED) || is_amid_content(layout, kept, block, node))
            layout->marks[node->index] |= NODE_KEPT;
    }
}

void mark_kept_nodes(Layout *layout, const bool *kept)
{
    mark_words(layout, kept);
    mark_wordless(layout, kept);
}
