/* The rules on pages that need no more than a plain crawl keeps. */
#include "store/audit/rule.h"

/* clang-format off */
const AuditRule audit_page_rules[] = {
    {
        .name = "bad-canonical",
        .severity = SEVERITY_ERROR,
        .needs = NEEDS_PAGES | NEEDS_TARGETS,
        .title = "Canonicals that fail, redirect or are noindex",
        .advice = "These pages tell search engines to list another URL, which cannot be listed. "
                  "Name the final URL of a page that may be indexed.",
        .query = "SELECT url, canonical,"
                 " iif(problem = 'broken', '' || coalesce(status, reason), problem)"
                 " FROM canonical_faults",
    },
    {
        .name = "title-missing",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES,
        .title = "Pages without a title",
        .advice = "Tabs, bookmarks and search results have no name for these. Give each a title "
                  "element.",
        .query = "SELECT url, NULL, NULL FROM title_faults WHERE problem = 'missing'",
    },
    {
        .name = "title-repeated",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES,
        .title = "Repeated titles",
        .advice = "Different pages of one host share these titles, so a search result cannot tell "
                  "them apart. Give each page its own.",
        .query = "SELECT url, NULL, '\"' || title || '\"' FROM title_faults"
                 " WHERE problem = 'repeated'",
    },
    {
        .name = "duplicate-page",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES,
        .title = "Identical pages",
        .advice = "These have the same bytes as another URL. Redirect the copies to one, or name "
                  "it as canonical.",
        .query = "SELECT url, (SELECT url FROM url WHERE id = original), NULL FROM identical_page"
                 " WHERE id != original",
        .is_of_url = true,
    },
    {
        .name = "deep-page",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES,
        .title = "Pages more than four clicks deep",
        .advice = "Few visitors get this far. Link to those that matter from nearer the start.",
        .query = "SELECT url, NULL, depth || ' clicks' FROM live_page WHERE depth > 4",
        .is_of_url = true,
    },
    {
        .name = "page-cut",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES,
        .title = "Pages that were not read whole",
        .advice = "These were cut short, damaged or too hard to parse, so links may be missing. "
                  "Raise --max-size for a large page.",
        .query = "SELECT url, NULL, reason || coalesce(': ' || problem, '')"
                 " FROM cut_page LEFT JOIN page_render USING (id)",
        .is_of_url = true,
    },
    {
        .name = "script-shell",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES,
        .title = "Pages that are empty without scripts",
        .advice = "A client that runs no scripts finds neither text nor links on these. Render "
                  "them on the server, or when the site is built.",
        .query = "SELECT url, NULL, NULL"
                 " FROM (SELECT id FROM shell UNION SELECT id FROM page_render WHERE was_shell)"
                 " CROSS JOIN live_page USING (id)",
    },
    {0},
};
/* clang-format on */
