#include "format/browser/checks.h"

#include "format/browser/table.h"
#include "store/audit/audit.h"

/* Rules whose findings the report shows from one of its tables of faults, grouped or with more
 * columns. */
static const struct {
    const char *rule;
    const char *table;
} shown_elsewhere[] = {
    {"broken-link", "broken"},       {"redirect-loop", "loops"},   {"redirect-chain", "chains"},
    {"bad-canonical", "canonicals"}, {"orphan-page", "orphans"},   {"title-missing", "untitled"},
    {"title-repeated", "titles"},    {"duplicate-page", "copies"}, {"deep-page", "deep"},
};

static json_t *findings_table(Db *db, const GArray *findings)
{
    Table *table = table_new((const char *const[]){"url", "target", "detail", NULL});
    for (guint i = 0; i < findings->len; i++) {
        const AuditFinding *finding = &g_array_index(findings, AuditFinding, i);
        if (table_wants_row(table))
            table_add(table, json_pack("[ooo]", table_text(span_of(finding->url)),
                                       table_text(span_of(finding->target)),
                                       table_text(span_of(finding->detail))));
    }
    return table_finish(table, db, "export --table findings");
}

static json_t *table_or_its_name(Db *db, const AuditCheck *check)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shown_elsewhere); i++)
        if (g_str_equal(shown_elsewhere[i].rule, check->rule->name))
            return json_string(shown_elsewhere[i].table);
    return findings_table(db, check->findings);
}

static json_t *check_json(Db *db, const AuditCheck *check)
{
    const AuditRule *rule = check->rule;
    return json_pack(
        "{ss ss ss so ss ss sI so}", "rule", rule->name, "severity", severity_name(rule->severity),
        "state", check_state_name(audit_check_state(check)), "why", table_text(span_of(check->why)),
        "title", rule->title, "advice", rule->advice, "findings", (json_int_t)check->findings->len,
        "table", table_or_its_name(db, check));
}

json_t *checks_json(Db *db)
{
    g_autoptr(Audit) audit = audit_run(db, NULL);
    json_t *blind_spots = json_array();
    for (guint i = 0; i < audit->blind_spots->len; i++)
        json_array_append_new(blind_spots, table_text(span_of(audit->blind_spots->pdata[i])));
    json_t *rules = json_array();
    for (size_t i = 0; i < audit->check_count; i++)
        json_array_append_new(rules, check_json(db, &audit->checks[i]));
    return json_pack("{so so}", "blind_spots", blind_spots, "rules", rules);
}
