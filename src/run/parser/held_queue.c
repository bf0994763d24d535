#include "run/parser/held_queue.h"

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

struct HeldQueue {
    Db *db;
    GQueue queue;
    size_t bytes;
    int file; /* -1 while no body is in it */
    off_t file_length;
    size_t in_file; /* how many bodies */
};

HeldQueue *held_queue_new(Db *db)
{
    HeldQueue *held = g_new0(HeldQueue, 1);
    held->db = db;
    held->file = -1;
    return held;
}

void held_queue_free(HeldQueue *held)
{
    while (held_queue_count(held) > 0)
        held_queue_drop_first(held);
    if (held->file >= 0)
        close(held->file);
    g_free(held);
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

static void write_body(HeldQueue *held, Held *entry, Span body)
{
    if (held->in_file++ == 0)
        held->file = scratch_open_file(held->db);
    entry->offset = held->file_length;
    held->file_length += (off_t)body.length;
    errno = ENOSPC; /* what a short write means */
    if (pwrite(held->file, body.data, body.length, entry->offset) != (ssize_t)body.length)
        db_fail(held->db, g_strerror(errno));
}

static void read_body(HeldQueue *held, Held *entry)
{
    Span *body = &entry->response.body;
    char *data = g_malloc0(body->length + RESPONSE_PADDING);
    errno = EIO;
    if (pread(held->file, data, body->length, entry->offset) != (ssize_t)body->length)
        db_fail(held->db, g_strerror(errno));
    body->data = data;
    if (--held->in_file == 0) {
        close(held->file);
        held->file = -1;
        held->file_length = 0;
    }
}

void held_queue_add(HeldQueue *held, const Request *request, const Response *response)
{
    Held *entry = g_new0(Held, 1);
    entry->request = request;
    entry->strings = g_string_chunk_new(1024);
    copy_head(entry, response);
    held->bytes += response->body.length;
    if (held->bytes > MEMORY_BUDGET && held_queue_count(held) > 0)
        write_body(held, entry, response->body);
    else
        entry->response.body.data =
            g_memdup2(response->body.data, response->body.length + RESPONSE_PADDING);
    g_queue_push_tail(&held->queue, entry);
}

size_t held_queue_count(const HeldQueue *held)
{
    return held->queue.length;
}

size_t held_queue_bytes(const HeldQueue *held)
{
    return held->bytes;
}

Response *held_queue_first(HeldQueue *held, const Request **request)
{
    Held *entry = g_queue_peek_head(&held->queue);
    if (!entry->response.body.data)
        read_body(held, entry);
    *request = entry->request;
    return &entry->response;
}

void held_queue_drop_first(HeldQueue *held)
{
    Held *entry = g_queue_pop_head(&held->queue);
    held->bytes -= entry->response.body.length;
    g_free((void *)entry->response.body.data);
    g_free((void *)entry->response.fields);
    g_string_chunk_free(entry->strings);
    g_free(entry);
}
