/* The rules on what search results and shared links show of a page. */
#include "store/audit/rule.h"

/* clang-format off */
const AuditRule audit_snippet_rules[] = {
    {
        .name = "structured-data-invalid",
        .severity = SEVERITY_ERROR,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "JSON-LD that does not parse",
        .advice = "Search engines drop the whole block. Look for a trailing comma, a comment, or "
                  "a quote or line break that is not escaped.",
        .query = "SELECT url, NULL, 'block ' || ordinal FROM structured_data WHERE NOT is_valid"
                 " AND url NOT IN (SELECT url FROM cut_page)",
    },
    {
        .name = "title-several",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages with several titles",
        .advice = "Browsers use the first, and search engines any. Keep one title element.",
        .query = "SELECT url, NULL, titles || ' titles' FROM surveyed_page WHERE titles > 1",
    },
    {
        .name = "description-missing",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages without a description",
        .advice = "Search results will quote whatever text they find. Add a meta element named "
                  "description.",
        .query = "SELECT url, NULL, NULL FROM listable_page WHERE coalesce(description, '') = ''",
    },
    {
        .name = "description-repeated",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Repeated descriptions",
        .advice = "Different pages of one host and language share these. Describe each page in "
                  "its own words.",
        .query = "SELECT url, NULL, '\"' || description || '\"' FROM (SELECT url, description,"
                 " count(*) OVER (PARTITION BY host, lower(edition), description) AS pages FROM"
                 " listable_page p WHERE description != '' AND (SELECT duplicate_of FROM pages"
                 " WHERE id = p.id) IS NULL) WHERE pages > 1",
    },
    {
        .name = "description-several",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages with several descriptions",
        .advice = "Often a theme and a plugin each add one. Keep one.",
        .query = "SELECT url, NULL, descriptions || ' descriptions' FROM surveyed_page WHERE"
                 " descriptions > 1",
    },
    {
        .name = "title-long",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Titles over 60 characters",
        .advice = "Search results cut these short. Put the words that matter first, or shorten "
                  "them.",
        .query = "SELECT url, NULL, length(title) || ' characters' FROM listable_page WHERE"
                 " length(title) > 60",
    },
    {
        .name = "title-short",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Titles under 10 bytes",
        .advice = "A title such as \"Home\" says little in a list of results. Name the subject "
                  "and the site.",
        .query = "SELECT url, NULL, '\"' || title || '\"' FROM listable_page WHERE"
                 " length(CAST(title AS BLOB)) BETWEEN 1 AND 9",
    },
    {
        .name = "description-long",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Descriptions over 160 characters",
        .advice = "Search results cut these short. Say it in one or two sentences.",
        .query = "SELECT url, NULL, length(description) || ' characters' FROM listable_page WHERE"
                 " length(description) > 160",
    },
    {
        .name = "description-short",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Descriptions under 50 bytes",
        .advice = "Search engines tend to replace these. Say what a visitor will find on the "
                  "page.",
        .query = "SELECT url, NULL, '\"' || description || '\"' FROM listable_page WHERE"
                 " length(CAST(description AS BLOB)) BETWEEN 1 AND 49",
    },
    {
        .name = "open-graph-missing",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages without Open Graph tags",
        .advice = "A shared link to these gets a bare preview. Add og:title, og:type, og:image "
                  "and og:url.",
        .query = "SELECT url, NULL, NULL FROM listable_page WHERE coalesce(og_title, og_type,"
                 " og_image, og_url) IS NULL",
    },
    {
        .name = "open-graph-incomplete",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Incomplete Open Graph tags",
        .advice = "The protocol asks for og:title, og:type, og:image and og:url, the last two as "
                  "absolute URLs.",
        .query = "SELECT url, NULL, 'lacks' || lacking FROM (SELECT url, iif(og_title != '', '',"
                 " ' og:title') || iif(og_type != '', '', ' og:type') || iif(og_image LIKE"
                 " 'http%://%', '', ' og:image') || iif(og_url LIKE 'http%://%', '', ' og:url') AS"
                 " lacking FROM listable_page WHERE coalesce(og_title, og_type, og_image, og_url)"
                 " IS NOT NULL) WHERE lacking != ''",
    },
    {0},
};
/* clang-format on */
