/* Content types, by the Fetch and MIME Sniffing standards. */
#pragma once

#include "web/exchange.h"

typedef struct {
    char essence[128]; /* "text/html", in lower case; empty if none or an unknown one is stated */
    const Charset *charset; /* NULL if none that we know is stated */
} MimeType;

MimeType mime_of_response(const Response *response);

/* Whether a browser would take a body with no stated type for HTML. */
bool mime_sniffs_as_html(Span body);

/* Whether the start of a body is free of the control bytes that mark binary data. */
bool mime_sniffs_as_text(Span body);
