/* The key under which web archives index a URL: "com,example)/path?a=1&b=2". It loses whatever the
 * Internet Archive's rules take for the same page, and must, since readers search by those rules.
 */
#pragma once

#include "web/url.h"

void surt_append(GString *out, const Url *url);
