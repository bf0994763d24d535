/* http and https URLs by the WHATWG URL Standard. Every URL in the program is in the form that
 * url_parse() gives: its serialisation without fragment, user name or password. Parsing
 * that form again changes nothing. Only a route may be added to it: see route.h. */
#pragma once

#include "base/span.h"
#include "web/charset.h"

#include <stdint.h>

/* A view of a URL's text. */
typedef struct {
    Span text;   /* NUL-terminated */
    Span origin; /* "https://host:port", without a slash */
    Span host;   /* IPv6 in its brackets */
    Span path;
    Span query;    /* without its '?'; absent if there is none */
    uint16_t port; /* the scheme's own if none is written */
    bool https;
} Url;

/* Resolves `reference` (UTF-8) against `base`, which may be NULL. A query is encoded in `charset`,
 * NULL meaning UTF-8. The text replaces the content of `buffer`, which neither input may point
 * into. False if the reference is invalid or its scheme is not http or https. `url` may not be
 * `base`. The time taken is linear in the reference and the base, so bound both. */
bool url_parse(Span reference, const Url *base, const Charset *charset, GString *buffer, Url *url);

/* Splits NUL-terminated text that url_parse() once gave. Safe on any other text. */
Url url_view(Span text);

/* The path and the query, as a request line has them. */
static inline Span url_target(const Url *url)
{
    return (Span){url->path.data, url->path.length + (url->query.data ? 1 + url->query.length : 0)};
}

/* A URL or a bare domain, as a person types it or a list holds it. */
typedef struct {
    char *url;
    bool bare;         /* no scheme was given, so https is a guess */
    char *credentials; /* "user:password", decoded; NULL if none was typed */
    char *route;       /* see route.h; NULL if none was typed */
} TypedUrl;

#define TYPED_URL_MAX 32768

/* The error is a usage error that names the cause, and the text without any password. */
bool url_parse_typed(Span text, TypedUrl *typed, GError **error);
void typed_url_clear(TypedUrl *typed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TypedUrl, typed_url_clear)

/* Typed text as a message may quote it: short, printable and without any password. */
char *url_show_typed(Span text);
