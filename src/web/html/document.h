/* A page as a read-only tree of elements and text: the DOM of a browser that runs no scripts.
 *
 * All strings are decoded, valid UTF-8 without NUL, and not NUL-terminated. The tree is simpler
 * than a DOM in these ways:
 *
 *   - It has no comments, and no two text nodes side by side.
 *   - A template has no children, and html and head hold no text.
 *   - Names are in lower case, even in SVG ("viewbox"), and keep their prefix ("xlink:href").
 *   - It is at most DOCUMENT_MAX_DEPTH deep, so a reader may recurse. As in Chromium, what lies
 *     deeper is moved up to that level, in the same order. */
#pragma once

#include "web/html/tag.h"

#define DOCUMENT_MAX_DEPTH 512
/* Nodes and attributes past this many are left out, and the page is marked as truncated. */
#define DOCUMENT_MAX_PARTS 3000000

typedef struct {
    Span name;
    Span value;
} NodeAttribute;

typedef struct Node Node;
struct Node {
    Node *parent; /* each of these five is NULL where there is none */
    Node *previous;
    Node *next;
    Node *first_child;
    Node *last_child;
    union {
        Span name; /* of an element */
        Span text; /* of a text node: never empty, and with its white space */
    };
    const NodeAttribute *attributes; /* a name may stand twice, and then the first counts */
    uint32_t attribute_count;
    uint32_t index; /* its place in document order, for a reader's own array of node_count items */
    uint32_t line;  /* of the start tag, from 1, if lines were asked for; 0 if it has no such tag */
    uint8_t tag;    /* a Tag; TAG_OTHER for text, in SVG and MathML, and for names it lacks */
    uint8_t space;  /* a Namespace */
    bool is_text;
};

typedef struct {
    const Node *root; /* the html element */
    size_t node_count;
    bool quirks; /* the doctype is old or missing, so classes and ids match in any case */
} Document;

/* The node after `node` in document order that is not inside it; NULL at the end of `root`. */
static inline const Node *node_after(const Node *node, const Node *root)
{
    while (node != root && !node->next)
        node = node->parent;
    return node == root ? NULL : node->next;
}

/* The next node in document order. This visits `root` and all that it holds:
 *
 *     for (const Node *node = root; node; node = node_following(node, root)) */
static inline const Node *node_following(const Node *node, const Node *root)
{
    return node->first_child ? node->first_child : node_after(node, root);
}

/* `name` is in lower case. Absent if the node has no such attribute. */
static inline Span node_attribute(const Node *node, Span name)
{
    for (uint32_t i = 0; i < node->attribute_count; i++)
        if (span_equal(node->attributes[i].name, name))
            return node->attributes[i].value;
    return (Span){0};
}

/* For an element that has no Tag: node_is_named(node, SPAN("picture")). */
static inline bool node_is_named(const Node *node, Span name)
{
    return !node->is_text && span_equal(node->name, name);
}
