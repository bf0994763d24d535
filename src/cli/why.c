#include "base/error.h"
#include "base/log.h"
#include "cli/args.h"
#include "cli/json.h"
#include "crawl/explain.h"
#include "store/tally.h"
#include "web/url.h"
#include "web/url_params.h"

#include <stdio.h>

typedef struct {
    const PathStep *subject;
    const GPtrArray *path;
    const char *rule;
    const char *due;
} Explanation;

static char *describe_state(const UrlRow *row)
{
    GString *text = g_string_new(tally_state_name(row->state));
    if (row->state == STATE_FETCHED)
        g_string_append_printf(text, ", status %d", row->status);
    if (row->reason)
        g_string_append_printf(text, ": %s (%s)", reason_name(row->reason),
                               reason_meaning(row->reason));
    return g_string_free(text, FALSE);
}

static void print_step(const PathStep *step)
{
    const bool has_anchor = step->anchor && step->anchor[0];
    log_result("  %-9s %s%s%s%s", g_str_equal(step->via, "a") ? "link" : step->via, step->url,
               has_anchor ? "  \"" : "", has_anchor ? step->anchor : "", has_anchor ? "\"" : "");
}

static void print_text(const Explanation *explanation)
{
    const UrlRow *row = &explanation->subject->row;
    g_autofree char *state = describe_state(row);
    log_result("%s", state);
    if (explanation->rule)
        log_result("Rule: %s", explanation->rule);
    if (explanation->due)
        log_result("Due %s", explanation->due);
    if (row->depth == DEPTH_UNKNOWN)
        log_result("No path from a seed leads to it. It was found like this:");
    else
        log_result("Depth %u, by this path:", row->depth);
    for (guint i = 0; i < explanation->path->len; i++)
        print_step(explanation->path->pdata[i]);
}

static void print_json(const Explanation *explanation)
{
    json_t *urls = json_array();
    json_t *steps = json_array();
    for (guint i = 0; i < explanation->path->len; i++) {
        const PathStep *step = explanation->path->pdata[i];
        json_array_append_new(urls, json_text(step->url));
        json_array_append_new(steps, json_pack("{so ss so}", "url", json_text(step->url), "via",
                                               step->via, "anchor", json_text(step->anchor)));
    }
    const UrlRow *row = &explanation->subject->row;
    json_print_line(json_pack(
        "{so ss so so so so so so so}", "url", json_text(explanation->subject->url), "state",
        tally_state_name(row->state), "reason", json_text(reason_name(row->reason)), "rule",
        json_text(explanation->rule), "due", json_text(explanation->due), "status",
        row->state == STATE_FETCHED ? json_integer(row->status) : json_null(), "depth",
        row->depth == DEPTH_UNKNOWN ? json_null() : json_integer(row->depth), "path", urls, "steps",
        steps));
}

/* "example.org/a" may mean https or http. The https URL is preferred if it was fetched. */
static bool find_url(UrlTable *urls, const TypedUrl *typed, UrlRow *row)
{
    const bool found = urls_find(urls, span_of(typed->url), row);
    if (typed->bare && (!found || row->state != STATE_FETCHED)) {
        g_autofree char *plain = g_strconcat("http", typed->url + strlen("https"), NULL);
        if (urls_find(urls, span_of(plain), row))
            return true;
    }
    g_autofree char *sitemap = g_strconcat(SITEMAP_KEY_PREFIX, typed->url, NULL);
    return found || urls_find(urls, span_of(sitemap), row);
}

/* The crawl stores "/a?utm_source=x" as "/a". */
static bool find_stripped_url(UrlTable *urls, const Settings *settings, const TypedUrl *typed,
                              UrlRow *row)
{
    const Url url = url_view(span_of(typed->url));
    const ParamRules rules = {.strip = settings->strip_params,
                              .keep = settings->keep_params,
                              .session_id = url_ambiguous_id(url.text).value};
    g_autoptr(GString) text = g_string_new(NULL);
    return url_strip_params(&url, &rules, text, &(Url){0}) &&
           find_url(urls, &(TypedUrl){.url = text->str, .bare = typed->bare}, row);
}

static bool explain(Db *db, const TypedUrl *typed, bool json, GError **error)
{
    g_autoptr(GPtrArray) stored = setting_list_read(db);
    g_autoptr(Settings) settings = settings_new(stored, error);
    if (!settings)
        return false;
    g_autoptr(UrlTable) urls = urls_open(db);
    UrlRow row;
    if (!find_url(urls, typed, &row) && !find_stripped_url(urls, settings, typed, &row))
        return db_check(db, error) &&
               error_failed(error, "%s is not known: no seed, sitemap or fetched page names it",
                            typed->url);

    log_step("tracing the path");
    g_autoptr(GPtrArray) path = explain_path(db, urls, row.id, UINT32_MAX, &(uint32_t){0});
    if (!db_check(db, error))
        return false;
    const PathStep *subject = path->pdata[path->len - 1];
    g_autofree char *rule = explain_rule(db, settings, subject->url, &row);
    g_autofree char *due = explain_revisit(db, &row);
    log_progress_end();
    (json ? print_json : print_text)(&(Explanation){subject, path, rule, due});
    return db_check(db, error);
}

static int why_run(const Args *args, GError **error)
{
    g_auto(TypedUrl) typed = {0};
    if (args->operand_count != 1) {
        error_set(error, ERROR_USAGE, "give one URL, as in 'evcrawl why https://example.org/page'");
        return ERROR_USAGE;
    }
    if (!url_parse_typed(span_of(args->operands[0]), &typed, error))
        return ERROR_USAGE;
    g_autoptr(Db) db = db_open(args_db(args), DB_READ, error);
    if (!db)
        return ERROR_FAILED;
    db_begin(db);
    return explain(db, &typed, args_has(args, "json"), error) ? 0 : ERROR_FAILED;
}

const Command command_why = {
    .name = "why",
    .operands = "URL",
    .summary = "Show the shortest click path to a URL, and the rule that kept it out.",
    .options = (const Option *const[]){json_options, NULL},
    .run = why_run,
};
