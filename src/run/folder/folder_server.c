#include "run/folder/folder_server.h"

#include "base/hash.h"
#include "base/log.h"
#include "format/folder/redirect_file.h"

#include <errno.h>

enum {
    /* With a symbolic link `more` to ".", a link to "more/a.html" leads to more/more/a.html and on
     * without end. So one file is given under only this many other paths. */
    MAX_ALIASES = 100,
    MAX_WARNINGS = 10
};

struct FolderServer {
    SiteFolder *site;
    RedirectFile *redirects; /* NULL if the folder has none */
    FetchCallbacks callbacks;
    GString *body;
    GHashTable *read;    /* names of files */
    GHashTable *aliases; /* for the name of a file, the set of its other paths */
    unsigned warnings;
};

static bool read_redirects(FolderServer *server, const Settings *settings, GError **error)
{
    g_autofree char *text = g_strconcat(settings->base_url, "_redirects", NULL);
    const Url url = url_view(span_of(text));
    g_auto(SiteFile) file = site_folder_find(server->site, &url);
    if (file.found != FOUND_FILE)
        return true;
    g_autofree char *path = g_build_filename(settings->folder, file.name, NULL);
    server->redirects = redirect_file_read(path, &url, error);
    return server->redirects != NULL;
}

FolderServer *folder_server_new(const Settings *settings, const FetchCallbacks *callbacks,
                                GError **error)
{
    SiteFolder *site = site_folder_open(settings->folder, settings->base_url, error);
    if (!site)
        return NULL;
    FolderServer *server = g_new(FolderServer, 1);
    *server = (FolderServer){
        .site = site,
        .callbacks = *callbacks,
        .body = g_string_new(NULL),
        .read = g_hash_table_new_full(hash_string, g_str_equal, g_free, NULL),
        .aliases = g_hash_table_new_full(hash_string, g_str_equal, g_free,
                                         (GDestroyNotify)g_hash_table_unref),
    };
    if (!read_redirects(server, settings, error))
        g_clear_pointer(&server, folder_server_free);
    return server;
}

void folder_server_free(FolderServer *server)
{
    site_folder_free(server->site);
    g_clear_pointer(&server->redirects, redirect_file_free);
    g_string_free(server->body, TRUE);
    g_hash_table_unref(server->read);
    g_hash_table_unref(server->aliases);
    g_free(server);
}

const SiteFolder *folder_server_site(const FolderServer *server)
{
    return server->site;
}

bool folder_server_has_read(const FolderServer *server, const char *name)
{
    return g_hash_table_contains(server->read, name);
}

/* A HEAD that fails is followed by a GET, which warns for both. */
static void warn(FolderServer *server, const Request *request, const char *problem)
{
    if (!request->head && server->warnings++ < MAX_WARNINGS)
        log_warning("%s: %s", request->url.text.data, problem);
}

static void finish(const FolderServer *server, const Request *request, Response response)
{
    static const char nothing[RESPONSE_PADDING];
    if (!response.body.data)
        response.body = (Span){nothing, 0};
    server->callbacks.finished(request, &response, server->callbacks.user);
}

static void refuse(FolderServer *server, const Request *request, int status, const char *problem)
{
    if (problem)
        warn(server, request, problem);
    finish(server, request, (Response){.status = status});
}

static void redirect(const FolderServer *server, const Request *request, int status,
                     const char *target)
{
    const HeaderField location = {SPAN("Location"), span_of(target)};
    finish(server, request, (Response){.status = status, .fields = &location, .field_count = 1});
}

static void redirect_to_slash(const FolderServer *server, const Request *request)
{
    const Url *url = &request->url;
    const size_t end = url->origin.length + url->path.length;
    g_autofree char *target =
        g_strdup_printf("%.*s/%s", (int)end, url->text.data, url->text.data + end);
    redirect(server, request, 301, target);
}

static bool has_too_many_aliases(const FolderServer *server, const SiteFile *file, Span path)
{
    GHashTable *paths = g_hash_table_lookup(server->aliases, file->name);
    if (!paths) {
        paths = g_hash_table_new_full(hash_string, g_str_equal, g_free, NULL);
        g_hash_table_insert(server->aliases, g_strdup(file->name), paths);
    }
    g_hash_table_add(paths, span_dup(path));
    return g_hash_table_size(paths) > MAX_ALIASES;
}

static void send_file(FolderServer *server, const Request *request, const SiteFile *file)
{
    g_autofree char *length = g_strdup_printf("%" G_GINT64_FORMAT, file->size);
    const HeaderField fields[] = {{SPAN("Content-Type"), span_of(file->type)},
                                  {SPAN("Content-Length"), span_of(length)}};
    Response response = {.status = 200, .fields = fields, .field_count = G_N_ELEMENTS(fields)};
    const size_t limit = server->callbacks.body_limit(request, &response, server->callbacks.user);
    if (!site_folder_read(server->site, file, limit, server->body)) {
        refuse(server, request, 403, g_strerror(errno));
        return;
    }
    response.body = span_of_string(server->body);
    if (limit > 0 && (size_t)file->size > limit)
        response.failure = REASON_TRUNCATED;
    if (limit > 0 && !file->is_alias)
        g_hash_table_add(server->read, g_strdup(file->name));
    finish(server, request, response);
}

/* A 403 counts as "could not be checked", and a 404 as broken. */
static void respond_with(FolderServer *server, const Request *request, const SiteFile *file)
{
    if (file->found == FOUND_NOTHING)
        refuse(server, request, 404, NULL);
    else if (file->found == FOUND_OUTSIDE)
        refuse(server, request, 404, "a symbolic link leads out of the folder: taken as 404");
    else if (file->found == FOUND_FORBIDDEN)
        refuse(server, request, 403, g_strerror(EACCES));
    else if (file->found == FOUND_FOLDER)
        redirect_to_slash(server, request);
    else if (file->is_alias && has_too_many_aliases(server, file, request->url.path))
        refuse(server, request, 403, "links lead to this file by ever more paths");
    else
        send_file(server, request, file);
}

/* A rule with status 200 gives another URL's content. If no file of the folder has that, as when
 * the host would act as a proxy, a redirect lets the crawl check the destination like a link. */
static void rewrite(FolderServer *server, const Request *request, const char *target)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_auto(SiteFile) file = {.found = FOUND_NOTHING};
    Url url;
    if (url_parse(span_of(target), &request->url, NULL, buffer, &url))
        file = site_folder_find(server->site, &url);
    file.is_alias = true;
    if (file.found == FOUND_FILE)
        respond_with(server, request, &file);
    else
        redirect(server, request, 302, target);
}

void folder_server_respond(FolderServer *server, const Request *request)
{
    server->callbacks.sent(request, server->callbacks.user);
    g_auto(SiteFile) file = site_folder_find(server->site, &request->url);
    g_autoptr(GString) target = g_string_new(NULL);
    const int status = server->redirects ? redirect_file_apply(server->redirects, &request->url,
                                                               file.found != FOUND_NOTHING, target)
                                         : 0;
    if (status == 0)
        respond_with(server, request, &file);
    else if (status / 100 == 2)
        rewrite(server, request, target->str);
    else if (status / 100 == 3)
        redirect(server, request, status, target->str);
    else
        refuse(server, request, status, NULL);
}
