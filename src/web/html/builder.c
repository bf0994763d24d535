#include "web/html/builder.h"

/* Most pages fit in one block, which is kept for the next page and so costs no page faults. */
#define BLOCK_SIZE ((size_t)2 << 20)

void builder_init(Builder *builder)
{
    *builder = (Builder){.blocks = g_ptr_array_new_with_free_func(g_free)};
}

void builder_clear(Builder *builder)
{
    g_ptr_array_unref(builder->blocks);
}

static void add_block(Builder *builder, size_t size)
{
    builder->free = g_malloc(size + BYTES_PADDING);
    builder->room = size;
    g_ptr_array_add(builder->blocks, builder->free);
}

static inline void *take(Builder *builder, size_t size)
{
    size = (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (size > builder->room)
        add_block(builder, MAX(size, BLOCK_SIZE));
    void *memory = builder->free;
    builder->free += size;
    builder->room -= size;
    return memory;
}

void builder_start(Builder *builder, size_t most_parts)
{
    if (builder->blocks->len == 0)
        add_block(builder, BLOCK_SIZE);
    g_ptr_array_set_size(builder->blocks, 1);
    builder->free = builder->blocks->pdata[0];
    builder->room = BLOCK_SIZE;
    builder->parts = 0;
    builder->most_parts = most_parts;
    builder->root = builder_element(builder, TAG_HTML, NAMESPACE_HTML, tag_name(TAG_HTML));
}

Span builder_copy(Builder *builder, Span text)
{
    return (Span){memcpy(take(builder, text.length), text.data, text.length), text.length};
}

Span builder_copy_in_lower_case(Builder *builder, Span name)
{
    char *copy = take(builder, name.length);
    for (size_t i = 0; i < name.length; i++)
        copy[i] = g_ascii_tolower(name.data[i]);
    return (Span){copy, name.length};
}

Node *builder_element(Builder *builder, Tag tag, Namespace space, Span name)
{
    Node *node = take(builder, sizeof *node);
    *node = (Node){.name = name, .tag = space == NAMESPACE_HTML ? tag : TAG_OTHER, .space = space};
    builder->parts++;
    return node;
}

Node *builder_text(Builder *builder, Span text)
{
    Node *node = builder_element(builder, TAG_OTHER, NAMESPACE_HTML, text);
    node->is_text = true;
    return node;
}

NodeAttribute *builder_add_attributes(Builder *builder, Node *element, size_t count)
{
    const size_t old_count = element->attribute_count;
    NodeAttribute *attributes = take(builder, (old_count + count) * sizeof *attributes);
    if (old_count > 0)
        memcpy(attributes, element->attributes, old_count * sizeof *attributes);
    element->attributes = attributes;
    element->attribute_count += (uint32_t)count;
    builder->parts += element->attribute_count;
    return attributes + old_count;
}

/* Makes one text node of `first` and those that follow it. */
static void join_texts(Builder *builder, Node *first)
{
    size_t length = 0;
    for (const Node *node = first; node && node->is_text; node = node->next)
        length += node->text.length;
    char *joined = take(builder, length);
    char *out = mempcpy(joined, first->text.data, first->text.length);
    for (Node *node = first->next, *next; node && node->is_text; node = next) {
        next = node->next;
        out = mempcpy(out, node->text.data, node->text.length);
        node_remove(node);
    }
    first->text = (Span){joined, length};
}

static void remove_texts(Node *element)
{
    for (Node *child = element->first_child; child; child = child->next)
        if (child->is_text)
            node_remove(child);
}

/* Its children become its next siblings. */
static void lift_children(Node *element)
{
    while (element->last_child) {
        Node *child = element->last_child;
        node_remove(child);
        node_insert(element->parent, child, element->next);
    }
}

static void simplify(Builder *builder, Node *node, size_t depth)
{
    if (node->tag == TAG_TEMPLATE)
        node->first_child = node->last_child = NULL;
    else if (node->tag == TAG_HTML || node->tag == TAG_HEAD)
        remove_texts(node);
    else if (depth == DOCUMENT_MAX_DEPTH)
        lift_children(node);
    if (node->is_text && node->next && node->next->is_text)
        join_texts(builder, node);
}

Document builder_finish(Builder *builder, bool quirks)
{
    uint32_t count = 0;
    size_t depth = 1;
    for (Node *node = builder->root; node;) {
        node->index = count++;
        simplify(builder, node, depth);
        if (node->first_child) {
            node = node->first_child;
            depth++;
            continue;
        }
        for (; node->parent && !node->next; depth--)
            node = node->parent;
        node = node->next;
    }
    return (Document){.root = builder->root, .node_count = count, .quirks = quirks};
}
