#include "web/html/elements.h"

#include "base/memo.h"
#include "web/html/encoding.h"
#include "web/html/extraction.h"
#include "web/html/srcset.h"
#include "web/refresh.h"
#include "web/robots.h"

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

/* Without the folders, parameters and query, where a server may put a token. */
static Span file_name_of(Span source)
{
    Span path = span_cut(&source, '?');
    Span name = {0};
    while (path.data)
        name = span_cut(&path, '/');
    return span_cut(&name, ';');
}

static void read_image(Extractor *extractor, const Attributes *attributes)
{
    if (attributes_have(attributes, ATTRIBUTE_SRC))
        extractor->images_digest =
            memo_key(file_name_of(attributes->values[ATTRIBUTE_SRC]), extractor->images_digest);
    if (extractor->options.text && attributes_have(attributes, ATTRIBUTE_SRC) &&
        extractor->image_count < HTML_MAX_IMAGES)
        extractor->images[extractor->image_count++] =
            value_of(extractor, attributes, ATTRIBUTE_SRC);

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
    return field_has_word(rel, SPAN("stylesheet")) || field_has_word(rel, SPAN("icon")) ||
           field_has_word(rel, SPAN("apple-touch-icon")) || field_has_word(rel, SPAN("manifest")) ||
           field_has_word(rel, SPAN("preload")) || field_has_word(rel, SPAN("modulepreload"));
}

static void read_hub_link(Extractor *extractor, const Attributes *attributes, Span rel)
{
    HubLinks *links = &extractor->hub_links;
    if (!links->hub.data && field_has_word(rel, SPAN("hub")))
        links->hub = value_of(extractor, attributes, ATTRIBUTE_HREF);
    if (!links->self.data && field_has_word(rel, SPAN("self")))
        links->self = value_of(extractor, attributes, ATTRIBUTE_HREF);
}

static void read_link(Extractor *extractor, const Attributes *attributes)
{
    const Span rel = words_of(extractor, attributes, ATTRIBUTE_REL);
    read_hub_link(extractor, attributes, rel);
    LinkKind kind = LINK_ASSET;
    if (field_has_word(rel, SPAN("canonical")))
        kind = LINK_CANONICAL;
    else if (link_names_another_page(rel) && !names_asset(rel))
        kind = LINK_ALTERNATE;
    else if (!extractor->options.assets || !names_asset(rel))
        return;
    const size_t index = extractor->link_count;
    add_source(extractor, kind, value_of(extractor, attributes, ATTRIBUTE_HREF), rel);
    if (kind == LINK_ALTERNATE && index < extractor->link_count)
        extractor->links[index].type = value_of(extractor, attributes, ATTRIBUTE_TYPE);
}

static void read_meta(Extractor *extractor, const Attributes *attributes)
{
    const Span name = span_trim(value_of(extractor, attributes, ATTRIBUTE_NAME));
    const Span http_equiv = value_of(extractor, attributes, ATTRIBUTE_HTTP_EQUIV);
    const bool for_robots =
        span_equal_nocase(name, SPAN("robots")) || span_equal_nocase(name, SPAN(ROBOTS_TOKEN));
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

const Meaning elements[TAG_COUNT] = {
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

static bool region_for_role(Span role, Region *region)
{
    static const struct {
        const char *role;
        Region region;
    } landmarks[] = {
        {"navigation", REGION_NAV},      {"banner", REGION_HEADER}, {"contentinfo", REGION_FOOTER},
        {"complementary", REGION_ASIDE}, {"main", REGION_CONTENT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(landmarks); i++) {
        if (span_equal_nocase(role, span_of(landmarks[i].role))) {
            *region = landmarks[i].region;
            return true;
        }
    }
    return false;
}

bool elements_region(Tag tag, Span roles, Region *region)
{
    if (!elements_can_enclose(tag))
        return false;
    for (size_t start = 0, end = 0; start < roles.length; start = ++end) {
        while (end < roles.length && !byte_is_space(roles.data[end]))
            end++;
        if (region_for_role(span_slice(roles, start, end), region))
            return true;
    }
    if (elements[tag].is_landmark)
        *region = elements[tag].region;
    return elements[tag].is_landmark;
}
