/* Routes: fragments by which a script tells its pages apart, as in /#/guide or /#!/guide. Only a
 * crawl that renders keeps them. A route ends the text of its URL, is no part of the path or the
 * query, and is never sent. */
#pragma once

#include "web/url.h"

/* The route of a reference, with its '#', or absent. "#/" alone is the start page, so no route, and
 * in "#/guide#usage" the second fragment is a place in the page. */
Span route_of(Span reference);

/* Puts the route, escaped as a browser would, at the end of a URL that has none. The URL's text
 * must be that of `buffer`. An absent route changes nothing. */
void route_attach(Span route, GString *buffer, Url *url);

/* The same for a URL that may lie anywhere. The result may point into `buffer`. */
Url route_join(const Url *url, Span route, GString *buffer);
