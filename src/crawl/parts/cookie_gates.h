/* Every page is asked for as a first-time visitor would, so that /?lang=de cannot change what
 * /about says later. The cookies that servers set are therefore held back until a page demands
 * them.
 *
 * A page that turns us away (a temporary redirect, a 403, a refresh that sets a cookie) is asked
 * for again with the held cookies: first those of gates and start pages, then all. If that changes
 * the response, those cookies go with every later request. Trials that change nothing are limited,
 * so a host's ordinary redirects are not all requested twice. */
#pragma once

#include "store/schema.h"
#include "web/cookies.h"

typedef struct CookieGates CookieGates;

/* The jar is borrowed. */
CookieGates *cookie_gates_new(CookieJar *jar);
void cookie_gates_free(CookieGates *gates);

/* The cookies that the next request for this URL carries are those with at least this trust. */
CookieTrust cookie_gates_least_trust(const CookieGates *gates, UrlId id);

typedef struct {
    UrlId id;
    const Url *url;
    const Response *response;
    const Url *target; /* of a redirect; otherwise NULL */
    bool is_start;     /* a seed, or where one redirects */
    bool is_login;     /* such a page, whose cookies the user must have meant us to have */
    bool
        is_in_chain; /* a redirect led here, or this one leads back to a page that turned us away */
    bool came_back;  /* a gate has sent us back to it */
    Usec now;
} GateVisit;

/* True if the URL is to be asked for again, and this response not recorded. */
bool cookie_gates_ask_again(CookieGates *gates, const GateVisit *visit);

/* The URL will not be asked for after all. */
void cookie_gates_forget(CookieGates *gates, UrlId id);
