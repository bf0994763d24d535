#include "format/warc/head.h"

#include "base/decimal.h"
#include "format/escape.h"

/* The prefix that Common Crawl's archives use for the same purpose. */
#define RENAMED_PREFIX "X-Crawler-"

static const char *const secret_names[] = {
    "Authorization", "Authentication-Info", "Proxy-Authorization", "Proxy-Authentication-Info",
    "Cookie",        "Set-Cookie",          "Set-Cookie2",
};

typedef struct {
    const GPtrArray *secret_lines; /* or NULL */
    bool reframes;
} Editing;

static Span name_of(Span line)
{
    return span_trim(span_cut(&line, ':'));
}

static bool is_secret(Span name, const GPtrArray *secret_lines)
{
    for (size_t i = 0; i < G_N_ELEMENTS(secret_names); i++)
        if (span_equal_nocase(name, span_of(secret_names[i])))
            return true;
    for (guint i = 0; secret_lines && i < secret_lines->len; i++)
        if (span_equal_nocase(name, name_of(span_of(secret_lines->pdata[i]))))
            return true;
    return false;
}

static bool is_framing(Span name)
{
    return span_equal_nocase(name, SPAN("Content-Length")) ||
           span_equal_nocase(name, SPAN("Transfer-Encoding"));
}

/* Empty at the end of the head. */
static Span next_line(Span *rest)
{
    Span line = span_cut(rest, '\n');
    while (line.length > 0 && line.data[line.length - 1] == '\r')
        line.length--;
    return line;
}

static void append_line(GString *out, Span line)
{
    append_span(out, line);
    append_span(out, SPAN("\r\n"));
}

/* Copies a head up to its empty line. A folded line is kept or dropped with the field that it
 * continues. */
static void copy_lines(GString *out, Span rest, const Editing *editing)
{
    append_line(out, next_line(&rest));
    bool dropping = false;
    for (Span line; (line = next_line(&rest)).length > 0;) {
        if (line.data[0] != ' ' && line.data[0] != '\t') {
            const Span name = name_of(line);
            dropping = is_secret(name, editing->secret_lines);
            if (editing->reframes && is_framing(name))
                append_span(out, SPAN(RENAMED_PREFIX));
        }
        if (!dropping)
            append_line(out, line);
    }
}

void warc_head_of_request(GString *out, Span head, const GPtrArray *secret_lines)
{
    copy_lines(out, head, &(Editing){.secret_lines = secret_lines});
    append_line(out, SPAN(""));
}

/* After these statuses there is no body, whatever the fields say (RFC 9112, section 6.3). */
static bool has_no_body(int status)
{
    return status < 200 || status == 204 || status == 304;
}

static bool framing_is_true(const Response *response, Span length)
{
    if (has_no_body(response->status))
        return true;
    size_t next = 0;
    for (Span value; (value = response_next_field(response, SPAN("Content-Length"), &next)).data;)
        if (!span_equal(value, length))
            return false;
    return !response_field(response, SPAN("Transfer-Encoding")).data;
}

void warc_head_of_response(GString *out, const Response *response)
{
    DecimalBuffer buffer;
    const Span length = decimal_of((int64_t)response->body.length, &buffer);
    const Editing editing = {.reframes = !framing_is_true(response, length)};
    copy_lines(out, response->capture->head, &editing);
    if (editing.reframes) {
        append_span(out, SPAN("Content-Length: "));
        append_line(out, length);
    }
    append_line(out, SPAN(""));
}
