#include "web/selector/field.h"

#include "base/error.h"
#include "web/html/visible_text.h"

/* The strict form tells "price=.price" from a selector that was given alone, "a[rel=next]". */
static bool parse_name(Span *rest, ExtractField *field, GError **error)
{
    field->name = span_dup(span_trim(span_cut(rest, '=')));
    if (!rest->data || !g_utf8_validate(field->name, -1, NULL) ||
        !g_regex_match_simple("^[\\w][\\w\\pM .:-]*$", field->name, 0, 0))
        return error_usage(error, "expected NAME=SELECTOR, as in 'price=.product .price'");
    return strlen(field->name) <= EXTRACT_MAX_NAME ||
           error_usage(error, "a name may have %d bytes at most", EXTRACT_MAX_NAME);
}

/* `rest` is empty, or starts with the '@'. */
static bool parse_attribute(Span rest, ExtractField *field, GError **error)
{
    if (rest.length == 0)
        return true;
    const Span name = span_trim(span_slice(rest, 1, rest.length));
    field->attribute = g_ascii_strdown(name.data, (gssize)name.length);
    return (name.length > 0 && !strpbrk(field->attribute, " \t\r\n,/=>\"'")) ||
           error_usage(error, "expected the name of one attribute after '@', at the very end");
}

ExtractField *extract_field_parse(const char *definition, GError **error)
{
    g_autoptr(ExtractField) field = g_new0(ExtractField, 1);
    field->definition = g_strdup(definition);
    Span rest = span_of(definition);
    if (!parse_name(&rest, field, error))
        return NULL;
    field->selector = selector_parse(&rest, error);
    if (field->selector && parse_attribute(rest, field, error))
        return g_steal_pointer(&field);
    g_prefix_error(error, "%s: ", field->name);
    return NULL;
}

void extract_field_free(ExtractField *field)
{
    g_free(field->definition);
    g_free(field->name);
    selector_free(field->selector);
    g_free(field->attribute);
    g_free(field);
}

static size_t size_of(const Node *element)
{
    size_t size = 0;
    for (const Node *node = element; node; node = node_following(node, element))
        size += 1 + (node->is_text ? node->text.length : 0);
    return size;
}

Span extract_field_value(const ExtractField *field, const Node *match, GString *buffer,
                         size_t *work)
{
    if (field->attribute) {
        const Span value = node_attribute(match, span_of(field->attribute));
        *work += value.length;
        return value;
    }
    *work += size_of(match);
    /* Who selects a script or the title wants its text, though a browser does not show it. */
    if (tag_is(match->tag, IS_RAW) && match->first_child && match->first_child->is_text)
        return span_trim(match->first_child->text);
    visible_text(match, buffer, NULL);
    return span_of_string(buffer);
}
