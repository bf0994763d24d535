#include "web/html/extractor.h"

#include "web/html/digest.h"
#include "web/html/elements.h"
#include "web/html/extraction.h"

Extractor *extractor_new(void)
{
    Extractor *extractor = g_new0(Extractor, 1);
    phrases_init(&extractor->phrases);
    transcript_init(&extractor->transcript);
    extractor->scratch = g_string_new(NULL);
    extractor->title_source = g_string_new(NULL);
    extractor->frame_capacity = 64;
    extractor->frames = g_new(Frame, extractor->frame_capacity);
    return extractor;
}

void extractor_free(Extractor *extractor)
{
    phrases_clear(&extractor->phrases);
    transcript_clear(&extractor->transcript);
    g_string_free(extractor->scratch, TRUE);
    g_string_free(extractor->title_source, TRUE);
    g_free(extractor->frames);
    g_free(extractor->links);
    g_free(extractor->link_texts);
    g_free(extractor);
}

void extractor_start(Extractor *extractor, const HtmlOptions *options, Decoder decoder,
                     size_t page_length)
{
    extractor->options = *options;
    phrases_start_page(&extractor->phrases, decoder, page_length);
    extractor->transcript.length = 0;
    extractor->frames[0] = (Frame){.link = NO_LINK, .region = REGION_CONTENT};
    extractor->depth = 0;
    extractor->link_count = 0;
    extractor->too_many_links = false;
    extractor->title = (Span){0};
    extractor->base = (Span){0};
    extractor->images_digest = 0;
    extractor->image_count = 0;
    extractor->hub_links = (HubLinks){0};
    extractor->directives = (Directives){0};
    extractor->declared_charset = NULL;
}

Transcript *extractor_transcript(Extractor *extractor)
{
    return &extractor->transcript;
}

void extractor_assume_charset(Extractor *extractor, const Charset *tentative)
{
    extractor->tentative_charset = tentative;
}

const Charset *extractor_overruling_charset(const Extractor *extractor)
{
    const Charset *declared = extractor->declared_charset;
    return declared != extractor->tentative_charset ? declared : NULL;
}

bool extractor_reads_attributes(const HtmlOptions *options, Tag tag)
{
    return tag == TAG_A || (elements[tag].read && (options->assets || !elements[tag].only_assets));
}

bool extractor_wants(const HtmlOptions *options, Tag tag)
{
    return extractor_reads_attributes(options, tag) || elements[tag].hides_text ||
           elements[tag].is_landmark;
}

bool extractor_wants_text(Tag tag)
{
    return tag == TAG_TITLE || !elements[tag].hides_text;
}

static inline Frame *push_frame(Extractor *extractor)
{
    if (extractor->depth + 1 == extractor->frame_capacity) {
        extractor->frame_capacity *= 2;
        extractor->frames = g_renew(Frame, extractor->frames, extractor->frame_capacity);
    }
    const Frame *parent = current(extractor);
    Frame *frame = &extractor->frames[++extractor->depth];
    *frame = (Frame){
        .text_start = extractor->transcript.length,
        .link = parent->link,
        .region = parent->region,
        .hidden = parent->hidden,
        .inert = parent->inert,
    };
    return frame;
}

bool extractor_open_link(Extractor *extractor, Namespace space, const Attributes *attributes)
{
    if (current(extractor)->inert)
        return false;
    const bool by_xlink = space == NAMESPACE_SVG && !attributes_have(attributes, ATTRIBUTE_HREF);
    const Attribute href = by_xlink ? ATTRIBUTE_XLINK_HREF : ATTRIBUTE_HREF;
    Region region = current(extractor)->region;
    const bool is_landmark =
        attributes_have(attributes, ATTRIBUTE_ROLE) &&
        elements_region(TAG_A, value_of(extractor, attributes, ATTRIBUTE_ROLE), &region);
    if (!attributes_have(attributes, href) && !is_landmark)
        return false;

    Frame *frame = push_frame(extractor);
    frame->region = region;
    if (attributes_have(attributes, href) && add_hyperlink(extractor, attributes, href)) {
        frame->link = (uint32_t)extractor->link_count - 1;
        frame->is_link = true;
    }
    return true;
}

static bool open_html(Extractor *extractor, Tag tag, const Attributes *attributes)
{
    if (extractor_reads_attributes(&extractor->options, tag))
        elements[tag].read(extractor, attributes);

    Region region = current(extractor)->region;
    const bool is_landmark =
        elements_region(tag, value_of(extractor, attributes, ATTRIBUTE_ROLE), &region);
    if (!is_landmark && !elements[tag].hides_text)
        return false;

    Frame *frame = push_frame(extractor);
    frame->region = region;
    frame->hidden |= elements[tag].hides_text;
    frame->inert = tag == TAG_TEMPLATE;
    frame->is_title = tag == TAG_TITLE && !extractor->title.data;
    return true;
}

