/* The lines of a text file, gzipped or not. */
#pragma once

#include "base/span.h"

#define LINE_FILE_MAX_LENGTH (1 << 20)

typedef struct LineFile LineFile;

/* "-" is standard input. */
LineFile *line_file_open(const char *path, GError **error);
void line_file_close(LineFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineFile, line_file_close)

/* The next line, without its LF or CRLF and valid until the next call. False at the end, and on a
 * failure, which sets `error`. */
bool line_file_next(LineFile *file, Span *line, GError **error);
