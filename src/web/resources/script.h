/* The scripts and stylesheets that an inline script may load, as far as that shows without running
 * it. WordPress, for one, names its emoji script only in a JSON object of settings. */
#pragma once

#include "web/resources/list.h"

/* Adds each string literal that is the whole URL of a .js, .mjs or .css file of `origin`, such as
 * "https:\/\/example.org\/a.js?v=2". A relative one may be only part of a URL, as in base +
 * "/a.js", and those of other origins are mostly trackers. The time is linear. */
void script_find_resources(Span script, Span origin, ResourceList *list);
