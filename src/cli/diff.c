#include "base/error.h"
#include "base/log.h"
#include "cli/audit_plan.h"
#include "cli/exit_status.h"
#include "format/diff/diff_output.h"
#include "store/audit/coverage.h"

static const Option options[] = {
    {"map", "OLD=NEW",
     "The site has moved: pair each URL that begins with OLD with the one that begins with NEW. "
     "Repeatable.",
     0},
    {"format", "text|json|csv", "json is one object a line. Default: text.", 0},
    {"json", NULL, "The same as --format json.", 0},
    {"output", "FILE", "Write to this file, not to standard output.", 'o'},
    {"all", NULL, "Shorten no list of the text.", 0},
    {"fail-on", "lost,broken,misses,untried",
     "Exit with status 3 if there is a difference of these kinds, or of any others named.", 0},
    {0},
};

/* In the order of the choices of --format. */
enum {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_CSV
};

static bool read_kind(Span word, bool *fails, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (DiffKind kind = 0; kind < DIFF_KINDS; kind++) {
        if (span_equal_nocase(word, span_of(diff_kind_name(kind)))) {
            fails[kind] = true;
            return true;
        }
        g_string_append_printf(names, "%s%s", kind ? ", " : "", diff_kind_name(kind));
    }
    return error_usage(error, "--fail-on: '%.*s' is not one of %s", SPAN_ARGS(word), names->str);
}

static bool read_fail_on(const Args *args, bool *fails, GError **error)
{
    g_autoptr(GPtrArray) values = args_values(args, "fail-on");
    for (guint i = 0; i < values->len; i++)
        for (Span rest = span_of(values->pdata[i]); rest.data;)
            if (!read_kind(span_trim(span_cut(&rest, ',')), fails, error))
                return false;
    return true;
}

static bool check_operands(const Args *args, GError **error)
{
    return (args->operand_count == 2 && !args_has(args, "db")) ||
           error_usage(error, "name two crawls, as in 'evcrawl diff before.db after.db'");
}

/* Pages that a crawl did not reach would otherwise pass for lost or added without a word. */
static void warn_if_partial(Db *db)
{
    g_autofree char *why = coverage_of_pages(db);
    if (why)
        log_warning("%s is not the whole site, so pages may only seem added or lost. %s",
                    db_path(db), why);
}

static Diff *compare(Db *old, Db *new, const UrlMap *map, GError **error)
{
    db_begin(old);
    db_begin(new);
    warn_if_partial(old);
    warn_if_partial(new);
    g_autoptr(Diff) diff = diff_crawls(old, new, map);
    if (!db_commit(old, error) || !db_commit(new, error))
        return NULL;
    if (!url_map_is_empty(map) && diff->mapped == 0) {
        error_set(error, ERROR_USAGE, "--map: no URL of %s begins with an OLD prefix",
                  db_path(old));
        return NULL;
    }
    return g_steal_pointer(&diff);
}

static void print_hints(const Diff *diff)
{
    if (diff->compared == 0 && diff->mapped == 0)
        log_info("The crawls have no page in common. If the site has moved, add --map OLD=NEW.");
    if (diff->by_kind[DIFF_UNTRIED]->len > 0)
        log_info("diff asks no server. To have the old URLs tried, add them to the new crawl: see "
                 "evcrawl-diff(1).");
}

static void write_diff(const Diff *diff, const Args *args, Output *output)
{
    const int format =
        args_has(args, "json") ? FORMAT_JSON : args_choice(args, "format", FORMAT_TEXT);
    if (format == FORMAT_TEXT)
        diff_write_text(diff, args_has(args, "all"), output);
    else
        diff_write_rows(diff, format == FORMAT_CSV ? &rows_csv : &rows_jsonl, output);
}

static int run(const Args *args, GError **error)
{
    bool fails[DIFF_KINDS] = {false};
    if (!check_operands(args, error) || !read_fail_on(args, fails, error))
        return ERROR_USAGE;
    g_autoptr(UrlMap) map = url_map_of_args(args, error);
    g_autoptr(Db) old = map ? db_open(args->operands[0], DB_READ, error) : NULL;
    g_autoptr(Db) new = old ? db_open(args->operands[1], DB_READ, error) : NULL;
    g_autoptr(Output) output =
        new ? output_open(args_value(args, "output"), db_path(new), error) : NULL;
    g_autoptr(Diff) diff = output ? compare(old, new, map, error) : NULL;
    if (!diff)
        return ERROR_FAILED;
    write_diff(diff, args, output);
    if (!output_commit(output, error))
        return ERROR_FAILED;
    print_hints(diff);
    for (DiffKind kind = 0; kind < DIFF_KINDS; kind++)
        if (fails[kind] && diff->by_kind[kind]->len > 0)
            return EXIT_FAULTS;
    return 0;
}

const Command command_diff = {
    .name = "diff",
    .operands = "OLD.db NEW.db",
    .summary = "Compare two crawls: what was added, lost or changed, by URL.",
    .options = (const Option *const[]){options, NULL},
    .examples =
        "  # What a release changed\n"
        "  evcrawl diff before.db after.db\n"
        "  # Whether every old URL reaches its successor\n"
        "  evcrawl diff before.db after.db --map https://old.example/=https://example.org/\n",
    .run = run,
};
