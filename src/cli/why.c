#include "base/error.h"
#include "base/log.h"
#include "cli/args.h"
#include "cli/json.h"
#include "format/explanation.h"
#include "web/url.h"

static void print_step(const PathStep *step)
{
    const bool has_anchor = step->anchor && step->anchor[0];
    log_result("  %-9s %s%s%s%s", g_str_equal(step->via, "a") ? "link" : step->via, step->url,
               has_anchor ? "  \"" : "", has_anchor ? step->anchor : "", has_anchor ? "\"" : "");
}

static void print_end(const Explanation *explanation)
{
    const char *url = explanation->end.url;
    const uint32_t hops = explanation->end.hops;
    g_autofree char *state = explanation_state(&explanation->end.row);
    if (explanation->end.is_loop)
        log_result("Its redirects never end: they come back to %s", url);
    else
        log_result("After %u redirect%s it ends at %s: %s", hops, hops == 1 ? "" : "s", url, state);
}

static void print_text(const Explanation *explanation)
{
    const UrlRow *row = &explanation->subject->row;
    g_autofree char *state = explanation_state(row);
    log_result("%s", state);
    if (explanation->end.url)
        print_end(explanation);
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

static int why_run(const Args *args, GError **error)
{
    if (args->operand_count != 1) {
        error_set(error, ERROR_USAGE, "give one URL, as in 'evcrawl why https://example.org/page'");
        return ERROR_USAGE;
    }
    /* A mistake in the URL is told before one in the database. */
    const Span text = span_trim(span_of(args->operands[0]));
    g_auto(TypedUrl) typed = {0};
    if (!span_has_prefix(text, SPAN("/")) && !url_parse_typed(text, &typed, error))
        return ERROR_USAGE;
    g_autoptr(Db) db = db_open(args_db(args), DB_READ, error);
    if (!db)
        return ERROR_FAILED;
    db_begin(db);
    log_step("tracing the path");
    g_autoptr(Explanation) explanation = explanation_new(db, args->operands[0], UINT32_MAX, error);
    log_progress_end();
    if (!explanation)
        return ERROR_FAILED;
    if (args_has(args, "json"))
        json_print_line(explanation_json(explanation));
    else
        print_text(explanation);
    return 0;
}

const Command command_why = {
    .name = "why",
    .operands = "URL|PATH",
    .summary = "Show the shortest click path to a URL, and the rule that kept it out.",
    .options = (const Option *const[]){json_options, NULL},
    .run = why_run,
};
