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
    GString *original_url;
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
        .original_url = g_string_new(NULL),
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
    g_string_free(archive->original_url, true);
    g_free(archive);
}

static bool is_archived(const Job *job)
{
    return !job->kind->is_probe || job->kind->is_download;
}

/* The crawl wants no image and only the start of an error page, but the archive wants them all. */
static size_t body_limit(const void *state, const Job *job, const Response *response, size_t wanted)
{
    const Archive *archive = state;
    if (!is_archived(job) || (wanted > 0 && response->status < 400))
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

/* An earlier response record that holds the body of this exchange. */
typedef struct {
    WarcReference record;
    GString *url; /* empty for the exchange's own */
} Original;

static void take_copy(const WarcCopy *copy, void *user)
{
    Original *original = user;
    WarcReference *record = &original->record;
    g_strlcpy(record->id.text, copy->record, sizeof record->id.text);
    g_strlcpy(record->date.text, copy->date, sizeof record->date.text);
    g_strlcpy(record->payload.text, copy->digest, sizeof record->payload.text);
    g_string_assign(original->url, copy->url ? copy->url : "");
}

/* NULL for a body that is never shared between records. The revisit record of a later 304 gets its
 * head from the original, so that must have the same status, type and coding. */
static char *form_of(const Response *response)
{
    if (response->status != 200 || response->failure || response->body.length == 0)
        return NULL;
    g_autofree char *type = span_dup(response_field(response, SPAN("content-type")));
    g_autofree char *coding = span_dup(response_field(response, SPAN("content-encoding")));
    g_autofree char *form = g_strjoin("|", type ? type : "", coding ? coding : "", NULL);
    return g_utf8_make_valid(form, -1);
}

/* Sets the exchange's payload and, if the archive has that already, its original. */
static void find_original(const Archive *archive, UrlId id, const char *form,
                          WarcExchange *exchange, Original *original)
{
    const Response *response = exchange->response;
    exchange->payload = warc_encoder_digest(archive->encoder, response->body);
    const bool is_found =
        form ? warc_bodies_read(archive->db, exchange->payload.text, form, take_copy, original)
             : response->status == 304 && warc_copies_read(archive->db, id, take_copy, original);
    if (!is_found)
        return;
    exchange->payload = original->record.payload;
    exchange->original = &original->record;
    exchange->original_url =
        original->url->len > 0 ? span_of_string(original->url) : exchange->url->text;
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

/* Notes which record holds the body, for later revisit records. */
static void note_copy(Db *db, UrlId id, const char *form, const WarcExchange *exchange,
                      const WarcReference *written)
{
    const WarcReference *record = exchange->original ? exchange->original : written;
    WarcCopy copy = {record->id.text, record->date.text, record->payload.text,
                     exchange->original ? exchange->original_url.data : NULL};
    if (id && is_good_copy(exchange->response))
        warc_copies_write(db, id, &copy);
    else if (id)
        warc_copies_drop(db, id);
    copy.url = exchange->url->text.data;
    if (form && !exchange->original)
        warc_bodies_write(db, form, &copy);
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

static void add_records(Archive *archive, UrlId id, const Request *request,
                        const Response *response)
{
    WarcExchange exchange = {
        .url = &request->url,
        .post = request->form,
        .response = response,
        /* Records need the calendar's time, from which the crawl's monotonic clock drifts over
         * months. */
        .date = g_get_real_time() - (clock_now() - response->capture->sent_at),
        .warcinfo = &archive->series->warcinfo,
    };
    g_autofree char *form = form_of(response);
    Original original = {.url = archive->original_url};
    find_original(archive, id, form, &exchange, &original);

    WarcFile *file = archive->series->file;
    const int64_t offset = warc_file_length(file);
    const WarcReference record = warc_encode_response(archive->encoder, &exchange, file->pending);
    /* A replay would take the empty response to a preflight for the data itself. */
    if (!request->is_preflight)
        index_record(archive, &exchange, &record, offset);
    warc_encode_request(archive->encoder, &exchange, &record, file->pending);
    if (!warc_is_confirmation(&exchange))
        note_copy(archive->db, id, form, &exchange, &record);
}

static bool rotate_if_full(const Archive *archive, GError **error)
{
    return warc_file_length(archive->series->file) < archive->settings->warc_size ||
           series_rotate(archive->series, error);
}

static void add_exchange(void *state, const Job *job, const Response *response)
{
    Archive *archive = state;
    if (!response->capture || !is_archived(job))
        return;
    g_autoptr(GError) error = NULL;
    if (!db_has_failed(archive->db) && rotate_if_full(archive, &error)) {
        add_records(archive, job->id, &job->request, response);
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
