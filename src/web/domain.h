/* Registrable domains, by the Public Suffix List. */
#pragma once

/* The end of `host` that is its registrable domain. An IP address, a single label or a public
 * suffix is its own domain. `host` is as url_parse() writes it. */
const char *domain_of(const char *host);
