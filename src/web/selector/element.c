#include "web/selector/element.h"

/* The HTML standard has selectors compare the values of these in any case. */
static const char *const caseless_attributes[] = {
    "accept",     "accept-charset", "align",     "alink",    "axis",     "bgcolor", "charset",
    "checked",    "clear",          "codetype",  "color",    "compact",  "declare", "defer",
    "dir",        "direction",      "disabled",  "enctype",  "face",     "frame",   "hreflang",
    "http-equiv", "lang",           "language",  "link",     "media",    "method",  "multiple",
    "nohref",     "noresize",       "noshade",   "nowrap",   "readonly", "rel",     "rev",
    "rules",      "scope",          "scrolling", "selected", "shape",    "target",  "text",
    "type",       "valign",         "valuetype", "vlink",    NULL};

/* A value that a selector looks for. */
typedef struct {
    Span text;
    bool any_case;
} Wanted;

static bool stands_at(Span value, size_t start, Wanted wanted)
{
    if (start > value.length || wanted.text.length > value.length - start)
        return false;
    const Span part = span_slice(value, start, start + wanted.text.length);
    return wanted.any_case ? span_equal_nocase(part, wanted.text) : span_equal(part, wanted.text);
}

static bool equals(Span value, Wanted wanted)
{
    return value.length == wanted.text.length && stands_at(value, 0, wanted);
}

static bool has_word(Span value, Wanted wanted)
{
    for (size_t start = 0, end = 0; start < value.length; start = ++end) {
        while (end < value.length && !g_ascii_isspace(value.data[end]))
            end++;
        if (end > start && equals(span_slice(value, start, end), wanted))
            return true;
    }
    return false;
}

static bool contains(Span value, Wanted wanted)
{
    if (!wanted.any_case)
        return memmem(value.data, value.length, wanted.text.data, wanted.text.length) != NULL;
    g_autofree char *lower_value = g_ascii_strdown(value.data, (gssize)value.length);
    g_autofree char *lower_wanted = g_ascii_strdown(wanted.text.data, (gssize)wanted.text.length);
    return strstr(lower_value, lower_wanted) != NULL;
}

static bool compare(Span value, char comparison, Wanted wanted)
{
    const size_t length = wanted.text.length;
    const bool fits = length > 0 && length <= value.length;
    switch (comparison) {
    case '~':
        return has_word(value, wanted);
    case '|':
        return stands_at(value, 0, wanted) && (value.length == length || value.data[length] == '-');
    case '^':
        return fits && stands_at(value, 0, wanted);
    case '$':
        return fits && stands_at(value, value.length - length, wanted);
    case '*':
        return fits && contains(value, wanted);
    default:
        return equals(value, wanted);
    }
}

static bool attribute_matches(const Node *element, const Simple *simple)
{
    const Span value = node_attribute(element, span_of_string(simple->name));
    if (!value.data || !simple->comparison)
        return value.data != NULL;
    const bool any_case = simple->case_flag
                              ? simple->case_flag == 'i'
                              : element->space == NAMESPACE_HTML &&
                                    g_strv_contains(caseless_attributes, simple->name->str);
    return compare(value, simple->comparison, (Wanted){span_of_string(simple->value), any_case});
}

bool element_matches(const Node *element, const Simple *simple, bool quirks)
{
    switch (simple->kind) {
    case SIMPLE_TYPE:
        return span_equal(element->name, span_of_string(simple->name));
    case SIMPLE_ID:
        return equals(node_attribute(element, SPAN("id")),
                      (Wanted){span_of_string(simple->value), quirks});
    case SIMPLE_CLASS:
        return has_word(node_attribute(element, SPAN("class")),
                        (Wanted){span_of_string(simple->value), quirks});
    case SIMPLE_ROOT:
        return !element->parent;
    case SIMPLE_EMPTY:
        return !element->first_child;
    default:
        return attribute_matches(element, simple);
    }
}
