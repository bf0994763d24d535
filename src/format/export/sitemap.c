#include "format/export/sitemap.h"

#include "base/error.h"
#include "base/log.h"
#include "format/export/format.h"
#include "store/audit/indexable.h"

#define XML_START(root)                                                                            \
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"                                                 \
    "<" root " xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n"
#define URLSET_START XML_START("urlset")
#define URLSET_END "</urlset>\n"

/* The protocol's limits. */
enum {
    MAX_URLS = 50000,
    MAX_BYTES = 50 << 20,
    MAX_URL_LENGTH = 2047
};

const ExportFormat export_sitemap = {
    .name = "sitemap",
    .extensions = {".xml"},
};

/* The entries, one at a time, and the share of them that each file takes. */
typedef struct {
    Db *db;
    DbRows *pages;
    GString *entry; /* the next to write; empty after the last */
    GString *site;  /* the scheme, host and port of that entry */
    SitemapTotals totals;
} Entries;

static Span site_of(Span url)
{
    const char *authority = strstr(url.data, "://");
    const size_t start = authority ? (size_t)(authority - url.data) + strlen("://") : 0;
    return span_slice(url, 0, start + strcspn(url.data + start, "/"));
}

static void format_entry(GString *out, const char *element, Span url)
{
    g_string_append_c(g_string_truncate(out, 0), '<');
    g_string_append(g_string_append(out, element), "><loc>");
    escape_xml(out, url);
    g_string_append(g_string_append(g_string_append(out, "</loc></"), element), ">\n");
}

static Span next_url(const Entries *entries)
{
    return db_next(entries->db, entries->pages) ? db_text(entries->pages, 0) : (Span){0};
}

static void entries_advance(Entries *entries)
{
    Span url = next_url(entries);
    for (; url.length > MAX_URL_LENGTH; url = next_url(entries))
        entries->totals.too_long++;
    if (!url.data) {
        g_string_truncate(entries->entry, 0);
        return;
    }
    format_entry(entries->entry, "url", url);
    entries->totals.urls++;
    const Span site = site_of(url);
    if (!span_equal(site, span_of_string(entries->site))) {
        g_string_printf(entries->site, "%.*s", SPAN_ARGS(site));
        entries->totals.sites++;
    }
}

static Entries entries_start(Db *db)
{
    Entries entries = {db, indexable_urls(db), g_string_new(NULL), g_string_new(NULL), {0}};
    entries_advance(&entries);
    return entries;
}

static void entries_clear(Entries *entries)
{
    db_rows_end(entries->pages);
    g_string_free(entries->entry, TRUE);
    g_string_free(entries->site, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Entries, entries_clear)

/* Takes as many entries as one file can hold, and writes them unless `output` is NULL. */
static void take_one_file(Entries *entries, Output *output)
{
    size_t bytes = strlen(URLSET_START URLSET_END);
    for (int count = 0; count < MAX_URLS && entries->entry->len > 0; count++) {
        bytes += entries->entry->len;
        if (bytes > MAX_BYTES)
            return;
        if (output)
            output_write(output, span_of_string(entries->entry));
        entries_advance(entries);
    }
}

static bool fits_one_file(Db *db)
{
    g_auto(Entries) entries = entries_start(db);
    take_one_file(&entries, NULL);
    return entries.entry->len == 0;
}

static void write_urlset(Entries *entries, Output *output)
{
    output_text(output, URLSET_START);
    take_one_file(entries, output);
    output_text(output, URLSET_END);
}

static void write_index_entry(Output *index, const char *site, const char *part_path)
{
    g_autofree char *name = g_path_get_basename(part_path);
    g_autofree char *segment = g_uri_escape_string(name, NULL, FALSE);
    g_autofree char *url = g_strconcat(site, "/", segment, NULL);
    g_autoptr(GString) entry = g_string_new(NULL);
    format_entry(entry, "sitemap", span_of(url));
    output_write(index, span_of_string(entry));
}

static void free_output(gpointer output)
{
    output_free(output);
}

/* The parts are put in place only when all are whole, and the caller's index after them. */
static bool write_parts(Db *db, Entries *entries, const char *path, Output *index, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(free_output);
    output_text(index, XML_START("sitemapindex"));
    while (entries->entry->len > 0) {
        g_autofree char *ending = g_strdup_printf("-%u.xml", parts->len + 1);
        g_autofree char *part_path = export_path_beside(path, ending);
        Output *part = output_open(part_path, db_path(db), error);
        if (!part)
            return false;
        g_ptr_array_add(parts, part);
        write_index_entry(index, entries->site->str, part_path);
        write_urlset(entries, part);
        if (!output_finish(part, error))
            return false;
    }
    output_text(index, "</sitemapindex>\n");
    entries->totals.parts = parts->len;

    bool whole = db_check(db, error) && output_finish(index, error);
    for (guint i = 0; whole && i < parts->len; i++)
        whole = output_commit(parts->pdata[i], error);
    return whole;
}

bool sitemap_export(Db *db, const char *path, SitemapTotals *totals, GError **error)
{
    g_autoptr(Output) output = output_open(path, db_path(db), error);
    if (!output)
        return false;
    log_step("writing the sitemap");
    const bool one_file = fits_one_file(db);
    if (!one_file && !output_is_file(output))
        return error_usage(error, "a sitemap holds at most 50,000 URLs and 50 MB, so this one "
                                  "needs several files; name the index with -o FILE");

    g_auto(Entries) entries = entries_start(db);
    if (one_file)
        write_urlset(&entries, output);
    else if (!write_parts(db, &entries, path, output, error))
        return false;
    *totals = entries.totals;
    return db_check(db, error) && output_commit(output, error);
}