/* SVG's title is not the page's. It counts as text, for it is what names a linked icon. */
static bool open_foreign(Extractor *extractor, Tag tag)
{
    if (tag != TAG_SCRIPT && tag != TAG_STYLE)
        return false;
    push_frame(extractor)->hidden = true;
    return true;
}

bool extractor_open(Extractor *extractor, Tag tag, Namespace space, const Attributes *attributes)
{
    if (current(extractor)->inert)
        return false;
    if (tag == TAG_A && space != NAMESPACE_MATHML)
        return extractor_open_link(extractor, space, attributes);
    return space == NAMESPACE_HTML ? open_html(extractor, tag, attributes)
                                   : open_foreign(extractor, tag);
}

/* The title's text is about to leave the transcript, so it needs a place of its own. */
static void read_title(Extractor *extractor, Span text)
{
    GString *source = g_string_truncate(extractor->title_source, 0);
    g_string_append_len(source, text.data, (gssize)text.length);
    extractor->title = phrases_collapsed_text(&extractor->phrases, bytes_padded(source));
}

void extractor_close(Extractor *extractor)
{
    const Frame *frame = current(extractor);
    Transcript *transcript = &extractor->transcript;
    if (frame->hidden) {
        if (frame->is_title)
            read_title(extractor, transcript_since(transcript, frame->text_start));
        transcript->length = frame->text_start;
    } else if (frame->is_link) {
        extractor->link_texts[frame->link] = (Stretch){frame->text_start, transcript->length};
    }
    extractor->depth--;
}

static bool open_node(Extractor *extractor, const Node *element)
{
    if (element->space == NAMESPACE_HTML && !extractor_wants(&extractor->options, element->tag) &&
        !node_attribute(element, SPAN("role")).data)
        return false;
    Attributes attributes = {0};
    for (uint32_t i = 0; i < element->attribute_count; i++) {
        const NodeAttribute *attribute = &element->attributes[i];
        if (attribute->name.length > 0)
            attributes_add(&attributes, attribute_named(attribute->name), attribute->value);
    }
    const Tag tag = element->space == NAMESPACE_HTML ? element->tag : tag_named(element->name);
    return extractor_open(extractor, tag, element->space, &attributes);
}

void extractor_read_tree(Extractor *extractor, const Node *root)
{
    for (const Node *node = root; node;) {
        if (!node->is_text && open_node(extractor, node))
            current(extractor)->element = node;
        else if (node->is_text && (!current(extractor)->hidden || current(extractor)->is_title))
            transcript_append(&extractor->transcript, node->text);
        const Node *next = node_following(node, root);
        const Node *stays_open = next ? next->parent : NULL;
        for (; node != stays_open; node = node->parent)
            if (current(extractor)->element == node)
                extractor_close(extractor);
        node = next;
    }
}

static void read_anchors(Extractor *extractor)
{
    const Span transcript = transcript_since(&extractor->transcript, 0);
    for (size_t i = 0; i < extractor->link_count; i++) {
        const Stretch stretch = extractor->link_texts[i];
        const Span text = phrases_collapsed_text(
            &extractor->phrases, span_slice(transcript, stretch.start, stretch.end));
        if (text.length > 0)
            extractor->links[i].anchor = text;
    }
}

void extractor_finish(Extractor *extractor, HtmlPage *page)
{
    while (extractor->depth > 0)
        extractor_close(extractor);
    read_anchors(extractor);

    const Transcript *transcript = &extractor->transcript;
    const bool cut = extractor->too_many_links || extractor->phrases.exhausted;
    const uint64_t body_digest = digest_text(&extractor->phrases.decoder,
                                             transcript_since(transcript, 0), extractor->scratch);
    *page = (HtmlPage){
        .links = extractor->links,
        .link_count = extractor->link_count,
        .title = extractor->title,
        .base = extractor->base,
        .hub_links = extractor->hub_links,
        .directives = extractor->directives,
        .text_digest = html_text_digest(body_digest, extractor->title),
        .body_digest = body_digest,
        .images_digest = extractor->images_digest,
        .images = extractor->images,
        .image_count = extractor->image_count,
        .cut = cut ? REASON_TRUNCATED : REASON_NONE,
    };
}
