#include "run/serve/views.h"

#include "base/error.h"
#include "base/units.h"
#include "format/browser/document.h"
#include "format/browser/listings.h"
#include "format/browser/page_view.h"
#include "format/browser/report.h"
#include "format/browser/search_view.h"
#include "format/browser/table.h"
#include "format/explanation.h"
#include "run/serve/reader.h"
#include "run/status.h"

#include <inttypes.h>

/* Beside a running crawl, a listing is kept for so many times as long as it took to make. */
#define LISTING_LIFE_FACTOR 10

/* A crawl with news commits it sooner than this. */
#define LONGEST_COMMIT_WAIT SECONDS(2)

struct Views {
    Reader reader;
    char *version; /* identifies the state of the database that the cached values below come from */
    json_t *report;
    Incoming *incoming;
    Listing *listing; /* of pages or of findings: a worker makes one kind of view */
    json_t *overview;
    Usec listed_at;
    Usec listing_life;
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
    g_clear_pointer(&views->listing, listing_free);
    g_clear_pointer(&views->overview, json_decref);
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
    static const char *const names[] = {"q",    "url",      "offset",  "filter", "sort",
                                        "rule", "severity", "outcome", "type",   "target"};
    json_auto_t *params = json_pack("{sb}", "json", reply_wants_json(request));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *value = server_request_parameter(request, names[i]);
        if (value)
            json_object_set_new(params, names[i], json_string(value));
    }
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
    g_autoptr(GPtrArray) lines = status_lines(db, &status);
    json_t *texts = json_array();
    for (guint i = 0; i < lines->len; i++)
        json_array_append_new(texts, table_text(span_of(lines->pdata[i])));
    json_object_set_new(view, "lines", texts);
    /* A rate must be reckoned from when the figures were true, not from when they were asked for.
     */
    const Usec as_of =
        MAX(status.activity.updated_at, status.running ? clock_now() - LONGEST_COMMIT_WAIT : 0);
    json_object_set_new(view, "as_of_ms", json_integer(as_of / MILLISECONDS(1)));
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
    const PageRequest request = {url, parameter(params, "filter"), (uint32_t)offset};
    return page_view_json(views->reader.db, incoming_index(views), &request, error);
}

/* Whether a query stands for a known URL, as "example.org/a" or "/a" may. `error` is set only if it
 * can have been meant as nothing else: "os.path" is no failed URL. */
static bool names_page(Db *db, const char *query, GError **error)
{
    const Span text = span_trim(span_of(query));
    const bool is_surely_url = span_has_prefix(text, SPAN("/")) ||
                               span_has_prefix(text, SPAN("http://")) ||
                               span_has_prefix(text, SPAN("https://"));
    if (!is_surely_url && !strpbrk(query, "./"))
        return false;
    g_autoptr(Explanation) explanation =
        explanation_new(db, query, 1, is_surely_url ? error : NULL);
    return explanation != NULL;
}

static json_t *results_json(Db *db, const char *query, size_t offset, GError **error)
{
    SearchOptions options = search_default_options(clock_now());
    options.offset = offset;
    g_autoptr(SearchResults) results = search_run(db, query, &options, error);
    return results ? search_view_json(query, &options, results) : NULL;
}

/* A person is taken to the page that a URL names, and is shown the results of a mended query. */
static json_t *results_for_person(Db *db, const char *query, size_t offset, GError **error)
{
    g_autoptr(GError) no_page = NULL;
    if (names_page(db, query, &no_page))
        return json_pack("{ss}", "page", query);
    json_auto_t *as_typed = results_json(db, query, offset, error);
    const char *suggestion = parameter(as_typed, "suggestion");
    json_t *results =
        suggestion ? results_json(db, suggestion, offset, error) : json_incref(as_typed);
    if (results && no_page)
        json_object_set_new(results, "no_page", table_text(span_of(no_page->message)));
    return results;
}

/* A program gets the results of just what it asked for. */
static json_t *search_view(Views *views, const json_t *params, GError **error)
{
    const char *query = parameter(params, "q") ? parameter(params, "q") : "";
    int64_t offset = 0;
    if (!read_offset(params, &offset, error))
        return NULL;
    return json_is_true(json_object_get(params, "json"))
               ? results_json(views->reader.db, query, (size_t)offset, error)
               : results_for_person(views->reader.db, query, (size_t)offset, error);
}

static json_t *listing_view(Views *views, ViewKind kind, const json_t *params, GError **error)
{
    Db *db = views->reader.db;
    int64_t offset = 0;
    if (!read_offset(params, &offset, error))
        return NULL;
    const Status status = status_read(db);
    const Usec now = clock_now();
    const bool may_lag = status.running && now - views->listed_at < views->listing_life;
    if (!may_lag)
        forget_if_outdated(views, &status);
    if (!views->listing) {
        views->overview = json_object();
        views->listing =
            (kind == VIEW_PAGES ? listing_of_pages : listing_of_findings)(db, views->overview);
        views->listed_at = now;
        views->listing_life = LISTING_LIFE_FACTOR * (clock_now() - now);
    }
    json_t *view = listing_json(views->listing, params, (size_t)offset, error);
    if (!view)
        return NULL;
    const Usec lag = may_lag ? now - views->listed_at : 0;
    json_object_set_new(view, "lag_ms", json_integer(lag / MILLISECONDS(1)));
    json_object_set_new(view, "meanings", report_reasons_json());
    json_object_update(view, views->overview);
    return view;
}

static json_t *pages_view(Views *views, const json_t *params, GError **error)
{
    return listing_view(views, VIEW_PAGES, params, error);
}

static json_t *findings_view(Views *views, const json_t *params, GError **error)
{
    const char *name = parameter(params, "rule");
    const AuditRule *rule = name ? audit_rule_named(span_of(name)) : NULL;
    if (name && name[0] && !(rule && g_str_equal(rule->name, name))) {
        error_set(error, ERROR_USAGE, "rule: there is none called '%s'", name);
        return NULL;
    }
    return listing_view(views, VIEW_FINDINGS, params, error);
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
    [VIEW_PROGRESS] = {"progress", progress_view}, [VIEW_PAGE] = {"page", page_view},
    [VIEW_SEARCH] = {"search", search_view},       [VIEW_REPORT] = {"report", report_view},
    [VIEW_PAGES] = {"pages", pages_view},          [VIEW_FINDINGS] = {"findings", findings_view},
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
