/* A page cut into blocks, each of which is main content or is not.
 *
 * A block is the text between two paragraph breaks, or a whole code block, or a whole table of
 * data. A box is an element that holds at least one whole block. */
#pragma once

#include "web/content/markup.h"

typedef struct {
    const Node *element;
    Span classes;
    uint32_t parent; /* box 0, the html element, is its own parent */
    uint32_t depth;
    unsigned surroundings;
    /* Of all that it holds. */
    uint32_t blocks;
    uint32_t size;
    uint32_t link_size;
    uint32_t images;
} Box;

typedef struct {
    uint32_t box;   /* the innermost that holds all of it */
    uint32_t start; /* of its words in Layout.text */
    uint32_t size;  /* in bytes */
    uint32_t link_size;
    uint32_t links;
    uint32_t first_node; /* the indexes of its first and last text node */
    uint32_t last_node;
} Block;

/* What a node is to the writer of the content. */
enum {
    NODE_SHOWN = 1 << 0,
    NODE_DATA_TABLE = 1 << 1,
    NODE_HIDDEN = 1 << 2,  /* it is IN_HIDDEN */
    NODE_WORDS = 1 << 3,   /* it is text that is not just white space */
    NODE_KEPT = 1 << 4,    /* it is main content, or holds some */
    NODE_DROPPED = 1 << 5, /* it is other text, or holds some */
};

typedef struct {
    Box *boxes; /* in document order, like the blocks */
    Block *blocks;
    uint32_t box_count;
    uint32_t block_count;
    GString *text;  /* of all blocks, with white space collapsed */
    uint8_t *marks; /* NODE_ flags, by Node.index */
} Layout;

Layout layout_of(const Document *document);
void layout_clear(Layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

static inline Span layout_text(const Layout *layout, const Block *block)
{
    return (Span){layout->text->str + block->start, block->size};
}

static inline unsigned layout_surroundings(const Layout *layout, uint32_t block)
{
    return layout->boxes[layout->blocks[block].box].surroundings;
}

/* Adds the value of each box to those of the boxes around it. */
void layout_sum_outwards(const Layout *layout, float *by_box);
