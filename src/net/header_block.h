/* The status and the header fields of an HTTP/1 response, gathered from its lines. */
#pragma once

#include "web/exchange.h"

/* The limit for all header lines of one response, including 1xx blocks and trailers. libcurl allows
 * as much for a single line. */
#define HEADER_BYTES_MAX ((size_t)100 * 1024)

/* A zeroed block is empty. */
typedef struct {
    GString *text;  /* the fields, one a line */
    GArray *fields; /* views of the text, once the block is complete */
    size_t received;
    int status; /* of the block being read; 0 before its status line */
    bool complete;
} HeaderBlock;

typedef enum {
    HEADER_LINE_TAKEN,
    HEADER_LINE_LAST, /* it ended the final block */
    HEADER_LINE_TOO_MUCH,
} HeaderLine;

/* `line` includes its line end. Interim (1xx) blocks and trailers are dropped. */
HeaderLine header_block_add(HeaderBlock *block, Span line);

/* Sets the status and the fields of `response` from a complete block, which they borrow. */
void header_block_show(const HeaderBlock *block, Response *response);

/* Empties the block for another response, keeping its memory unless that is large. */
void header_block_reset(HeaderBlock *block);
void header_block_clear(HeaderBlock *block);
