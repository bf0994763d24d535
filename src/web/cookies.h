/* Cookies by RFC 6265, kept by registrable domain, in memory only and within a fixed budget. */
#pragma once

#include "web/cookie.h"
#include "web/exchange.h"

/* Of the cookies that servers set. A site over its share loses its least recently used cookies;
 * a full jar, its least recently used sites. */
#define COOKIES_PER_SITE 180
#define COOKIE_BYTES_PER_SITE ((size_t)64 * 1024)
#define COOKIE_BYTES_IN_ALL ((size_t)16 * 1024 * 1024)

#define COOKIES_IMPORTED_PER_SITE 1000
#define COOKIES_ON_TRIAL 12

typedef struct CookieJar CookieJar;

CookieJar *cookie_jar_new(void);
void cookie_jar_free(CookieJar *jar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CookieJar, cookie_jar_free)

/* Takes a cookie from a user's file; the budget never evicts these. False if its site then has too
 * many. */
bool cookie_jar_import(CookieJar *jar, Cookie *cookie, Usec now);

/* Takes the Set-Cookie fields of a response from `url`, as an ordinary page's. A new value keeps
 * the trust of the old one, so that a session can be renewed; but a preference never replaces a
 * cookie that is more trusted. */
void cookie_jar_receive(CookieJar *jar, const Url *url, const Response *response, Usec now);

/* The same, for a response that deserves more trust. */
void cookie_jar_receive_trusted(CookieJar *jar, const Url *url, const Response *response,
                                CookieTrust trust, Usec now);

/* The value of the Cookie field that a browser would send to `url`; NULL if there is none. */
char *cookie_jar_header(CookieJar *jar, const Url *url, Usec now);

/* The cookies for a URL that have at least some trust. */
typedef struct {
    char *header;       /* NULL if there are none */
    bool has_the_least; /* one of them has no more than that trust */
    /* Of those that are not yet COOKIE_NEEDED: */
    uint64_t names_hash;
    bool has_preference;
} CookieChoice;

/* Puts those that are not yet needed on trial: the oldest COOKIES_ON_TRIAL of them. */
CookieChoice cookie_jar_choose(CookieJar *jar, const Url *url, CookieTrust least, Usec now);

/* The cookies that were chosen for `url` have opened it, and become needed. A preference may only
 * have gone along with the one that did, so it must open three pages. */
void cookie_jar_note_opened(CookieJar *jar, const Url *url, CookieTrust least);
