#include "format/audit/places.h"

#include "base/hash.h"
#include "crawl/settings.h"
#include "format/audit/entries.h"
#include "format/folder/site_folder.h"
#include "store/responses.h"
#include "web/html/link_lines.h"

typedef struct {
    Audit *audit;
    Db *db;
    const Settings *settings;
    const SiteFolder *site;
    GHashTable *files;  /* for each URL of a finding, its file or NULL */
    GHashTable *wanted; /* for each URL, an array of its findings that need a line */
} Places;

/* Annotations in CI need a path from the top of the repository, which is where commands run. */
static char *shown_path(const char *folder, const char *name)
{
    g_autofree char *current = g_get_current_dir();
    g_autofree char *prefix = g_build_filename(current, "/", NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_utf8_make_valid(path + (g_str_has_prefix(path, prefix) ? strlen(prefix) : 0), -1);
}

static const char *find_file(const Places *places, const char *text)
{
    const Url url = url_view(span_of(text));
    g_auto(SiteFile) file = site_folder_find(places->site, &url);
    if (file.found != FOUND_FILE)
        return NULL;
    g_autofree char *path = shown_path(places->settings->folder, file.name);
    return audit_keep_text(places->audit, path);
}

static void name_files(const Places *places, const AuditCheck *check)
{
    for (guint i = 0; i < check->findings->len; i++) {
        AuditFinding *finding = &g_array_index(check->findings, AuditFinding, i);
        if (!g_hash_table_contains(places->files, finding->url))
            g_hash_table_insert(places->files, (gpointer)finding->url,
                                (gpointer)find_file(places, finding->url));
        finding->file = g_hash_table_lookup(places->files, finding->url);
    }
}

static bool is_repeat(const AuditRule *rule, const AuditFinding *finding, void *seen)
{
    return finding->file && !rule->is_of_url &&
           !g_hash_table_add(
               seen, g_strdup_printf("%s %p %p %p", rule->name, (const void *)finding->file,
                                     (const void *)finding->target, (const void *)finding->detail));
}

static void want_line(const Places *places, const AuditFinding *finding)
{
    if (!finding->file || !finding->target)
        return;
    if (!g_hash_table_contains(places->wanted, finding->url))
        g_hash_table_insert(places->wanted, (gpointer)finding->url, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(places->wanted, finding->url), (gpointer)finding);
}

static void want_lines(const Places *places, const AuditCheck *check, bool folds, guint shown)
{
    if (check->rule->is_of_url)
        return;
    g_autoptr(GArray) entries = audit_entries(check, folds);
    for (guint i = 0; i < MIN(entries->len, shown); i++) {
        const AuditEntry *entry = &g_array_index(entries, AuditEntry, i);
        for (guint j = 0; j < MIN(entry->pages, AUDIT_PLACED_PAGES); j++)
            want_line(places, &entry->findings[j]);
    }
}

/* A page that has been edited since the crawl gets no lines, since they could be wrong. */
static void find_lines(const Places *places, HtmlReader *reader, const char *text,
                       const GPtrArray *findings)
{
    const Url url = url_view(span_of(text));
    g_auto(SiteFile) file = site_folder_find(places->site, &url);
    g_autoptr(GString) body = g_string_new(NULL);
    if (file.found != FOUND_FILE ||
        !site_folder_read(places->site, &file, (size_t)places->settings->max_size, body))
        return;
    const Span source = span_of_string(body);
    const uint64_t fingerprint = responses_fingerprint(places->db, url.text);
    if (fingerprint && fingerprint != hash_fingerprint(source))
        return;
    const HtmlOptions options = {
        .xhtml = strstr(file.type, "xhtml") != NULL, .document = true, .lines = true};
    const HtmlPage *page = strstr(file.type, "html") ? html_read(reader, source, &options) : NULL;
    const ParamRules rules = {.strip = places->settings->strip_params,
                              .keep = places->settings->keep_params};
    g_autoptr(LinkLines) lines = link_lines_new(source, page, &url, rules);
    for (guint i = 0; i < findings->len; i++) {
        AuditFinding *finding = findings->pdata[i];
        finding->line = link_lines_find(lines, finding->target, finding->detail);
    }
}

static void find_wanted_lines(const Places *places)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, places->wanted);
    for (gpointer url, findings; g_hash_table_iter_next(&each, &url, &findings);)
        find_lines(places, reader, url, findings);
}

void audit_find_places(Audit *audit, Db *db, bool folds, guint shown)
{
    g_autoptr(GPtrArray) stored = setting_list_read(db);
    g_autoptr(Settings) settings = settings_new(stored, NULL);
    if (!settings || !settings->folder)
        return;
    g_autoptr(SiteFolder) site = site_folder_open(settings->folder, settings->base_url, NULL);
    if (!site)
        return;
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) wanted =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(hash_string, g_str_equal, g_free, NULL);
    const Places places = {audit, db, settings, site, files, wanted};
    for (size_t i = 0; i < audit->check_count; i++)
        name_files(&places, &audit->checks[i]);
    audit_remove(audit, is_repeat, seen);
    for (size_t i = 0; i < audit->check_count; i++)
        want_lines(&places, &audit->checks[i], folds, shown);
    find_wanted_lines(&places);
}
