/* Parameters that say who is visiting or where they came from, and not what is shown. They would
 * make one page many URLs. No standard covers this, and a wrong removal merges real pages, so only
 * these go, from the query or from after a ';' in the path:
 *
 * - tracking parameters, such as utm_source and fbclid;
 * - session ids under a server framework's name, such as PHPSESSID, and ASP.NET's /(S(id))/;
 * - an ambiguous id, such as sid, where the caller has evidence that it is a session's.
 *
 * Names match in any case. */
#pragma once

#include "web/url.h"

/* Zeroed, these are the built-in rules. */
typedef struct {
    const GPtrArray *strip; /* of names; a final '*' stands for any ending */
    const GPtrArray *keep;  /* likewise; these win */
    Span session_id;        /* an ambiguous id with this value goes */
    bool keeps_tracking;    /* of the built-in names, only those of sessions go */
} ParamRules;

/* False for most URLs, and much cheaper than the functions below. */
static inline bool url_may_have_params(const Url *url)
{
    return url->query.data || strpbrk(url->path.data, ";(");
}

/* False if there is nothing to remove. Otherwise the text replaces the content of `buffer`, which
 * `url` may not point into. */
bool url_strip_params(const Url *url, const ParamRules *rules, GString *buffer, Url *stripped);

/* A random value under a name that sessions and content both use, as in /story?sid=9f86d0... */
typedef struct {
    Span name;
    Span value; /* absent if there is no such parameter */
} AmbiguousId;

/* The first ambiguous id in a URL or a reference. Its value is absent if there is none. */
AmbiguousId url_ambiguous_id(Span reference);
