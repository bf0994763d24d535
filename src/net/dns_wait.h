/* A name look-up that blocks: for a proxy's name or Redis's, before the crawl. */
#pragma once

#include "web/exchange.h"

/* `server` is as for resolver_new(). Without one this is the system's own look-up.
 * No addresses is not an error. */
bool dns_wait_for(const char *server, const char *name, AddressList *addresses, GError **error);
