#include "format/export/markdown.h"

#include "base/error.h"
#include "base/log.h"
#include "format/export/file_names.h"
#include "format/export/format.h"
#include "store/readers/page_content.h"

#include <errno.h>
#include <sys/stat.h>

const ExportFormat export_markdown = {.name = "markdown"};

/* A YAML string in double quotes. A renderer that knows no front matter reads the line as Markdown,
 * so what could start a tag, a link or a code span is escaped too. */
static void append_field(GString *file, const char *name, Span value)
{
    if (!value.data)
        return;
    g_autofree char *text = g_utf8_make_valid(value.data, (gssize)value.length);
    g_string_append_printf(file, "%s: \"", name);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const bool is_line_break = c == 0x2028 || c == 0x2029;
        if (g_unichar_iscntrl(c) || is_line_break || c == 0xFFFE || c == 0xFFFF ||
            (c < 0x80 && strchr("\"\\<[`*", (int)c)))
            g_string_append_printf(file, "\\u%04X", c);
        else
            g_string_append_unichar(file, c);
    }
    g_string_append(file, "\"\n");
}

/* Without the blank line, such a renderer would make a heading of the fields. */
static void format_file(GString *file, const ContentRow *page)
{
    g_string_assign(file, "---\n");
    append_field(file, "url", page->url);
    append_field(file, "title", page->title);
    append_field(file, "language", page->language);
    g_string_append(file, "\n---\n\n");
    g_string_append_len(file, page->markdown.data, (gssize)page->markdown.length);
    g_string_append_c(file, '\n');
}

static bool make_folder(const char *folder, GError **error)
{
    return g_mkdir_with_parents(folder, ACCESSPERMS) == 0 ||
           error_failed(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
}

static bool holds_already(const char *path, const GString *file)
{
    struct stat status;
    g_autofree char *old = NULL;
    gsize length = 0;
    return stat(path, &status) == 0 && (size_t)status.st_size == file->len &&
           g_file_get_contents(path, &old, &length, NULL) &&
           span_equal((Span){old, length}, span_of_string(file));
}

static bool write_file(const char *path, const GString *file, GError **error)
{
    const GFileSetContentsFlags whole =
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) cause = NULL;
    if (holds_already(path, file))
        return true;
    if (!make_folder(folder, error))
        return false;
    return g_file_set_contents_full(path, file->str, (gssize)file->len, whole, DEFFILEMODE,
                                    &cause) ||
           error_failed(error, "cannot write %s: %s", path, cause->message);
}

bool markdown_export(Db *db, const char *folder, int64_t *pages, GError **error)
{
    g_autoptr(FileNames) names = file_names_new();
    g_autoptr(GString) file = g_string_new(NULL);
    log_step("writing Markdown");
    g_autoptr(DbRows) rows = page_content_list(db);
    *pages = 0;
    for (ContentRow page; page_content_next(db, rows, &page); ++*pages) {
        log_count((uint64_t)*pages, 0);
        const Url url = url_view(page.url);
        g_autofree char *name = file_names_take(names, &url);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        format_file(file, &page);
        if (!write_file(path, file, error))
            return false;
    }
    return db_check(db, error) &&
           (*pages > 0 || error_failed(error,
                                       "%s holds no main content; crawl with --content, or add it "
                                       "with 'evcrawl recrawl --all --content'",
                                       db_path(db)));
}
