#include "web/html/html.h"

#include "web/html/bound.h"
#include "web/html/encoding.h"
#include "web/html/extractor.h"
#include "web/html/gumbo_tree.h"
#include "web/html/skimmer.h"
#include "web/html/xhtml.h"

struct HtmlReader {
    Extractor *extractor;
    Skimmer *skimmer;
    References references;
    Arena arena;
    Usec gumbo_time_left;
    GString *decoded;   /* the page in UTF-8 */
    GString *respelled; /* XHTML as HTML */
    Builder builder;
    Document document;
    HtmlPage page;
};

/* A page in a form whose markup can be read byte by byte. */
typedef struct {
    Span bytes; /* padded */
    const Charset *charset;
} Source;

HtmlReader *html_reader_new(void)
{
    tag_table_init();
    HtmlReader *reader = g_new0(HtmlReader, 1);
    reader->extractor = extractor_new();
    reader->skimmer = skimmer_new(reader->extractor);
    references_init(&reader->references);
    builder_init(&reader->builder);
    reader->decoded = g_string_new(NULL);
    reader->respelled = g_string_new(NULL);
    return reader;
}

void html_reader_free(HtmlReader *reader)
{
    if (!reader)
        return;
    skimmer_free(reader->skimmer);
    extractor_free(reader->extractor);
    references_clear(&reader->references);
    builder_clear(&reader->builder);
    arena_clear(&reader->arena);
    g_string_free(reader->decoded, TRUE);
    g_string_free(reader->respelled, TRUE);
    g_free(reader);
}

static Source prepare(HtmlReader *reader, Span body, const Charset *charset, bool xhtml)
{
    Source source = {body, charset};
    if (!charset_keeps_ascii(charset)) {
        charset_decode(charset, body, g_string_truncate(reader->decoded, 0));
        source = (Source){bytes_padded(reader->decoded), charset_utf8()};
    }
    if (xhtml) {
        xhtml_to_html(source.bytes, g_string_truncate(reader->respelled, 0));
        source.bytes = bytes_padded(reader->respelled);
    }
    return source;
}

/* Returns whether the page has been read, and is what gumbo would have made of it. */
static bool skim(HtmlReader *reader, Source source, const HtmlOptions *options, SkimMode mode)
{
    references_start_page(&reader->references);
    extractor_start(reader->extractor, options, (Decoder){source.charset, &reader->references},
                    source.bytes.length);
    const bool exact = skimmer_read(reader->skimmer, source.bytes, options, mode);
    if (exact || mode == SKIM_REGARDLESS)
        extractor_finish(reader->extractor, &reader->page);
    return exact && !reader->references.unsure;
}

static bool read_with_gumbo(HtmlReader *reader, Source source, const HtmlOptions *options)
{
    g_autoptr(GString) utf8 = g_string_sized_new(source.bytes.length);
    charset_decode(source.charset, source.bytes, utf8);
    builder_start(&reader->builder);
    bool quirks = false;
    if (!gumbo_tree_build(&reader->arena, span_of_string(utf8), &reader->gumbo_time_left,
                          &reader->builder, &quirks))
        return false;
    extractor_start(reader->extractor, options, (Decoder){0}, utf8->len);
    extractor_read_tree(reader->extractor, reader->builder.root);
    extractor_finish(reader->extractor, &reader->page);
    reader->document = builder_finish(&reader->builder, quirks);
    reader->page.document = &reader->document;
    if (builder_is_full(&reader->builder))
        reader->page.cut = REASON_TRUNCATED;
    return true;
}

static void read_as(HtmlReader *reader, Span body, const Charset *charset,
                    const HtmlOptions *options)
{
    const Source source = prepare(reader, body, charset, options->xhtml);
    if (!options->gumbo_only && !options->document && skim(reader, source, options, SKIM_EXACTLY)) {
        reader->page.skimmed = true;
    } else if (!read_with_gumbo(reader, source, options)) {
        skim(reader, source, options, SKIM_REGARDLESS);
        reader->page.cut = REASON_PARSER;
        reader->document = builder_finish(&reader->builder, false);
        reader->page.document = &reader->document;
    }
    reader->page.charset = charset;
}

const HtmlPage *html_read(HtmlReader *reader, Span body, const HtmlOptions *options)
{
    static const char nothing[BYTES_PADDING];
    if (body.length == 0)
        body.data = nothing;
    const Encoding encoding = encoding_sniff(body, options->charset, options->xhtml);
    body = span_slice(body, encoding.bom_length, body.length);
    reader->gumbo_time_left = bound_time_for(body.length);

    extractor_assume_charset(reader->extractor, encoding.tentative ? encoding.charset : NULL);
    read_as(reader, body, encoding.charset, options);
    const Charset *declared = extractor_overruling_charset(reader->extractor);
    if (declared) {
        extractor_assume_charset(reader->extractor, NULL);
        read_as(reader, body, declared, options);
    }
    return &reader->page;
}

Url html_base_url(const HtmlPage *page, const Url *url, GString *buffer)
{
    Url stated;
    const bool usable = page->base.data &&
                        url_parse(page->base, url, page->charset, buffer, &stated) &&
                        stated.text.length <= HTML_MAX_BASE;
    return usable ? stated : *url;
}
