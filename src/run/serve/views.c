#include "run/serve/views.h"

#include "base/error.h"
#include "base/units.h"
#include "format/browser/page_view.h"
#include "format/browser/report.h"
#include "run/serve/reply.h"
#include "run/status.h"

/* NULL, with `error` set: to a usage error if the request is at fault, and to any other if what it
 * asks for does not exist. */
typedef json_t *ViewFn(Db *db, ServerRequest *request, GError **error);

static bool read_offset(ServerRequest *request, int64_t *offset, GError **error)
{
    g_autofree char *text = server_request_parameter(request, "offset");
    *offset = 0;
    if (!text || units_parse_count(text, 0, SCHEMA_MAX_ID, offset, error))
        return true;
    g_prefix_error(error, "offset: ");
    return false;
}

static json_t *progress_view(Db *db, G_GNUC_UNUSED ServerRequest *request,
                             G_GNUC_UNUSED GError **error)
{
    const Status status = status_read(db);
    json_t *view = status_json(db, &status);
    json_object_set_new(view, "meanings", report_reasons_json());
    return view;
}

static json_t *page_view(Db *db, ServerRequest *request, GError **error)
{
    g_autofree char *url = server_request_parameter(request, "url");
    int64_t offset = 0;
    if (!url) {
        error_set(error, ERROR_USAGE, "name a page, as in /page?url=https://example.org/");
        return NULL;
    }
    if (!read_offset(request, &offset, error))
        return NULL;
    json_t *view = page_view_json(db, url, (uint32_t)offset);
    if (!view)
        error_set(error, ERROR_FAILED, "no seed, sitemap or fetched page names %s", url);
    return view;
}

typedef struct {
    const char *path;
    const char *name;
    ViewFn *make;
} View;

static const View views[] = {
    {"/", "progress", progress_view},
    {"/progress", "progress", progress_view},
    {"/page", "page", page_view},
};

static void serve(const View *view, ServerRequest *request, const char *db_path)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(Db) db = db_open(db_path, DB_READ, &failure);
    if (!db) {
        reply_error(request, STATUS_BUSY, failure->message);
        return;
    }
    db_begin(db);
    g_autoptr(GError) refusal = NULL;
    json_auto_t *data = view->make(db, request, &refusal);
    if (!db_commit(db, &failure))
        reply_error(request, STATUS_FAILED, failure->message);
    else if (refusal)
        reply_error(request, refusal->code == ERROR_USAGE ? STATUS_BAD_REQUEST : STATUS_NOT_FOUND,
                    refusal->message);
    else
        reply_view(request, STATUS_OK, view->name, json_incref(data));
}

bool views_serve(ServerRequest *request, const char *path, const char *db_path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        if (g_str_equal(views[i].path, path)) {
            serve(&views[i], request, db_path);
            return true;
        }
    return false;
}
