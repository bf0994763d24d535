/* The rules on which URLs a search engine finds, follows and lists. */
#include "store/audit/rule.h"

/* clang-format off */
const AuditRule audit_indexing_rules[] = {
    {
        .name = "canonical-loop",
        .severity = SEVERITY_ERROR,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Canonicals that go round in a circle",
        .advice = "Each page names another as the one to list, so none is. Make one of them its "
                  "own canonical.",
        .query = "SELECT url, canonical, NULL FROM canonical_chain WHERE is_loop",
    },
    {
        .name = "canonical-chain",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Canonicals that name yet another",
        .advice = "The named page has a canonical of its own. Name the end of the chain.",
        .query = "SELECT url, canonical, 'which names ' || further FROM canonical_chain"
                 " WHERE NOT is_loop",
    },
    {
        .name = "canonical-conflict",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages with different canonicals",
        .advice = "Search engines then ignore all of them. Keep one, in the markup or in the Link "
                  "header.",
        .query = "SELECT url, target, 'differs from ' || (SELECT canonical FROM page_detail WHERE"
                 " id = flaw.id) FROM flaw WHERE kind = $FLAW_OTHER_CANONICAL",
    },
    {
        .name = "canonical-outside-head",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Canonicals outside the head",
        .advice = "Search engines ignore these. An element that belongs in the body, such as img "
                  "or div, may have ended the head early.",
        .query = "SELECT url, target, detail FROM flaw WHERE kind = $FLAW_CANONICAL_IN_BODY",
    },
    {
        .name = "noindex-start",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Start pages marked noindex",
        .advice = "Search engines will drop these, which is often a leftover from a staging site. "
                  "Remove the directive if the site is public.",
        .query = "SELECT url, NULL, robots FROM surveyed_page WHERE noindex AND depth = 0",
    },
    {
        .name = "noindex-conflict",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages marked both index and noindex",
        .advice = "The stricter one wins. Remove the other, from the markup or from the "
                  "X-Robots-Tag header.",
        .query = "SELECT url, NULL, robots FROM surveyed_page WHERE noindex AND ',' ||"
                 " replace(robots, ' ', ',') || ',' LIKE '%,index,%'",
    },
    {
        .name = "nofollow-page",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Indexable pages marked nofollow",
        .advice = "Search engines list these but follow none of their links. Remove the directive "
                  "unless that is meant.",
        .query = "SELECT url, NULL, robots FROM surveyed_page WHERE nofollow AND NOT noindex",
    },
    {
        .name = "canonical-other-host",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Canonicals on another host",
        .advice = "These pages give their place in search results to another host. Make sure that "
                  "it is not a staging site or an old name.",
        .query = "SELECT url, (SELECT url FROM url WHERE id = p.canonical_id), NULL FROM"
                 " surveyed_page p WHERE (SELECT host FROM url WHERE id = p.canonical_id) != host",
    },
    {
        .name = "noindex-page",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages marked noindex",
        .advice = "Search engines will not list these. Make sure that each is meant to be hidden.",
        .query = "SELECT url, NULL, robots FROM surveyed_page WHERE noindex AND depth IS NOT 0",
    },
    {
        .name = "nofollow-link",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Nofollow links within the site",
        .advice = "Search engines may not find these targets. Drop the nofollow from links to "
                  "pages that should be listed.",
        .query = "SELECT url, target, detail FROM flaw WHERE kind = $FLAW_NOFOLLOW_LINK AND NOT"
                 " EXISTS (SELECT 1 FROM url t CROSS JOIN response a ON a.id = t.id WHERE t.url ="
                 " flaw.target AND a.noindex)",
    },
    {
        .name = "not-in-sitemap",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO | NEEDS_SITEMAP,
        .title = "Pages missing from the sitemap",
        .advice = "These may be indexed, and their host has a sitemap that does not list them. "
                  "Add each, or mark it noindex.",
        .query = "SELECT url, NULL, NULL FROM listable_page p WHERE flags & $URL_IN_SITEMAP = 0"
                 " AND status = 200 AND host IN (SELECT host FROM url WHERE flags &"
                 " $URL_IN_SITEMAP) AND (SELECT duplicate_of FROM pages WHERE id = p.id) IS NULL"
                 " AND +id NOT IN (SELECT id FROM stand_in_page)",
    },
    {
        .name = "link-to-redirect",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Links to the site's own permanent redirects",
        .advice = "Each costs the visitor one more request. Link to the new URL.",
        .query = "SELECT (SELECT url FROM url WHERE id = k.source), (SELECT url FROM url WHERE id"
                 " = k.target), 'moved to ' || (SELECT url FROM url WHERE id = (SELECT redirect"
                 " FROM response WHERE id = k.target)) FROM link_to_moved_url k WHERE k.kind ="
                 " $LINK_A",
    },
    {0},
};
/* clang-format on */
