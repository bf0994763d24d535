/* The no_proxy variable, read as curl documents it: "*", or a list of domains (each with its
 * subdomains), addresses and CIDR ranges. */
#pragma once

#include "base/span.h"

typedef struct NoProxy NoProxy;

NoProxy *no_proxy_new(const char *list);
void no_proxy_free(NoProxy *no_proxy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NoProxy, no_proxy_free)

/* `host` is as a URL has it. A name is never matched by its address. */
bool no_proxy_matches(const NoProxy *no_proxy, Span host);
