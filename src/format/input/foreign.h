/* Recognises files that people give where text is expected, such as workbooks and zip archives. */
#pragma once

#include "base/span.h"

/* It takes this many bytes to tell. */
#define FOREIGN_MAGIC_LENGTH 4

/* What a file that begins so is, and what to do about it; NULL if it may be text. */
const char *foreign_describe(Span start);
