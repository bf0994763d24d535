/* The audit for people: what was not seen, the findings by rule and by page, the pages with most to
 * mend, and the state of the other checks. */
#include "format/audit/places.h"
#include "format/audit/writer.h"

#include "base/log.h"
#include "base/units.h"
#include "format/audit/worst_pages.h"

enum {
    MAX_EXAMPLES = 5, /* pages of a folded entry */
    MAX_WORST_PAGES = 10,
    WIDTH = 100,
};

G_GNUC_PRINTF(2, 3) static void put_line(const AuditWriter *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = log_printable(line);
    output_printf(writer->output, "%s\n", printable);
}

/* Our own sentences, indented by two and broken between words. */
static void put_paragraph(const AuditWriter *writer, const char *text)
{
    while (strlen(text) > WIDTH) {
        const char *space = memrchr(text, ' ', WIDTH - 2);
        space = space ? space : strchr(text, ' ');
        if (!space)
            break;
        put_line(writer, "  %.*s", (int)(space - text), text);
        text = space + 1;
    }
    put_line(writer, "  %s", text);
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static const char *page_of(const AuditFinding *finding)
{
    return finding->file ? finding->file : finding->url;
}

/* "https://example.org/gone (404)"; empty if the finding has neither target nor detail. */
static char *describe(const AuditFinding *finding)
{
    if (finding->target && finding->detail)
        return g_strdup_printf("%s (%s)", finding->target, finding->detail);
    const char *either = finding->target ? finding->target : finding->detail;
    return g_strdup(either ? either : "");
}

static void put_folded(const AuditWriter *writer, const AuditEntry *entry)
{
    g_autofree char *what = describe(entry->findings);
    put_line(writer, "  On %s pages, so likely in a shared template%s%s",
             units_count(entry->pages).text, *what ? ": " : "", what);
    for (guint i = 0; i < MIN(entry->pages, MAX_EXAMPLES); i++) {
        const AuditFinding *finding = &entry->findings[i];
        if (finding->line)
            put_line(writer, "    %s, line %u", finding->file, finding->line);
        else
            put_line(writer, "    %s", page_of(finding));
    }
    if (entry->pages > MAX_EXAMPLES)
        put_line(writer, "    and %s more", units_count(entry->pages - MAX_EXAMPLES).text);
}

static void put_single(const AuditWriter *writer, const AuditEntry *entry, bool starts_page)
{
    const AuditFinding *finding = entry->findings;
    g_autofree char *what = describe(finding);
    if (!finding->target && !finding->line && entry->faults_of_page == 1) {
        put_line(writer, *what ? "  %s (%s)" : "  %s%s", page_of(finding), what);
        return;
    }
    if (starts_page)
        put_line(writer, "  %s", page_of(finding));
    if (finding->line)
        put_line(writer, "    line %u: %s", finding->line, what);
    else
        put_line(writer, "    %s", what);
}

static void put_check(const AuditWriter *writer, const AuditCheck *check)
{
    const AuditRule *rule = check->rule;
    put_line(writer, "%s: %s [%s]: %s", severity_name(rule->severity), rule->title, rule->name,
             units_count(check->findings->len).text);
    put_paragraph(writer, rule->advice);
    g_autoptr(GArray) entries = audit_entries(check, !writer->shows_all);
    const guint shown = writer->shows_all ? entries->len : MIN(entries->len, AUDIT_TEXT_ENTRIES);
    for (guint i = 0; i < shown; i++) {
        const AuditEntry *entry = &g_array_index(entries, AuditEntry, i);
        if (entry->pages > 1)
            put_folded(writer, entry);
        else
            put_single(writer, entry,
                       i == 0 || entry[-1].pages > 1 ||
                           entry[-1].findings->url != entry->findings->url);
    }
    if (shown < entries->len)
        put_line(writer, "  and %s more: add --all --only %s",
                 units_count(entries->len - shown).text, rule->name);
    output_char(writer->output, '\n');
}

static void put_worst_pages(const AuditWriter *writer)
{
    g_autoptr(GArray) worst = audit_worst_pages(writer->audit, 2);
    if (worst->len == 0)
        return;
    put_line(writer, "Pages with most to mend:");
    for (guint i = 0; i < MIN(worst->len, MAX_WORST_PAGES); i++) {
        const PageFaults *page = &g_array_index(worst, PageFaults, i);
        const size_t errors = page->faults[SEVERITY_ERROR];
        const size_t warnings = page->faults[SEVERITY_WARNING];
        put_line(writer, "  %s: %zu error%s, %zu warning%s", page_of(page->finding), errors,
                 plural(errors), warnings, plural(warnings));
    }
    output_char(writer->output, '\n');
}

static void put_states(const AuditWriter *writer, CheckState state, const char *heading)
{
    for (size_t i = 0; i < writer->audit->check_count; i++) {
        const AuditCheck *check = &writer->audit->checks[i];
        g_autofree char *names =
            check->coverage == state ? audit_names_alike(writer->audit, check) : NULL;
        if (!names)
            continue;
        put_line(writer, "%s:", heading);
        put_paragraph(writer, names);
        if (check->why)
            put_paragraph(writer, check->why);
    }
}

static void put_totals(const AuditWriter *writer)
{
    const Audit *audit = writer->audit;
    g_autoptr(GString) line = g_string_new(NULL);
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++) {
        const size_t count = audit_count(audit, severity);
        g_string_append_printf(line, "%s%s %s%s", severity ? ", " : "",
                               units_count((int64_t)count).text, severity_name(severity),
                               plural(count));
    }
    if (audit->ignored > 0)
        g_string_append_printf(line, "; %s ignored", units_count((int64_t)audit->ignored).text);
    if (audit->known > 0)
        g_string_append_printf(line, "; %s already in the baseline",
                               units_count((int64_t)audit->known).text);
    size_t states[CHECK_STATES] = {0};
    for (size_t i = 0; i < audit->check_count; i++)
        states[audit_check_state(&audit->checks[i])]++;
    put_line(writer, "%s. Checks: %zu failed, %zu partial, %zu not run, %zu passed.", line->str,
             states[CHECK_FAILED], states[CHECK_PARTIAL], states[CHECK_NOT_RUN],
             states[CHECK_PASSED]);
}

void audit_write_text(const AuditWriter *writer)
{
    const Audit *audit = writer->audit;
    for (guint i = 0; i < audit->blind_spots->len; i++) {
        put_line(writer, "%s", (const char *)audit->blind_spots->pdata[i]);
        output_char(writer->output, '\n');
    }
    for (size_t i = 0; i < audit->check_count; i++)
        if (audit->checks[i].findings->len > 0)
            put_check(writer, &audit->checks[i]);
    put_worst_pages(writer);
    put_states(writer, CHECK_NOT_RUN, "Not run");
    put_states(writer, CHECK_PARTIAL, "Checked in part");
    put_states(writer, CHECK_PASSED, "Passed");
    output_char(writer->output, '\n');
    put_totals(writer);
}
