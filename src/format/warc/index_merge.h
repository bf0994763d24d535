/* Reads the sorted indexes of several WARC files as one. */
#pragma once

#include "base/span.h"

/* `line` has its newline. `file` is the place in `warc_paths` of the file that it is about. */
typedef void IndexLineFn(Span line, guint file, void *user);

bool index_merge(const GPtrArray *warc_paths, IndexLineFn *on_line, void *user, GError **error);
