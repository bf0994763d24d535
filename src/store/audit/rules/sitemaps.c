/* The rules on sitemaps. An entry that fails is found by broken-url, in links.c. */
#include "store/audit/rule.h"

/* clang-format off */
const AuditRule audit_sitemap_rules[] = {
    {
        .name = "broken-sitemap",
        .severity = SEVERITY_ERROR,
        .needs = NEEDS_SITEMAP,
        .title = "Broken sitemaps",
        .advice = "A robots.txt, a sitemap index or --sitemap names these, and they fail. Restore "
                  "each, or stop naming it.",
        .query = "SELECT s.url, NULL, '' || coalesce(f.final_status, f.reason)"
                 " FROM failure f CROSS JOIN named_sitemap s ON s.id = f.id",
        .is_of_url = true,
    },
    {
        .name = "bad-sitemap-entry",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_SITEMAP | NEEDS_ENTRIES,
        .title = "Sitemap entries that redirect or are noindex",
        .advice = "A sitemap should list only the final URLs of pages that may be indexed.",
        .query = "SELECT url, NULL, problem FROM sitemap_faults WHERE problem != 'broken'",
        .is_of_url = true,
    },
    {
        .name = "orphan-page",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_LISTING,
        .title = "Orphan pages",
        .advice = "A sitemap, a list or the folder has these, but no path of links from a seed "
                  "leads to them. Link to each, or take it out.",
        /* In a crawl that a limit stopped, the link is likely on a page that was not fetched. */
        .query = "SELECT url, NULL, NULL FROM orphans WHERE NOT EXISTS (SELECT 1 FROM tally"
                 " WHERE count > 0 AND (state = $STATE_QUEUED OR reason IN ('budget', 'depth')))"
                 " AND url NOT IN (SELECT url FROM stand_in_page)",
        .is_of_url = true,
    },
    {0},
};
/* clang-format on */
