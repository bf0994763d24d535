/* Remembers bytes by number, within a fixed amount of memory: an export names the same targets and
 * anchors again and again, and each would cost a query and its escaping. */
#pragma once

#include "base/span.h"

#include <stdint.h>

typedef struct Memo Memo;

/* Appends the bytes for `key` to `out`. */
typedef void (*MemoMaker)(void *context, uint32_t key, GString *out);

Memo *memo_new(MemoMaker make, void *context);
void memo_free(Memo *memo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memo, memo_free)

/* Valid until the next call. Keys that lie close together never displace each other. */
Span memo_get(Memo *memo, uint32_t key);
