/* Where links and images lead: absolute URLs, escaped for Markdown. */
#pragma once

#include "web/html/document.h"
#include "web/url.h"

/* A reference that is longer makes no link. */
#define DESTINATION_MAX_REFERENCE 8192

typedef struct {
    const Url *base;
    const Charset *charset;
    GString *url;
    GString *escaped;
    GStringChunk *kept;
    size_t size;     /* of all that were made */
    uint64_t digest; /* of those of links, in order and without their queries */
} Destinations;

Destinations destinations_new(const Url *base, const Charset *charset);
void destinations_clear(Destinations *destinations);

/* Both last until destinations_clear(). They are NULL unless the scheme is http or https or, for a
 * link, mailto or tel. So a javascript: link is only its text. */
const char *destination_of_link(Destinations *destinations, const Node *link);
const char *destination_of_image(Destinations *destinations, const Node *image);
