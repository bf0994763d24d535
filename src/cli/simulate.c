#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "cli/args.h"
#include "cli/json.h"
#include "graph/model.h"
#include "store/graph/graph_import.h"

#include <inttypes.h>
#include <stdio.h>

#define DEFAULT_PAGES 100000
#define MAX_EXPONENT 20

/* The domain "invalid" is reserved, so these can never be real pages. */
#define URL_PREFIX "http://model.invalid/"

/* The model has no clock. A fixed date, 2000-01-01, lets one seed always give one database. */
#define START_TIME SECONDS(946684800)

static const Option simulate_options[] = {
    {"pages", "N", "Pages in the model's web; the crawl reaches only some. Default: 100000.", 0},
    {"strategy", "bfs|dfs|indegree|random|opic", "The order of the frontier. Default: bfs.", 0},
    {"seed", "N", "Of the random numbers: one seed, one web. Default: 1.", 0},
    {"in-exponent", "X", "Of the power law of in-degrees. Default: 2.1.", 0},
    {"out-exponent", "X", "Of the power law of out-degrees. Default: 2.72.", 0},
    {"min-in-degree", "N", "Default: 1.", 0},
    {"max-in-degree", "N", "Default: the number of pages.", 0},
    {"min-out-degree", "N", "Default: 2.", 0},
    {"max-out-degree", "N", "Default: the number of pages.", 0},
    {"linkless", "SHARE", "The chance, from 0 to 1, that a page has no links. Default: 0.", 0},
    {"max-pages", "N", "Stop after crawling this many pages. Default: no limit.", 0},
    {0},
};

static const struct {
    const char *name;
    const char *phrase;
} ends[] = {
    [MODEL_FRONTIER_EMPTY] = {"frontier", "the frontier was empty"},
    [MODEL_LIST_EMPTY] = {"list", "the discovery list was used up"},
    [MODEL_LIMIT_REACHED] = {"max-pages", "--max-pages was reached"},
};

static bool read_number(const Args *args, const char *name, uint32_t least, uint32_t most,
                        uint32_t *number, GError **error)
{
    int64_t count = *number;
    const bool valid = args_count(args, name, least, most, &count, error);
    *number = (uint32_t)count;
    return valid;
}

/* `side` is "in" or "out". The default minimum degree is lowered if it exceeds the maximum. */
static bool read_law(const Args *args, const char *side, uint32_t pages, DegreeLaw *law,
                     GError **error)
{
    g_autofree char *exponent = g_strdup_printf("%s-exponent", side);
    g_autofree char *least = g_strdup_printf("min-%s-degree", side);
    g_autofree char *most = g_strdup_printf("max-%s-degree", side);
    law->most = pages;
    if (!args_real(args, exponent, 0, MAX_EXPONENT, &law->exponent, error) ||
        !read_number(args, most, 1, MODEL_MAX_PAGES, &law->most, error))
        return false;
    law->least = MIN(law->least, law->most);
    if (!read_number(args, least, 1, MODEL_MAX_PAGES, &law->least, error))
        return false;
    if (law->least > law->most)
        return error_usage(error, "--%s: %" PRIu32 " is more than --%s, which is %" PRIu32, least,
                           law->least, args_has(args, most) ? most : "pages", law->most);
    return true;
}

static bool read_model(const Args *args, Model *model, GError **error)
{
    *model = (Model){
        .pages = DEFAULT_PAGES,
        .in = {.exponent = 2.1, .least = 1},
        .out = {.exponent = 2.72, .least = 2},
        .max_crawled = UINT32_MAX,
        .strategy = (Strategy)args_choice(args, "strategy", STRATEGY_BFS),
        .seed = 1,
    };
    return read_number(args, "pages", 1, MODEL_MAX_PAGES, &model->pages, error) &&
           read_number(args, "seed", 0, UINT32_MAX, &model->seed, error) &&
           read_number(args, "max-pages", 1, UINT32_MAX, &model->max_crawled, error) &&
           args_real(args, "linkless", 0, 1, &model->linkless, error) &&
           read_law(args, "in", model->pages, &model->in, error) &&
           read_law(args, "out", model->pages, &model->out, error);
}

/* Numbers are padded to one width, so that the URLs sort in the order they were found. */
static const char **make_urls(uint32_t count, GStringChunk *storage)
{
    const char **urls = g_new(const char *, count);
    const int width = snprintf(NULL, 0, "%" PRIu32, count - 1);
    for (uint32_t node = 0; node < count; node++) {
        char url[sizeof URL_PREFIX "4294967295"];
        g_snprintf(url, sizeof url, URL_PREFIX "%0*" PRIu32, width, node);
        urls[node] = g_string_chunk_insert(storage, url);
    }
    return urls;
}

static bool save(const char *path, const ModelCrawl *crawl, GError **error)
{
    G_STATIC_ASSERT(MODEL_NOT_CRAWLED == IMPORT_NONE);
    g_autoptr(GStringChunk) storage = g_string_chunk_new(MEBIBYTES(1));
    g_autofree const char **urls = make_urls(crawl->known, storage);
    const PlainGraph graph = {
        .node_count = crawl->known,
        .names = urls,
        .links = &crawl->links,
        .positions = crawl->positions,
        .depths = crawl->depths,
        .parents = crawl->parents,
        .finished_at = START_TIME + MILLISECONDS(crawl->crawled),
    };
    return graph_import(path, &graph, error);
}

static uint32_t link_count(const ModelCrawl *crawl)
{
    return crawl->links.start[crawl->known];
}

static void print_json(const Model *model, const ModelCrawl *crawl)
{
    json_print_line(json_pack("{sI ss sI sI sI sI ss}", "pages", (json_int_t)model->pages,
                              "strategy", strategy_names[model->strategy], "seed",
                              (json_int_t)model->seed, "known", (json_int_t)crawl->known, "crawled",
                              (json_int_t)crawl->crawled, "links", (json_int_t)link_count(crawl),
                              "ended_by", ends[crawl->end].name));
}

static void print_summary(const Model *model, const ModelCrawl *crawl, const char *path)
{
    log_info("Crawled %s of %s pages by %s, until %s. Links: %s. Known but not crawled: %s.",
             units_count(crawl->crawled).text, units_count(model->pages).text,
             strategy_names[model->strategy], ends[crawl->end].phrase,
             units_count(link_count(crawl)).text, units_count(crawl->known - crawl->crawled).text);
    g_autofree char *quoted = g_shell_quote(path);
    log_info("Next: evcrawl analyze --over-time --db %s", quoted);
}

static int run_simulate(const Args *args, GError **error)
{
    Model model;
    if (!read_model(args, &model, error) || !graph_import_check(args_db(args), error))
        return ERROR_USAGE;
    g_autoptr(ModelCrawl) crawl = model_crawl(&model, error);
    if (!crawl || !save(args_db(args), crawl, error))
        return ERROR_FAILED;
    log_progress_end();
    if (args_has(args, "json"))
        print_json(&model, crawl);
    else
        print_summary(&model, crawl, args_db(args));
    return 0;
}

const Command command_simulate = {
    .name = "simulate",
    .summary = "Crawl a random model of the web into a new database.",
    .options = (const Option *const[]){simulate_options, json_options, NULL},
    .run = run_simulate,
};
