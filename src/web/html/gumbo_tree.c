#include "web/html/gumbo_tree.h"

#include "web/html/bound.h"
#include "web/html/escaping.h"

/* The strings are the arena's, and each is visited once, so they may be changed in place. */
static Span copy_text(Builder *builder, const char *text)
{
    return builder_copy(builder, escaping_undo((char *)text));
}

/* After a repeated attribute without a value, gumbo joins that name to the next one: <a b b href=x>
 * gets "bhref". The true name is the last word of what it took from the source. */
static Span name_of_attribute(const GumboAttribute *attribute)
{
    const Span source = {attribute->original_name.data, attribute->original_name.length};
    const Span name = span_of(attribute->name);
    size_t start = source.length;
    while (start > 0 && source.data[start - 1] != '/' && !byte_is_space(source.data[start - 1]))
        start--;
    const Span word = span_slice(source, start, source.length);
    /* gumbo also moves the prefix of "xlink:href" into a namespace. */
    if (attribute->attr_namespace != GUMBO_ATTR_NAMESPACE_NONE)
        return word;
    if (start > 0 && word.length > 0 && word.length < name.length)
        return span_slice(name, name.length - word.length, name.length);
    return name;
}

static void copy_attributes(Builder *builder, const GumboElement *element, Node *node)
{
    NodeAttribute *copies = builder_add_attributes(builder, node, element->attributes.length);
    for (unsigned i = 0; i < element->attributes.length; i++) {
        const GumboAttribute *attribute = element->attributes.data[i];
        copies[i].name = builder_copy_in_lower_case(builder, name_of_attribute(attribute));
        copies[i].value = copy_text(builder, attribute->value);
    }
    const bool has_tag = element->original_tag.length > 0;
    node->line = has_tag ? element->start_pos.line : 0;
}

/* gumbo keeps the name of an element that it does not know only in the source of its start tag. */
static Span name_of_element(Builder *builder, const GumboElement *element)
{
    if (element->tag != GUMBO_TAG_UNKNOWN)
        return span_of(gumbo_normalized_tagname(element->tag));
    Span tag = {element->original_tag.data, element->original_tag.length};
    while (span_has_prefix(tag, SPAN("</>")))
        tag = span_slice(tag, strlen("</>"), tag.length);
    size_t end = 1;
    while (end < tag.length && !byte_ends_name(tag.data[end]))
        end++;
    g_autofree char *name = g_utf8_make_valid(tag.data + 1, (gssize)end - 1); /* for a NUL */
    return builder_copy_in_lower_case(builder, span_of(name));
}

static Namespace namespace_of(const GumboElement *element)
{
    if (element->tag_namespace == GUMBO_NAMESPACE_HTML)
        return NAMESPACE_HTML;
    return element->tag_namespace == GUMBO_NAMESPACE_SVG ? NAMESPACE_SVG : NAMESPACE_MATHML;
}

static Node *copy_element(Builder *builder, const GumboElement *element)
{
    const Span name = name_of_element(builder, element);
    Node *node = builder_element(builder, tag_named(name), namespace_of(element), name);
    copy_attributes(builder, element, node);
    return node;
}

typedef struct {
    const GumboVector *children;
    unsigned next_child;
} Level;

/* Without recursion: gumbo's tree may be a million levels deep. */
static void copy_tree(Builder *builder, const GumboElement *root)
{
    g_autoptr(GArray) ancestors = g_array_new(FALSE, FALSE, sizeof(Level));
    Level level = {.children = &root->children};
    Node *parent = builder->root;
    copy_attributes(builder, root, parent);
    while (!builder_is_full(builder)) {
        if (level.next_child == level.children->length) {
            if (ancestors->len == 0)
                return;
            level = g_array_index(ancestors, Level, ancestors->len - 1);
            g_array_set_size(ancestors, ancestors->len - 1);
            parent = parent->parent;
            continue;
        }
        const GumboNode *node = level.children->data[level.next_child++];
        if (node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE) {
            node_insert(parent, copy_element(builder, &node->v.element), NULL);
            parent = parent->last_child;
            g_array_append_val(ancestors, level);
            level = (Level){.children = &node->v.element.children};
        } else if (node->type != GUMBO_NODE_COMMENT) {
            const Span text = copy_text(builder, node->v.text.text);
            if (text.length > 0)
                node_insert(parent, builder_text(builder, text), NULL);
        }
    }
}

bool gumbo_tree_build(Arena *arena, Span utf8, Usec *time_left, Builder *builder)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    const GumboOutput *output = bound_parse(arena, escaping_apply(utf8, escaped), time_left);
    arena_trim(arena);
    copy_tree(builder, &output->root->v.element);
    const bool quirks = output->document->v.document.doc_type_quirks_mode == GUMBO_DOCTYPE_QUIRKS;
    arena_close(arena);
    return quirks;
}
