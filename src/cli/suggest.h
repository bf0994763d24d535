/* What a misspelt name may have meant. */
#pragma once

#include <glib.h>

/* "; did you mean A or B?" with those of `names` that come closest, each after `prefix`; NULL if
 * none comes close. */
char *suggest(const char *typed, const GPtrArray *names, const char *prefix);
