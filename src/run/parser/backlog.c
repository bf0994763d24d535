#include "run/parser/backlog.h"

#include "store/db/scratch.h"

#include <errno.h>
#include <unistd.h>

#define MEMORY_BUDGET ((size_t)32 << 20)

typedef struct {
    const Request *request;
    Response response; /* its body's data is NULL while that is in the file */
    Capture capture;
    GStringChunk *strings;
    off_t offset;
} Held;

struct Backlog {
    Db *db;
    GQueue queue;
    size_t bytes;
    int file; /* -1 while no body is in it */
    off_t file_length;
    size_t in_file; /* how many bodies */
};

Backlog *backlog_new(Db *db)
{
    Backlog *backlog = g_new0(Backlog, 1);
    backlog->db = db;
    backlog->file = -1;
    return backlog;
}

void backlog_free(Backlog *backlog)
{
    while (backlog_count(backlog) > 0)
        backlog_drop_first(backlog);
    if (backlog->file >= 0)
        close(backlog->file);
    g_free(backlog);
}

static Span copy_span(GStringChunk *strings, Span span)
{
    return (Span){g_string_chunk_insert_len(strings, span.data, (gssize)span.length), span.length};
}

static void copy_head(Held *entry, const Response *response)
{
    HeaderField *fields = g_new(HeaderField, response->field_count);
    for (size_t i = 0; i < response->field_count; i++)
        fields[i] = (HeaderField){copy_span(entry->strings, response->fields[i].name),
                                  copy_span(entry->strings, response->fields[i].value)};
    entry->response = *response;
    entry->response.fields = fields;
    entry->response.body.data = NULL;
    if (response->detail)
        entry->response.detail = g_string_chunk_insert(entry->strings, response->detail);
    if (response->capture) {
        entry->capture = *response->capture;
        entry->capture.request = copy_span(entry->strings, response->capture->request);
        entry->capture.head = copy_span(entry->strings, response->capture->head);
        entry->response.capture = &entry->capture;
    }
}

static void write_body(Backlog *backlog, Held *entry, Span body)
{
    if (backlog->in_file++ == 0)
        backlog->file = scratch_open_file(backlog->db);
    entry->offset = backlog->file_length;
    backlog->file_length += (off_t)body.length;
    errno = ENOSPC; /* what a short write means */
    if (pwrite(backlog->file, body.data, body.length, entry->offset) != (ssize_t)body.length)
        db_fail(backlog->db, g_strerror(errno));
}

static void read_body(Backlog *backlog, Held *entry)
{
    Span *body = &entry->response.body;
    char *data = g_malloc0(body->length + RESPONSE_PADDING);
    errno = EIO;
    if (pread(backlog->file, data, body->length, entry->offset) != (ssize_t)body->length)
        db_fail(backlog->db, g_strerror(errno));
    body->data = data;
    if (--backlog->in_file == 0) {
        close(backlog->file);
        backlog->file = -1;
        backlog->file_length = 0;
    }
}

void backlog_add(Backlog *backlog, const Request *request, const Response *response)
{
    Held *entry = g_new0(Held, 1);
    entry->request = request;
    entry->strings = g_string_chunk_new(1024);
    copy_head(entry, response);
    backlog->bytes += response->body.length;
    if (backlog->bytes > MEMORY_BUDGET && backlog_count(backlog) > 0)
        write_body(backlog, entry, response->body);
    else
        entry->response.body.data =
            g_memdup2(response->body.data, response->body.length + RESPONSE_PADDING);
    g_queue_push_tail(&backlog->queue, entry);
}

size_t backlog_count(const Backlog *backlog)
{
    return backlog->queue.length;
}

size_t backlog_bytes(const Backlog *backlog)
{
    return backlog->bytes;
}

Response *backlog_first(Backlog *backlog, const Request **request)
{
    Held *entry = g_queue_peek_head(&backlog->queue);
    if (!entry->response.body.data)
        read_body(backlog, entry);
    *request = entry->request;
    return &entry->response;
}

void backlog_drop_first(Backlog *backlog)
{
    Held *entry = g_queue_pop_head(&backlog->queue);
    backlog->bytes -= entry->response.body.length;
    g_free((void *)entry->response.body.data);
    g_free((void *)entry->response.fields);
    g_string_chunk_free(entry->strings);
    g_free(entry);
}
