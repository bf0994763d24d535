#include "net/header_block.h"
#include "base/decimal.h"

enum {
    USUAL_BYTES = 500,
    KEPT_BYTES_MAX = 8192,
    STATUS_SWITCHING_PROTOCOLS = 101,
};

/* libcurl has checked the line: "HTTP/1.1 200 OK". */
static int parse_status(Span line)
{
    span_cut(&line, ' ');
    line = span_trim(line);
    Span code = span_slice(line, 0, MIN(line.length, 3));
    int64_t status = 0;
    decimal_take(&code, &status);
    return (int)status;
}

static bool is_interim(int status)
{
    return status < 200 && status != STATUS_SWITCHING_PROTOCOLS;
}

/* A line that starts with white space continues the one before (RFC 9112, section 5.2). */
static void append_line(GString *text, Span content, bool continues)
{
    if (text->len > 0)
        g_string_append_c(text, continues ? ' ' : '\n');
    g_string_append_len(text, content.data, (gssize)content.length);
}

static void split_fields(HeaderBlock *block)
{
    Span rest = span_of_string(block->text);
    while (rest.data) {
        Span value = span_cut(&rest, '\n');
        const Span name = span_cut(&value, ':');
        if (value.data) {
            const HeaderField field = {span_trim(name), span_trim(value)};
            g_array_append_val(block->fields, field);
        }
    }
}

static void begin_block(HeaderBlock *block, Span status_line)
{
    if (!block->text) {
        block->text = g_string_sized_new(USUAL_BYTES);
        block->fields = g_array_new(false, false, sizeof(HeaderField));
    }
    g_string_truncate(block->text, 0);
    g_array_set_size(block->fields, 0);
    block->status = parse_status(status_line);
}

static HeaderLine end_block(HeaderBlock *block)
{
    if (is_interim(block->status)) {
        block->status = 0;
        return HEADER_LINE_TAKEN;
    }
    split_fields(block);
    block->complete = true;
    return HEADER_LINE_LAST;
}

HeaderLine header_block_add(HeaderBlock *block, Span line)
{
    block->received += line.length;
    if (block->received > HEADER_BYTES_MAX)
        return HEADER_LINE_TOO_MUCH;
    if (block->complete || line.length == 0)
        return HEADER_LINE_TAKEN;

    const char first = line.data[0];
    if (block->status == 0)
        begin_block(block, line);
    else if (first == '\r' || first == '\n')
        return end_block(block);
    else
        append_line(block->text, span_trim(line), first == ' ' || first == '\t');
    return HEADER_LINE_TAKEN;
}

void header_block_show(const HeaderBlock *block, Response *response)
{
    response->status = block->status;
    response->fields = (const HeaderField *)(const void *)block->fields->data;
    response->field_count = block->fields->len;
}

void header_block_reset(HeaderBlock *block)
{
    if (block->received > KEPT_BYTES_MAX)
        header_block_clear(block);
    *block = (HeaderBlock){.text = block->text, .fields = block->fields};
}

void header_block_clear(HeaderBlock *block)
{
    if (block->text) {
        g_string_free(block->text, true);
        g_array_unref(block->fields);
    }
    *block = (HeaderBlock){0};
}
