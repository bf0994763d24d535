#include "format/browser/listings.h"

#include "format/browser/checks.h"
#include "format/browser/table.h"

/* In the order of report_query_all_pages. */
static const ListingColumn page_columns[] = {
    {"url", LISTING_TEXT},        {"title", LISTING_TEXT},   {"outcome", LISTING_LABEL},
    {"type", LISTING_LABEL},      {"depth", LISTING_NUMBER}, {"size", LISTING_NUMBER},
    {"duration", LISTING_NUMBER},
};

static const ListingColumn finding_columns[] = {
    {"severity", LISTING_RANK}, {"rule", LISTING_LABEL},  {"url", LISTING_TEXT},
    {"target", LISTING_TEXT},   {"detail", LISTING_TEXT},
};

Listing *listing_of_pages(Db *db, json_t *overview)
{
    Listing *listing = listing_new(page_columns, G_N_ELEMENTS(page_columns));
    g_autoptr(DbRows) rows = report_query_rows(db, &report_query_all_pages, 0);
    while (db_next(db, rows)) {
        ListingCell cells[G_N_ELEMENTS(page_columns)];
        for (int i = 0; i < (int)G_N_ELEMENTS(cells); i++)
            if (page_columns[i].type == LISTING_NUMBER)
                cells[i].number = db_is_null(rows, i) ? -1 : db_int(rows, i);
            else
                cells[i].text = db_text(rows, i).data;
        listing_add(listing, cells);
    }
    json_object_set_new(overview, "export", table_command(db, "export --table pages -o pages.csv"));
    json_object_set_new(overview, "outcomes", listing_count_values(listing, "outcome"));
    return listing;
}

static void add_findings(Listing *listing, const AuditCheck *check)
{
    for (guint i = 0; i < check->findings->len; i++) {
        const AuditFinding *finding = &g_array_index(check->findings, AuditFinding, i);
        const ListingCell cells[] = {
            {.text = severity_name(check->rule->severity)},
            {.text = check->rule->name},
            {.text = finding->url},
            {.text = finding->target},
            {.text = finding->detail},
        };
        listing_add(listing, cells);
    }
}

Listing *listing_of_findings(Db *db, json_t *overview)
{
    Listing *listing = listing_new(finding_columns, G_N_ELEMENTS(finding_columns));
    g_autoptr(Audit) audit = audit_run(db, NULL);
    json_t *checks = json_array();
    json_object_set_new(overview, "export",
                        table_command(db, "export --table findings -o findings.csv"));
    json_object_set_new(overview, "checks", checks);
    for (size_t i = 0; i < audit->check_count; i++) {
        add_findings(listing, &audit->checks[i]);
        json_array_append_new(checks, check_outcome_json(&audit->checks[i]));
    }
    return listing;
}
