/* The audit as SARIF 2.1.0: a result for each entry, and a notification for each check that is
 * partial or not run. SARIF's levels have the names of our severities. */
#include "format/audit/places.h"
#include "format/audit/writer.h"

#include <inttypes.h>

/* A browser leaves characters such as | and [ in a URL, where RFC 3986 wants them escaped. Brackets
 * stay around an IPv6 address. */
static char *uri_of(const AuditFinding *finding)
{
    if (finding->file)
        return g_uri_escape_string(finding->file, "/", FALSE);
    const char *authority = strstr(finding->url, "://");
    const char *path = authority ? strchrnul(authority + strlen("://"), '/') : finding->url;
    GString *uri = g_string_new_len(finding->url, path - finding->url);
    for (const char *c = path; *c; c++) {
        const bool is_escape = *c == '%' && g_ascii_isxdigit(c[1]) && g_ascii_isxdigit(c[2]);
        if (is_escape || g_ascii_isalnum(*c) || strchr("-._~:/?@!$&'()*+,;=", *c))
            g_string_append_c(uri, *c);
        else
            g_string_append_printf(uri, "%%%02X", (unsigned char)*c);
    }
    return g_string_free(uri, FALSE);
}

static void put_location(const AuditWriter *writer, const AuditFinding *finding, guint id)
{
    g_autofree char *uri = uri_of(finding);
    output_printf(writer->output, "{\"id\":%u,", id);
    audit_put_json(writer, "\"physicalLocation\":{\"artifactLocation\":{\"uri\":", uri);
    output_printf(writer->output, "},\"region\":{\"startLine\":%u}}}", MAX(finding->line, 1));
}

/* In a message, "[text](1)" would be a link, and "{0}" a place for an argument. */
static void put_message(const AuditWriter *writer, const char *before, const char *text)
{
    g_autoptr(GString) literal = g_string_new(text);
    g_string_replace(literal, "](", "] (", 0);
    g_string_replace(literal, "{", "{{", 0);
    g_string_replace(literal, "}", "}}", 0);
    output_text(writer->output, before);
    audit_put_json(writer, "{\"text\":", literal->str);
    output_char(writer->output, '}');
}

static void put_result(const AuditWriter *writer, size_t rule_index, const AuditEntry *entry)
{
    const AuditRule *rule = writer->audit->checks[rule_index].rule;
    const AuditFinding *first = entry->findings;
    g_autofree char *message = audit_entry_message(rule, entry);
    /* A template's fault stays the same one whichever of its pages comes first. */
    const uint64_t key = audit_finding_key(rule, entry->pages > 1 ? "" : first->url, first->target);
    output_printf(writer->output,
                  "\n{\"ruleId\":\"%s\",\"ruleIndex\":%zu,\"level\":\"%s\",\"occurrenceCount\":%u,"
                  "\"partialFingerprints\":{\"evcrawl/v1\":\"%016" PRIx64 "\"}",
                  rule->name, rule_index, severity_name(rule->severity), entry->pages, key);
    put_message(writer, ",\"message\":", message);
    output_text(writer->output, ",\"locations\":[");
    put_location(writer, first, 0);
    for (guint i = 1; i < MIN(entry->pages, AUDIT_PLACED_PAGES); i++) {
        output_text(writer->output, i == 1 ? "],\"relatedLocations\":[" : ",");
        put_location(writer, &first[i], i);
    }
    output_text(writer->output, "]}");
}

static void put_results(const AuditWriter *writer)
{
    size_t written = 0;
    for (size_t i = 0; i < writer->audit->check_count; i++) {
        g_autoptr(GArray) entries = audit_entries(&writer->audit->checks[i], !writer->shows_all);
        for (guint j = 0; j < entries->len; j++) {
            output_text(writer->output, written++ > 0 ? "," : "");
            put_result(writer, i, &g_array_index(entries, AuditEntry, j));
        }
    }
}

static void put_rules(const AuditWriter *writer)
{
    for (size_t i = 0; i < writer->audit->check_count; i++) {
        const AuditRule *rule = writer->audit->checks[i].rule;
        output_printf(writer->output,
                      "%s\n{\"id\":\"%s\",\"defaultConfiguration\":{\"level\":\"%s\"}",
                      i > 0 ? "," : "", rule->name, severity_name(rule->severity));
        put_message(writer, ",\"shortDescription\":", rule->title);
        put_message(writer, ",\"fullDescription\":", rule->advice);
        put_message(writer, ",\"help\":", rule->advice);
        output_char(writer->output, '}');
    }
}

static void put_notifications(const AuditWriter *writer)
{
    const Audit *audit = writer->audit;
    size_t written = 0;
    for (guint i = 0; i < audit->blind_spots->len; i++) {
        output_text(writer->output, written++ > 0 ? "," : "");
        put_message(writer, "\n{\"level\":\"error\",\"message\":", audit->blind_spots->pdata[i]);
        output_char(writer->output, '}');
    }
    for (size_t i = 0; i < audit->check_count; i++) {
        const AuditCheck *check = &audit->checks[i];
        if (check->coverage == CHECK_PASSED)
            continue;
        g_autofree char *message = g_strdup_printf("%s is %s: %s", check->rule->name,
                                                   check_state_name(check->coverage), check->why);
        output_printf(writer->output,
                      "%s\n{\"level\":\"warning\",\"associatedRule\":{\"id\":\"%s\",\"index\":%zu}",
                      written++ > 0 ? "," : "", check->rule->name, i);
        put_message(writer, ",\"message\":", message);
        output_char(writer->output, '}');
    }
}

void audit_write_sarif(const AuditWriter *writer)
{
    const Audit *audit = writer->audit;
    output_text(writer->output,
                "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\","
                "\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":{\"name\":\"evcrawl\","
                "\"version\":\"" PACKAGE_VERSION "\",\"rules\":[");
    put_rules(writer);
    output_printf(writer->output,
                  "]}},\n\"invocations\":[{\"executionSuccessful\":%s,"
                  "\"toolExecutionNotifications\":[",
                  audit->has_success && audit->blind_spots->len == 0 ? "true" : "false");
    put_notifications(writer);
    output_text(writer->output, "]}],\n\"results\":[");
    put_results(writer);
    output_text(writer->output, "]}]}\n");
}
