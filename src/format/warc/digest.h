/* Digests as WARC's readers and indexes expect them: SHA-1 in base 32. */
#pragma once

#include "base/span.h"

typedef struct {
    char text[sizeof "sha1:" + 32];
} WarcDigest;

typedef struct WarcHasher WarcHasher;

WarcHasher *warc_hasher_new(void);
void warc_hasher_free(WarcHasher *hasher);

/* Of `first` followed by `second`. */
WarcDigest warc_digest(WarcHasher *hasher, Span first, Span second);
