/* The seeds typed on the command line. Only these open a private address, get passwords and
 * headers, and are the user's own for --ignore-robots. */
#pragma once

#include "crawl/core.h"

/* Loads the stored ones and adds this run's. True if any of those is new. */
bool typed_init(Crawl *crawl);

bool typed_has_host(const Crawl *crawl, const Site *site);

/* Makes `alias` a typed seed too, if `url` is one. */
void typed_add_alias(Crawl *crawl, const Url *url, const Url *alias);

/* Records where the host's seeds resolve, if this is the first answer they ever got. */
void typed_pin_addresses(Crawl *crawl, const Site *site, const AddressList *addresses);

/* Whether a seed with the URL's host and port first resolved to `address`. */
bool typed_opens(const Crawl *crawl, const Site *site, const Url *url, const Address *address);

/* Whether a request for this URL would carry a password, a header or a cookie. */
bool typed_is_logged_in(Crawl *crawl, const Site *site, const Url *url);

/* The lines for Request.headers: cookies, and the secrets that may go to the job's URL. */
char **typed_headers(Crawl *crawl, const Job *job);
