/* The rules on links between translations. */
#include "store/audit/rule.h"

/* clang-format off */
const AuditRule audit_hreflang_rules[] = {
    {
        .name = "hreflang-invalid",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Unknown hreflang codes",
        .advice = "Search engines ignore these. Write a language of ISO 639 and any country of "
                  "ISO 3166, as in en-GB, or x-default.",
        .query = "SELECT url, target, '\"' || detail || '\"' FROM flaw WHERE kind ="
                 " $FLAW_BAD_HREFLANG",
    },
    {
        .name = "hreflang-bad-target",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO | NEEDS_TARGETS,
        .title = "Translations that fail, redirect or are not listed",
        .advice = "An hreflang link counts only if it names the final, canonical URL of a page "
                  "that may be indexed.",
        .query = "SELECT t.url, t.target, coalesce(b.problem, 'not canonical') FROM translation t"
                 " LEFT JOIN (SELECT * FROM unfit LIMIT -1) b ON b.id = t.target_id WHERE b.id IS"
                 " NOT NULL OR (SELECT canonical FROM link_list WHERE id = t.target_id) IS NOT"
                 " NULL",
    },
    {
        .name = "hreflang-no-return",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO | NEEDS_TARGETS,
        .title = "Translations that do not link back",
        .advice = "Search engines ignore an hreflang link unless its target has one in return. "
                  "Give all translations the same set.",
        .query = "SELECT t.url, t.target, t.hreflang FROM translation t WHERE EXISTS (SELECT 1"
                 " FROM listable_page WHERE id = t.target_id) AND NOT EXISTS (SELECT 1 FROM"
                 " page_hreflang WHERE id = t.target_id AND target = t.url)",
    },
    {
        .name = "hreflang-conflict",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "One hreflang code for several URLs",
        .advice = "A search engine cannot tell which is meant. Name one URL for each code.",
        .query = "SELECT (SELECT url FROM url WHERE id = h.id), NULL, lower(hreflang) FROM"
                 " page_hreflang h GROUP BY id, lower(hreflang) HAVING min(target) != max(target)",
    },
    {
        .name = "hreflang-no-self",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Sets of translations that leave out their own page",
        .advice = "Each page should list itself among its hreflang links.",
        .query = "SELECT url, NULL, NULL FROM translation GROUP BY id HAVING NOT max(target ="
                 " url)",
    },
    {0},
};
/* clang-format on */
