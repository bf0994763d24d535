#include "format/browser/report_html.h"

#include "base/units.h"
#include "format/browser/markup.h"
#include "store/audit/rule.h"

static const struct {
    const char *word;
    const char *tone;
} severities[SEVERITY_COUNT] = {{"Error", "bad"}, {"Warning", "warn"}, {"Note", "quiet"}};

static void put(const Markup *markup, const char *html)
{
    g_string_append(markup->out, html);
}

static void put_counted(const Markup *markup, const char *before, json_int_t count,
                        const char *noun)
{
    markup_count(markup, before, count, " ");
    markup_text(markup, noun, count == 1 ? "" : "s", "");
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(json_text_at(object, key), text) == 0;
}

static void put_heading(const Markup *markup, const json_t *report)
{
    const json_t *status = json_object_get(report, "status");
    markup_text(markup, "<header><p class=kind>Crawl report</p><h1><bdi>",
                json_text_at(report, "title"), "</bdi></h1>");
    markup_text(markup, "<p class=note>Made ",
                units_date(MILLISECONDS(json_count_at(report, "made_ms"))).text, ". ");
    markup_text(markup, "The crawl is ", json_text_at(status, "state"), ".");
    put(markup, has_text(status, "state", "finished") ? "" : " These are the results so far.");
    put(markup, "</p></header>\n");
}

/* `part` is NULL for all findings, or "new" or "gone". */
static const json_t *part_of(const json_t *rule, const char *part)
{
    return part ? json_object_get(rule, part) : rule;
}

static json_int_t count_findings(const json_t *rules, Severity severity, const char *part)
{
    json_int_t count = 0;
    for (size_t i = 0; i < json_array_size(rules); i++)
        if (has_text(json_array_get(rules, i), "severity", severity_name(severity)))
            count += json_count_at(part_of(json_array_get(rules, i), part), "findings");
    return count;
}

static void put_figure(const Markup *markup, const char *label, const char *value, const char *tone)
{
    g_string_append_printf(markup->out, "<div><dt>%s</dt><dd class=\"%s\">%s</dd></div>", label,
                           tone, value);
}

static void put_figures(const Markup *markup, const json_t *report, const json_t *rules)
{
    const json_t *status = json_object_get(report, "status");
    const json_t *graph = json_object_get(json_object_get(report, "measures"), "findings");
    put(markup, "<dl class=figures>");
    put_figure(markup, "Live pages", units_count(json_count_at(graph, "nodes")).text, "");
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++) {
        g_autofree char *label = g_strconcat(severities[severity].word, "s found", NULL);
        const json_int_t count = count_findings(rules, severity, NULL);
        put_figure(markup, label, units_count(count).text, count ? severities[severity].tone : "");
    }
    const json_int_t left = json_count_at(status, "queued") + json_count_at(status, "skipped");
    put_figure(markup, "Not crawled", units_count(left).text, "");
    put_figure(markup, "Links", units_count(json_count_at(status, "links")).text, "");
    put(markup, "</dl>\n");
}

/* A rule with findings did not pass, but it may have been cut short like any other. */
static bool is_listed(const json_t *rule, const char *coverage, const char *why)
{
    return has_text(rule, "coverage", coverage) && has_text(rule, "why", why) &&
           (why || json_count_at(rule, "findings") == 0);
}

static bool is_first_listed(const json_t *rules, size_t place, const char *coverage)
{
    const char *why = json_text_at(json_array_get(rules, place), "why");
    for (size_t i = 0; i <= place; i++)
        if (is_listed(json_array_get(rules, i), coverage, why))
            return i == place;
    return false;
}

static json_int_t count_listed(const json_t *rules, const char *coverage, const char *why)
{
    json_int_t count = 0;
    for (size_t i = 0; i < json_array_size(rules); i++)
        count += is_listed(json_array_get(rules, i), coverage, why);
    return count;
}

/* The rules with this coverage, in one list for each reason. */
static void put_rule_lists(const Markup *markup, const json_t *rules, const char *coverage,
                           const char *heading)
{
    for (size_t first = 0; first < json_array_size(rules); first++) {
        if (!is_first_listed(rules, first, coverage))
            continue;
        const char *why = json_text_at(json_array_get(rules, first), "why");
        g_string_append_printf(markup->out,
                               "<details open class=\"checks %s\" id=checks-%zu><summary><b>%s",
                               coverage, first, heading);
        put_counted(markup, ": ", count_listed(rules, coverage, why), "rule");
        markup_text(markup, ".</b> ", why, "</summary><ul>");
        for (size_t i = first; i < json_array_size(rules); i++)
            if (is_listed(json_array_get(rules, i), coverage, why))
                markup_text(markup, "<li>", json_text_at(json_array_get(rules, i), "title"),
                            "</li>");
        put(markup, "</ul></details>\n");
    }
}

static void put_coverage(const Markup *markup, const json_t *checks)
{
    const json_t *rules = json_object_get(checks, "rules");
    const json_t *blind_spots = json_object_get(checks, "blind_spots");
    put(markup, "<section id=examined><h2>What was examined</h2>");
    for (size_t i = 0; i < json_array_size(blind_spots); i++)
        markup_text(markup, "<p class=\"card blind\">",
                    json_string_value(json_array_get(blind_spots, i)), "</p>");
    put(markup, "<div class=card>");
    put_rule_lists(markup, rules, "not-run", "Not run");
    put_rule_lists(markup, rules, "partial", "Checked in part");
    put_rule_lists(markup, rules, "passed", "Checked in full, with none found");
    put(markup, "</div></section>\n");
}

