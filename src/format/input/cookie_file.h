/* The Netscape cookies.txt that browsers' add-ons, curl and wget write. */
#pragma once

#include "web/cookies.h"

#define COOKIE_FILE_MAX_MEBIBYTES 16

/* "-" is standard input. A file that gives no live cookie is refused, since the crawl would go
 * ahead logged out. Errors are usage errors that name the line, and show no value. */
bool cookie_file_read(const char *path, CookieJar *jar, Usec now, GError **error);
