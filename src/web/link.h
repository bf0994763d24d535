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
    LinkKind kind;
    Region region;
    bool nofollow; /* by its own rel; the page's directives come on top */
} Link;

/* The targets of the first links with rel "hub" and "self", for WebSub. Either may be absent. */
typedef struct {
    Span hub;
    Span self;
} HubLinks;

const char *link_kind_name(LinkKind kind);
const char *link_region_name(Region region);
