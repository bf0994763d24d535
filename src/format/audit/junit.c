/* The audit as JUnit XML: a suite for each rule, and a failed case for each entry. A check that is
 * partial or not run has a skipped case, so that it is never shown as green. */
#include "format/audit/writer.h"

enum {
    MAX_PAGES = 20 /* listed for a folded entry */
};

static void put_case_start(const AuditWriter *writer, const AuditRule *rule, const char *name)
{
    audit_put(writer, "    <testcase classname=\"evcrawl.", escape_xml, rule->name);
    audit_put(writer, "\" name=\"", escape_xml, name);
    output_char(writer->output, '"');
}

static void put_failure(const AuditWriter *writer, const AuditRule *rule, const AuditEntry *entry)
{
    const AuditFinding *finding = entry->findings;
    g_autofree char *message = audit_entry_message(rule, entry);
    put_case_start(writer, rule, message + strlen(rule->title) + strlen(": "));
    if (finding->file) {
        audit_put(writer, " file=\"", escape_xml, finding->file);
        output_printf(writer->output, "\" line=\"%u\"", MAX(finding->line, 1));
    }
    audit_put(writer, ">\n      <failure type=\"", escape_xml, severity_name(rule->severity));
    audit_put(writer, "\" message=\"", escape_xml, message);
    audit_put(writer, "\">", escape_xml, rule->advice);
    for (guint i = 0; i < MIN(entry->pages, MAX_PAGES); i++)
        audit_put(writer, "\n", escape_xml, entry->findings[i].url);
    output_text(writer->output, "</failure>\n    </testcase>\n");
}

static void put_skip(const AuditWriter *writer, const AuditCheck *check)
{
    put_case_start(writer, check->rule, check->rule->title);
    audit_put(writer, ">\n      <skipped message=\"", escape_xml,
              check_state_name(check->coverage));
    audit_put(writer, ": ", escape_xml, check->why);
    output_text(writer->output, "\"/>\n    </testcase>\n");
}

static void put_suite(const AuditWriter *writer, const AuditCheck *check)
{
    g_autoptr(GArray) entries = audit_entries(check, !writer->shows_all);
    const bool has_passed = audit_check_state(check) == CHECK_PASSED;
    const bool is_skipped = check->coverage != CHECK_PASSED;
    audit_put(writer, "  <testsuite name=\"", escape_xml, check->rule->name);
    output_printf(writer->output, "\" tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%d\">\n",
                  entries->len + has_passed + is_skipped, entries->len, is_skipped);
    for (guint i = 0; i < entries->len; i++)
        put_failure(writer, check->rule, &g_array_index(entries, AuditEntry, i));
    if (is_skipped)
        put_skip(writer, check);
    if (has_passed) {
        put_case_start(writer, check->rule, check->rule->title);
        output_text(writer->output, "/>\n");
    }
    output_text(writer->output, "  </testsuite>\n");
}

/* A site that was not seen is an error, as it is for the exit status. */
static void put_blind_spots(const AuditWriter *writer, const GPtrArray *sentences)
{
    output_printf(writer->output,
                  "  <testsuite name=\"crawl\" tests=\"%u\" failures=\"0\" errors=\"%u\""
                  " skipped=\"0\">\n",
                  sentences->len, sentences->len);
    for (guint i = 0; i < sentences->len; i++) {
        audit_put(writer, "    <testcase classname=\"evcrawl.crawl\" name=\"", escape_xml,
                  sentences->pdata[i]);
        output_text(writer->output,
                    "\">\n      <error message=\"The site was not seen.\"/>\n    </testcase>\n");
    }
    output_text(writer->output, "  </testsuite>\n");
}

void audit_write_junit(const AuditWriter *writer)
{
    const Audit *audit = writer->audit;
    output_text(writer->output,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"evcrawl\">\n");
    if (audit->blind_spots->len > 0)
        put_blind_spots(writer, audit->blind_spots);
    for (size_t i = 0; i < audit->check_count; i++)
        put_suite(writer, &audit->checks[i]);
    output_text(writer->output, "</testsuites>\n");
}
