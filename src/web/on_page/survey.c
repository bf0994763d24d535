#include "web/on_page/survey.h"

#include "web/html/visible_text.h"
#include "web/on_page/accessible_name.h"
#include "web/on_page/metadata.h"
#include "web/on_page/transport.h"

/* Reading a link or a heading visits all that it holds. Those that lie inside this many others are
 * passed over, or 500 nested headings would cost 500 walks of the page. */
#define MAX_NESTING 8

#define STRING_BLOCK 4096

Survey *survey_new(ParamRules rules)
{
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){
        .facts.headings = g_array_new(FALSE, FALSE, sizeof(Heading)),
        .facts.images = g_array_new(FALSE, FALSE, sizeof(Image)),
        .facts.hreflangs = g_array_new(FALSE, FALSE, sizeof(Hreflang)),
        .facts.json_ld = g_array_new(FALSE, FALSE, sizeof(Span)),
        .facts.flaws = g_array_new(FALSE, FALSE, sizeof(Flaw)),
        .resolver = url_resolver_new(rules),
        .strings = g_string_chunk_new(STRING_BLOCK),
        .text = g_string_new(NULL),
        .robots = g_string_new(NULL),
    };
    return survey;
}

void survey_free(Survey *survey)
{
    g_array_unref(survey->facts.headings);
    g_array_unref(survey->facts.images);
    g_array_unref(survey->facts.hreflangs);
    g_array_unref(survey->facts.json_ld);
    g_array_unref(survey->facts.flaws);
    url_resolver_clear(&survey->resolver);
    g_string_chunk_free(survey->strings);
    g_string_free(survey->text, TRUE);
    g_string_free(survey->robots, TRUE);
    g_free(survey);
}

static void forget_page(Survey *survey)
{
    g_array_set_size(survey->facts.headings, 0);
    g_array_set_size(survey->facts.images, 0);
    g_array_set_size(survey->facts.hreflangs, 0);
    g_array_set_size(survey->facts.json_ld, 0);
    g_array_set_size(survey->facts.flaws, 0);
    survey->facts.is_cut = false;
    g_string_chunk_clear(survey->strings);
    g_string_truncate(survey->robots, 0);
    survey->rows = survey->bytes = 0;
}

/* aria-hidden on a wrapper covers all that is inside it. */
static bool lacks_name(const Node *element)
{
    if (accessible_name_exists(element) || accessible_name_is_waived(element))
        return false;
    for (const Node *outer = element->parent; outer; outer = outer->parent)
        if (span_equal_nocase(node_attribute(outer, SPAN("aria-hidden")), SPAN("true")))
            return false;
    return true;
}

static void read_heading(Survey *survey, const Node *element)
{
    visible_text(element, survey->text, NULL);
    const Heading heading = {element->name.data[1] - '0',
                             notes_phrase(survey, span_of_string(survey->text))};
    notes_add(survey, survey->facts.headings, &heading);
    if (heading.level == 1 && survey->facts.details.h1s++ == 0)
        survey->facts.details.h1 = heading.text;
    if (heading.text.length == 0 && lacks_name(element))
        notes_flaw(survey, FLAW_EMPTY_HEADING, (Span){0}, element->name);
}

static bool is_tracking_pixel(const Image *image)
{
    return (span_equal(image->width, SPAN("1")) || span_equal(image->width, SPAN("0"))) &&
           span_equal(image->height, image->width);
}

static void read_image(Survey *survey, const Node *element)
{
    Span source = node_attribute(element, SPAN("src"));
    if (span_trim(source).length == 0)
        source = (Span){0};
    const Image image = {
        .source = notes_url(survey, source),
        .alt = notes_phrase(survey, node_attribute(element, SPAN("alt"))),
        .width = notes_phrase(survey, node_attribute(element, SPAN("width"))),
        .height = notes_phrase(survey, node_attribute(element, SPAN("height"))),
    };
    notes_add(survey, survey->facts.images, &image);
    if (!image.alt.data && !is_tracking_pixel(&image) && lacks_name(element))
        notes_flaw(survey, FLAW_NO_ALT, source, (Span){0});
}

static void read_anchor(Survey *survey, const Node *element)
{
    const Span href = node_attribute(element, SPAN("href"));
    if (href.data && lacks_name(element))
        notes_flaw(survey, FLAW_EMPTY_LINK, href, (Span){0});
}

static void read_element(Survey *survey, const Node *element)
{
    if (element->tag == TAG_TITLE)
        survey->facts.details.titles++;
    else if (element->tag == TAG_META)
        metadata_read_meta(survey, element);
    else if (element->tag == TAG_LINK)
        metadata_read_link(survey, element);
    else if (element->tag == TAG_SCRIPT)
        metadata_read_script(survey, element);
    else if (element->tag == TAG_IMG)
        read_image(survey, element);
    if (element->attribute_count > 0)
        transport_read(survey, element);
}

/* NOLINTNEXTLINE(misc-no-recursion): a document is at most DOCUMENT_MAX_DEPTH deep. */
static void walk(Survey *survey, const Node *element, int nesting)
{
    if (element->tag == TAG_A) {
        if (nesting++ < MAX_NESTING)
            read_anchor(survey, element);
    } else if (tag_is(element->tag, IS_HEADING)) {
        if (nesting++ < MAX_NESTING)
            read_heading(survey, element);
    } else {
        read_element(survey, element);
    }
    for (const Node *child = element->first_child; child; child = child->next)
        if (!child->is_text && !survey->facts.is_cut)
            walk(survey, child, nesting);
}

static void read_nofollow_links(Survey *survey, const HtmlPage *html)
{
    for (size_t i = 0; i < html->link_count && !survey->facts.is_cut; i++) {
        const Link *link = &html->links[i];
        Url target;
        if (link->nofollow && link->kind == LINK_A &&
            url_resolver_resolve(&survey->resolver, link->href, &target) &&
            span_equal(target.host, survey->url->host) &&
            !span_equal(target.text, survey->url->text))
            notes_flaw(survey, FLAW_NOFOLLOW_LINK, link->href, (Span){0});
    }
}

const OnPageFacts *survey_page(Survey *survey, const Url *url, const Url *base,
                               const HtmlPage *html, const Response *response)
{
    forget_page(survey);
    survey->url = url;
    survey->resolver.base = *base;
    survey->resolver.charset = html->charset;
    PageDetails *details = &survey->facts.details;
    *details =
        (PageDetails){.nofollow = html->directives.nofollow, .quirks = html->document->quirks};

    const Node *root = html->document->root;
    metadata_read_language(survey, root);
    walk(survey, root, 0);
    read_nofollow_links(survey, html);
    const TextSize size = visible_text_size(root);
    details->words = size.words;
    details->text_bytes = size.bytes;
    metadata_read_headers(survey, response);
    if (!details->edition.data)
        details->edition = details->language;
    return &survey->facts;
}
