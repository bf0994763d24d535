/* Hashes. A table keyed by crawled bytes uses the process's secret seed, so that no site can force
 * collisions. Fingerprints are stored in the database, so their seed is fixed. */
#pragma once

#include "base/span.h"

#include <stdint.h>

uint64_t hash_fingerprint(Span bytes);

uint64_t hash_secret(void);

/* GHashFunc for NUL-terminated crawled text. */
guint hash_string(gconstpointer text);
