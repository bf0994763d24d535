/* The pattern of a URL: what is left when the parts that a server can vary without end are blanked
 * out. The trap rules judge patterns, not URLs. */
#pragma once

#include "web/url.h"

typedef struct {
    bool varies; /* without this the URL has no pattern, and the rest is false */
    /* It combines parameters or repeats segments, so that each page can bring many more. */
    bool combines;
    bool any_subdomain;
    int year; /* the first number in it that could be one, or 0 */
} PatternShape;

/* Replaces the content of `pattern` with text such as "site.test/cal/#/#?view". With
 * `join_subdomains`, all subdomains but www share their patterns. */
PatternShape pattern_of(const Url *url, bool join_subdomains, GString *pattern);
