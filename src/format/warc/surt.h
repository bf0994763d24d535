/* The key under which web archives index a URL: "https://www.Example.com/Path/?b=2&a=1" becomes
 * "com,example)/path?a=1&b=2". It drops the differences that the Internet Archive's rules ignore,
 * because replay tools look URLs up by those rules. */
#pragma once

#include "web/url.h"

void surt_append(GString *out, const Url *url);
