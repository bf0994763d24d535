/* Bytes are inflated, decoded and read a slice at a time, so only the body as it came is held
 * whole. The content alone says what a file is: names and types are too often wrong. */
#include "web/sitemap.h"

#include "web/charset.h"
#include "web/inflater.h"
#include "web/lines.h"
#include "web/sitemap_xml.h"

#define SLICE ((size_t)64 * 1024)

/* What is looked at to tell the format. An XML declaration may follow this much rubbish. */
#define HEAD_SIZE ((size_t)4096)

/* A file that was gzipped, then gzipped again by a server that does not say so. */
#define MAX_GZIP_LAYERS 2

struct SitemapReader {
    GString *body;
    Inflater *inflater; /* NULL if the body is plain */
    unsigned gzip_layers;
    size_t taken;     /* bytes of this layer's content */
    bool exhausted;   /* no more will be */
    GString *pending; /* taken but not yet read */

    const Charset *charset; /* NULL until the head has been seen */
    GString *text;
    bool format_known;
    SitemapXml *xml; /* NULL for a list of lines */
    bool inside_long_line;

    bool finished;
    bool source_cut;
    bool lost_entries;
};

static void open_body(SitemapReader *reader)
{
    reader->taken = 0;
    reader->exhausted = false;
    if (!inflater_is_gzip(span_of_string(reader->body)))
        return;
    if (!reader->inflater)
        reader->inflater = inflater_new();
    inflater_start(reader->inflater, span_of_string(reader->body));
    reader->gzip_layers++;
}

SitemapReader *sitemap_reader_new(Span body)
{
    SitemapReader *reader = g_new0(SitemapReader, 1);
    reader->body = g_string_new_len(body.data, (gssize)MIN(body.length, SITEMAP_MAX_SIZE + 1));
    reader->pending = g_string_new(NULL);
    reader->text = g_string_new(NULL);
    open_body(reader);
    return reader;
}

void sitemap_reader_free(SitemapReader *reader)
{
    if (!reader)
        return;
    inflater_free(reader->inflater);
    sitemap_xml_free(reader->xml);
    g_string_free(reader->body, TRUE);
    g_string_free(reader->pending, TRUE);
    g_string_free(reader->text, TRUE);
    g_free(reader);
}

static void take_slice(SitemapReader *reader)
{
    const size_t before = reader->pending->len;
    StreamState state = STREAM_OPEN;
    if (reader->inflater) {
        state = inflater_read(reader->inflater, reader->pending, SLICE);
    } else {
        const size_t left = reader->body->len - reader->taken;
        g_string_append_len(reader->pending, reader->body->str + reader->taken,
                            (gssize)MIN(left, SLICE));
        state = left > SLICE ? STREAM_OPEN : STREAM_ENDED;
    }
    reader->taken += reader->pending->len - before;
    if (reader->taken > SITEMAP_MAX_SIZE) {
        g_string_truncate(reader->pending,
                          reader->pending->len - (reader->taken - SITEMAP_MAX_SIZE));
        state = STREAM_SHORT;
    }
    reader->exhausted = state != STREAM_OPEN;
    reader->source_cut |= state == STREAM_SHORT || state == STREAM_DAMAGED;
}

/* What was inflated is itself gzip, and takes the body's place. */
static void open_inner_layer(SitemapReader *reader)
{
    if (reader->gzip_layers == MAX_GZIP_LAYERS) {
        reader->finished = reader->source_cut = true;
        return;
    }
    g_string_free(reader->body, TRUE);
    reader->body = reader->pending;
    reader->pending = g_string_new(NULL);
    open_body(reader);
}

/* From the first `needle` on; absent if there is none. */
static Span find(Span text, Span needle)
{
    const char *found =
        text.data ? memmem(text.data, text.length, needle.data, needle.length) : NULL;
    return found ? span_slice(text, (size_t)(found - text.data), text.length) : (Span){0};
}

static Span find_declaration(Span text)
{
    const Span found = find((Span){text.data, MIN(text.length, HEAD_SIZE)}, SPAN("<?xml "));
    return found.data ? span_slice(text, (size_t)(found.data - text.data), text.length) : found;
}

/* An XML declaration that can be read as ASCII cannot be right if it says UTF-16, as those from
 * .NET often do. */
static const Charset *declared_charset(Span head)
{
    Span declaration = find_declaration(head);
    Span value = find(span_cut(&declaration, '>'), SPAN("encoding"));
    span_cut(&value, '=');
    value = span_trim(value);
    if (value.length == 0)
        return charset_utf8();
    Span label = span_slice(value, 1, value.length);
    const Charset *charset = charset_for_label(span_cut(&label, value.data[0]));
    return charset && !charset_is_utf16(charset) ? charset : charset_utf8();
}

/* Also removes a byte order mark. */
static const Charset *detect_charset(GString *head)
{
    size_t mark_length = 0;
    const Charset *marked = charset_from_bom(span_of_string(head), &mark_length);
    if (marked) {
        g_string_erase(head, 0, (gssize)mark_length);
        return marked;
    }
    if (span_has_prefix(span_of_string(head), SPAN("<\0")))
        return charset_for_label(SPAN("utf-16le"));
    if (span_has_prefix(span_of_string(head), SPAN("\0<")))
        return charset_for_label(SPAN("utf-16be"));
    return declared_charset(span_of_string(head));
}

