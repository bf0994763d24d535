#include "format/export/file_names.h"

#include "base/hash.h"
#include "web/route.h"

#define EXTENSION ".md"
#define MAX_SEGMENT 60
#define SHORT_HASH 8
#define LONG_HASH 32
/* Leaves room for a last segment with its marks, a long hash and the extension. */
#define MAX_FOLDERS (FILE_NAMES_MAX_PATH - MAX_SEGMENT - LONG_HASH - 8)

struct FileNames {
    GHashTable *taken; /* hashes of paths, as a file system that folds case and accents sees them */
};

typedef struct {
    GString *path;
    bool is_lossy;
} Name;

FileNames *file_names_new(void)
{
    FileNames *names = g_new(FileNames, 1);
    names->taken = g_hash_table_new(NULL, NULL);
    return names;
}

void file_names_free(FileNames *names)
{
    g_hash_table_unref(names->taken);
    g_free(names);
}

/* Windows takes "nul" and "com1.txt" for devices. */
static bool names_a_device(const char *segment)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul", NULL};
    g_autofree char *stem = g_strndup(segment, strcspn(segment, "."));
    const bool is_port = (g_str_has_prefix(stem, "com") || g_str_has_prefix(stem, "lpt")) &&
                         g_utf8_strlen(stem, -1) == 4 && !g_ascii_isalpha(stem[3]);
    return is_port || g_strv_contains(devices, stem);
}

static char *decode(Span escaped)
{
    g_autofree char *bytes =
        g_uri_unescape_segment(escaped.data, escaped.data + escaped.length, NULL);
    return bytes ? g_utf8_make_valid(bytes, -1)
                 : g_utf8_make_valid(escaped.data, (gssize)escaped.length);
}

/* Letters and digits, and '.', '-' and '_' where they do no harm. */
static void append_segment(Name *name, Span escaped)
{
    g_autofree char *text = decode(escaped);
    g_autoptr(GString) safe = g_string_new(NULL);
    const char *at = text;
    for (; *at && safe->len + 4 <= MAX_SEGMENT; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const bool is_allowed = g_unichar_isalnum(c) || c == '_' ||
                                (safe->len > 0 && (c == '.' || c == '-' || g_unichar_ismark(c)));
        g_string_append_unichar(safe, is_allowed ? g_unichar_tolower(c) : '_');
        name->is_lossy |= !is_allowed || c >= 0x80;
    }
    name->is_lossy |= *at != '\0';
    if (names_a_device(safe->str))
        g_string_prepend_c(safe, '_');
    /* Windows drops a final dot, and a folder must not have the name of a file. */
    if (safe->len == 0 || g_str_has_suffix(safe->str, ".") ||
        g_str_has_suffix(safe->str, EXTENSION))
        g_string_append_c(safe, '_');
    g_string_append(name->path, safe->str);
}

static void append_folder(Name *name, Span segment)
{
    const size_t before = name->path->len;
    append_segment(name, segment);
    g_string_append_c(name->path, '/');
    if (name->path->len > MAX_FOLDERS) {
        g_string_truncate(name->path, before);
        name->is_lossy = true;
    }
}

static Span without_extension(Span file)
{
    static const char *const extensions[] = {".html", ".htm", ".xhtml", EXTENSION};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
        if (span_has_suffix(file, span_of(extensions[i])))
            return span_slice(file, 0, file.length - strlen(extensions[i]));
    return file;
}

static void append_host(Name *name, const Url *url)
{
    const bool has_port = url->port != (url->https ? 443 : 80);
    g_autofree char *host = has_port ? g_strdup_printf("%.*s_%u", SPAN_ARGS(url->host), url->port)
                                     : span_dup(url->host);
    append_folder(name, span_of(host));
}

static char *path_with_route(Span path, Span route)
{
    const char *separator = span_has_suffix(path, SPAN("/")) ? "" : "/";
    return g_strdup_printf("%.*s%s%s", SPAN_ARGS(path), separator,
                           route.data + strspn(route.data, "#!/"));
}

/* Without the extension. */
static Name plain_name(const Url *url)
{
    Name name = {g_string_new(NULL), false};
    append_host(&name, url);
    const Span route = route_of(url->text);
    /* "/docs/#/guide/start" is named as "/docs/guide/start" would be. */
    g_autofree char *whole = route.data ? path_with_route(url->path, route) : span_dup(url->path);
    Span rest = span_of(whole);
    span_cut(&rest, '/');
    Span segment = span_cut(&rest, '/');
    for (; rest.data; segment = span_cut(&rest, '/'))
        append_folder(&name, segment);
    segment = without_extension(segment);
    g_autofree char *file = segment.length > 0 ? span_dup(segment) : g_strdup("index");
    g_autofree char *with_query =
        url->query.data ? g_strdup_printf("%s?%.*s", file, SPAN_ARGS(url->query)) : NULL;
    append_segment(&name, span_of(with_query ? with_query : file));
    return name;
}

static bool take(FileNames *names, const char *path)
{
    g_autofree char *folded = g_utf8_casefold(path, -1);
    g_autofree char *key = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKD);
    return g_hash_table_add(names->taken, GSIZE_TO_POINTER(hash_fingerprint(span_of(key))));
}

/* No other name has a '+'. The hash is SHA-256, so no site can make two long ones alike. */
char *file_names_take(FileNames *names, const Url *url)
{
    const Name name = plain_name(url);
    g_autofree char *stem = g_string_free(name.path, FALSE);
    if (!name.is_lossy && take(names, stem))
        return g_strconcat(stem, EXTENSION, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, url->text.data, -1);
    g_autofree char *path = g_strdup_printf("%s+%.*s" EXTENSION, stem, SHORT_HASH, hash);
    return take(names, path) ? g_steal_pointer(&path)
                             : g_strdup_printf("%s+%.*s" EXTENSION, stem, LONG_HASH, hash);
}
