/* The pattern of a URL: what is left when the parts that a server can vary without end are blanked
 * out. The trap rules judge patterns, not URLs. */
#pragma once

#include "web/url.h"

typedef enum {
    PATTERN_NONE,
    PATTERN_PLAIN,   /* numbers, dates or one query value vary */
    PATTERN_TOKEN,   /* any URL of the host with a long random token, as a session id is */
    PATTERN_COPIES,  /* the URLs of a host that were found on copies: see copies.h */
    PATTERN_QUERIES, /* the queries of one path that combine values */
    PATTERN_PATHS,   /* the paths of a host that repeat segments, or that grow link by link */
} PatternKind;

typedef struct {
    PatternKind kind;
    bool any_subdomain;
    bool is_paged;    /* its query has a page number, as in "start=20" */
    unsigned values;  /* in its query */
    int year;         /* the first number in it that could be a date, or 0 */
    uint64_t numbers; /* equal for URLs that hold the same ones; 0 if it holds none */
    uint64_t codes;   /* the same for the words of its path that could be short tokens */
} PatternShape;

/* Whether each page can bring many more of its kind. */
static inline bool pattern_combines(const PatternShape *shape)
{
    return shape->kind >= PATTERN_QUERIES;
}

/* Whether `target` is `source` with more on the end of its path, or more values in its query. */
bool pattern_grows(const Url *source, const Url *target);

/* Replaces the content of `pattern` with text such as "site.test/cal/#/#?view=*". `grown`: it was
 * first found by a link that grows. With `join_subdomains`, all but www share their patterns. */
PatternShape pattern_of(const Url *url, bool grown, bool join_subdomains, GString *pattern);

/* The same for a URL that was found on a copy. */
PatternShape pattern_of_copies(const Url *url, bool join_subdomains, GString *pattern);

/* Replaces the content of `swapped` with the URL whose last two values, or without a query its last
 * two segments, have changed places. False if there are no two that differ. */
bool pattern_swap_last_two(const Url *url, GString *swapped);
