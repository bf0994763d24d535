/* Checks the two names of each edge against the list's earlier ones. A name that is unlike the
 * others, such as "NA" among numbers, is refused: it is more likely a mistake than a node. */
#pragma once

#include "base/decimal.h"

typedef enum {
    NAMES_ANY,
    NAMES_NUMBERS,
    NAMES_URLS,
} NameKind;

/* Starts zeroed but for `has_header`. */
typedef struct {
    bool has_header;
    uint64_t edges;
    NameKind kind; /* of the first edge's names */
    DecimalBuffer respelled[2];

    bool has_numbers;
    bool has_words;
    int64_t suspect_line; /* of the first name such as "NA" or "1,500", or 0 */
    char suspect[32];
} EdgeNames;

/* May respell the source and the target in `ends`: "3.0" becomes "3". */
bool edge_names_check(EdgeNames *names, Span ends[2], int64_t line, GError **error);

/* After the last edge. The error is about `suspect_line`. */
bool edge_names_finish(const EdgeNames *names, GError **error);
