/* The audit as one JSON object, with a line for each check and each finding. */
#include "format/audit/writer.h"

static void put_summary(const AuditWriter *writer)
{
    const Audit *audit = writer->audit;
    output_text(writer->output, "{\"summary\":{");
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
        output_printf(writer->output, "\"%ss\":%zu,", severity_name(severity),
                      audit_count(audit, severity));
    output_printf(writer->output, "\"ignored\":%zu,\"in_baseline\":%zu},\n\"blind_spots\":[",
                  audit->ignored, audit->known);
    for (guint i = 0; i < audit->blind_spots->len; i++)
        audit_put_json(writer, i > 0 ? "," : "", audit->blind_spots->pdata[i]);
    output_text(writer->output, "],\n");
}

static void put_rule(const AuditWriter *writer, const AuditRule *rule, bool is_first)
{
    audit_put_json(writer, is_first ? "\n{\"rule\":" : ",\n{\"rule\":", rule->name);
    audit_put_json(writer, ",\"severity\":", severity_name(rule->severity));
}

static void put_check(const AuditWriter *writer, const AuditCheck *check, bool is_first)
{
    put_rule(writer, check->rule, is_first);
    audit_put_json(writer, ",\"state\":", check_state_name(audit_check_state(check)));
    output_printf(writer->output, ",\"findings\":%u", check->findings->len);
    audit_put_json(writer, ",\"why\":", check->why);
    audit_put_json(writer, ",\"title\":", check->rule->title);
    audit_put_json(writer, ",\"advice\":", check->rule->advice);
    output_char(writer->output, '}');
}

static void put_entry(const AuditWriter *writer, const AuditEntry *entry)
{
    const AuditFinding *finding = entry->findings;
    audit_put_json(writer, ",\"url\":", finding->url);
    audit_put_json(writer, ",\"target\":", finding->target);
    audit_put_json(writer, ",\"detail\":", finding->detail);
    if (finding->file)
        audit_put_json(writer, ",\"file\":", finding->file);
    if (finding->line)
        output_printf(writer->output, ",\"line\":%u", finding->line);
    output_printf(writer->output, ",\"count\":%u", entry->pages);
    for (guint i = 0; entry->pages > 1 && i < entry->pages; i++)
        audit_put_json(writer, i == 0 ? ",\"pages\":[" : ",", entry->findings[i].url);
    output_text(writer->output, entry->pages > 1 ? "]}" : "}");
}

void audit_write_json(const AuditWriter *writer)
{
    const Audit *audit = writer->audit;
    put_summary(writer);
    output_text(writer->output, "\"checks\":[");
    for (size_t i = 0; i < audit->check_count; i++)
        put_check(writer, &audit->checks[i], i == 0);
    output_text(writer->output, "],\n\"findings\":[");
    size_t written = 0;
    for (size_t i = 0; i < audit->check_count; i++) {
        g_autoptr(GArray) entries = audit_entries(&audit->checks[i], !writer->shows_all);
        for (guint j = 0; j < entries->len; j++) {
            put_rule(writer, audit->checks[i].rule, written++ == 0);
            put_entry(writer, &g_array_index(entries, AuditEntry, j));
        }
    }
    output_text(writer->output, "]}\n");
}
