#include "web/on_page/accessible_name.h"

static bool is_label(const NodeAttribute *attribute)
{
    const Span name = attribute->name;
    return (span_equal(name, SPAN("alt")) || span_equal(name, SPAN("title")) ||
            span_equal(name, SPAN("aria-label")) || span_equal(name, SPAN("aria-labelledby"))) &&
           span_trim(attribute->value).length > 0;
}

static bool says_something(const Node *node)
{
    if (node->is_text)
        return span_trim(node->text).length > 0 && !node_is_named(node->parent, SPAN("style")) &&
               !node_is_named(node->parent, SPAN("script"));
    for (uint32_t i = 0; i < node->attribute_count; i++)
        if (is_label(&node->attributes[i]))
            return true;
    return false;
}

bool accessible_name_exists(const Node *element)
{
    for (const Node *node = element; node; node = node_following(node, element))
        if (says_something(node))
            return true;
    return false;
}

bool accessible_name_is_waived(const Node *element)
{
    const Span role = node_attribute(element, SPAN("role"));
    return node_attribute(element, SPAN("hidden")).data ||
           span_equal_nocase(node_attribute(element, SPAN("aria-hidden")), SPAN("true")) ||
           span_equal_nocase(role, SPAN("presentation")) || span_equal_nocase(role, SPAN("none"));
}
