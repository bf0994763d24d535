#include "run/serve/views.h"

#include "base/error.h"
#include "base/units.h"
#include "format/browser/document.h"
#include "format/browser/page_view.h"
#include "format/browser/report.h"
#include "format/browser/search_view.h"
#include "run/serve/reader.h"
#include "run/status.h"

#include <inttypes.h>

struct Views {
    Reader reader;
    char *version; /* identifies the state of the database that the cached values below come from */
    json_t *report;
    Incoming *incoming;
};

/* Makes a view's data, or returns NULL and sets `error`. A usage error becomes a 400, and any other
 * a 404. */
typedef json_t *ViewFn(Views *views, const json_t *params, GError **error);

Views *views_new(const char *db_path)
{
    Views *views = g_new(Views, 1);
    *views = (Views){.reader.path = db_path};
    return views;
}

static void forget(Views *views)
{
    g_clear_pointer(&views->version, g_free);
    g_clear_pointer(&views->report, json_decref);
    g_clear_pointer(&views->incoming, incoming_free);
}

void views_free(Views *views)
{
    forget(views);
    reader_close(&views->reader);
    g_free(views);
}

static void forget_if_outdated(Views *views, const Status *status)
{
    char *version = g_strdup_printf(
        "%" PRId64 " %" PRId64 " %" PRId64 " %d", views->reader.crawl_started_at,
        db_meta(views->reader.db, META_REVISION), status->activity.updated_at, status->running);
    if (g_strcmp0(version, views->version) != 0)
        forget(views);
    g_free(views->version);
    views->version = version;
}

char *view_params(ServerRequest *request)
{
    g_autofree char *query = server_request_parameter(request, "q");
    g_autofree char *url = server_request_parameter(request, "url");
    g_autofree char *offset = server_request_parameter(request, "offset");
    json_auto_t *params = json_pack("{sb ss? ss? ss?}", "json", reply_wants_json(request), "q",
                                    query, "url", url, "offset", offset);
    return g_string_free(document_json(params), FALSE);
}

static const char *parameter(const json_t *params, const char *name)
{
    return json_string_value(json_object_get(params, name));
}

static bool read_offset(const json_t *params, int64_t *offset, GError **error)
{
    const char *text = parameter(params, "offset");
    *offset = 0;
    if (!text || units_parse_count(text, 0, SCHEMA_MAX_ID, offset, error))
        return true;
    g_prefix_error(error, "offset: ");
    return false;
}

static json_t *progress_view(Views *views, G_GNUC_UNUSED const json_t *params,
                             G_GNUC_UNUSED GError **error)
{
    Db *db = views->reader.db;
    const Status status = status_read(db);
    json_t *view = status_json(db, &status);
    json_object_set_new(view, "meanings", report_reasons_json());
    return view;
}

/* Building the index of incoming links costs as much as three page views without it. It is skipped
 * beside a running crawl, which would outdate it within a second. */
static const Incoming *incoming_index(Views *views)
{
    Db *db = views->reader.db;
    const Status status = status_read(db);
    forget_if_outdated(views, &status);
    if (!views->incoming && !db_has_other_writer(db) && !incoming_is_stored(db))
        views->incoming = incoming_new(db);
    return views->incoming;
}

static json_t *page_view(Views *views, const json_t *params, GError **error)
{
    const char *url = parameter(params, "url");
    int64_t offset = 0;
    if (!url) {
        error_set(error, ERROR_USAGE, "name a page, as in /page?url=https://example.org/");
        return NULL;
    }
    if (!read_offset(params, &offset, error))
        return NULL;
    json_t *view = page_view_json(views->reader.db, incoming_index(views), url, (uint32_t)offset);
    if (!view)
        error_set(error, ERROR_FAILED, "no seed, sitemap or fetched page names %s", url);
    return view;
}

static json_t *search_view(Views *views, const json_t *params, GError **error)
{
    const char *query = parameter(params, "q") ? parameter(params, "q") : "";
    int64_t offset = 0;
    if (!read_offset(params, &offset, error))
        return NULL;
    SearchOptions options = search_default_options(clock_now());
    options.offset = (size_t)offset;
    g_autoptr(SearchResults) results = search_run(views->reader.db, query, &options, error);
    return results ? search_view_json(query, &options, results) : NULL;
}

static json_t *report_view(Views *views, G_GNUC_UNUSED const json_t *params,
                           G_GNUC_UNUSED GError **error)
{
    Db *db = views->reader.db;
    const Status status = status_read(db);
    forget_if_outdated(views, &status);
    if (!views->report)
        views->report = report_json(db, status_json(db, &status), NULL, clock_now());
    return json_incref(views->report);
}

static const struct {
    const char *name;
    ViewFn *make;
} kinds[VIEW_KINDS] = {
    [VIEW_PROGRESS] = {"progress", progress_view},
    [VIEW_PAGE] = {"page", page_view},
    [VIEW_SEARCH] = {"search", search_view},
    [VIEW_REPORT] = {"report", report_view},
};

const char *view_name(ViewKind kind)
{
    return kinds[kind].name;
}

Reply views_reply(Views *views, ViewKind kind, const char *params)
{
    json_auto_t *asked = json_loads(params, 0, NULL);
    const bool as_json = json_is_true(json_object_get(asked, "json"));
    g_autoptr(GError) failure = NULL;
    if (!reader_begin(&views->reader, &failure))
        return reply_of_error(STATUS_FAILED, failure->message, as_json);
    g_autoptr(GError) refusal = NULL;
    json_auto_t *data = kinds[kind].make(views, asked, &refusal);
    if (!reader_end(&views->reader, &failure)) {
        forget(views);
        return reply_of_error(STATUS_FAILED, failure->message, as_json);
    }
    if (refusal)
        return reply_of_error(refusal->code == ERROR_USAGE ? STATUS_BAD_REQUEST : STATUS_NOT_FOUND,
                              refusal->message, as_json);
    return reply_of_view(STATUS_OK, kinds[kind].name, data, as_json);
}
