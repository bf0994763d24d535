/* The simple selectors that look at one element alone. */
#pragma once

#include "web/selector/syntax.h"

/* For a type, an id, a class, an attribute, :root or :empty. `quirks` is the document's. */
bool element_matches(const Node *element, const Simple *simple, bool quirks);
