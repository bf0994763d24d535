/* The lines of a file or a pipe, gzipped or not, without ever blocking. The text is UTF-8, or
 * UTF-16 where a byte order mark says so. */
#pragma once

#include "base/span.h"

#define TEXT_STREAM_MAX_LINE ((size_t)1 << 20)

typedef struct TextStream TextStream;

typedef enum {
    TEXT_LINE,
    TEXT_BLOCKED,
    TEXT_END,
    TEXT_FAILED,
} TextStatus;

/* "-" is standard input. Errors, here and later, are usage errors that name the file. */
TextStream *text_stream_open(const char *path, GError **error);
void text_stream_free(TextStream *stream);

/* The line lacks its ending, and is valid until the next call. */
TextStatus text_stream_next(TextStream *stream, Span *line, GError **error);

int text_stream_fd(const TextStream *stream);
const char *text_stream_name(const TextStream *stream);
bool text_stream_is_file(const TextStream *stream);
