/* The digest of a page's text: a hash of its characters, in UTF-8, without ASCII white space and
 * control characters. It does not depend on the page's encoding, references or indentation. */
#pragma once

#include "web/html/decoder.h"

/* `text` is as for decoder_append_words(). `scratch` is overwritten. */
uint64_t digest_text(const Decoder *decoder, Span text, GString *scratch);
