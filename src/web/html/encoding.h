/* Which encoding a page is in: "determining the character encoding" in the HTML standard. */
#pragma once

#include "web/charset.h"

typedef struct {
    const Charset *charset;
    size_t bom_length;
    bool tentative; /* the first meta element that declares an encoding overrules it */
} Encoding;

/* `body` is padded (see bytes.h). `header` is what the Content-Type states, or NULL. */
Encoding encoding_sniff(Span body, const Charset *header, bool xhtml);

/* What a meta element with these attributes, any of them absent, declares; or NULL. */
const Charset *encoding_of_meta(Span charset, Span http_equiv, Span content);
