/* A response that outlasts its transfer, with its body decoded. */
#pragma once

#include "web/exchange.h"

typedef struct {
    Response response; /* without the fields that describe the body's coding and length */
    size_t size;       /* about the bytes that it holds */
    GArray *fields;
    GStringChunk *strings;
    GString *body;
} ResponseCopy;

/* `body` takes the place of the response's own. */
ResponseCopy *response_copy_new(const Response *response, Span body);

/* The same for a rendered document, in UTF-8. It gets no validators, since a 304 for a page says
 * nothing of the data that fills it. */
ResponseCopy *response_copy_of_rendered(const Response *response, Span html);

void response_copy_free(ResponseCopy *copy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResponseCopy, response_copy_free)
