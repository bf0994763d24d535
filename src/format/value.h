/* Values as text, in whatever syntax. */
#pragma once

#include "format/escape.h"
#include "store/db.h"

/* Whether there is nothing to write: NULL, absent text, or a number that is not finite. */
bool value_is_missing(const DbValue *value);

/* Appends a value that is not missing. A real number reads back as exactly the same number. */
void value_append(GString *out, const DbValue *value, Escape escape);
