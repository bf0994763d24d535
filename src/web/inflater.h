/* Streaming inflation of bytes held in memory: gzip of any number of members, zlib, or bare
 * deflate. The first bytes tell which, since servers' labels do not. */
#pragma once

#include "base/span.h"

typedef enum {
    STREAM_OPEN,    /* there may be more to read */
    STREAM_ENDED,   /* at the end of the input */
    STREAM_SURPLUS, /* ended, with other bytes after it */
    STREAM_SHORT,   /* the input ran out first */
    STREAM_DAMAGED,
} StreamState;

typedef struct Inflater Inflater;

Inflater *inflater_new(void);
void inflater_free(Inflater *inflater);

bool inflater_is_gzip(Span bytes);
bool inflater_is_zlib(Span bytes);

/* The fast way, for what nearly every server sends: one sound gzip member of at most `limit` bytes
 * when inflated, and nothing after it. For any other input it appends nothing and returns false;
 * streaming then gives as much as there is, and says what is wrong. */
bool inflater_read_whole(Inflater *inflater, Span input, size_t limit, GString *output);

/* Begins anew. `input` is borrowed until the last read. */
void inflater_start(Inflater *inflater, Span input);

/* Appends at most `room` bytes to `output`. Each call takes in a bounded amount, so it may append
 * none and leave the stream open. */
StreamState inflater_read(Inflater *inflater, GString *output, size_t room);
