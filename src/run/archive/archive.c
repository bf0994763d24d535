#include "run/archive/archive.h"

#include "crawl/pipeline/extension.h"
#include "format/warc/cdxj.h"
#include "run/archive/series.h"
#include "store/recrawl/failing.h"

struct Archive {
    Db *db;
    const Settings *settings;
    WarcEncoder *encoder;
    Series *series;
    GString *line;
};

bool archive_prepare(Db *db, const Settings *settings, bool starts_over, GError **error)
{
    if (db && !series_recover(db, error))
        return false;
    if (settings->warc)
        return series_check_name(starts_over ? NULL : db, settings->warc, error);
    /* This run has no archive, so a page may change without a new record. A later 304 must then not
     * refer to the old one. */
    if (db)
        warc_copies_empty(db);
    return true;
}

Archive *archive_open(Db *db, const Settings *settings, GError **error)
{
    Archive *archive = g_new(Archive, 1);
    *archive = (Archive){
        .db = db,
        .settings = settings,
        .encoder = warc_encoder_new(warc_name_is_gzip(settings->warc), settings->headers),
        .line = g_string_new(NULL),
    };
    archive->series = series_open(db, settings->warc, archive->encoder, error);
    if (archive->series)
        return archive;
    archive_close(archive);
    return NULL;
}

void archive_close(Archive *archive)
{
    g_clear_pointer(&archive->series, series_close);
    warc_encoder_free(archive->encoder);
    g_string_free(archive->line, true);
    g_free(archive);
}

/* The crawl wants no image and only the start of an error page, but the archive wants them all. */
static size_t body_limit(const void *state, const Job *job, const Response *response, size_t wanted)
{
    const Archive *archive = state;
    if (job->kind->is_probe || (wanted > 0 && response->status < 400))
        return wanted;
    return response->status < 200 ? 0 : (size_t)archive->settings->max_size;
}

/* A 304 would leave the archive without the page, or refer to the error that stood in for it. */
static bool needs_body(void *state, UrlId id)
{
    const Archive *archive = state;
    Failing failing;
    return !warc_copies_has(archive->db, id) || failing_read(archive->db, id, &failing);
}

static void take_copy(const WarcCopy *copy, void *user)
{
    WarcReference *reference = user;
    g_strlcpy(reference->id.text, copy->record, sizeof reference->id.text);
    g_strlcpy(reference->date.text, copy->date, sizeof reference->date.text);
    g_strlcpy(reference->payload.text, copy->digest, sizeof reference->payload.text);
}

/* Whether a later 304 could refer to this record. A page without such a record is revisited without
 * conditional headers. */
static bool is_good_copy(const Response *response)
{
    const bool has_validator = response_field(response, SPAN("ETag")).data ||
                               response_field(response, SPAN("Last-Modified")).data;
    return response->status / 100 == 2 && has_validator &&
           (!response->failure || response->capture->over_limit);
}

static void note_copy(Db *db, UrlId id, const Response *response, const WarcReference *record)
{
    if (is_good_copy(response))
        warc_copies_write(db, id,
                          &(WarcCopy){record->id.text, record->date.text, record->payload.text});
    else
        warc_copies_drop(db, id);
}

static void index_record(Archive *archive, const WarcExchange *exchange,
                         const WarcReference *record, int64_t offset)
{
    const WarcFile *file = archive->series->file;
    const WarcPlace place = {strrchr(file->path, '/') + 1, offset, warc_file_length(file) - offset};
    g_string_truncate(archive->line, 0);
    cdxj_line(archive->line, exchange, record, &place);
    warc_index_add(archive->db, span_of_string(archive->line));
}

static void add_records(Archive *archive, UrlId id, const Url *url, const Response *response)
{
    WarcReference copy;
    const bool unchanged =
        response->status == 304 && warc_copies_read(archive->db, id, take_copy, &copy);
    const WarcExchange exchange = {
        .url = url,
        .response = response,
        /* Records need the calendar's time, from which the crawl's monotonic clock drifts over
         * months. */
        .date = g_get_real_time() - (clock_now() - response->capture->sent_at),
        .warcinfo = &archive->series->warcinfo,
        .unchanged = unchanged ? &copy : NULL,
    };
    WarcFile *file = archive->series->file;
    const int64_t offset = warc_file_length(file);
    const WarcReference record = warc_encode_response(archive->encoder, &exchange, file->pending);
    index_record(archive, &exchange, &record, offset);
    warc_encode_request(archive->encoder, &exchange, &record, file->pending);
    if (id && !unchanged)
        note_copy(archive->db, id, response, &record);
}

static bool rotate_if_full(const Archive *archive, GError **error)
{
    return warc_file_length(archive->series->file) < archive->settings->warc_size ||
           series_rotate(archive->series, error);
}

static void add_exchange(void *state, const Job *job, const Response *response)
{
    Archive *archive = state;
    if (!response->capture || job->kind->is_probe)
        return;
    g_autoptr(GError) error = NULL;
    if (!db_has_failed(archive->db) && rotate_if_full(archive, &error)) {
        add_records(archive, job->id, &job->request.url, response);
        warc_file_drain(archive->series->file, &error);
    }
    if (error)
        db_fail_with(archive->db, error);
}

static void save(void *state, bool last)
{
    Archive *archive = state;
    g_autoptr(GError) error = NULL;
    if (!db_has_failed(archive->db) && !series_save(archive->series, last, &error))
        db_fail_with(archive->db, error);
}

void archive_attach(Archive *archive, Crawl *crawl)
{
    static const Extension hooks = {
        .before_commit = save,
        .needs_body = needs_body,
        .body_limit = body_limit,
        .transfer_ended = add_exchange,
    };
    extension_attach(crawl, &hooks, archive);
}
