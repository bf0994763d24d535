#include "web/html/tree.h"

#include "web/html/bound.h"
#include "web/html/escaping.h"

typedef struct {
    const GumboVector *children;
    unsigned next_child;
    bool reported; /* the extractor waits for its end */
} Level;

/* The strings are the arena's, and each is visited once, so they may be changed in place. */
static Span text_of(const char *text)
{
    return escaping_undo((char *)text);
}

/* After a repeated attribute without a value, gumbo joins that name to the next one. */
static Attribute named_in_source(const GumboAttribute *attribute)
{
    const char *end = attribute->original_name.data + attribute->original_name.length;
    const char *start = end;
    while (start > attribute->original_name.data && start[-1] != '/' && !byte_is_space(start[-1]))
        start--;
    Span name = span_of(attribute->name);
    const size_t length = (size_t)(end - start);
    if (name.length == 0)
        return ATTRIBUTE_OTHER;
    if (start > attribute->original_name.data && length > 0 && length < name.length)
        name = span_slice(name, name.length - length, name.length);
    return attribute_named(name);
}

static Attribute attribute_of(const GumboAttribute *attribute)
{
    const Attribute named = named_in_source(attribute);
    if (attribute->attr_namespace == GUMBO_ATTR_NAMESPACE_NONE)
        return named;
    /* gumbo moves the prefix of "xlink:href" into the namespace. */
    return named == ATTRIBUTE_HREF ? ATTRIBUTE_XLINK_HREF : ATTRIBUTE_OTHER;
}

static Namespace namespace_of(const GumboElement *element)
{
    if (element->tag_namespace == GUMBO_NAMESPACE_HTML)
        return NAMESPACE_HTML;
    return element->tag_namespace == GUMBO_NAMESPACE_SVG ? NAMESPACE_SVG : NAMESPACE_MATHML;
}

static Level open_element(const GumboElement *element, Extractor *extractor)
{
    Attributes attributes;
    attributes.present = 0;
    for (unsigned i = 0; i < element->attributes.length; i++) {
        const GumboAttribute *attribute = element->attributes.data[i];
        const Attribute name = attribute_of(attribute);
        if (name != ATTRIBUTE_OTHER)
            attributes_add(&attributes, name, text_of(attribute->value));
    }
    const Tag tag = tag_named(span_of(gumbo_normalized_tagname(element->tag)));
    return (Level){
        .children = &element->children,
        .reported = extractor_open(extractor, tag, namespace_of(element), &attributes),
    };
}

/* Without recursion: a tree may be a million levels deep. */
static void walk(const GumboNode *document, Extractor *extractor)
{
    g_autoptr(GArray) ancestors = g_array_new(FALSE, FALSE, sizeof(Level));
    Level level = {.children = &document->v.document.children};
    while (level.next_child < level.children->length || ancestors->len > 0) {
        if (level.next_child == level.children->length) {
            if (level.reported)
                extractor_close(extractor);
            level = g_array_index(ancestors, Level, ancestors->len - 1);
            g_array_set_size(ancestors, ancestors->len - 1);
            continue;
        }
        const GumboNode *node = level.children->data[level.next_child++];
        if (node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE) {
            g_array_append_val(ancestors, level);
            level = open_element(&node->v.element, extractor);
        } else if (node->type != GUMBO_NODE_COMMENT) {
            transcript_append(extractor_transcript(extractor), text_of(node->v.text.text));
        }
    }
}

bool tree_read(Arena *arena, Span utf8, Usec *time_left, Extractor *extractor)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    const GumboOutput *output = bound_parse(arena, escaping_apply(utf8, escaped), time_left);
    arena_trim(arena);
    if (output)
        walk(output->document, extractor);
    arena_close(arena);
    return output != NULL;
}
