#include "run/folder/folder_server.h"

#include "base/hash.h"
#include "base/log.h"

#include <errno.h>

enum {
    /* With a symbolic link `more` to ".", a link to "more/a.html" leads to more/more/a.html and on
     * without end. So one file is given under only this many other paths. */
    MAX_ALIASES = 100,
    MAX_WARNINGS = 10
};

struct FolderServer {
    SiteFolder *site;
    FetchCallbacks callbacks;
    GString *body;
    GHashTable *read;    /* names of files */
    GHashTable *aliases; /* for the name of a file, the set of its other paths */
    unsigned warnings;
};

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
    return server;
}

void folder_server_free(FolderServer *server)
{
    site_folder_free(server->site);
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

static void redirect_to_slash(const FolderServer *server, const Request *request)
{
    const Url *url = &request->url;
    const size_t end = url->origin.length + url->path.length;
    g_autofree char *target =
        g_strdup_printf("%.*s/%s", (int)end, url->text.data, url->text.data + end);
    const HeaderField location = {SPAN("Location"), span_of(target)};
    finish(server, request, (Response){.status = 301, .fields = &location, .field_count = 1});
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
void folder_server_respond(FolderServer *server, const Request *request)
{
    server->callbacks.sent(request, server->callbacks.user);
    g_auto(SiteFile) file = site_folder_find(server->site, &request->url);
    if (file.found == FOUND_NOTHING)
        refuse(server, request, 404, NULL);
    else if (file.found == FOUND_OUTSIDE)
        refuse(server, request, 404, "a symbolic link leads out of the folder: taken as 404");
    else if (file.found == FOUND_FORBIDDEN)
        refuse(server, request, 403, g_strerror(EACCES));
    else if (file.found == FOUND_FOLDER)
        redirect_to_slash(server, request);
    else if (file.is_alias && has_too_many_aliases(server, &file, request->url.path))
        refuse(server, request, 403, "links lead to this file by ever more paths");
    else
        send_file(server, request, &file);
}
