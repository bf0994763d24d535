/* Links that a crawl with credentials must not follow: they would end its session or destroy
 * something. No standard marks them, so they are known by their words. */
#pragma once

#include "web/url.h"

/* Whether a path segment, a query parameter or the anchor (UTF-8; may be absent) is a command to
 * log out or to delete. A phrase that only mentions one, as an article's name does, is not. */
bool unsafe_link(const Url *url, Span anchor);

/* Whether the anchor could make a link unsafe, whose URL is not at hand. */
bool unsafe_anchor_at_worst(Span anchor);

/* Whether the regular expression of an --include itself spells such a command. */
bool unsafe_named_by(const char *include_pattern);
