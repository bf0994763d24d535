#include "crawl/render/response_copy.h"

#include "base/units.h"
#include "web/name_words.h"

#define CODING_FIELDS " content-encoding content-length transfer-encoding "

static Span keep(ResponseCopy *copy, Span text)
{
    copy->size += text.length;
    const char *data = text.data ? text.data : "";
    return (Span){g_string_chunk_insert_len(copy->strings, data, (gssize)text.length), text.length};
}

static void add_field(ResponseCopy *copy, Span name, Span value)
{
    const HeaderField field = {keep(copy, name), keep(copy, value)};
    g_array_append_val(copy->fields, field);
    copy->size += sizeof field;
}

static ResponseCopy *copy_without(const Response *response, Span body, const char *outdated,
                                  const char *type)
{
    static const char padding[RESPONSE_PADDING];
    ResponseCopy *copy = g_new(ResponseCopy, 1);
    *copy = (ResponseCopy){
        .size = KIBIBYTES(1) + body.length,
        .fields = g_array_new(FALSE, FALSE, sizeof(HeaderField)),
        .strings = g_string_chunk_new(512),
        .body = g_string_sized_new(body.length + sizeof padding),
    };
    for (size_t i = 0; i < response->field_count; i++)
        if (!word_is_listed_nocase(outdated, response->fields[i].name))
            add_field(copy, response->fields[i].name, response->fields[i].value);
    if (type)
        add_field(copy, SPAN("Content-Type"), span_of(type));
    g_string_append_len(copy->body, body.data, (gssize)body.length);
    g_string_append_len(copy->body, padding, sizeof padding);
    copy->response = (Response){
        .status = response->status,
        .fields = (const HeaderField *)(void *)copy->fields->data,
        .field_count = copy->fields->len,
        .body = {copy->body->str, body.length},
        .wait = response->wait,
        .duration = response->duration,
    };
    return copy;
}

ResponseCopy *response_copy_new(const Response *response, Span body)
{
    return copy_without(response, body, CODING_FIELDS, NULL);
}

ResponseCopy *response_copy_of_rendered(const Response *response, Span html)
{
    return copy_without(response, html, CODING_FIELDS "content-type etag last-modified ",
                        "text/html; charset=utf-8");
}

void response_copy_free(ResponseCopy *copy)
{
    g_array_unref(copy->fields);
    g_string_chunk_free(copy->strings);
    g_string_free(copy->body, TRUE);
    g_free(copy);
}
