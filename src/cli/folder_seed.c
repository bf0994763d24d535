#include "cli/folder_seed.h"

#include "base/error.h"
#include "format/folder/site_folder.h"

bool folder_seed_is_path(const char *text)
{
    if (g_regex_match_simple("^(\\.\\.?(/|$)|/(?!/))", text, G_REGEX_RAW, 0))
        return true;
    /* "public" and "build/html" are folders if they exist. "example.org" never is, since wget names
     * a mirror's folder after its host. */
    const bool may_be_host = g_regex_match_simple("^([^/]*[.:]|localhost|/)", text, G_REGEX_RAW, 0);
    return !may_be_host && g_file_test(text, G_FILE_TEST_IS_DIR);
}

static void note_page(G_GNUC_UNUSED const char *name, G_GNUC_UNUSED const char *url, void *found)
{
    *(bool *)found = true;
}

/* A build that failed leaves an empty folder, which must neither pass nor wipe an earlier crawl. */
static bool check_for_pages(const char *path, GError **error)
{
    g_autoptr(SiteFolder) site = site_folder_open(path, FOLDER_DEFAULT_URL, error);
    if (!site)
        return false;
    g_autofree char *index = g_build_filename(path, "index.html", NULL);
    bool has_page = g_file_test(index, G_FILE_TEST_IS_REGULAR);
    if (!has_page)
        site_folder_each_page(site, note_page, &has_page);
    return has_page || error_usage(error, "the folder %s holds no HTML file", path);
}

bool folder_seed_read(CrawlPlan *plan, const char *path, GError **error)
{
    if (plan->folder)
        return error_usage(error, "a crawl reads only one folder");
    plan->folder = g_canonicalize_filename(path, NULL);
    return check_for_pages(path, error);
}

bool folder_seed_check(const CrawlPlan *plan, const GPtrArray *stored, const Args *args,
                       GError **error)
{
    const Settings *settings = plan->settings;
    if (plan->resumes && (setting_lists_differ(stored, settings->list, "folder") ||
                          setting_lists_differ(stored, settings->list, "base-url")))
        return error_usage(error,
                           "%s holds a crawl of another folder or address: add --fresh to replace "
                           "it, or name another --db",
                           args_db(args));
    if (!settings->folder)
        return !args_has(args, "base-url") ||
               error_usage(error, "--base-url goes with a folder, as in 'evcrawl check ./public "
                                  "--base-url https://example.org/'");
    if (plan->typed_seeds->len > 0 || seed_loader_has_seeds(plan->seed_loader))
        return error_usage(error, "a folder cannot be crawled together with other seeds");
    if (settings->warc || settings->cluster)
        return error_usage(error, "--%s does not work on a folder",
                           settings->warc ? "warc" : "cluster");
    return true;
}
