/* The values of response header fields. */
#pragma once

#include "base/clock.h"
#include "web/exchange.h"
#include "web/link.h"

/* How long Retry-After asks us to wait; negative if it is absent or unreadable. A date is measured
 * from the response's own Date, since the server's clock need not agree with ours. */
Usec fields_retry_after(const Response *response, Usec now);

typedef void FieldsLinkFn(const Link *link, void *user);

/* Reports the canonical and alternate links of every Link field, then a Refresh field's target. */
void fields_links(const Response *response, FieldsLinkFn *on_link, void *user);

/* The target of the first Link with that relation, not yet resolved; or NULL. */
char *fields_link_target(const Response *response, Span rel);

/* Resolves Location as url_parse() does. Bytes that are not UTF-8 are percent-encoded as they are,
 * as browsers do. False if there is no such field, or it names no http or https URL. */
bool fields_location(const Response *response, const Url *base, GString *buffer, Url *url);
