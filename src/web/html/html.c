#include "web/html/html.h"

#include "web/html/bound.h"
#include "web/html/encoding.h"
#include "web/html/extractor.h"
#include "web/html/gumbo_tree.h"
#include "web/html/skimmer.h"
#include "web/html/visible_text.h"
#include "web/html/xhtml.h"

/* Limits of HTML_BE_BRIEF; skimmer.c has more. With a tree, every string is decoded, so that the
 * worst page of a given length takes twice as long. */
#define BRIEF_LENGTH (2 * HTML_BRIEF_LENGTH_WITH_TREE)
#define BRIEF_PARTS 400000
#define BRIEF_REFERENCES 300000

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
    GString *text;
    GString *prose;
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
    reader->text = g_string_new(NULL);
    reader->prose = g_string_new(NULL);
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
    g_string_free(reader->text, TRUE);
    g_string_free(reader->prose, TRUE);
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

static bool wants_tree(const HtmlOptions *options)
{
    return options->document || options->text;
}

static bool is_too_long(size_t length, const HtmlOptions *options, bool is_dear)
{
    return options->effort == HTML_BE_BRIEF &&
           length > (is_dear ? HTML_BRIEF_LENGTH_WITH_TREE : BRIEF_LENGTH);
}

/* Fills in the page from the tree that either parser has built. */
static void read_tree(HtmlReader *reader, Source source, const HtmlOptions *options, bool quirks)
{
    HtmlPage *page = &reader->page;
    extractor_start(reader->extractor, options, (Decoder){0}, source.bytes.length);
    extractor_read_tree(reader->extractor, reader->builder.root);
    extractor_finish(reader->extractor, page);
    if (builder_is_full(&reader->builder))
        page->cut = REASON_TRUNCATED;
    if (wants_tree(options)) {
        reader->document = builder_finish(&reader->builder, quirks);
        page->document = &reader->document;
    }
    if (options->text) {
        visible_text(reader->document.root, reader->text, reader->prose);
        page->text = span_of_string(reader->text);
        page->prose = span_of_string(reader->prose);
    }
}

/* Fills in the page if the reading is exact, or is wanted `regardless`. */
static Certainty skim(HtmlReader *reader, Source source, const HtmlOptions *options, bool builds,
                      bool regardless)
{
    const bool is_brief = options->effort == HTML_BE_BRIEF;
    const SkimJob job = {
        .source = source.bytes,
        .decoder = {source.charset, &reader->references},
        .options = options,
        .builder = builds ? &reader->builder : NULL,
        .regardless = regardless,
    };
    references_start_page(&reader->references, is_brief ? BRIEF_REFERENCES : SIZE_MAX);
    extractor_start(reader->extractor, options, job.decoder, source.bytes.length);
    if (builds)
        builder_start(&reader->builder, is_brief ? BRIEF_PARTS : DOCUMENT_MAX_PARTS);
    const SkimResult result = skimmer_read(reader->skimmer, &job);
    if (result.certainty != SKIM_EXACT && !regardless)
        return result.certainty;
    if (builds)
        read_tree(reader, source, options, result.quirks);
    else
        extractor_finish(reader->extractor, &reader->page);
    reader->page.skimmed = !regardless;
    reader->page.corrects_gumbo = result.corrects_gumbo;
    return reader->references.unsure ? SKIM_NEEDS_GUMBO : result.certainty;
}

static void read_with_gumbo(HtmlReader *reader, Source source, const HtmlOptions *options)
{
    g_autoptr(GString) utf8 = g_string_sized_new(source.bytes.length);
    charset_decode(source.charset, source.bytes, utf8);
    builder_start(&reader->builder, DOCUMENT_MAX_PARTS);
    const bool quirks = gumbo_tree_build(&reader->arena, span_of_string(utf8),
                                         &reader->gumbo_time_left, &reader->builder);
    read_tree(reader, source, options, quirks);
}

/* Tries each way of reading, from the quickest, until one is exact. False if it has given up. */
static bool read_as(HtmlReader *reader, Span body, const Charset *charset,
                    const HtmlOptions *options)
{
    /* A page that must first be converted gets the lower limit too. */
    if (is_too_long(body.length, options, options->xhtml || !charset_keeps_ascii(charset)))
        return false;
    const Source source = prepare(reader, body, charset, options->xhtml);
    Certainty certainty = SKIM_NEEDS_GUMBO;
    if (!options->gumbo_only)
        certainty =
            wants_tree(options) ? SKIM_NEEDS_TREE : skim(reader, source, options, false, false);
    if (certainty == SKIM_NEEDS_TREE && !is_too_long(body.length, options, true))
        certainty = skim(reader, source, options, true, false);
    if (certainty != SKIM_EXACT && options->effort == HTML_BE_BRIEF)
        return false;
    if (certainty != SKIM_EXACT && (options->effort == HTML_USE_GUMBO || options->gumbo_only)) {
        read_with_gumbo(reader, source, options);
    } else if (certainty != SKIM_EXACT) {
        skim(reader, source, options, wants_tree(options), true);
        reader->page.cut = REASON_PARSER;
    }
    reader->page.charset = charset;
    return true;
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
    if (!read_as(reader, body, encoding.charset, options))
        return NULL;
    const Charset *declared = extractor_overruling_charset(reader->extractor);
    if (!declared)
        return &reader->page;
    extractor_assume_charset(reader->extractor, NULL);
    return read_as(reader, body, declared, options) ? &reader->page : NULL;
}

Url html_base_url(const HtmlPage *page, const Url *url, GString *buffer)
{
    Url stated;
    const bool usable = page->base.data &&
                        url_parse(page->base, url, page->charset, buffer, &stated) &&
                        stated.text.length <= HTML_MAX_BASE;
    return usable ? stated : *url;
}
