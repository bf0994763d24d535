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

typedef struct CookieJar CookieJar;

CookieJar *cookie_jar_new(void);
void cookie_jar_free(CookieJar *jar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CookieJar, cookie_jar_free)

/* Takes a cookie from a user's file; the budget never evicts these. False if its site then has too
 * many. */
bool cookie_jar_import(CookieJar *jar, Cookie *cookie, Usec now);

/* Takes the Set-Cookie fields of a response from `url`. */
void cookie_jar_receive(CookieJar *jar, const Url *url, const Response *response, Usec now);

/* The value of the Cookie field for `url`; NULL if there is none. */
char *cookie_jar_header(CookieJar *jar, const Url *url, Usec now);
