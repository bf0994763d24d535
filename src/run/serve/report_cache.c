#include "run/serve/report_cache.h"

#include "run/serve/reply.h"
#include "run/serve/report_job.h"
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
    Reader *reader;
    Edition edition; /* of `report`, or of the one that is being made */
    json_t *report;
    ReportJob *job;
    GQueue waiting;
};

ReportCache *report_cache_new(struct event_base *base, Reader *reader)
{
    ReportCache *cache = g_new(ReportCache, 1);
    *cache = (ReportCache){.base = base, .reader = reader};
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
    g_clear_pointer(&cache->job, report_job_free);
    g_clear_pointer(&cache->report, json_decref);
    g_free(cache);
}

static void on_report(json_t *report, const char *failure, void *user)
{
    ReportCache *cache = user;
    g_clear_pointer(&cache->job, report_job_free);
    cache->report = report;
    if (!report)
        fail_waiting(cache, STATUS_FAILED, failure);
    for (ServerRequest *request; (request = g_queue_pop_head(&cache->waiting));)
        reply_view(request, STATUS_OK, "report", report);
}

static bool read_edition(Reader *reader, Edition *edition, GError **error)
{
    if (!reader_begin(reader, error))
        return false;
    const Status status = status_read(reader->db);
    *edition = (Edition){reader->crawl_started_at, db_meta(reader->db, META_REVISION),
                         status.activity.updated_at, status.running};
    return reader_end(reader, error);
}

/* Afterwards either the report is current, or one is being made. */
static bool refresh(ReportCache *cache, GError **error)
{
    if (cache->job)
        return true;
    Edition edition;
    if (!read_edition(cache->reader, &edition, error))
        return false;
    if (cache->report && memcmp(&edition, &cache->edition, sizeof edition) == 0)
        return true;
    g_clear_pointer(&cache->report, json_decref);
    cache->edition = edition;
    cache->job = report_job_start(cache->base, cache->reader->path, on_report, cache, error);
    return cache->job != NULL;
}

void report_cache_serve(ReportCache *cache, ServerRequest *request)
{
    g_autoptr(GError) error = NULL;
    if (!refresh(cache, &error))
        reply_error(request, STATUS_FAILED, error->message);
    else if (cache->report)
        reply_view(request, STATUS_OK, "report", cache->report);
    else if (cache->waiting.length < MAX_WAITING)
        g_queue_push_tail(&cache->waiting, request);
    else
        reply_error(request, STATUS_BUSY, "too many requests are waiting for the report");
}
