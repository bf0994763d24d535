/* What the libFuzzer targets share. A target defines fuzz_one(), and aborts on a broken property.
 */
#pragma once

#include "base/span.h"

#include <stdint.h>

void fuzz_one(Span input);

/* Removes the first byte, which chooses among options; 0 if there is none. */
uint8_t fuzz_take_byte(Span *input);

/* Removes the first line. Neither it nor the rest is ever absent. */
Span fuzz_take_line(Span *input);

bool fuzz_has_byte(Span text, char byte);

/* Variants of an input that must be read as it is. */
GString *fuzz_replace(Span text, char byte, const char *replacement);
GString *fuzz_gzip(Span bytes);
GString *fuzz_utf16(Span utf8); /* with a byte order mark */

/* Valid, and without NUL. */
bool fuzz_is_utf8(Span text);

/* In the one form that URLs have in the program. */
void fuzz_assert_canonical(Span url);

#define fuzz_assert_same(a, b) g_assert_cmpmem((a).data, (a).length, (b).data, (b).length)
