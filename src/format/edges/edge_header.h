/* The row of an edge list that names its columns. */
#pragma once

#include "format/input/cells.h"

#define EDGE_HEADER_WITHIN_LINES 50

typedef struct {
    bool has_source;
    bool has_target;
    size_t source; /* the first column and the second, unless others are named */
    size_t target;
} EdgeHeader;

EdgeHeader edge_header_read(CellRow row);

static inline bool edge_header_is_whole(EdgeHeader header)
{
    return header.has_source && header.has_target;
}

/* `start` gets the index of the header among a file's first `lines`, or 0 if there is none. What
 * stands above it is a title; if that could be an edge, the error is about line `start`. */
bool edge_header_find(const GPtrArray *lines, guint *start, GError **error);
