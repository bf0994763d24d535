#include "store/audit/rule.h"

/* Within a severity, rules keep this order, which is that of their importance. */
static const AuditRule *const tables[] = {
    audit_link_rules,    audit_link_fault_rules, audit_fragment_rules, audit_sitemap_rules,
    audit_page_rules,    audit_delivery_rules,   audit_indexing_rules, audit_hreflang_rules,
    audit_snippet_rules, audit_markup_rules,     audit_script_rules,
};

static void add_rules(GPtrArray *rules, Severity severity)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const AuditRule *rule = tables[i]; rule->name; rule++)
            if (rule->severity == severity)
                g_ptr_array_add(rules, (gpointer)rule);
}

const AuditRule *const *audit_rules(void)
{
    static GPtrArray *rules;
    if (!rules) {
        rules = g_ptr_array_new();
        for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
            add_rules(rules, severity);
        g_ptr_array_add(rules, NULL);
    }
    return (const AuditRule *const *)rules->pdata;
}

const AuditRule *audit_rule_named(Span name)
{
    for (const AuditRule *const *rule = audit_rules(); *rule; rule++)
        if (span_equal_nocase(name, span_of((*rule)->name)))
            return *rule;
    return NULL;
}

const char *severity_name(Severity severity)
{
    static const char *const names[SEVERITY_COUNT] = {"error", "warning", "note"};
    return names[severity];
}
