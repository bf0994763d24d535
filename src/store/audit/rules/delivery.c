/* The rules on how safely and how fast a page reaches its visitor. */
#include "store/audit/rule.h"

/* clang-format off */
const AuditRule audit_delivery_rules[] = {
    {
        .name = "mixed-content",
        .severity = SEVERITY_ERROR,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Resources over http on https pages",
        .advice = "Browsers block such scripts, styles and frames, and show such images only if "
                  "https has them too. Use https URLs.",
        .query = "SELECT url, target, detail FROM flaw WHERE kind = $FLAW_MIXED_CONTENT",
    },
    {
        .name = "insecure-form",
        .severity = SEVERITY_ERROR,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Forms that send from https to http",
        .advice = "What the visitor types would travel in the clear, and browsers warn of it. Use "
                  "an https action.",
        .query = "SELECT url, target, detail FROM flaw WHERE kind = $FLAW_INSECURE_FORM",
    },
    {
        .name = "insecure-password",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Password fields on http pages",
        .advice = "Anyone on the way can read or change these pages. Serve them over https.",
        .query = "SELECT url, target, detail FROM flaw WHERE kind = $FLAW_INSECURE_PASSWORD",
    },
    {
        .name = "certificate-expiring",
        .severity = SEVERITY_WARNING,
        .needs = NEEDS_PAGES | NEEDS_SEO | NEEDS_SERVER,
        .title = "Certificates near their end",
        .advice = "These had under 14 days left, and under a quarter of their term. Browsers will "
                  "soon refuse the site: renew each, and find out why that did not happen by itself.",
        /* Some certificates are issued for only six days, and are renewed halfway through. */
        .query = "SELECT origin || '/', NULL, 'ends on ' || date(ends_at / 1e6, 'unixepoch')"
                 " FROM certificate c WHERE (SELECT pages FROM host WHERE name = c.host) > 0"
                 " AND ends_at - seen_at < min(14 * 86400e6, (ends_at - starts_at) / 4)",
        .is_of_url = true,
    },
    {
        .name = "hsts-missing",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO | NEEDS_SERVER,
        .title = "Hosts on https without HSTS",
        .advice = "A visitor who types the bare name starts over http, and can be kept there. "
                  "Send Strict-Transport-Security with a max-age above 0.",
        .query = "SELECT min(url), NULL, NULL FROM surveyed_page p WHERE url GLOB 'https:*'"
                 " AND NOT EXISTS (SELECT 1 FROM setting WHERE name = 'folder')"
                 " GROUP BY host HAVING NOT max(EXISTS (SELECT 1 FROM page_header"
                 "  WHERE id = p.id AND name = 'strict-transport-security'"
                 "  AND replace(lower(value), '\"', '') GLOB '*max-age=[1-9]*'))",
        .is_of_url = true,
    },
    {
        .name = "slow-page",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO | NEEDS_SERVER,
        .title = "Pages that took over 2 seconds",
        .advice = "Their HTML alone took this long to arrive. Cache them, or find what the server "
                  "waits for.",
        .query = "SELECT url, NULL, printf('%.1f s', duration / 1e6) FROM surveyed_page WHERE"
                 " duration > 2000000",
        .is_of_url = true,
    },
    {
        .name = "heavy-page",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO,
        .title = "Pages of over 1 MiB of HTML",
        .advice = "These are slow to load and to lay out on a phone. Split them, or move inline "
                  "data into files.",
        .query = "SELECT url, NULL, printf('%,d KiB', size / 1024) FROM surveyed_page WHERE size"
                 " > 1024 * 1024",
        .is_of_url = true,
    },
    {
        .name = "heavy-image",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_SEO | NEEDS_ASSETS,
        .title = "Images over 500 KiB",
        .advice = "Scale these to the size at which they are shown, or save them as WebP or AVIF.",
        .query = "SELECT (SELECT url FROM url WHERE id = k.source), (SELECT url FROM url WHERE id"
                 " = k.target), printf('%,d KiB', (SELECT size FROM response WHERE id = k.target)"
                 " / 1024) FROM link_to_heavy_image k WHERE k.kind = $LINK_ASSET",
    },
    {0},
};
/* clang-format on */
