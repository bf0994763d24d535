#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "cli/args.h"
#include "cli/search_output.h"
#include "format/keywords/keyword_pool.h"
#include "store/db/snapshot.h"

#define MAX_WEIGHT 1000

static const Option search_options[] = {
    {"limit", "N", "Show at most N results. The default is 10.", 'n'},
    {"offset", "N", "Pass over the N best results.", 0},
    {"age", "day|week|month|year", "Only pages fetched within that time, as with age: in a query.",
     0},
    {"keywords", "FILE",
     "Rank by a pool of keywords too, which also gives pages a category. Its columns are keyword, "
     "weight and category.",
     0},
    {"weight", "PART=NUMBER",
     "How much a part of the score counts: title, url, anchors, content, phrase, links, keywords "
     "or type. Repeatable.",
     0},
    {"explain", NULL, "Show the parts of each score.", 0},
    {"near-duplicates", NULL,
     "Instead of searching, list the clusters of pages that say nearly the same. Needs a crawl "
     "with --text or --content.",
     0},
    {0},
};

static bool set_weight(const char *setting, double *weights, GError **error)
{
    Span number = span_of(setting);
    const Span name = span_trim(span_cut(&number, '='));
    for (ScorePart part = 0; part < PART_COUNT && number.data; part++)
        if (span_equal_nocase(name, span_of(search_part_name(part))))
            return units_parse_real(number.data, 0, MAX_WEIGHT, &weights[part], error);
    return error_usage(error,
                       "'%s' is not like links=0.5; the parts are title, url, anchors, content, "
                       "phrase, links, keywords and type",
                       setting);
}

static bool read_options(const Args *args, SearchOptions *options, GError **error)
{
    int64_t limit = (int64_t)options->limit;
    int64_t offset = 0;
    if (!args_count(args, "limit", 1, SCHEMA_MAX_ID, &limit, error) ||
        !args_count(args, "offset", 0, SCHEMA_MAX_ID, &offset, error))
        return false;
    options->limit = (size_t)limit;
    options->offset = (size_t)offset;
    g_autoptr(GPtrArray) weights = args_values(args, "weight");
    for (guint i = 0; i < weights->len; i++)
        if (!set_weight(weights->pdata[i], options->weights, error))
            return args_blame("weight", error);
    return true;
}

/* Joins the arguments into one query. --age goes first, because after an unclosed quotation mark it
 * would become part of the phrase. */
static char *query_of(const Args *args)
{
    GString *query = g_string_new(NULL);
    if (args_has(args, "age"))
        g_string_printf(query, "age:%s", args_value(args, "age"));
    for (size_t i = 0; i < args->operand_count; i++)
        g_string_append_printf(query, "%s%s", query->len > 0 ? " " : "", args->operands[i]);
    return g_string_free(query, FALSE);
}

static bool search(const Args *args, SearchStyle style, GError **error)
{
    g_autofree char *query = query_of(args);
    SearchOptions options = search_default_options(clock_now());
    /* A mistake in the query should not wait for the index. */
    g_autoptr(Query) checked = query_parse(query, error);
    if (!checked || !read_options(args, &options, error))
        return false;
    const char *pool = args_value(args, "keywords");
    g_autoptr(GArray) keywords = pool ? keyword_pool_read(pool, error) : NULL;
    if (pool && !keywords)
        return false;
    options.keywords = keywords;

    g_autoptr(Db) db = search_open(args_db(args), options.now, error);
    if (!db)
        return false;
    db_begin(db);
    g_autoptr(SearchResults) results = search_run(db, query, &options, error);
    if (!results || !db_commit(db, error))
        return false;
    search_output_results(results, options.offset, style);
    search_save_cache(db, results);
    return true;
}

static bool list_near_duplicates(const Args *args, SearchStyle style, GError **error)
{
    for (const Option *option = search_options; option->name; option++)
        if (args_has(args, option->name) && !g_str_equal(option->name, "near-duplicates"))
            return error_usage(error, "--%s does not apply to --near-duplicates", option->name);
    if (args->operand_count > 0)
        return error_usage(error, "--near-duplicates takes no query");
    g_autoptr(Db) db = snapshot_open(args_db(args), error);
    if (!db)
        return false;
    g_auto(NearDuplicates) found = near_duplicates_find(db);
    log_progress_end();
    /* The snapshot ends here, since the output may wait for a pager. */
    if (!db_commit(db, error))
        return false;
    if (!found.has_text)
        return error_failed(error, "%s holds no text to compare; crawl with --text or --content",
                            db_path(db));
    search_output_clusters(db, &found, style);
    return db_check(db, error);
}

static int run_search(const Args *args, GError **error)
{
    const SearchStyle style = {args_has(args, "json"), args_has(args, "explain")};
    const bool done = args_has(args, "near-duplicates") ? list_near_duplicates(args, style, error)
                                                        : search(args, style, error);
    return done ? 0 : ERROR_FAILED;
}

const Command command_search = {
    .name = "search",
    .operands = "QUERY...",
    .summary = "Find pages by their words, best first.",
    .options = (const Option *const[]){search_options, json_options, NULL},
    .run = run_search,
};