static Severity severity_of(const json_t *rule)
{
    Severity severity = 0;
    while (severity < SEVERITY_NOTE && !has_text(rule, "severity", severity_name(severity)))
        severity++;
    return severity;
}

/* "On 17 pages, with 1 target. /contents.html has most: 183." */
static void put_spread(const Markup *markup, const json_t *rule)
{
    const json_t *spread = json_object_get(rule, "spread");
    const json_int_t pages = json_count_at(spread, "pages");
    const json_int_t occurrences = json_count_at(spread, "occurrences");
    if (json_count_at(spread, "targets") == 0 || occurrences == 1)
        return;
    put_counted(markup, "<p class=spread>On ", pages, "page");
    put_counted(markup, ", with ", json_count_at(spread, "targets"), "target");
    put(markup, ". ");
    if (pages > 1 && json_count_at(spread, "on_fullest_page") > 1) {
        markup_url_or_text(markup, json_text_at(spread, "fullest_page"));
        markup_count(markup, " has most: ", json_count_at(spread, "on_fullest_page"), ". ");
    }
    if (occurrences > json_count_at(rule, "findings"))
        markup_count(markup, "With those that a page repeats, there are ", occurrences, ".");
    put(markup, "</p>");
}

/* It is open, as a mail preview or a printer needs it; the script closes it. */
static void put_panel(const Markup *markup, const json_t *rule, const char *part)
{
    const json_t *found = part_of(rule, part);
    if (json_count_at(found, "findings") == 0)
        return;
    g_autofree char *name =
        g_strconcat(part ? part : "", part ? "-" : "", json_text_at(rule, "rule"), NULL);
    const Severity severity = severity_of(rule);
    markup_text(markup, "<details open class=card id=\"rule-", name, "\"><summary>");
    g_string_append_printf(markup->out, "<span class=\"badge %s\">%s</span> ",
                           severities[severity].tone, severities[severity].word);
    markup_text(markup, "<h3>", json_text_at(rule, "title"), "</h3> ");
    markup_count(markup, "<b>", json_count_at(found, "findings"), "</b></summary>");
    put_spread(markup, found);
    const bool is_gone = g_strcmp0(part, "gone") == 0;
    if (!is_gone)
        markup_text(markup, "<p class=note>", json_text_at(rule, "advice"), "</p>");
    if (json_text_at(rule, "why"))
        markup_text(markup,
                    is_gone ? "<p class=alert>These may still be there, unexamined. "
                            : "<p class=note>There may be more. ",
                    json_text_at(rule, "why"), "</p>");
    markup_table(markup, name, json_object_get(found, "table"));
    put(markup, "</details>\n");
}

/* Returns whether there were any. */
static bool put_panels(const Markup *markup, const json_t *rules, const char *part)
{
    const size_t start = markup->out->len;
    for (size_t i = 0; i < json_array_size(rules); i++)
        put_panel(markup, json_array_get(rules, i), part);
    return markup->out->len > start;
}

static void put_change(const Markup *markup, const json_t *rules, const char *part,
                       const char *heading)
{
    json_int_t count = 0;
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++)
        count += count_findings(rules, severity, part);
    markup_text(markup, "<h3 class=part>", heading, ": ");
    markup_count(markup, "", count, "</h3>");
    put_panels(markup, rules, part);
}

static void put_changes(const Markup *markup, const json_t *checks)
{
    markup_text(markup, "<section id=baseline><h2>Since <bdi>", json_text_at(checks, "baseline"),
                "</bdi></h2>");
    put_change(markup, json_object_get(checks, "rules"), "new", "New");
    put_change(markup, json_object_get(checks, "rules"), "gone", "No longer found");
    put(markup, "</section>\n");
}

static void put_faults(const Markup *markup, const json_t *report, const json_t *checks)
{
    put(markup, "<section id=faults><h2>What needs fixing</h2>");
    if (!put_panels(markup, json_object_get(checks, "rules"), NULL))
        put(markup, "<p class=note>No rule found a fault in what was examined.</p>");
    put_panels(markup, json_object_get(report, "observations"), NULL);
    put(markup, "</section>\n");

    const json_t *pages = json_object_get(checks, "pages");
    if (json_count_at(pages, "total") == 0)
        return;
    put(markup, "<section id=edit><h2>Pages to edit</h2><div class=card><p class=note>The pages "
                "with most errors and warnings of their own. A fault that many pages share is "
                "likely in a template, and is not counted here.</p>");
    markup_table(markup, "pages-to-edit", pages);
    put(markup, "</div></section>\n");
}

GString *report_html(const json_t *report)
{
    const Markup markup = {g_string_new(NULL), json_text_at(report, "home")};
    const json_t *checks = json_object_get(report, "checks");
    put_heading(&markup, report);
    put_figures(&markup, report, json_object_get(checks, "rules"));
    put_coverage(&markup, checks);
    if (json_text_at(checks, "baseline"))
        put_changes(&markup, checks);
    put_faults(&markup, report, checks);
    return markup.out;
}
