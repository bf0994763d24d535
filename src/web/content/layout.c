#include "web/content/layout.h"

#include "web/html/decoder.h"

typedef struct {
    Layout layout;
    uint32_t box;       /* of the element that is being read */
    uint32_t outermost; /* the outermost box that the walk was in since the last text */
    Block *open;        /* NULL after a paragraph break */
    bool in_one_block;  /* inside a code block or a table of data */
    bool starts_link;
} Walk;

static void break_block(Walk *walk)
{
    GString *text = walk->layout.text;
    if (text->len > 0 && text->str[text->len - 1] != ' ')
        g_string_append_c(text, ' ');
    if (!walk->in_one_block)
        walk->open = NULL;
}

static void add_text(Walk *walk, const Node *node)
{
    static const Decoder decoded = {0};
    Layout *layout = &walk->layout;
    const size_t start = layout->text->len;
    decoder_append_words(&decoded, node->text, layout->text);
    const Span added =
        span_trim(span_slice(span_of_string(layout->text), start, layout->text->len));
    if (added.length == 0)
        return;
    layout->marks[node->index] |= NODE_WORDS;
    if (!walk->open) {
        walk->open = &layout->blocks[layout->block_count++];
        *walk->open =
            (Block){.box = walk->box, .start = (uint32_t)start, .first_node = node->index};
    } else if (layout->boxes[walk->outermost].depth < layout->boxes[walk->open->box].depth) {
        walk->open->box = walk->outermost;
    }
    Block *block = walk->open;
    block->size = (uint32_t)(added.data + added.length - layout->text->str) - block->start;
    block->last_node = node->index;
    if (layout->boxes[walk->box].surroundings & IN_LINK) {
        block->link_size += (uint32_t)added.length;
        block->links += walk->starts_link;
        walk->starts_link = false;
    }
    walk->outermost = walk->box;
}

static void open_box(Walk *walk, const Node *element, const Markup *markup)
{
    Layout *layout = &walk->layout;
    const Box parent = layout->box_count > 0 ? layout->boxes[walk->box] : (Box){0};
    layout->boxes[layout->box_count] = (Box){
        .element = element,
        .classes = markup->classes,
        .parent = walk->box,
        .depth = parent.depth + 1,
        .surroundings = parent.surroundings | markup->surroundings,
        .images = element->tag == TAG_IMG,
    };
    walk->box = layout->box_count++;
    walk->starts_link |= (markup->surroundings & IN_LINK) != 0;
}

static void close_box(Walk *walk)
{
    const Box *boxes = walk->layout.boxes;
    walk->box = boxes[walk->box].parent;
    if (boxes[walk->box].depth < boxes[walk->outermost].depth)
        walk->outermost = walk->box;
}

static void mark(Walk *walk, const Node *node, bool is_data_table)
{
    const bool is_hidden = walk->layout.boxes[walk->box].surroundings & IN_HIDDEN;
    walk->layout.marks[node->index] =
        NODE_SHOWN | (is_data_table ? NODE_DATA_TABLE : 0) | (is_hidden ? NODE_HIDDEN : 0);
}

static void add_element(Walk *walk, const Node *element, const Markup *markup);

static void add_children(Walk *walk, const Node *element)
{
    for (const Node *child = element->first_child; child; child = child->next) {
        if (child->is_text) {
            mark(walk, child, false);
            add_text(walk, child);
            continue;
        }
        const Markup markup = markup_of(child);
        if (!markup.is_left_out)
            add_element(walk, child, &markup);
    }
}

static void add_element(Walk *walk, const Node *element, const Markup *markup)
{
    const bool is_data_table = element->tag == TAG_TABLE && markup_is_data_table(element);
    const bool was_in_one_block = walk->in_one_block;
    if (markup_is_block(element))
        break_block(walk);
    else if (element->tag == TAG_BR)
        g_string_append_c(walk->layout.text, ' ');
    open_box(walk, element, markup);
    mark(walk, element, is_data_table);
    walk->in_one_block |= is_data_table || markup_is_code_block(element);
    add_children(walk, element);
    walk->in_one_block = was_in_one_block;
    close_box(walk);
    if (markup_is_block(element))
        break_block(walk);
}

static void add_up_boxes(Layout *layout)
{
    for (uint32_t i = 0; i < layout->block_count; i++) {
        Box *box = &layout->boxes[layout->blocks[i].box];
        box->blocks++;
        box->size += layout->blocks[i].size;
        box->link_size += layout->blocks[i].link_size;
    }
    for (uint32_t i = layout->box_count - 1; i > 0; i--) {
        const Box *box = &layout->boxes[i];
        Box *parent = &layout->boxes[box->parent];
        parent->blocks += box->blocks;
        parent->size += box->size;
        parent->link_size += box->link_size;
        parent->images += box->images;
    }
}

/* The walk makes a box of every element, since it cannot know which will hold a whole block. */
static void drop_boxes_without_blocks(Layout *layout)
{
    g_autofree uint32_t *numbers = g_new0(uint32_t, layout->box_count);
    uint32_t count = 1;
    for (uint32_t i = 1; i < layout->box_count; i++) {
        if (layout->boxes[i].blocks == 0)
            continue;
        numbers[i] = count;
        layout->boxes[count] = layout->boxes[i];
        layout->boxes[count].parent = numbers[layout->boxes[count].parent];
        count++;
    }
    layout->box_count = count;
    for (uint32_t i = 0; i < layout->block_count; i++)
        layout->blocks[i].box = numbers[layout->blocks[i].box];
}

Layout layout_of(const Document *document)
{
    Walk walk = {.layout = {
                     .boxes = g_new(Box, document->node_count),
                     .blocks = g_new(Block, document->node_count),
                     .text = g_string_sized_new(document->node_count * 8),
                     .marks = g_new0(uint8_t, document->node_count),
                 }};
    add_element(&walk, document->root, &(Markup){0});
    add_up_boxes(&walk.layout);
    drop_boxes_without_blocks(&walk.layout);
    return walk.layout;
}

void layout_clear(Layout *layout)
{
    g_free(layout->boxes);
    g_free(layout->blocks);
    g_string_free(layout->text, TRUE);
    g_free(layout->marks);
}

void layout_sum_outwards(const Layout *layout, float *by_box)
{
    for (uint32_t i = layout->box_count - 1; i > 0; i--)
        by_box[layout->boxes[i].parent] += by_box[i];
}
