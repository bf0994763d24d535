/* The audit as workflow commands of GitHub Actions, which become annotations:
 *
 *     ::error file=public/a.html,line=12,title=broken-link::Broken links: ... */
#include "format/audit/writer.h"

#include "base/log.h"

/* Line breaks are among what log_printable() replaces, so no crawled text can begin a command. */
static void escape_with(GString *out, Span text, const char *special)
{
    g_autofree char *printable = log_printable(text.data);
    for (const char *c = printable; *c; c++)
        if (strchr(special, *c))
            g_string_append_printf(out, "%%%02X", (unsigned)*c);
        else
            g_string_append_c(out, *c);
}

static void escape_message(GString *out, Span text)
{
    escape_with(out, text, "%");
}

static void escape_property(GString *out, Span text)
{
    escape_with(out, text, "%:,");
}

static void put_entry(const AuditWriter *writer, const AuditRule *rule, const AuditEntry *entry)
{
    static const char *const commands[SEVERITY_COUNT] = {"error", "warning", "notice"};
    const AuditFinding *finding = entry->findings;
    output_printf(writer->output, "::%s ", commands[rule->severity]);
    if (finding->file) {
        audit_put(writer, "file=", escape_property, finding->file);
        output_printf(writer->output, ",line=%u,", MAX(finding->line, 1));
    }
    g_autofree char *message = audit_entry_message(rule, entry);
    audit_put(writer, "title=", escape_property, rule->name);
    audit_put(writer, "::", escape_message, message);
    audit_put(writer, "%0A", escape_message, rule->advice);
    output_char(writer->output, '\n');
}

/* GitHub shows few annotations, so checks that share their reason share one. */
static void put_shortfall(const AuditWriter *writer, const AuditCheck *first)
{
    g_autofree char *names = audit_names_alike(writer->audit, first);
    if (!names)
        return;
    audit_put(writer, "::notice title=Checks ", escape_property, check_state_name(first->coverage));
    audit_put(writer, "::", escape_message, first->why);
    audit_put(writer, "%0A", escape_message, names);
    output_char(writer->output, '\n');
}

void audit_write_github(const AuditWriter *writer)
{
    const Audit *audit = writer->audit;
    for (guint i = 0; i < audit->blind_spots->len; i++) {
        audit_put(writer, "::error title=The site was not seen::", escape_message,
                  audit->blind_spots->pdata[i]);
        output_char(writer->output, '\n');
    }
    for (size_t i = 0; i < audit->check_count; i++)
        if (audit->checks[i].coverage != CHECK_PASSED)
            put_shortfall(writer, &audit->checks[i]);
    for (size_t i = 0; i < audit->check_count; i++) {
        g_autoptr(GArray) entries = audit_entries(&audit->checks[i], !writer->shows_all);
        for (guint j = 0; j < entries->len; j++)
            put_entry(writer, audit->checks[i].rule, &g_array_index(entries, AuditEntry, j));
    }
}
