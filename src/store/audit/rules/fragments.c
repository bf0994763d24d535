/* The rule on links to places within pages. */
#include "store/audit/rule.h"

/* clang-format off */
const AuditRule audit_fragment_rules[] = {
    {
        .name = "broken-fragment",
        .severity = SEVERITY_ERROR,
        .needs = NEEDS_PAGES | NEEDS_FRAGMENTS,
        .title = "Links to anchors that do not exist",
        .advice = "These pages of the site load, but have no element with that id or name, so the "
                  "visitor lands at the top. Mend each link, or restore the anchor.",
        .query = "SELECT source, target || '#' || fragment, 'link text \"' || nullif(anchor, '')"
                 " || '\"' FROM broken_fragments",
    },
    {0},
};
/* clang-format on */
