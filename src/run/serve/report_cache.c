#include "run/serve/report_cache.h"

#include "run/reporter.h"
#include "run/serve/reply.h"
#include "run/status.h"

enum {
    MAX_WAITING = 32
};

/* Differs whenever the report would. */
typedef struct {
    int64_t started_at;
    int64_t revision;
    int64_t updated_at;
    int64_t running;
} Edition;

struct ReportCache {
    struct event_base *base;
    const char *db_path;
    Edition edition; /* of `html`, or of the report that is being made */
    GBytes *html;
    Reporter *reporter;
    GQueue waiting;
};

ReportCache *report_cache_new(struct event_base *base, const char *db_path)
{
    ReportCache *cache = g_new(ReportCache, 1);
    *cache = (ReportCache){.base = base, .db_path = db_path};
    return cache;
}

static void fail_waiting(ReportCache *cache, int status, const char *message)
{
    for (ServerRequest *request; (request = g_queue_pop_head(&cache->waiting));)
        reply_error(request, status, message);
}

void report_cache_free(ReportCache *cache)
{
    fail_waiting(cache, STATUS_BUSY, "the server is stopping");
    g_clear_pointer(&cache->reporter, reporter_free);
    g_clear_pointer(&cache->html, g_bytes_unref);
    g_free(cache);
}

static void on_report(bool succeeded, GBytes *text, void *user)
{
    ReportCache *cache = user;
    g_clear_pointer(&cache->reporter, reporter_free);
    if (!succeeded) {
        g_autofree char *message = g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
        fail_waiting(cache, STATUS_FAILED, message);
        return;
    }
    cache->html = g_bytes_ref(text);
    for (ServerRequest *request; (request = g_queue_pop_head(&cache->waiting));)
        reply_html(request, STATUS_OK, cache->html);
}

static bool read_edition(const char *db_path, Edition *edition, GError **error)
{
    g_autoptr(Db) db = db_open(db_path, DB_READ, error);
    if (!db)
        return false;
    const Status status = status_read(db);
    *edition = (Edition){db_meta(db, META_STARTED_AT), db_meta(db, META_REVISION),
                         status.activity.updated_at, status.running};
    return db_check(db, error);
}

/* Afterwards either the report is current, or one is being made. */
static bool refresh(ReportCache *cache, GError **error)
{
    if (cache->reporter)
        return true;
    Edition edition;
    if (!read_edition(cache->db_path, &edition, error))
        return false;
    if (cache->html && memcmp(&edition, &cache->edition, sizeof edition) == 0)
        return true;
    g_clear_pointer(&cache->html, g_bytes_unref);
    cache->edition = edition;
    cache->reporter = reporter_start(cache->base, cache->db_path, on_report, cache, error);
    return cache->reporter != NULL;
}

void report_cache_serve(ReportCache *cache, ServerRequest *request)
{
    g_autoptr(GError) error = NULL;
    if (!refresh(cache, &error))
        reply_error(request, STATUS_FAILED, error->message);
    else if (cache->html)
        reply_html(request, STATUS_OK, cache->html);
    else if (cache->waiting.length < MAX_WAITING)
        g_queue_push_tail(&cache->waiting, request);
    else
        reply_error(request, STATUS_BUSY, "too many requests are waiting for the report");
}
