/* Links that a crawl with credentials must not follow, because they could change the site or end
 * the session. No standard marks them, so any sign that a link could act is enough: a page missed
 * costs less than a record lost. */
#pragma once

#include "web/url.h"

typedef enum {
    HAZARD_ACTION = 1 << 0,       /* /logout, /posts/5/publish, ?action=anything */
    HAZARD_TOKEN = 1 << 1,        /* ?_wpnonce=, ?token= */
    HAZARD_RANDOM_VALUE = 1 << 2, /* ?x=9f86d081884c7d65, which may be a token */
    HAZARD_ADMIN_AREA = 1 << 3,   /* /admin/, /wp-admin/, /admin.php */
    HAZARD_ANY = (1 << 4) - 1,
} Hazard;

/* The hazards of a URL. /story?id=7, ?page=2 and /blog/how-to-delete-files have none. */
unsigned unsafe_hazards(const Url *url);

/* Whether the anchor (UTF-8; may be absent) of a link to `url` is a command, such as "Log out". */
bool unsafe_anchor(const Url *url, Span anchor);

/* Whether the anchor could be a command, for a URL that is not at hand. */
bool unsafe_anchor_at_worst(Span anchor);

/* The hazards that the user accepts by an --include that matches `url`. The regular expression must
 * spell what is dangerous: "/admin/" opens the pages of that area but not its links with tokens,
 * "action=edit" opens those links whatever else they carry, and "." opens nothing. */
unsigned unsafe_accepted_by(const char *include_pattern, const Url *url);
