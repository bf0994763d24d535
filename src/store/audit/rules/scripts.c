/* The rules on what --render has found. */
#include "store/audit/rule.h"

/* clang-format off */
const AuditRule audit_script_rules[] = {
    {
        .name = "changed-by-script",
        .severity = SEVERITY_NOTE,
        .needs = NEEDS_PAGES | NEEDS_RENDERING,
        .title = "Titles, canonicals and robots directives that scripts change",
        .advice = "Link previews, and crawlers that run no scripts, see what the server sent. Have "
                  "it send the final values.",
        .query = "SELECT url, 'title', 'sent as \"' || sent_title || '\"'"
                 " FROM page_render CROSS JOIN url USING (id) WHERE sent_title IS NOT NULL"
                 " UNION ALL SELECT url, 'canonical', 'sent as \"' || sent_canonical || '\"'"
                 " FROM page_render CROSS JOIN url USING (id) WHERE sent_canonical IS NOT NULL"
                 " UNION ALL SELECT url, 'robots', 'sent as \"' || sent_robots || '\"'"
                 " FROM page_render CROSS JOIN url USING (id) WHERE sent_robots IS NOT NULL",
    },
    {0},
};
/* clang-format on */
