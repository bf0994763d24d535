/* The list items and quotations that are open, and the prefix that they give each line. A marker is
 * written with the first block inside it, so an empty item leaves nothing behind. */
#pragma once

#include "web/markdown/pieces.h"

/* Lists and quotations that lie deeper are written at this level. */
#define CONTAINERS_MAX 16

typedef struct {
    unsigned number; /* of its next item */
    bool is_ordered;
    size_t end; /* where in the Markdown its latest item ended; 0 before the first */
} List;

typedef struct {
    List *list;   /* of an item; NULL for a quotation */
    size_t width; /* of its marker; 0 until that is written */
} Container;

typedef struct {
    Pieces *pieces;
    Container open[CONTAINERS_MAX];
    size_t count;
} Containers;

/* Opens an item of `list`, or a quotation for NULL. False if there is no room. */
bool containers_open(Containers *containers, List *list);
void containers_close(Containers *containers);

/* Adds a block inside them. Returns false if it stopped, at the end of a line, because the
 * Markdown has reached `limit` bytes. */
bool containers_put_block(Containers *containers, Span markdown, Span text, bool is_heading,
                          size_t limit);
