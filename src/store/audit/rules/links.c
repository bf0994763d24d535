/* The rules on links and redirects. */
#include "store/audit/rule.h"

/* The page and the target of a link k. */
#define LINK_ENDS                                                                                  \
    "(SELECT url FROM url WHERE id = k.source), (SELECT url FROM url WHERE id = k.target)"

/* Helps to find the link k on its page, and tells a template's link from others to its target. */
#define LINK_TEXT                                                                                  \
    "coalesce((SELECT '; link text \"' || nullif(anchor, '') || '\"' FROM anchor"                  \
    "          WHERE id = k.anchor_id), '')"

/* The limit keeps SQLite from merging a view into the join, and so running it for each link. */
#define JOIN_TARGETS(view) " CROSS JOIN (SELECT * FROM " view " LIMIT -1) t ON t.id = k.target"

/* clang-format off */
const AuditRule audit_link_rules[] = {
    {
        .name = "broken-link",
        .severity = SEVERITY_ERROR,
        .needs = NEEDS_PAGES | NEEDS_TARGETS,
        .title = "Broken links",
        .advice = "These lead to URLs that fail, at once or after redirects. Mend each link, or "
                  "redirect its target to a page that works.",
        .query = "SELECT " LINK_ENDS ", coalesce(t.final_status, t.reason) || " LINK_TEXT
                 " FROM link_to_failure k" JOIN_TARGETS("failure")
                 " WHERE k.kind NOT IN ($LINK_REDIRECT, $LINK_ASSET)",
    },
    {
        .name = "broken-asset",
        .severity = SEVERITY_ERROR,
        .needs = NEEDS_PAGES | NEEDS_ASSETS,
        .title = "Broken images, scripts and styles",
        .advice = "A browser cannot load these. Restore each file, or mend the page that names it.",
        .query = "SELECT " LINK_ENDS ", '' || coalesce(t.final_status, t.reason)"
                 " FROM link_to_failure k" JOIN_TARGETS("failure") " WHERE k.kind = $LINK_ASSET",
    },
    {
        .name = "broken-url",
        .severity = SEVERITY_ERROR,
        .needs = NEEDS_ENTRIES,
        .title = "Broken seeds and listed URLs",
        .advice = "A seed, a list or a sitemap names these, and they fail. Restore or redirect "
                  "each, or take it off the list.",
        .query = "SELECT e.url, NULL, coalesce(f.final_status, f.reason) || '; ' || e.source"
                 " FROM failure f CROSS JOIN entry e ON e.id = f.id",
        .is_of_url = true,
    },
    {
        .name = "redirect-loop",
        .severity = SEVERITY_ERROR,
        .needs = NEEDS_PAGES,
        .title = "Redirect loops",
        .advice = "These redirect without end, so no visitor ever sees a page. Mend the server's "
                  "rules for them.",
        .query = "SELECT start, NULL, NULL FROM redirect_chains WHERE is_loop",
        .is_of_url = true,
    },
    {
        .name = "redirect-chain",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES,
        .title = "Chains of two or more redirects",
        .advice = "Each hop is one more wait. Link, or redirect, straight to the end.",
        .query = "SELECT start, final, hops || ' redirects' FROM redirect_chains"
                 " WHERE NOT is_loop AND hops > 1",
        .is_of_url = true,
    },
    {
        .name = "unchecked-link",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_TARGETS,
        .title = "Links that could not be checked",
        .advice = "Their servers refused the crawler, or failed in a way that browsers forgive. "
                  "They do not count as broken: try them in a browser.",
        .query = "SELECT " LINK_ENDS ", t.cause FROM link_to_unchecked k" JOIN_TARGETS("unchecked")
                 " WHERE k.kind != $LINK_REDIRECT",
    },
    {0},
};
/* clang-format on */
