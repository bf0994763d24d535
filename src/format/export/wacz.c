#include "format/export/wacz.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/log.h"
#include "format/export/format.h"
#include "format/warc/cdxj.h"
#include "format/warc/file.h"
#include "format/warc/index_merge.h"
#include "format/warc/zip.h"
#include "store/warc.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    COPY_BYTES = 1024 * 1024
};

const ExportFormat export_wacz = {.name = "wacz", .extensions = {".wacz"}};

typedef struct {
    Zip *zip;
    GPtrArray *paths;     /* of the WARC files */
    GPtrArray *names;     /* that they have in the package */
    GHashTable *archived; /* the fingerprints of the index's URLs, as JSON strings */
    GString *resources;   /* the items of that list in datapackage.json */
    GString *line;
} Package;

static void package_clear(Package *package)
{
    zip_free(package->zip);
    g_ptr_array_unref(package->names);
    g_hash_table_unref(package->archived);
    g_string_free(package->resources, TRUE);
    g_string_free(package->line, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Package, package_clear)

static gpointer key_of(Span json_url)
{
    return GSIZE_TO_POINTER(hash_fingerprint(json_url));
}

static bool list_files(Db *db, GPtrArray *paths, GError **error)
{
    g_auto(WarcState) state = {0};
    if (!warc_state_read(db, &state))
        return db_check(db, error) &&
               error_failed(error,
                            "%s has no archive; crawl with --warc FILE, or add one with 'evcrawl "
                            "recrawl --all --warc FILE'",
                            db_path(db));
    if (state.running)
        return error_failed(error,
                            "%s is still being written, or its crawl was killed; let a run of "
                            "'evcrawl crawl' end first",
                            state.first);
    for (int64_t number = 0; number <= state.number; number++) {
        g_autofree char *path = warc_file_name(state.first, number);
        if (warc_file_is_ours(path))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else
            log_warning("%s is missing, or was not written by evcrawl; the export lacks it", path);
    }
    return paths->len > 0 || error_failed(error, "no file of the archive %s is left", state.first);
}

static void end_resource(Package *package, const char *path)
{
    const ZipEntry entry = zip_end_entry(package->zip);
    g_string_append_printf(package->resources,
                           "%s\n  {\"name\": \"%s\", \"path\": \"%s\", \"hash\": \"%s\", "
                           "\"bytes\": %" G_GINT64_FORMAT "}",
                           package->resources->len > 0 ? "," : "", strrchr(path, '/') + 1, path,
                           entry.hash, entry.size);
}

static bool copy_file(Zip *zip, const char *path, GError **error)
{
    g_autofree char *buffer = g_malloc(COPY_BYTES);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = -1;
    while (fd >= 0 && (length = read(fd, buffer, COPY_BYTES)) > 0)
        zip_write(zip, (Span){buffer, (size_t)length});
    const bool is_whole =
        length == 0 || error_failed(error, "cannot read %s: %s", path, g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return is_whole;
}

/* The files are renamed, since a data package allows few characters in a name. */
static void name_archives(Package *package)
{
    for (guint i = 0; i < package->paths->len; i++) {
        const char *ending = warc_name_is_gzip(package->paths->pdata[i]) ? ".gz" : "";
        g_ptr_array_add(package->names, g_strdup_printf("data-%05u.warc%s", i, ending));
    }
}

static bool add_archives(Package *package, GError **error)
{
    for (guint i = 0; i < package->paths->len; i++) {
        g_autofree char *entry = g_strconcat("archive/", package->names->pdata[i], NULL);
        log_count(i, package->paths->len);
        zip_begin_entry(package->zip, entry);
        if (!copy_file(package->zip, package->paths->pdata[i], error))
            return false;
        end_resource(package, entry);
    }
    return true;
}

static void add_index_line(Span line, guint file, void *user)
{
    Package *package = user;
    g_hash_table_add(package->archived, key_of(cdxj_url_of(line)));
    cdxj_rename_file(g_string_truncate(package->line, 0), line, package->names->pdata[file]);
    zip_write(package->zip, span_of_string(package->line));
}

static bool add_index(Package *package, GError **error)
{
    static const char path[] = "indexes/index.cdxj";
    zip_begin_entry(package->zip, path);
    const bool is_whole = index_merge(package->paths, add_index_line, package, error);
    end_resource(package, path);
    return is_whole;
}

/* False if the page was fetched before the crawl had its archive. */
static bool add_page(Package *package, DbRows *page)
{
    GString *line = g_string_assign(package->line, "{\"url\": ");
    const size_t start = line->len;
    escape_json(line, db_text(page, 0));
    if (!g_hash_table_contains(package->archived,
                               key_of(span_slice(span_of_string(line), start, line->len))))
        return false;
    g_string_append_printf(line, ", \"ts\": \"%s\", \"title\": ", db_string(page, 1));
    escape_json(line, db_text(page, 2));
    g_string_append(line, "}\n");
    zip_write(package->zip, span_of_string(line));
    return true;
}

static int64_t add_pages(Package *package, Db *db)
{
    static const char path[] = "pages/pages.jsonl";
    zip_begin_entry(package->zip, path);
    zip_write(package->zip,
              SPAN("{\"format\": \"json-pages-1.0\", \"id\": \"pages\", \"title\": \"Pages\"}\n"));
    int64_t count = 0;
    g_autoptr(DbRows) rows = warc_pages_list(db);
    while (db_next(db, rows))
        count += add_page(package, rows);
    end_resource(package, path);
    return count;
}

static ZipEntry add_text(Zip *zip, const char *path, const char *text)
{
    zip_begin_entry(zip, path);
    zip_write(zip, span_of(text));
    return zip_end_entry(zip);
}

static void add_description(const Package *package)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *created = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    g_autofree char *description = g_strdup_printf(
        "{\"profile\": \"data-package\", \"wacz_version\": \"1.1.1\", \"software\": "
        "\"evcrawl/" PACKAGE_VERSION "\", \"created\": \"%s\", \"resources\": [%s\n]}\n",
        created, package->resources->str);
    const ZipEntry entry = add_text(package->zip, "datapackage.json", description);
    g_autofree char *digest =
        g_strdup_printf("{\"path\": \"datapackage.json\", \"hash\": \"%s\"}\n", entry.hash);
    add_text(package->zip, "datapackage-digest.json", digest);
}

static bool write_package(Db *db, GPtrArray *paths, Output *output, WaczTotals *totals,
                          GError **error)
{
    g_auto(Package) package = {
        .zip = zip_new(output),
        .paths = paths,
        .names = g_ptr_array_new_with_free_func(g_free),
        .archived = g_hash_table_new(NULL, NULL),
        .resources = g_string_new(NULL),
        .line = g_string_new(NULL),
    };
    log_step("packing the archive");
    name_archives(&package);
    /* The index comes first, so that all it lists is in the files even if a crawl starts now. */
    if (!add_index(&package, error) || !add_archives(&package, error))
        return false;
    *totals = (WaczTotals){.files = paths->len, .pages = add_pages(&package, db)};
    add_description(&package);
    return db_check(db, error) && zip_finish(package.zip, error);
}

bool wacz_export(Db *db, const char *path, WaczTotals *totals, GError **error)
{
    /* A slip such as -o site.warc.gz must not replace the archive. */
    if (path &&
        (output_is_gzip_name(path) || g_str_has_suffix(path, ".cdxj") || warc_file_is_ours(path)))
        return error_usage(error, "%s is no name for a WACZ file; end it in .wacz", path);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!list_files(db, paths, error))
        return false;
    g_autoptr(Output) output = output_open(path, db_path(db), error);
    return output && write_package(db, paths, output, totals, error) &&
           output_commit(output, error);
}
