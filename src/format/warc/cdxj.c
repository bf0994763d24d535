#include "format/warc/cdxj.h"

#include "base/decimal.h"
#include "format/escape.h"
#include "format/warc/surt.h"
#include "web/mime.h"

enum {
    TIMESTAMP_DIGITS = 14
};

static void append_timestamp(GString *out, const WarcDate *date)
{
    const size_t end = out->len + TIMESTAMP_DIGITS;
    for (const char *c = date->text; *c && out->len < end; c++)
        if (g_ascii_isdigit(*c))
            g_string_append_c(out, *c);
}

static void add_member(GString *out, const char *name, Span value)
{
    append_span(out, SPAN(", \""));
    append_span(out, span_of(name));
    append_span(out, SPAN("\": "));
    escape_json(out, value);
}

/* Numbers are strings in this format. */
static void add_number(GString *out, const char *name, int64_t number)
{
    DecimalBuffer buffer;
    add_member(out, name, decimal_of(number, &buffer));
}

void cdxj_line(GString *out, const WarcExchange *exchange, const WarcReference *record,
               const WarcPlace *place)
{
    surt_append(out, exchange->url);
    g_string_append_c(out, ' ');
    append_timestamp(out, &record->date);
    append_span(out, SPAN(" {\"url\": "));
    escape_json(out, exchange->url->text);

    const MimeType type = mime_of_response(exchange->response);
    const char *stated = type.essence[0] ? type.essence : "unk";
    add_member(out, "mime", span_of(exchange->original ? "warc/revisit" : stated));
    if (!warc_is_confirmation(exchange))
        add_number(out, "status", exchange->response->status);
    add_member(out, "digest", span_of(record->payload.text));
    add_number(out, "length", place->length);
    add_number(out, "offset", place->offset);
    add_member(out, "filename", span_of(place->file_name));
    g_string_append_c(out, '}');
}

/* A quote inside a string is escaped, so the start of a member cannot stand in one. */
static Span before_member(Span line, const char *start)
{
    const char *found =
        line.length > 0 ? memmem(line.data, line.length, start, strlen(start)) : NULL;
    return found ? span_slice(line, 0, (size_t)(found - line.data)) : line;
}

Span cdxj_url_of(Span line)
{
    Span rest = before_member(line, ", \"mime\": ");
    span_cut(&rest, ' '); /* the key */
    span_cut(&rest, ' '); /* the timestamp */
    span_cut(&rest, ' '); /* {"url": */
    return rest;
}

void cdxj_rename_file(GString *out, Span line, const char *file_name)
{
    append_span(out, before_member(line, ", \"filename\": "));
    add_member(out, "filename", span_of(file_name));
    append_span(out, SPAN("}\n"));
}
