/* Look-ups for a person who asks about one URL. */
#pragma once

#include "store/urls.h"

typedef struct {
    UrlId id;    /* 0 if there is none */
    UrlId rival; /* on another host, and as likely to be meant; or 0 */
} PathMatch;

/* The URL whose path and query are `target`, such as "/about". One of the crawled site is preferred
 * to an outside one, and then one that answered 2xx. It reads every URL. */
PathMatch url_lookup_path(Db *db, Span target);

typedef struct {
    UrlId id;      /* the first URL that does not redirect; in a loop, the first to come twice */
    uint32_t hops; /* 0 if `start` does not redirect */
    bool is_loop;
} RedirectEnd;

RedirectEnd url_lookup_redirect_end(Db *db, UrlId start);
