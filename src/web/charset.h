/* The encodings of the WHATWG Encoding Standard. A Charset is static: compare by pointer. */
#pragma once

#include "base/span.h"

typedef struct Charset Charset;

/* NULL if the standard has no such label. */
const Charset *charset_for_label(Span label);

const Charset *charset_utf8(void);

/* The standard's name, such as "windows-1252". */
const char *charset_name(const Charset *charset);

/* The encoding that a byte order mark at the start of `bytes` states, or NULL. */
const Charset *charset_from_bom(Span bytes, size_t *bom_length);

/* Appends `bytes` as valid UTF-8; what does not decode becomes U+FFFD. */
void charset_decode(const Charset *charset, Span bytes, GString *utf8);

bool charset_is_utf16(const Charset *charset);

/* Whether every byte below 0x80 stands for that ASCII character, so that markup can be read
 * undecoded: true of UTF-8 and the single-byte encodings. */
bool charset_keeps_ascii(const Charset *charset);

/* Appends `utf8` as the bytes that a page in `charset` puts in the query of a URL, before those are
 * percent-encoded. A character that the encoding lacks becomes "%26%23N%3B", which is "&#N;". */
void charset_encode_query(const Charset *charset, Span utf8, GString *bytes);
