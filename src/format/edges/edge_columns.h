/* Which fields of an edge list's rows are the source and the target. A row that is unlike the first
 * is refused, since it is more likely a slip than an edge. */
#pragma once

#include "format/edges/edge_rows.h"

#include <stdint.h>

typedef enum {
    NAMES_ANY,
    NAMES_NUMBERS,
    NAMES_URLS,
} NameKind;

/* Starts zeroed. */
typedef struct {
    uint64_t edges;
    size_t width;
    size_t source;
    size_t target;
    bool has_header;
    NameKind kind; /* of the first edge's names */
} EdgeColumns;

/* `ends` gets the source and the target; both stay absent if the row is the header. */
bool edge_columns_pick(EdgeColumns *columns, const EdgeRow *row, Span ends[2], GError **error);
