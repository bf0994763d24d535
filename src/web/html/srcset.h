/* "Parsing a srcset attribute", as far as its URLs. */
#pragma once

#include "base/span.h"

/* Removes the next candidate from `rest` and returns its URL; absent after the last. */
Span srcset_next(Span *rest);
