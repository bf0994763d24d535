/* A link as a document or a header states it, before it is resolved. */
#pragma once

#include "base/span.h"

/* These numbers are stored (see store/views/views.sql). */
typedef enum {
    LINK_A,
    LINK_FRAME,
    LINK_REFRESH,
    LINK_REDIRECT,
    LINK_CANONICAL,
    LINK_ALTERNATE,
    LINK_ASSET,
} LinkKind;

typedef enum {
    REGION_CONTENT,
    REGION_NAV,
    REGION_HEADER,
    REGION_FOOTER,
    REGION_ASIDE,
} Region;

typedef struct {
    Span href;   /* UTF-8, character references decoded */
    Span anchor; /* UTF-8, white space collapsed */
    Span rel;    /* as written, white space collapsed */
    Span type;   /* the media type that a link element or Link field states, or absent */
    LinkKind kind;
    Region region;
    bool nofollow; /* by its own rel; the page's directives come on top */
} Link;

/* The targets of the first links with rel "hub" and "self", for WebSub. Either may be absent. */
typedef struct {
    Span hub;
    Span self;
} HubLinks;

/* Whether a rel makes a link of the kind LINK_ALTERNATE: alternate, next or prev. */
bool link_names_another_page(Span rel);

/* Whether its stated type is one for programs to read, such as a feed, JSON or a page's source:
 * any but HTML and PDF. */
bool link_is_to_data(const Link *link);

const char *link_kind_name(LinkKind kind);
const char *link_region_name(Region region);
