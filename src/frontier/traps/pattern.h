/* The patterns that a URL falls under. A pattern is a URL with the parts that vary blanked out: #
 * stands for a number, month or token, and ... for anything. The trap rules keep a record of each.
 *
 * A URL has several, from narrow to broad, because its spelling cannot tell which parts vary. */
#pragma once

#include "web/url.h"

/* The examples are for http://a.test/wiki/Otter/page/2?action=edit&n=1, or without its query. */
typedef enum {
    PATTERN_VERSIONS, /* a.test/(old versions) */
    PATTERN_GROWN,    /* a.test/wiki/(growing paths): it was found by a link that grows */
    PATTERN_EXACT,    /* a.test/wiki/Otter/page/#?action=edit&n */
    PATTERN_FOLDER,   /* a.test/wiki/Otter/...?action=edit&n */
    PATTERN_ENDING,   /* a.test/wiki/Otter/.../#, only without a query */
    PATTERN_HOST,     /* a.test */
    PATTERN_KINDS,
} PatternKind;

/* What all patterns of one URL are made from. */
typedef struct {
    GString *text; /* the host and the blanked path */
    size_t host_length;
    Span query;
} PatternBase;

/* Replaces the content of `text` with the host pattern. With `join_subdomains`, all subdomains but
 * www share their patterns, which then start with "*.". */
void pattern_write_host(const Url *url, bool join_subdomains, GString *text);

/* The result points into `buffer` and into the URL. */
PatternBase pattern_base(const Url *url, bool join_subdomains, GString *buffer);

/* Replaces the content of `text` with the pattern of one kind; false if the URL has none. */
bool pattern_write(PatternKind kind, const PatternBase *base, GString *text);
