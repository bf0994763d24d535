/* The rules on links that fail without an error status. */
#include "store/audit/rule.h"

#define BAD_HREFS(fault)                                                                           \
    "SELECT (SELECT url FROM url WHERE id = b.id), href, NULL FROM page_bad_href b"                \
    " WHERE fault = " fault

/* clang-format off */
const AuditRule audit_link_fault_rules[] = {
    {
        .name = "malformed-link",
        .severity = SEVERITY_ERROR,
        .needs = NEEDS_PAGES | NEEDS_HREFS,
        .title = "Links that are no URLs",
        .advice = "A browser cannot follow these. Look for a missing host, a space in the host, or "
                  "a port that is no number.",
        .query = BAD_HREFS("$HREF_MALFORMED"),
    },
    {
        .name = "local-link",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_HREFS,
        .title = "Links to localhost or to a local file",
        .advice = "These lead to the visitor's own computer, and are mostly left over from a "
                  "preview. Link to the public address.",
        /* One address of 127.0.0.0/8 may link to another: the whole site is then a local one. */
        .query = BAD_HREFS("$HREF_LOCAL") " UNION ALL"
                 " SELECT s.url, t.url, NULL FROM link_to_loopback_url k"
                 " CROSS JOIN url s ON s.id = k.source CROSS JOIN url t ON t.id = k.target"
                 " WHERE s.host != t.host AND NOT ((SELECT count(*) FROM host"
                 "     WHERE id IN (s.host, t.host) AND name GLOB '127.*') = 2)",
    },
    {
        .name = "soft-404",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_ABSENT,
        .title = "Missing pages that answer as if they existed",
        .advice = "Their host gives the same for a URL that cannot exist. Make it answer 404 "
                  "there, and then mend the links that turn out to be broken.",
        .query = "SELECT url, NULL, likeness || ' as for a URL that cannot exist' FROM soft_404"
                 " UNION ALL SELECT url, NULL, 'its scripts say that it is not found'"
                 " FROM page_render CROSS JOIN url USING (id) WHERE says_not_found",
        .is_of_url = true,
    },
    {0},
};
/* clang-format on */
