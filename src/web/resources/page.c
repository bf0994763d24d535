#include "web/resources/page.h"

#include "web/field_syntax.h"
#include "web/html/elements.h"
#include "web/html/srcset.h"
#include "web/resources/css.h"
#include "web/resources/script.h"

typedef void ReadValue(const Node *element, Span value, ResourceList *list);

static bool is_one_of(Span word, const char *const *words)
{
    for (; *words; words++)
        if (span_equal_nocase(word, span_of(*words)))
            return true;
    return false;
}

static void read_url(G_GNUC_UNUSED const Node *element, Span value, ResourceList *list)
{
    resource_list_add(list, value);
}

static void read_srcset(G_GNUC_UNUSED const Node *element, Span value, ResourceList *list)
{
    for (Span url; (url = srcset_next(&value)).data;)
        resource_list_add(list, url);
}

/* Only url( and image-set( load anything, though an escape may spell them. A drawing has thousands
 * of styles such as "fill:rgb(0,0,0)", which this spares the tokenizer. */
static bool may_load(Span style)
{
    for (size_t i = 0; i + 1 < style.length; i++) {
        const char letter = (char)(style.data[i] | 0x20);
        if (style.data[i] == '\\' || (style.data[i + 1] == '(' && (letter == 'l' || letter == 't')))
            return true;
    }
    return false;
}

static void read_style(G_GNUC_UNUSED const Node *element, Span value, ResourceList *list)
{
    if (may_load(value))
        css_find_resources(value, list);
}

/* Scripts give data- attributes any meaning that they like. data-bg="dark" is no URL, and neither
 * is a pattern such as data-src="/photo_{width}.jpg". */
static bool looks_like_url(Span value)
{
    return (span_contains(value, "/") || span_contains(value, ".")) && !span_contains(value, "{");
}

static void read_lazy_url(const Node *element, Span value, ResourceList *list)
{
    const bool is_css = span_contains(value, "url(") || span_has_suffix(value, SPAN(")"));
    if (is_css)
        read_style(element, value, list);
    else if (looks_like_url(value))
        resource_list_add(list, value);
}

static void read_lazy_srcset(const Node *element, Span value, ResourceList *list)
{
    if (looks_like_url(value))
        read_srcset(element, value, list);
}

static void read_social_card(const Node *meta, Span value, ResourceList *list)
{
    static const char *const names[] = {
        "og:image",
        "og:image:url",
        "og:image:secure_url",
        "twitter:image",
        "twitter:image:src",
        "msapplication-tileimage",
        NULL,
    };
    if (is_one_of(span_trim(node_attribute(meta, SPAN("property"))), names) ||
        is_one_of(span_trim(node_attribute(meta, SPAN("name"))), names))
        resource_list_add(list, value);
}

static void read_rare_icon(const Node *link, Span value, ResourceList *list)
{
    static const char *const rels[] = {"mask-icon", "apple-touch-icon-precomposed",
                                       "apple-touch-startup-image", "image_src", NULL};
    if (is_one_of(span_trim(node_attribute(link, SPAN("rel"))), rels))
        resource_list_add(list, value);
}

#define MEDIA "img source video audio"
#define SVG_USERS "image use feimage"

/* Every attribute of a page is compared with every row, so the lengths are worked out here. */
#define SOURCE(attribute, elements, read)                                                          \
    {                                                                                              \
        {attribute, sizeof(attribute) - 1}, elements, read                                         \
    }

static const struct {
    Span attribute;
    const char *elements; /* NULL for any */
    ReadValue *read;
} sources[] = {
    SOURCE("style", NULL, read_style),
    SOURCE("background", "body table tr td th", read_url),
    SOURCE("href", SVG_USERS, read_url),
    SOURCE("xlink:href", SVG_USERS, read_url),
    SOURCE("href", "link", read_rare_icon),
    SOURCE("imagesrcset", "link", read_srcset),
    SOURCE("content", "meta", read_social_card),
    SOURCE("data-src", MEDIA, read_lazy_url),
    SOURCE("data-lazy-src", MEDIA, read_lazy_url),
    SOURCE("data-lazy", MEDIA, read_lazy_url),
    SOURCE("data-original", MEDIA, read_lazy_url),
    SOURCE("data-poster", MEDIA, read_lazy_url),
    SOURCE("data-srcset", MEDIA, read_lazy_srcset),
    SOURCE("data-lazy-srcset", MEDIA, read_lazy_srcset),
    SOURCE("data-bg", NULL, read_lazy_url),
    SOURCE("data-background-image", NULL, read_lazy_url),
};

static void read_attribute(const Node *element, const NodeAttribute *attribute, ResourceList *list)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        if (span_equal(attribute->name, sources[i].attribute) &&
            (!sources[i].elements || field_has_word(span_of(sources[i].elements), element->name)))
            sources[i].read(element, attribute->value, list);
}

/* A browser ignores <style type="text/less">. */
static bool holds_css(const Node *element)
{
    if (!node_is_named(element, SPAN("style")))
        return false;
    const Span type = node_attribute(element, SPAN("type"));
    return type.length == 0 || span_equal_nocase(type, SPAN("text/css"));
}

/* The recursion is bounded by DOCUMENT_MAX_DEPTH. */
static void read_element(const Node *element, Region region, ResourceList *list)
{
    elements_region((Tag)element->tag, node_attribute(element, SPAN("role")), &region);
    list->region = region;
    for (uint32_t i = 0; i < element->attribute_count; i++)
        read_attribute(element, &element->attributes[i], list);
    for (const Node *child = element->first_child; child; child = child->next) {
        if (!child->is_text)
            read_element(child, region, list);
        else if (holds_css(element))
            css_find_resources(child->text, list);
    }
}

void page_find_resources(const Document *document, ResourceList *list)
{
    read_element(document->root, REGION_CONTENT, list);
}

void page_find_script_resources(const Document *document, Span origin, ResourceList *list)
{
    list->region = REGION_CONTENT;
    for (const Node *node = document->root; node; node = node_following(node, document->root))
        if (node->is_text && node_is_named(node->parent, SPAN("script")))
            script_find_resources(node->text, origin, list);
}
