#include "format/audit/writer.h"

void audit_put(const AuditWriter *writer, const char *before, Escape escape, const char *text)
{
    g_string_assign(writer->scratch, before);
    escape(writer->scratch, span_of(text));
    output_write(writer->output, span_of_string(writer->scratch));
}

void audit_put_json(const AuditWriter *writer, const char *before, const char *text)
{
    if (text)
        audit_put(writer, before, escape_json, text);
    else
        output_printf(writer->output, "%snull", before);
}

static bool is_alike(const AuditCheck *check, const AuditCheck *first)
{
    return check->coverage == first->coverage && check->why == first->why &&
           (check->coverage != CHECK_PASSED || check->findings->len == 0);
}

char *audit_names_alike(const Audit *audit, const AuditCheck *first)
{
    for (const AuditCheck *check = audit->checks; check <= first; check++)
        if (is_alike(check, first) != (check == first))
            return NULL;
    GString *names = g_string_new(first->rule->name);
    for (const AuditCheck *check = first + 1; check < audit->checks + audit->check_count; check++)
        if (is_alike(check, first))
            g_string_append_printf(names, ", %s", check->rule->name);
    return g_string_free(names, FALSE);
}
