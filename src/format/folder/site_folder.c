#include "format/folder/site_folder.h"

#include "base/error.h"
#include "format/folder/file_types.h"
#include "web/exchange.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* What browsers leave as it is in a path, besides letters, digits and "-._~". */
#define PLAIN_IN_A_PATH "/!$&'()*+,;=:@[]"

struct SiteFolder {
    char *root; /* absolute, free of symbolic links, and with a final slash */
    char *base_url;
};

SiteFolder *site_folder_open(const char *path, const char *base_url, GError **error)
{
    g_autofree char *with_slash = g_strconcat(path, "/", NULL);
    char real[PATH_MAX];
    if (!realpath(with_slash, real)) {
        error_set(error, ERROR_USAGE, "cannot read the folder %s: %s", path, g_strerror(errno));
        return NULL;
    }
    SiteFolder *folder = g_new(SiteFolder, 1);
    *folder = (SiteFolder){g_build_filename(real, "/", NULL), g_strdup(base_url)};
    return folder;
}

void site_folder_free(SiteFolder *folder)
{
    g_free(folder->root);
    g_free(folder->base_url);
    g_free(folder);
}

void site_file_clear(SiteFile *file)
{
    g_clear_pointer(&file->name, g_free);
}

/* Appends a URL's path with its escapes undone. No file's name holds a NUL or a slash, so a path
 * with %00 or %2F names nothing. */
static bool append_unescaped(GString *out, Span path)
{
    for (size_t i = 0; i < path.length; i++) {
        char c = path.data[i];
        if (c == '%' && i + 2 < path.length && g_ascii_isxdigit(path.data[i + 1]) &&
            g_ascii_isxdigit(path.data[i + 2])) {
            c = (char)(g_ascii_xdigit_value(path.data[i + 1]) * 16 +
                       g_ascii_xdigit_value(path.data[i + 2]));
            if (c == '\0' || c == '/')
                return false;
            i += 2;
        }
        g_string_append_c(out, c);
    }
    return true;
}

static bool is_inside(const SiteFolder *folder, const char *real)
{
    const size_t length = strlen(folder->root) - 1;
    return strncmp(real, folder->root, length) == 0 && (!real[length] || real[length] == '/');
}

/* Only regular files count, since opening a pipe or a device could wait for ever. */
static SiteFile find_path(const SiteFolder *folder, const char *path)
{
    char real[PATH_MAX];
    struct stat status;
    if (!realpath(path, real) || stat(real, &status) != 0)
        return (SiteFile){.found = errno == EACCES ? FOUND_FORBIDDEN : FOUND_NOTHING};
    if (!is_inside(folder, real))
        return (SiteFile){.found = FOUND_OUTSIDE};
    if (!S_ISREG(status.st_mode))
        return (SiteFile){.found = S_ISDIR(status.st_mode) ? FOUND_FOLDER : FOUND_NOTHING};
    return (SiteFile){
        .found = FOUND_FILE,
        .name = g_strdup(real + strlen(folder->root)),
        .size = status.st_size,
        .is_alias = !g_str_equal(real, path),
        .type = file_type_of(path),
    };
}

static SiteFile find_index(const SiteFolder *folder, const char *path)
{
    static const char *const names[] = {"index.html", "index.htm"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *index = g_strconcat(path, names[i], NULL);
        const SiteFile file = find_path(folder, index);
        if (file.found != FOUND_NOTHING && file.found != FOUND_FOLDER)
            return file;
    }
    return (SiteFile){.found = FOUND_NOTHING};
}

SiteFile site_folder_find(const SiteFolder *folder, const Url *url)
{
    const Span base = span_of(folder->base_url);
    const Span place = span_slice(url->text, 0, url->origin.length + url->path.length);
    if (place.length + 1 == base.length && span_has_prefix(base, place))
        return (SiteFile){.found = FOUND_FOLDER};
    g_autoptr(GString) path = g_string_new(folder->root);
    if (!span_has_prefix(place, base) ||
        !append_unescaped(path, span_slice(place, base.length, place.length)))
        return (SiteFile){.found = FOUND_NOTHING};
    return span_has_suffix(place, SPAN("/")) ? find_index(folder, path->str)
                                             : find_path(folder, path->str);
}

bool site_folder_read(const SiteFolder *folder, const SiteFile *file, size_t limit, GString *body)
{
    g_autofree char *path = g_strconcat(folder->root, file->name, NULL);
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    const size_t wanted = MIN(limit, (size_t)file->size);
    g_string_set_size(body, wanted + RESPONSE_PADDING);
    const size_t length = fread(body->str, 1, wanted, stream);
    const bool failed = ferror(stream);
    (void)fclose(stream);
    memset(body->str + length, 0, RESPONSE_PADDING);
    g_string_truncate(body, length);
    return !failed;
}

/* "docs/index.html" is given the URL that visitors use, ".../docs/". */
static char *url_of(const SiteFolder *folder, const char *name)
{
    g_autofree char *path = g_uri_escape_string(name, PLAIN_IN_A_PATH, FALSE);
    char *url = g_strconcat(folder->base_url, path, NULL);
    if (g_str_has_suffix(url, "/index.html"))
        url[strlen(url) - strlen("index.html")] = '\0';
    return url;
}

/* Symbolic links to folders are not entered: their pages are found where they really lie. */
static void list_entry(const SiteFolder *folder, const char *name, GPtrArray *pages,
                       GQueue *subfolders)
{
    g_autofree char *path = g_strconcat(folder->root, name, NULL);
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
        g_queue_push_tail(subfolders, g_strconcat(name, "/", NULL));
    else if (file_is_page(name))
        g_ptr_array_add(pages, g_strdup(name));
}

static void list_subfolder(const SiteFolder *folder, const char *prefix, GPtrArray *pages,
                           GQueue *subfolders)
{
    g_autofree char *path = g_strconcat(folder->root, prefix, NULL);
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    if (!entries) {
        g_ptr_array_add(pages, g_strdup(prefix));
        return;
    }
    for (const char *entry; (entry = g_dir_read_name(entries));) {
        g_autofree char *name = g_strconcat(prefix, entry, NULL);
        list_entry(folder, name, pages, subfolders);
    }
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void site_folder_each_page(const SiteFolder *folder, SitePageFn *each, void *user)
{
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    GQueue subfolders = G_QUEUE_INIT;
    for (char *prefix = g_strdup(""); prefix; prefix = g_queue_pop_head(&subfolders)) {
        list_subfolder(folder, prefix, pages, &subfolders);
        g_free(prefix);
    }
    g_ptr_array_sort(pages, by_name);
    for (guint i = 0; i < pages->len; i++) {
        g_autofree char *url = url_of(folder, pages->pdata[i]);
        each(pages->pdata[i], url, user);
    }
}
