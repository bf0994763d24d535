/* The one reader of the text files that users hand us: the lines of a file or a pipe, gzipped or
 * not, however they end. The text is UTF-8, or UTF-16 where a byte order mark says so. */
#pragma once

#include "base/span.h"

#include <stdint.h>

#define TEXT_STREAM_MAX_LINE ((size_t)1 << 20)

typedef struct TextStream TextStream;

typedef enum {
    TEXT_LINE,
    TEXT_BLOCKED,
    TEXT_END,
    TEXT_FAILED,
} TextStatus;

/* "-" is standard input. Text beyond `max_mebibytes` is refused, unless that is 0. Errors, here and
 * later, are usage errors that name the file. */
TextStream *text_stream_open(const char *path, size_t max_mebibytes, GError **error);
void text_stream_free(TextStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextStream, text_stream_free)

/* Never blocks. The line lacks its ending, holds no NUL, and is valid until the next call. */
TextStatus text_stream_next(TextStream *stream, Span *line, GError **error);

/* Blocks until text_stream_next() has more to go on. */
void text_stream_wait(const TextStream *stream);

/* Both together, so never TEXT_BLOCKED. */
TextStatus text_stream_await(TextStream *stream, Span *line, GError **error);

/* Puts the file's name and a line's number before the message of `error`, and returns false. */
bool text_stream_blame(const TextStream *stream, int64_t line_number, GError **error);

int text_stream_fd(const TextStream *stream);
const char *text_stream_name(const TextStream *stream);
bool text_stream_is_file(const TextStream *stream);
