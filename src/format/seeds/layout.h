/* Finds where in a list its URLs are, from its first lines. */
#pragma once

#include "web/url.h"

typedef struct {
    char separator; /* 0: each line is one URL */
    guint column;
    guint first_line; /* the index of the first one after the header, if there is one */
} Layout;

typedef enum {
    LAYOUT_FOUND,
    LAYOUT_UNKNOWN,         /* no line holds a URL or a header */
    LAYOUT_SEVERAL_COLUMNS, /* several columns do, and no header chooses */
    LAYOUT_MAYBE_TABLE,     /* the separator may as well be part of each URL */
} LayoutVerdict;

LayoutVerdict layout_find(const GPtrArray *lines, Layout *layout);

/* Whether a row of a table is commented out, and does not just begin with "#" or "#N/A". */
bool layout_is_comment(Span line, char separator);

/* A plain line without its comment and its quotes. */
Span layout_plain_entry(Span line);

/* Stricter than for the command line, where a single word can only be meant as a host. */
bool layout_parse_entry(Span text, TypedUrl *url, GError **error);
