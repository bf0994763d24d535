#include "web/html/extractor.h"

#include "web/html/digest.h"
#include "web/html/encoding.h"
#include "web/html/phrases.h"
#include "web/html/srcset.h"
#include "web/refresh.h"

#define NO_LINK UINT32_MAX

/* What holds inside an open element. Only elements that change something have a frame. */
typedef struct {
    size_t text_start; /* in the transcript */
    uint32_t link;     /* the innermost one around this point, or NO_LINK */
    Region region;
    bool hidden; /* its text is not shown */
    bool inert;  /* in a template, which is no part of the document */

    /* These describe the element itself, and are not inherited. */
    bool is_link;
    bool is_title;
    bool is_block;
} Frame;

/* Where the text of a link lies in the transcript, which may move until the page ends. */
typedef struct {
    size_t start;
    size_t end;
} Stretch;

struct Extractor {
    HtmlOptions options;
    Phrases phrases;
    Transcript transcript;
    GString *scratch;

    Frame *frames; /* the first stands for the document */
    size_t depth;  /* the index of the last */
    size_t frame_capacity;

    Link *links;
    Stretch *link_texts;
    size_t link_count;
    size_t link_capacity;
    bool too_many_links;

    Span title;
    GString *title_source;
    Span base;
    Directives directives;
    const Charset *tentative_charset;
    const Charset *declared_charset;
};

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
    transcript_start_page(&extractor->transcript);
    extractor->frames[0] = (Frame){.link = NO_LINK, .region = REGION_CONTENT};
    extractor->depth = 0;
    extractor->link_count = 0;
    extractor->too_many_links = false;
    extractor->title = (Span){0};
    extractor->base = (Span){0};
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

static Frame *current(const Extractor *extractor)
{
    return &extractor->frames[extractor->depth];
}

bool extractor_is_in_link(const Extractor *extractor)
{
    return current(extractor)->link != NO_LINK;
}

static inline Span value_of(Extractor *extractor, const Attributes *attributes, Attribute attribute)
{
    return phrases_value(&extractor->phrases, attributes_get(attributes, attribute));
}

static inline Span words_of(Extractor *extractor, const Attributes *attributes, Attribute attribute)
{
    if (!attributes_have(attributes, attribute))
        return SPAN("");
    return phrases_collapsed_value(&extractor->phrases, attributes->values[attribute]);
}

/* `words` is collapsed. */
static bool has_word(Span words, Span word)
{
    while (words.length >= word.length)
        if (span_equal_nocase(span_cut(&words, ' '), word))
            return true;
    return false;
}

/* Links */

/* NULL past the limit. */
static inline Link *add_link(Extractor *extractor, LinkKind kind, Span href, Span rel)
{
    if (extractor->link_count == extractor->link_capacity) {
        if (extractor->link_count == HTML_MAX_LINKS) {
            extractor->too_many_links = true;
            return NULL;
        }
        extractor->link_capacity = MIN(2 * extractor->link_capacity + 256, HTML_MAX_LINKS);
        extractor->links = g_renew(Link, extractor->links, extractor->link_capacity);
        extractor->link_texts = g_renew(Stretch, extractor->link_texts, extractor->link_capacity);
    }
    /* An href that could not be afforded must not pass for a link to the page itself. */
    if (extractor->phrases.exhausted)
        return NULL;
    extractor->link_texts[extractor->link_count] = (Stretch){0};
    Link *link = &extractor->links[extractor->link_count++];
    *link = (Link){
        .href = href,
        .anchor = SPAN(""),
        .rel = rel,
        .kind = kind,
        .region = current(extractor)->region,
        .nofollow = rel.length > 0 && has_word(rel, SPAN("nofollow")),
    };
    return link;
}

static inline Link *add_hyperlink(Extractor *extractor, const Attributes *attributes,
                                  Attribute href)
{
    return add_link(extractor, LINK_A, value_of(extractor, attributes, href),
                    words_of(extractor, attributes, ATTRIBUTE_REL));
}

/* A browser loads nothing for an empty source, where an empty href means the page itself. */
static void add_source(Extractor *extractor, LinkKind kind, Span source, Span rel)
{
    if (span_trim(source).length > 0)
        add_link(extractor, kind, source, rel);
}

static void add_asset(Extractor *extractor, const Attributes *attributes, Attribute attribute)
{
    if (!extractor->options.assets || !attributes_have(attributes, attribute))
        return;
    Span value = value_of(extractor, attributes, attribute);
    if (attribute != ATTRIBUTE_SRCSET) {
        add_source(extractor, LINK_ASSET, value, SPAN(""));
        return;
    }
    for (Span url = srcset_next(&value); url.data; url = srcset_next(&value))
        add_link(extractor, LINK_ASSET, url, SPAN(""));
}

/* Elements that state something by their attributes */

static void read_area(Extractor *extractor, const Attributes *attributes)
{
    if (!attributes_have(attributes, ATTRIBUTE_HREF))
        return;
    Link *link = add_hyperlink(extractor, attributes, ATTRIBUTE_HREF);
    if (link)
        link->anchor = words_of(extractor, attributes, ATTRIBUTE_ALT);
}

