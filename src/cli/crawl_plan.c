#include "cli/crawl_plan.h"

#include "base/error.h"
#include "base/log.h"
#include "cli/crawl_options.h"
#include "cli/folder_seed.h"
#include "cli/option_changes.h"
#include "format/input/cookie_file.h"
#include "run/archive/archive.h"
#include "store/hosts.h"
#include "store/inputs.h"
#include "web/route.h"
#include "web/url_params.h"

#include <sys/stat.h>

static void typed_seed_free(gpointer seed)
{
    typed_url_clear(seed);
    g_free(seed);
}

/* Whether a seed is really a file that was meant for -i. "urls.txt" always is, since no top-level
 * domain is spelled like these endings. "example.org/index.html" never is, even if such a file
 * exists: wget names a mirror's folder after its host. */
static bool names_a_file(const char *text)
{
    if (g_regex_match_simple("^[^/:@]+\\.(txt|csv|tsv|xlsx|gz|db)$", text,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return true;
    const bool starts_with_host = strchr(text, '/') && !strchr("./", text[0]);
    return !starts_with_host && g_file_test(text, G_FILE_TEST_IS_REGULAR);
}

static bool read_typed_url(const CrawlPlan *plan, const char *text, GError **error)
{
    TypedUrl *seed = g_new0(TypedUrl, 1);
    g_ptr_array_add(plan->typed_seeds, seed);
    return url_parse_typed(span_of(text), seed, error);
}

static bool read_typed_seeds(CrawlPlan *plan, const Args *args, GError **error)
{
    for (size_t i = 0; i < args->operand_count; i++) {
        const char *text = args->operands[i];
        if (names_a_file(text))
            return error_usage(
                error, "%s looks like a file: read it with -i, or begin a URL with https://", text);
        if (!(folder_seed_is_path(text) ? folder_seed_read(plan, text, error)
                                        : read_typed_url(plan, text, error)))
            return false;
    }
    return true;
}

static bool open_lists(CrawlPlan *plan, const Args *args, const char *option, GError **error)
{
    g_autoptr(GPtrArray) paths = args_values(args, option);
    for (guint i = 0; i < paths->len; i++)
        if (!seed_loader_add(plan->seed_loader, paths->pdata[i], g_str_equal(option, "known-urls"),
                             error))
            return false;
    return true;
}

static bool open_existing(CrawlPlan *plan, const char *path, GError **error)
{
    struct stat file;
    if (stat(path, &file) != 0 || file.st_size == 0)
        return true;
    /* DB_CREATE, not DB_WRITE: a crawl that was killed in its first moment leaves a file with no
     * tables yet, which must be accepted. */
    plan->db = db_open(path, DB_CREATE, error);
    return plan->db != NULL;
}

static void retype_seed(const char *url, bool bare, G_GNUC_UNUSED const char *addresses,
                        void *seeds)
{
    TypedUrl *seed = g_new0(TypedUrl, 1);
    *seed = (TypedUrl){.url = g_strdup(url), .bare = bare};
    g_ptr_array_add(seeds, seed);
}

/* Drops their session and tracking parameters, unless the crawl already has a seed as it is. */
static void normalize_typed_seeds(CrawlPlan *plan)
{
    const ParamRules rules = {.strip = plan->settings->strip_params,
                              .keep = plan->settings->keep_params};
    g_autoptr(GString) buffer = g_string_new(NULL);
    for (guint i = 0; i < plan->typed_seeds->len; i++) {
        TypedUrl *seed = plan->typed_seeds->pdata[i];
        const Url url = url_view(span_of(seed->url));
        Url stripped;
        if ((plan->resumes && inputs_has_typed_seed(plan->db, seed->url)) ||
            !url_strip_params(&url, &rules, buffer, &stripped))
            continue;
        g_free(seed->url);
        seed->url = span_dup(stripped.text);
    }
}

/* From here on a route is part of its seed's URL, and is stored with it. */
static void join_routes(CrawlPlan *plan)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    for (guint i = 0; i < plan->typed_seeds->len && plan->settings->render; i++) {
        TypedUrl *seed = plan->typed_seeds->pdata[i];
        g_autofree char *route = g_steal_pointer(&seed->route);
        g_autofree char *text = seed->url;
        const Url url = url_view(span_of(text));
        seed->url = span_dup(route_join(&url, span_of(route), buffer).text);
    }
}

static bool check_seeds(CrawlPlan *plan, const Args *args, GError **error)
{
    join_routes(plan);
    normalize_typed_seeds(plan);
    if (!plan->resumes)
        return true;
    const bool adding = args_has(args, "add");
    for (guint i = 0; i < plan->typed_seeds->len && !adding; i++)
        if (!inputs_has_typed_seed(plan->db, ((const TypedUrl *)plan->typed_seeds->pdata[i])->url))
            return seed_loader_refuse_other_seeds(plan->db, error);
    return seed_loader_resume(plan->seed_loader, plan->db, adding, error);
}

static bool forgets(const Args *args, const char *option)
{
    g_autoptr(GPtrArray) names = args_values(args, "forget");
    return g_ptr_array_find_with_equal_func(names, option, g_str_equal, NULL);
}

static bool check_seed_password(const CrawlPlan *plan, const Args *args, GError **error)
{
    bool has_password = args_has(args, "user") || forgets(args, "user");
    for (guint i = 0; i < plan->typed_seeds->len; i++)
        has_password |= ((const TypedUrl *)plan->typed_seeds->pdata[i])->credentials != NULL;
    return has_password || !db_meta(plan->db, META_SEED_PASSWORD) ||
           error_usage(error,
                       "this crawl needs its seed's password, which is never stored: type the "
                       "seed with it again, give --user, or go on without with --forget user");
}

/* Decides between a new crawl, a resume and a fresh start; `stored` gets the settings to build on.
 */
static bool choose_start(CrawlPlan *plan, const Args *args, GPtrArray **stored, GError **error)
{
    const bool has_seeds =
        plan->folder || plan->typed_seeds->len > 0 || seed_loader_has_seeds(plan->seed_loader);
    const bool fresh = args_has(args, "fresh");
    const bool has_crawl =
        plan->db && (db_meta(plan->db, META_STARTED_AT) != 0 || hosts_count(plan->db) > 0);
    if (!has_crawl || (fresh && has_seeds)) {
        *stored = setting_list_new();
        return has_seeds || error_usage(error,
                                        "%s holds no crawl yet: begin one with 'evcrawl crawl "
                                        "URL', or 'evcrawl crawl -i LIST'",
                                        args_db(args));
    }
    *stored = setting_list_read(plan->db);
    plan->resumes = !fresh;
    plan->keeps_options = true;
    if (fresh)
        inputs_each_typed_seed(plan->db, retype_seed, plan->typed_seeds);
    return (!fresh || seed_loader_add_stored(plan->seed_loader, plan->db, error)) &&
           check_seed_password(plan, args, error);
}

static bool merge_settings(CrawlPlan *plan, const GPtrArray *stored, const Args *args,
                           GError **error)
{
    g_autoptr(GPtrArray) given = crawl_options_given(args);
    if (plan->folder)
        setting_list_add(given, "folder", plan->folder);
    g_autoptr(GPtrArray) merged = setting_list_merge(stored, given, error);
    plan->settings = merged ? settings_new(merged, error) : NULL;
    /* A limit that was stored for an earlier run must not end a service. */
    if (plan->settings && plan->recrawl & RECRAWL_FOREVER && !args_has(args, "max-time"))
        plan->settings->max_time = NO_LIMIT;
    return plan->settings != NULL;
}

static bool load_cookies(CrawlPlan *plan, GError **error)
{
    const char *path = plan->settings->cookies_file;
    return !path || cookie_file_read(path, plan->cookies, clock_now(), error) ||
           args_blame("cookies", error);
}

/* Two options that both read standard input would each get only some of its lines. */
static bool check_standard_input(const Args *args, GError **error)
{
    static const char *const readers[] = {"input", "known-urls", "cookies", NULL};
    guint count = 0;
    for (guint i = 0; i < args->given->len; i++) {
        const GivenOption *given = &g_array_index(args->given, GivenOption, i);
        count += g_strv_contains(readers, given->option->name) && g_str_equal(given->value, "-");
    }
    return count <= 1 || error_usage(error, "only one option can read standard input");
}

/* Waits until piped lists have given their first URL. If the command before the pipe fails, --fresh
 * must not have wiped the old crawl, and a new crawl must not leave an empty database. */
static bool await_lists(CrawlPlan *plan, const Args *args, GError **error)
{
    if (plan->db && args_has(args, "fresh"))
        return seed_loader_await(plan->seed_loader, error);
    return plan->resumes || plan->folder || plan->typed_seeds->len > 0 ||
           seed_loader_await_first(plan->seed_loader, error);
}

static bool apply_to_cluster(CrawlPlan *plan, const Args *args, GError **error)
{
    if (plan->recrawl)
        return error_usage(error,
                           "%s is one node's part of a crawl: join the parts with 'evcrawl merge', "
                           "and recrawl the result",
                           args_db(args));
    return loop_apply_to_cluster(plan->loop, plan->db, plan->typed_seeds, args_has(args, "fresh"),
                                 error);
}

static bool find_browser(const CrawlPlan *plan, const Args *args, GError **error)
{
    if (!plan->settings->render)
        return !args_has(args, "browser") ||
               error_usage(error, "--browser needs --render auto or --render always");
    if (plan->settings->cluster)
        return error_usage(error, "--render and --cluster cannot be used together");
    return loop_find_browser(plan->loop, args_value(args, "browser"), error);
}

bool crawl_plan_make(CrawlPlan *plan, const Args *args, GError **error)
{
    plan->typed_seeds = g_ptr_array_new_with_free_func(typed_seed_free);
    plan->seed_loader = seed_loader_new();
    plan->cookies = cookie_jar_new();
    if (args_has(args, "add") && args_has(args, "fresh"))
        return error_usage(error, "--add and --fresh cannot be used together");

    g_autoptr(GPtrArray) stored = NULL;
    if (!check_standard_input(args, error) || !read_typed_seeds(plan, args, error) ||
        !open_lists(plan, args, "input", error) || !open_lists(plan, args, "known-urls", error) ||
        !open_existing(plan, args_db(args), error) || !choose_start(plan, args, &stored, error) ||
        !merge_settings(plan, stored, args, error) ||
        !folder_seed_check(plan, stored, args, error) || !check_seeds(plan, args, error) ||
        !load_cookies(plan, error) || !await_lists(plan, args, error))
        return false;
    plan->loop = loop_new(plan->settings, error);
    return plan->loop && find_browser(plan, args, error) &&
           (!plan->settings->cluster || apply_to_cluster(plan, args, error));
}

void crawl_plan_clear(CrawlPlan *plan)
{
    g_clear_pointer(&plan->loop, loop_free);
    g_clear_pointer(&plan->cookies, cookie_jar_free);
    g_clear_pointer(&plan->settings, settings_free);
    g_clear_pointer(&plan->folder, g_free);
    g_clear_pointer(&plan->seed_loader, seed_loader_free);
    g_clear_pointer(&plan->typed_seeds, g_ptr_array_unref);
    g_clear_pointer(&plan->db, db_close);
}

static void warn_of_option_changes(const CrawlPlan *plan, bool starts_over)
{
    g_autoptr(GPtrArray) stored = setting_list_read(plan->db);
    if (starts_over && !plan->keeps_options)
        option_changes_warn_dropped(stored, plan->settings);
    else if (!starts_over && db_meta(plan->db, META_PAGES) > 0)
        option_changes_warn_late(stored, plan->settings, plan->recrawl & RECRAWL_ALL);
}

bool crawl_plan_run(CrawlPlan *plan, const Args *args, LoopEnd *end, GError **error)
{
    log_step("opening the crawl");
    const bool starts_over = plan->db && args_has(args, "fresh");
    if (!archive_prepare(plan->db, plan->settings, starts_over, error))
        return false;
    if (plan->db)
        warn_of_option_changes(plan, starts_over);
    if (starts_over && !hosts_start_over(plan->db, clock_now(), error))
        return false;
    if (!plan->db)
        plan->db = db_open(args_db(args), DB_CREATE, error);
    if (!plan->db)
        return false;
    if (forgets(args, "user"))
        db_set_meta(plan->db, META_SEED_PASSWORD, false);

    const CrawlSetup setup = {
        .db = plan->db,
        .settings = plan->settings,
        .typed_seeds = plan->typed_seeds,
        .cookies = plan->cookies,
        .guesses_sitemaps = !plan->recrawl,
        .retry_failed = args_has(args, "retry-failed"),
        .started_over = starts_over,
    };
    return loop_run(plan->loop, (FeatureSetup){.core = setup, .recrawl = plan->recrawl},
                    plan->seed_loader, end, error);
}
