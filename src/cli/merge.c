#include "store/merge/merge.h"
#include "base/error.h"
#include "base/log.h"
#include "cli/args.h"
#include "crawl/merged.h"
#include "run/totals.h"
#include "store/db/db_atomic.h"
#include "store/tally.h"

#include <sys/stat.h>

static const Option merge_options[] = {
    {"output", "FILE", "Write this database. One that is there is replaced once the new is whole.",
     'o'},
    {"accept-outage", NULL,
     "Let the later crawl win even where most of a host has turned into 404s, one redirect or one "
     "page.",
     0},
    {0},
};

/* An existing output may be replaced only if it can be opened for writing: that proves that it is
 * an evcrawl database, and that no crawl is using it. */
static bool check_output(const char *path, GError **error)
{
    struct stat file;
    const bool exists = stat(path, &file) == 0;
    if (g_str_equal(path, ":memory:") || g_str_equal(path, "-") ||
        (exists && !S_ISREG(file.st_mode)))
        return error_usage(error, "--output: %s is no ordinary file", path);
    if (!exists || file.st_size == 0)
        return true;
    g_autoptr(Db) db = db_open(path, DB_WRITE, error);
    if (!db)
        g_prefix_error(error, "will not replace the output: ");
    return db != NULL;
}

/* Reads an input's settings, without those that tie that one file to a cluster or an archive. */
static GPtrArray *read_settings(const char *path, GError **error)
{
    static const char *const dropped[] = {"cluster", "warc", "warc-size", NULL};
    g_autoptr(Db) db = db_open(path, DB_READ, error);
    if (!db)
        return NULL;
    g_autoptr(GPtrArray) list = setting_list_read(db);
    for (guint i = list->len; i-- > 0;)
        if (g_strv_contains(dropped, ((const Setting *)list->pdata[i])->name))
            g_ptr_array_remove_index(list, i);
    return db_check(db, error) ? g_steal_pointer(&list) : NULL;
}

/* Opens every input, so that a bad one shows before any work is done. */
static Settings *choose_settings(const Args *args, GError **error)
{
    g_autoptr(GPtrArray) chosen = NULL;
    const char *chosen_path = NULL;
    for (size_t i = 0; i < args->operand_count; i++) {
        g_autoptr(GPtrArray) list = read_settings(args->operands[i], error);
        if (!list)
            return NULL;
        if (!chosen) {
            chosen = g_steal_pointer(&list);
            chosen_path = args->operands[i];
        } else if (setting_lists_differ(chosen, list, NULL)) {
            log_warning("%s was crawled with other limits or rules than %s, whose settings the "
                        "result takes",
                        args->operands[i], chosen_path);
        }
    }
    return settings_new(chosen, error);
}

static bool add_input(Db *output, const char *path, const Args *args, GError **error)
{
    g_autoptr(Db) input = db_open(path, DB_READ, error);
    if (!input)
        return false;
    merge_add(output, input, args_has(args, "accept-outage"));
    return db_check(input, error) && db_check(output, error);
}

static const char *output_path(const Args *args)
{
    return args_value(args, args_has(args, "output") ? "output" : "db");
}

static bool has_pages(Db *db)
{
    return tally_read(db).by_class[2] > 0;
}

/* Inputs without a page come from a crawl that went wrong, and must not cost the last good one. */
static bool check_nothing_is_lost(Db *result, const char *path, GError **error)
{
    if (has_pages(result) || !g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(Db) old = db_open(path, DB_READ, NULL);
    return !old || !has_pages(old) ||
           error_failed(error, "will not replace %s, which holds pages, since the inputs hold none",
                        path);
}

static bool fill(Db *output, const void *user, GError **error)
{
    const Args *args = user;
    g_autoptr(Settings) settings = choose_settings(args, error);
    if (!settings)
        return false;
    db_begin(output);
    for (size_t i = 0; i < args->operand_count; i++)
        if (!add_input(output, args->operands[i], args, error))
            return false;
    merge_recount(output);
    return db_commit(output, error) && merged_finish(output, settings, clock_now(), error) &&
           check_nothing_is_lost(output, output_path(args), error);
}

static bool print_summary(const char *path, size_t inputs, GError **error)
{
    g_autoptr(Db) db = db_open(path, DB_READ, error);
    if (!db)
        return false;
    log_progress_end();
    log_info("Merged %zu %s into %s.", inputs, inputs == 1 ? "database" : "databases", path);
    g_autoptr(GPtrArray) lines = totals_lines(db);
    for (guint i = 0; i < lines->len; i++)
        log_info("%s", (const char *)lines->pdata[i]);
    return db_check(db, error);
}

static int merge_run(const Args *args, GError **error)
{
    const char *path = output_path(args);
    if (!path || args->operand_count == 0) {
        error_set(error, ERROR_USAGE, "name the result and the inputs: evcrawl merge -o OUT DB...");
        return ERROR_USAGE;
    }
    const bool merged = db_atomic_write(path, &(DbFill){check_output, fill, args}, error);
    return merged && print_summary(path, args->operand_count, error) ? 0 : ERROR_FAILED;
}

const Command command_merge = {
    .name = "merge",
    .operands = "DB...",
    .summary = "Join databases into one crawl; the newest fetch of a URL wins.",
    .options = (const Option *const[]){merge_options, NULL},
    .run = merge_run,
};