/* The length of what is pending up to the last of `marks`; 0 if it has none. */
static size_t length_up_to(const SitemapReader *reader, const char *marks)
{
    const GString *pending = reader->pending;
    const size_t width = charset_is_utf16(reader->charset) ? 2 : 1;
    const size_t low = g_str_equal(charset_name(reader->charset), "UTF-16BE") ? 1 : 0;
    for (size_t end = pending->len - pending->len % width; end > 0; end -= width) {
        const char *unit = pending->str + end - width;
        if (unit[low] != '\0' && strchr(marks, unit[low]) && (width == 1 || unit[1 - low] == '\0'))
            return end;
    }
    return 0;
}

/* How much can be read now without splitting a character or an entity reference. XML is cut after a
 * '>' or a line break. A text sitemap is cut after a line break, or failing that after a '>'. With
 * neither, everything is taken once two slices have gathered, so that memory stays bounded. */
static size_t readable_length(const SitemapReader *reader)
{
    const size_t all = reader->pending->len;
    if (reader->exhausted)
        return all;
    size_t length = length_up_to(reader, reader->xml ? ">\n\r" : "\n\r");
    if (length == 0)
        length = length_up_to(reader, ">");
    return length == 0 && all >= 2 * SLICE ? all - all % 2 : length;
}

static bool looks_like_url(Span line)
{
    Span rest = line;
    const Span scheme = span_cut(&rest, ':');
    return (span_equal_nocase(scheme, SPAN("http")) || span_equal_nocase(scheme, SPAN("https"))) &&
           span_has_prefix(rest, SPAN("//")) && !memchr(line.data, '<', line.length) &&
           !memchr(line.data, '\0', line.length);
}

/* `text` ends inside a line only at the end of the file, or if that line is not worth keeping. */
static void read_lines(SitemapReader *reader, Span text, SitemapEntryFn *on_entry, void *user)
{
    const bool ends_whole = reader->exhausted && !reader->source_cut;
    while (text.length > 0) {
        const SitemapEntry entry = {.url = span_trim(lines_cut(&text))};
        const bool is_tail = reader->inside_long_line;
        reader->inside_long_line = !text.data && !ends_whole;
        if (is_tail || !looks_like_url(entry.url))
            continue;
        if (reader->inside_long_line || entry.url.length > SITEMAP_MAX_URL)
            reader->lost_entries = true;
        else
            on_entry(&entry, user);
    }
}

/* Chooses the format by the first text that is not blank, and returns where reading starts. */
static Span choose_format(SitemapReader *reader, Span text)
{
    while (text.length > 0 && g_ascii_isspace(text.data[0]))
        text = span_slice(text, 1, text.length);
    const Span declared = find_declaration(text);
    reader->format_known = text.length > 0;
    if (declared.data || span_has_prefix(text, SPAN("<")))
        reader->xml = sitemap_xml_new();
    return declared.data ? declared : text;
}

static void read_pending(SitemapReader *reader, SitemapEntryFn *on_entry, void *user)
{
    const size_t length = readable_length(reader);
    g_string_truncate(reader->text, 0);
    charset_decode(reader->charset, (Span){reader->pending->str, length}, reader->text);
    g_string_erase(reader->pending, 0, (gssize)length);
    Span text = span_of_string(reader->text);
    if (!reader->format_known)
        text = choose_format(reader, text);
    reader->finished = reader->exhausted;
    if (!reader->xml)
        read_lines(reader, text, on_entry, user);
    else if (!sitemap_xml_feed(reader->xml, text, reader->exhausted, on_entry, user))
        reader->finished = true;
}

bool sitemap_reader_step(SitemapReader *reader, SitemapEntryFn *on_entry, void *user)
{
    if (reader->finished)
        return false;
    take_slice(reader);
    if (!reader->exhausted && reader->pending->len < SLICE)
        return true;
    if (!reader->charset && inflater_is_gzip(span_of_string(reader->pending))) {
        if (reader->exhausted)
            open_inner_layer(reader);
        return !reader->finished;
    }
    if (!reader->charset)
        reader->charset = detect_charset(reader->pending);
    read_pending(reader, on_entry, user);
    return !reader->finished;
}

void sitemap_reader_read(SitemapReader *reader, size_t limit, SitemapEntryFn *on_entry, void *user)
{
    while (sitemap_reader_step(reader, on_entry, user))
        if (reader->taken > limit)
            reader->finished = reader->source_cut = true;
}

HubLinks sitemap_reader_hub_links(const SitemapReader *reader)
{
    return reader->xml ? sitemap_xml_hub_links(reader->xml) : (HubLinks){0};
}

bool sitemap_reader_has_root(const SitemapReader *reader)
{
    return reader->xml && sitemap_xml_has_root(reader->xml);
}

Reason sitemap_reader_cut(const SitemapReader *reader)
{
    const bool cut = reader->source_cut || reader->lost_entries ||
                     (reader->finished && reader->xml && sitemap_xml_incomplete(reader->xml));
    return cut ? REASON_TRUNCATED : REASON_NONE;
}