static void read_base(Extractor *extractor, const Attributes *attributes)
{
    if (!extractor->base.data)
        extractor->base = value_of(extractor, attributes, ATTRIBUTE_HREF);
}

static void read_frame(Extractor *extractor, const Attributes *attributes)
{
    add_source(extractor, LINK_FRAME, value_of(extractor, attributes, ATTRIBUTE_SRC), SPAN(""));
}

static void read_media(Extractor *extractor, const Attributes *attributes)
{
    add_asset(extractor, attributes, ATTRIBUTE_SRC);
    add_asset(extractor, attributes, ATTRIBUTE_SRCSET);
    add_asset(extractor, attributes, ATTRIBUTE_POSTER);
}

static void read_image(Extractor *extractor, const Attributes *attributes)
{
    /* The first alt stands as the anchor, unless the link turns out to have text. */
    const uint32_t link = current(extractor)->link;
    if (link != NO_LINK && extractor->links[link].anchor.length == 0)
        extractor->links[link].anchor = words_of(extractor, attributes, ATTRIBUTE_ALT);
    read_media(extractor, attributes);
}

static void read_input(Extractor *extractor, const Attributes *attributes)
{
    if (span_equal_nocase(value_of(extractor, attributes, ATTRIBUTE_TYPE), SPAN("image")))
        add_asset(extractor, attributes, ATTRIBUTE_SRC);
}

static void read_object(Extractor *extractor, const Attributes *attributes)
{
    add_asset(extractor, attributes, ATTRIBUTE_DATA);
}

static bool names_asset(Span rel)
{
    return has_word(rel, SPAN("stylesheet")) || has_word(rel, SPAN("icon")) ||
           has_word(rel, SPAN("apple-touch-icon")) || has_word(rel, SPAN("manifest")) ||
           has_word(rel, SPAN("preload")) || has_word(rel, SPAN("modulepreload"));
}

static void read_link(Extractor *extractor, const Attributes *attributes)
{
    const Span rel = words_of(extractor, attributes, ATTRIBUTE_REL);
    LinkKind kind = LINK_ASSET;
    if (has_word(rel, SPAN("canonical")))
        kind = LINK_CANONICAL;
    else if (has_word(rel, SPAN("alternate")) && !names_asset(rel))
        kind = LINK_ALTERNATE;
    else if (!extractor->options.assets || !names_asset(rel))
        return;
    add_source(extractor, kind, value_of(extractor, attributes, ATTRIBUTE_HREF), rel);
}

static void read_meta(Extractor *extractor, const Attributes *attributes)
{
    const Span name = span_trim(value_of(extractor, attributes, ATTRIBUTE_NAME));
    const Span http_equiv = value_of(extractor, attributes, ATTRIBUTE_HTTP_EQUIV);
    const bool for_robots =
        span_equal_nocase(name, SPAN("robots")) || span_equal_nocase(name, SPAN("evcrawl"));
    const Span content = for_robots || http_equiv.data
                             ? value_of(extractor, attributes, ATTRIBUTE_CONTENT)
                             : (Span){0};

    if (extractor->tentative_charset && !extractor->declared_charset)
        extractor->declared_charset = encoding_of_meta(
            value_of(extractor, attributes, ATTRIBUTE_CHARSET), http_equiv, content);
    if (!content.data)
        return;
    if (for_robots)
        directives_add(&extractor->directives, content);
    if (span_equal_nocase(http_equiv, SPAN("refresh")))
        add_source(extractor, LINK_REFRESH, refresh_target(content), SPAN(""));
}

static const struct {
    void (*read)(Extractor *extractor, const Attributes *attributes);
    bool only_assets;
    bool hides_text;
    bool is_landmark;
    Region region;
} elements[TAG_COUNT] = {
    [TAG_AREA] = {.read = read_area},
    [TAG_BASE] = {.read = read_base},
    [TAG_FRAME] = {.read = read_frame},
    [TAG_IFRAME] = {.read = read_frame, .hides_text = true},
    [TAG_IMAGE] = {.read = read_image},
    [TAG_IMG] = {.read = read_image},
    [TAG_LINK] = {.read = read_link},
    [TAG_META] = {.read = read_meta},

    [TAG_AUDIO] = {.read = read_media, .only_assets = true},
    [TAG_EMBED] = {.read = read_media, .only_assets = true},
    [TAG_INPUT] = {.read = read_input, .only_assets = true},
    [TAG_OBJECT] = {.read = read_object, .only_assets = true},
    [TAG_SCRIPT] = {.read = read_media, .only_assets = true, .hides_text = true},
    [TAG_SOURCE] = {.read = read_media, .only_assets = true},
    [TAG_TRACK] = {.read = read_media, .only_assets = true},
    [TAG_VIDEO] = {.read = read_media, .only_assets = true},

    [TAG_NOEMBED] = {.hides_text = true},
    [TAG_NOFRAMES] = {.hides_text = true},
    [TAG_STYLE] = {.hides_text = true},
    [TAG_TEMPLATE] = {.hides_text = true},
    [TAG_TEXTAREA] = {.hides_text = true},
    [TAG_TITLE] = {.hides_text = true},

    [TAG_ASIDE] = {.is_landmark = true, .region = REGION_ASIDE},
    [TAG_FOOTER] = {.is_landmark = true, .region = REGION_FOOTER},
    [TAG_HEADER] = {.is_landmark = true, .region = REGION_HEADER},
    [TAG_MAIN] = {.is_landmark = true, .region = REGION_CONTENT},
    [TAG_NAV] = {.is_landmark = true, .region = REGION_NAV},
};

