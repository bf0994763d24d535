/* Takes the source and the target from each row of an edge list. A row that is unlike the others is
 * refused, since it is more likely a slip than an edge. */
#pragma once

#include "base/decimal.h"
#include "format/edges/edge_header.h"

typedef enum {
    NAMES_ANY,
    NAMES_NUMBERS,
    NAMES_URLS,
} NameKind;

/* Starts zeroed. */
typedef struct {
    uint64_t edges;
    size_t width;
    EdgeHeader header;
    bool has_header;
    NameKind kind; /* of the first edge's names */
    DecimalBuffer respelled[2];

    bool has_numbers;
    bool has_words;
    int64_t slip_line; /* of the first name that only a list of words may hold, or 0 */
    char slip[32];
} EdgeColumns;

/* `ends` gets the source and the target; both stay absent if the row is a header. */
bool edge_columns_pick(EdgeColumns *columns, CellRow row, int64_t line, Span ends[2],
                       GError **error);

/* After the last row. The error is about `slip_line`. */
bool edge_columns_finish(const EdgeColumns *columns, GError **error);
