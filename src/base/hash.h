/* Hashes. Tables keyed by crawled bytes use the process's secret seed, so that no site can aim at
 * one bucket; fingerprints are stored, so theirs is fixed. */
#pragma once

#include "base/span.h"

#include <stdint.h>

uint64_t hash_fingerprint(Span bytes);

uint64_t hash_secret(void);

/* GHashFunc for NUL-terminated crawled text. */
guint hash_string(gconstpointer text);
