#include "run/serve/views.h"

#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "format/browser/page_view.h"
#include "format/browser/report.h"
#include "format/browser/search_view.h"
#include "run/serve/reply.h"
#include "run/status.h"

/* Beside a running crawl, one part in this many of our time may go to updating the index. */
enum {
    INDEXING_SHARE = 10
};

/* NULL, with `error` set: to a usage error if the request is at fault, and to any other if what it
 * asks for does not exist. */
typedef json_t *ViewFn(Views *views, ServerRequest *request, GError **error);

static bool read_offset(ServerRequest *request, int64_t *offset, GError **error)
{
    g_autofree char *text = server_request_parameter(request, "offset");
    *offset = 0;
    if (!text || units_parse_count(text, 0, SCHEMA_MAX_ID, offset, error))
        return true;
    g_prefix_error(error, "offset: ");
    return false;
}

static json_t *progress_view(Views *views, G_GNUC_UNUSED ServerRequest *request,
                             G_GNUC_UNUSED GError **error)
{
    Db *db = views->reader->db;
    const Status status = status_read(db);
    json_t *view = status_json(db, &status);
    json_object_set_new(view, "meanings", report_reasons_json());
    return view;
}

static json_t *page_view(Views *views, ServerRequest *request, GError **error)
{
    g_autofree char *url = server_request_parameter(request, "url");
    int64_t offset = 0;
    if (!url) {
        error_set(error, ERROR_USAGE, "name a page, as in /page?url=https://example.org/");
        return NULL;
    }
    if (!read_offset(request, &offset, error))
        return NULL;
    json_t *view = page_view_json(views->reader->db, url, (uint32_t)offset);
    if (!view)
        error_set(error, ERROR_FAILED, "no seed, sitemap or fetched page names %s", url);
    return view;
}

static json_t *search_view(Views *views, ServerRequest *request, GError **error)
{
    g_autofree char *query = server_request_parameter(request, "q");
    int64_t offset = 0;
    if (!read_offset(request, &offset, error))
        return NULL;
    Db *db = views->reader->db;
    const Usec start = clock_now();
    SearchOptions options = search_default_options(start);
    options.offset = (size_t)offset;
    options.may_lag = start < views->search_may_lag_until && db_has_other_writer(db);
    g_autoptr(SearchResults) results = search_run(db, query ? query : "", &options, error);
    log_progress_end();
    if (!results)
        return NULL;
    if (results->caught_up)
        views->search_may_lag_until = start + INDEXING_SHARE * (clock_now() - start);
    return search_view_json(query ? query : "", &options, results);
}

typedef struct {
    const char *path;
    const char *name;
    ViewFn *make;
} Route;

static const Route routes[] = {
    {"/", "progress", progress_view},
    {"/progress", "progress", progress_view},
    {"/page", "page", page_view},
    {"/search", "search", search_view},
};

static void serve(Views *views, const Route *route, ServerRequest *request)
{
    g_autoptr(GError) failure = NULL;
    if (!reader_begin(views->reader, &failure)) {
        reply_error(request, STATUS_FAILED, failure->message);
        return;
    }
    g_autoptr(GError) refusal = NULL;
    json_auto_t *data = route->make(views, request, &refusal);
    if (!reader_end(views->reader, &failure))
        reply_error(request, STATUS_FAILED, failure->message);
    else if (refusal)
        reply_error(request, refusal->code == ERROR_USAGE ? STATUS_BAD_REQUEST : STATUS_NOT_FOUND,
                    refusal->message);
    else
        reply_view(request, STATUS_OK, route->name, data);
}

bool views_serve(Views *views, ServerRequest *request, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
        if (g_str_equal(routes[i].path, path)) {
            serve(views, &routes[i], request);
            return true;
        }
    return false;
}
