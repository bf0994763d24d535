/* Files that people take for text. */
#pragma once

#include "base/span.h"

/* It takes this many bytes to tell. */
#define FOREIGN_MAGIC_LENGTH 4

/* What a file that begins so is, and what to do about it; NULL if it may be text. */
const char *foreign_describe(Span start);