bool extractor_reads_attributes(const HtmlOptions *options, Tag tag)
{
    return tag == TAG_A || (elements[tag].read && (options->assets || !elements[tag].only_assets));
}

bool extractor_wants(const HtmlOptions *options, Tag tag)
{
    return extractor_reads_attributes(options, tag) || elements[tag].hides_text ||
           elements[tag].is_landmark || (options->text && tag_is(tag, IS_BLOCK));
}

bool extractor_wants_text(Tag tag)
{
    return tag == TAG_TITLE || !elements[tag].hides_text;
}

/* Elements that mean something for their content */

/* Returns whether `roles` names a landmark. The first one counts. */
static bool region_for_roles(Span roles, Region *region)
{
    static const struct {
        const char *role;
        Region region;
    } landmarks[] = {
        {"navigation", REGION_NAV},      {"banner", REGION_HEADER}, {"contentinfo", REGION_FOOTER},
        {"complementary", REGION_ASIDE}, {"main", REGION_CONTENT},
    };
    while (roles.data) {
        const Span role = span_cut(&roles, ' ');
        for (size_t i = 0; i < G_N_ELEMENTS(landmarks); i++) {
            if (span_equal_nocase(role, span_of(landmarks[i].role))) {
                *region = landmarks[i].region;
                return true;
            }
        }
    }
    return false;
}

/* The whole page is no region, and gumbo misplaces the end of a form. */
static bool can_enclose(Tag tag)
{
    return !tag_is(tag, IS_VOID) && tag != TAG_HTML && tag != TAG_HEAD && tag != TAG_BODY &&
           tag != TAG_FORM;
}

/* Must precede any change of frame, since the frame decides what is prose. */
static inline void publish_text(Extractor *extractor, bool break_word)
{
    const Frame *frame = current(extractor);
    if (!extractor->options.text || frame->hidden)
        return;
    transcript_publish(&extractor->transcript, &extractor->phrases.decoder,
                       frame->link == NO_LINK && frame->region == REGION_CONTENT);
    if (break_word)
        transcript_break_word(&extractor->transcript);
}

static inline Frame *push_frame(Extractor *extractor)
{
    publish_text(extractor, false);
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
        region_for_roles(words_of(extractor, attributes, ATTRIBUTE_ROLE), &region);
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
    const bool is_block = extractor->options.text && tag_is(tag, IS_BLOCK);
    if (is_block)
        publish_text(extractor, true);
    if (!can_enclose(tag))
        return false;

    Region region = elements[tag].is_landmark ? elements[tag].region : current(extractor)->region;
    const bool has_role =
        attributes_have(attributes, ATTRIBUTE_ROLE) &&
        region_for_roles(words_of(extractor, attributes, ATTRIBUTE_ROLE), &region);
    if (!has_role && !is_block && !elements[tag].is_landmark && !elements[tag].hides_text)
        return false;

    Frame *frame = push_frame(extractor);
    frame->region = region;
    frame->hidden |= elements[tag].hides_text;
    frame->inert = tag == TAG_TEMPLATE;
    frame->is_title = tag == TAG_TITLE && !extractor->title.data;
    frame->is_block = is_block;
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
    publish_text(extractor, frame->is_block);
    if (frame->hidden) {
        if (frame->is_title)
            read_title(extractor, transcript_since(transcript, frame->text_start));
        transcript->length = frame->text_start;
    } else if (frame->is_link) {
        extractor->link_texts[frame->link] = (Stretch){frame->text_start, transcript->length};
    }
    extractor->depth--;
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
    publish_text(extractor, false);
    read_anchors(extractor);

    const Transcript *transcript = &extractor->transcript;
    const bool cut = extractor->too_many_links || extractor->phrases.exhausted;
    *page = (HtmlPage){
        .links = extractor->links,
        .link_count = extractor->link_count,
        .title = extractor->title,
        .base = extractor->base,
        .directives = extractor->directives,
        .text_digest = digest_text(&extractor->phrases.decoder, transcript_since(transcript, 0),
                                   extractor->title, extractor->scratch),
        .cut = cut ? REASON_TRUNCATED : REASON_NONE,
    };
    if (extractor->options.text) {
        page->text = span_trim(span_of_string(transcript->text));
        page->prose = span_trim(span_of_string(transcript->prose));
    }
}
