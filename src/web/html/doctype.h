/* Whether a doctype puts a page in quirks mode, in which a table does not close a paragraph. */
#pragma once

#include "base/span.h"

/* `doctype` is the whole token, or absent. */
bool doctype_is_quirky(Span doctype);
