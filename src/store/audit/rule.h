/* A rule of the audit is one row. The views findings and checks, --fail-on, the audit command, the
 * report and the manual are all made from these rows. */
#pragma once

#include "base/span.h"

typedef enum {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_NOTE,
    SEVERITY_COUNT
} Severity;

/* What a crawl must have done before "nothing found" means that there is nothing to find. The view
 * `gap` of coverage.sql says which of these a crawl lacks, and why. */
enum {
    NEEDS_PAGES = 1 << 0,     /* it read every page of the site, whole */
    NEEDS_TARGETS = 1 << 1,   /* it got a status for the target of every link */
    NEEDS_ENTRIES = 1 << 2,   /* and for every seed, and every entry of a list or a sitemap */
    NEEDS_ASSETS = 1 << 3,    /* --check assets */
    NEEDS_SITEMAP = 1 << 4,   /* it read the site's sitemaps */
    NEEDS_LISTING = 1 << 5,   /* it read a sitemap or a list of known URLs */
    NEEDS_FRAGMENTS = 1 << 6, /* --check fragments */
    NEEDS_SEO = 1 << 7,       /* --check seo */
    NEEDS_SERVER = 1 << 8,    /* its responses came from a server, not from a folder */
    NEEDS_RENDERING = 1 << 9, /* it ran the scripts of every page */
    NEEDS_HREFS = 1 << 14,    /* it noted the links that are no URLs, as release 0.1.0 did not */
    NEEDS_ABSENT = 1 << 15,   /* it asked each host for a URL that cannot exist */
};

typedef struct {
    const char *name;
    Severity severity;
    unsigned needs;
    const char *title;  /* what it finds, in the plural */
    const char *advice; /* whole sentences */

    /* Gives url, target and detail for each fault, as text; repeated rows count once.
     *
     * The url is the page to edit. The target is what the fault is about on that page, or NULL. The
     * first two identify the fault for --baseline. Pages whose target and detail are equal are
     * taken to share a template, so a detail should not repeat the page's URL.
     *
     * The query runs whether or not its needs are met, and must be linear in the crawl's size. It
     * may read link_to_X, for any table or view X with a column `id`: the rows of the view `link`
     * whose target is in X. That is far faster than filtering `link`, and is shared among rules. */
    const char *query;

    /* The fault lies with the URL itself, as a 404 or a redirect does, not in a page's markup. */
    bool is_of_url;
} AuditRule;

/* The tables of rules/, each ending in an empty row. */
extern const AuditRule audit_link_rules[];
extern const AuditRule audit_link_fault_rules[];
extern const AuditRule audit_sitemap_rules[];
extern const AuditRule audit_page_rules[];
extern const AuditRule audit_fragment_rules[];
extern const AuditRule audit_snippet_rules[];
extern const AuditRule audit_markup_rules[];
extern const AuditRule audit_indexing_rules[];
extern const AuditRule audit_hreflang_rules[];
extern const AuditRule audit_delivery_rules[];
extern const AuditRule audit_script_rules[];

/* All rules: the errors, then the warnings, then the notes. Ends in NULL. */
const AuditRule *const *audit_rules(void);

/* NULL if there is none. Letter case does not matter. */
const AuditRule *audit_rule_named(Span name);

const char *severity_name(Severity severity);
