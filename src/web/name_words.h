/* The words of a name in a URL or an anchor, and lists to look them up in. */
#pragma once

#include "base/span.h"

/* Runs of letters, in lower case. A capital after a small letter starts a new word, so "log-out",
 * "log_out" and "LogOut" all give "log" and "out". */
GStrv name_words(Span name);

/* `list` holds words in lower case, each between two spaces, as in " on off ". */
bool word_is_listed(const char *list, Span word);
bool word_is_listed_nocase(const char *list, Span word);
