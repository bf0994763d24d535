/* Builds a Document for either parser. It owns the nodes, and the strings that had to be copied,
 * until the next page starts. */
#pragma once

#include "web/html/document.h"

typedef struct {
    GPtrArray *blocks; /* of memory, the last of which is being filled */
    char *free;
    size_t room;
    size_t parts; /* nodes and attributes */
    size_t most_parts;
    Node *root;
} Builder;

void builder_init(Builder *builder);
void builder_clear(Builder *builder);

/* Ends the life of the last tree, and starts one with an empty html element. */
void builder_start(Builder *builder, size_t most_parts);

/* A parser stops when it sees this. */
static inline bool builder_is_full(const Builder *builder)
{
    return builder->parts > builder->most_parts;
}

/* These copies are padded (see bytes.h). */
Span builder_copy(Builder *builder, Span text);
Span builder_copy_in_lower_case(Builder *builder, Span name);

/* A new node has no parent. It borrows its strings, which must be padded. */
Node *builder_element(Builder *builder, Tag tag, Namespace space, Span name);
Node *builder_text(Builder *builder, Span text);

/* Gives `element` room for `count` more attributes, which the caller fills in. */
NodeAttribute *builder_add_attributes(Builder *builder, Node *element, size_t count);

/* Puts `node`, which has no parent, before `next`, or last if that is NULL. */
static inline void node_insert(Node *parent, Node *node, Node *next)
{
    node->parent = parent;
    node->next = next;
    node->previous = next ? next->previous : parent->last_child;
    *(node->previous ? &node->previous->next : &parent->first_child) = node;
    *(next ? &next->previous : &parent->last_child) = node;
}

static inline void node_remove(Node *node)
{
    *(node->previous ? &node->previous->next : &node->parent->first_child) = node->next;
    *(node->next ? &node->next->previous : &node->parent->last_child) = node->previous;
    node->parent = NULL;
}

/* Simplifies the tree as document.h promises. */
Document builder_finish(Builder *builder, bool quirks);
