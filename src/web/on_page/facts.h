/* What --check seo learns from the markup and the headers of one page. */
#pragma once

#include "base/span.h"

#include <stdint.h>

/* A fault that shows in one element. These numbers are stored. */
typedef enum {
    FLAW_NO_ALT,
    FLAW_EMPTY_LINK,
    FLAW_EMPTY_HEADING,
    FLAW_MIXED_CONTENT,
    FLAW_INSECURE_FORM,
    FLAW_INSECURE_PASSWORD,
    FLAW_NOFOLLOW_LINK, /* to the page's own host */
    FLAW_CANONICAL_IN_BODY,
    FLAW_OTHER_CANONICAL, /* that differs from the first */
    FLAW_BAD_LANGUAGE,
    FLAW_BAD_HREFLANG,
} FlawKind;

typedef struct {
    FlawKind kind;
    Span target; /* the URL that it is about, or absent */
    Span detail; /* or absent */
} Flaw;

typedef struct {
    int level;
    Span text;
} Heading;

/* Each is absent where its attribute is. */
typedef struct {
    Span source;
    Span alt;
    Span width;
    Span height;
} Image;

typedef struct {
    Span code;
    Span target;
} Hreflang;

/* A span is absent if the page lacks its element. Of repeats, the first counts. */
typedef struct {
    Span description;
    Span h1;
    Span language;
    Span edition; /* the hreflang that the page gives itself, or else its language */
    Span canonical;
    Span robots; /* all meta elements and X-Robots-Tag fields, joined by commas */
    Span viewport;
    Span og_title;
    Span og_type;
    Span og_image;
    Span og_url;
    int64_t titles;
    int64_t descriptions;
    int64_t h1s;
    int64_t words; /* of the visible text, as white space separates them */
    int64_t text_bytes;
    bool nofollow;
    bool quirks;
} PageDetails;

typedef struct {
    PageDetails details;
    GArray *headings;  /* of Heading */
    GArray *images;    /* of Image */
    GArray *hreflangs; /* of Hreflang */
    GArray *json_ld;   /* of Span */
    GArray *flaws;     /* of Flaw */
    bool is_cut;       /* a limit was reached, and the lists lack the rest of the page */
} OnPageFacts;
