/* Values as text, in whatever syntax. */
#pragma once

#include "format/escape.h"
#include "store/db/db.h"

#include <math.h>

/* Whether there is nothing to write: NULL, absent text, or a number that is not finite. */
static inline bool value_is_missing(const DbValue *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return false;
    case SQLITE_FLOAT:
        return !isfinite(value->real);
    case SQLITE_TEXT:
    case SQLITE_BLOB:
        return value->bytes.data == NULL;
    default:
        return true;
    }
}

/* Appends a value that is not missing. A real number reads back as exactly the same number. */
void value_append(GString *out, const DbValue *value, Escape escape);
