#include "store/audit/rule_views.h"

#include "store/audit/link_subsets.h"
#include "store/audit/rule.h"

#include <sqlite3.h>

static void add_rule_view(sqlite3_str *sql)
{
    sqlite3_str_appendall(sql, "CREATE VIEW rule (name, severity, needs, title, advice) AS VALUES");
    for (const AuditRule *const *each = audit_rules(); *each; each++) {
        const AuditRule *rule = *each;
        sqlite3_str_appendf(sql, "\n(%Q, %Q, %u, %Q, %Q)%s", rule->name,
                            severity_name(rule->severity), rule->needs, rule->title, rule->advice,
                            each[1] ? "," : ";\n");
    }
}

/* SQLite works out a common table that several rules read only once. */
static void add_link_subsets(sqlite3_str *sql)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const AuditRule *const *rule = audit_rules(); *rule; rule++)
        link_subsets_add_names(names, (*rule)->query);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *definition = link_subset_definition(names->pdata[i]);
        sqlite3_str_appendf(sql, "\n%s %s", i == 0 ? "WITH" : ",", definition);
    }
}

/* DISTINCT also keeps SQLite from merging the view into a user's join, which would run each rule
 * once for every row of the other side. The casts give each column one type in all rules, without
 * which such a join could make no index. */
static void add_findings_view(sqlite3_str *sql)
{
    sqlite3_str_appendall(sql, "CREATE VIEW findings (rule, severity, url, target, detail) AS");
    add_link_subsets(sql);
    for (const AuditRule *const *each = audit_rules(); *each; each++) {
        const AuditRule *rule = *each;
        sqlite3_str_appendf(
            sql,
            "\nSELECT DISTINCT %Q, %Q, CAST(u AS TEXT), CAST(t AS TEXT), CAST(d AS TEXT)"
            " FROM (WITH found (u, t, d) AS (%s) SELECT * FROM found)%s",
            rule->name, severity_name(rule->severity), rule->query, each[1] ? " UNION ALL" : ";\n");
    }
}

char *rule_views_sql(void)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    add_rule_view(sql);
    add_findings_view(sql);
    char *text = g_strdup(sqlite3_str_value(sql));
    sqlite3_free(sqlite3_str_finish(sql));
    return text;
}
