/* One cookie, and the two ways of writing it down: a Set-Cookie field and a line of a Netscape
 * cookies.txt. Whatever these return is fit to be sent in a Cookie field. */
#pragma once

#include "base/clock.h"
#include "web/url.h"

/* Of a name and its value together. */
#define COOKIE_MAX_SIZE 4096

/* How readily a cookie is sent. See crawl/parts/cookie_gates.h. */
typedef enum {
    COOKIE_FROM_PAGE, /* an ordinary page set it: tried last, on a page that turns us away */
    COOKIE_FROM_GATE, /* a start page, a refusal or a chain of redirects set it: tried first */
    COOKIE_NEEDED,    /* the user gave it, or it has opened a page: always sent */
} CookieTrust;

/* One block with its strings, for g_free(). */
typedef struct {
    Span name; /* may be empty */
    Span value;
    Span domain; /* NUL-terminated, spelled as a URL's host */
    Span path;
    Usec expires; /* USEC_NEVER for a session cookie */
    Usec used;
    bool host_only;
    bool secure;
    bool imported;
    CookieTrust trust;
    bool is_preference; /* see cookie_is_preference() */
    bool on_trial;
    uint8_t pages_opened;
} Cookie;

/* NULL if a browser would ignore the field. */
Cookie *cookie_from_field(Span field, const Url *url, Usec now);

/* NULL if the line is no cookie; `*fault` then says why, without quoting it. */
Cookie *cookie_from_netscape_line(Span line, const char **fault);

/* Whether it records a visitor's choice, to judge by its name ("lang", "currency") or because the
 * URL that set it spells its value, as /?view=grid does. */
bool cookie_is_preference(const Cookie *cookie, const Url *from);

/* The memory it takes. */
size_t cookie_size(const Cookie *cookie);

/* The domain-match and path-match of RFC 6265, 5.1. */
bool cookie_domain_covers(Span domain, Span host);
bool cookie_path_covers(Span cookie_path, Span path);
