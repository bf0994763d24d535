#include "web/content/markup.h"

/* A cell with more text than this, in a table with no header cell, is a column of the page. */
#define LONGEST_DATA_CELL 1500

static const unsigned surroundings_by_tag[TAG_COUNT] = {
    [TAG_MAIN] = IN_MAIN,
    [TAG_ARTICLE] = IN_ARTICLE,
    [TAG_NAV] = IN_NAV,
    [TAG_HEADER] = IN_HEADER,
    [TAG_FOOTER] = IN_FOOTER,
    [TAG_ASIDE] = IN_ASIDE,
    [TAG_FORM] = IN_FORM,
    [TAG_NOSCRIPT] = IN_NOSCRIPT,
    [TAG_FIGURE] = IN_FIGURE,
    [TAG_BLOCKQUOTE] = IN_QUOTE,
    [TAG_LI] = IN_LIST,
    [TAG_DL] = IN_DEFINITIONS,
    [TAG_TABLE] = IN_TABLE,
    [TAG_PRE] = IN_CODE_BLOCK,
    [TAG_P] = IN_PARAGRAPH,
    [TAG_H1] = IN_H1,
    [TAG_H2] = IN_H2,
    [TAG_H3] = IN_LOWER_HEADING,
    [TAG_H4] = IN_LOWER_HEADING,
    [TAG_H5] = IN_LOWER_HEADING,
    [TAG_H6] = IN_LOWER_HEADING,
    [TAG_BUTTON] = IN_CONTROL,
    [TAG_LABEL] = IN_CONTROL,
    [TAG_STRONG] = IN_STRONG,
    [TAG_B] = IN_STRONG,
    [TAG_DETAILS] = IN_DETAILS,
};

static const bool left_out_by_tag[TAG_COUNT] = {
    [TAG_HEAD] = true,     [TAG_TITLE] = true,    [TAG_SCRIPT] = true, [TAG_STYLE] = true,
    [TAG_TEMPLATE] = true, [TAG_TEXTAREA] = true, [TAG_SELECT] = true, [TAG_OPTION] = true,
    [TAG_IFRAME] = true,   [TAG_NOEMBED] = true,  [TAG_AUDIO] = true,  [TAG_VIDEO] = true,
};

static const struct {
    const char *role;
    Surrounding surrounding;
} roles[] = {
    {"main", IN_MAIN},          {"article", IN_ARTICLE},
    {"navigation", IN_NAV},     {"menu", IN_NAV},
    {"menubar", IN_NAV},        {"banner", IN_HEADER},
    {"contentinfo", IN_FOOTER}, {"search", IN_FORM},
    {"dialog", IN_DIALOG},      {"complementary", IN_ASIDE},
    {"button", IN_CONTROL},     {"alertdialog", IN_DIALOG},
    {"note", IN_NOTE},          {"doc-footnote", IN_NOTE},
};

/* Style sheets commonly give these names to text for screen readers, and to line numbers. */
static const char *const unseen_classes[] = {
    "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text",
    "linenos", "lineno",          "line-number",    "katex-html",
};

Span markup_next_name(Span *rest)
{
    size_t start = 0;
    while (start < rest->length && g_ascii_isspace(rest->data[start]))
        start++;
    size_t end = start;
    while (end < rest->length && !g_ascii_isspace(rest->data[end]))
        end++;
    const Span name = span_slice(*rest, start, end);
    *rest = span_slice(*rest, end, rest->length);
    return name;
}

static bool has_unseen_class(Span classes)
{
    for (Span name; (name = markup_next_name(&classes)).length > 0;)
        for (size_t i = 0; i < G_N_ELEMENTS(unseen_classes); i++)
            if (name.data[0] == unseen_classes[i][0] &&
                span_equal(name, span_of(unseen_classes[i])))
                return true;
    return false;
}

static unsigned surroundings_by_role(Span role)
{
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (span_equal_nocase(role, span_of(roles[i].role)))
            return roles[i].surrounding;
    return 0;
}

static bool style_hides(Span style)
{
    while (style.data) {
        Span value = span_cut(&style, ';');
        const Span property = span_trim(span_cut(&value, ':'));
        value = span_trim(span_cut(&value, '!'));
        if (span_equal_nocase(property, SPAN("display")) && span_equal_nocase(value, SPAN("none")))
            return true;
    }
    return false;
}

static bool is_named(const Node *element)
{
    return node_attribute(element, SPAN("id")).data || node_attribute(element, SPAN("role")).data ||
           node_attribute(element, SPAN("aria-labelledby")).data;
}

static unsigned surroundings_by_attribute(const Node *element, const NodeAttribute *attribute)
{
    const Span name = attribute->name, value = attribute->value;
    if (span_equal(name, SPAN("href")) && element->tag == TAG_A)
        return IN_LINK | (span_has_prefix(value, SPAN("#")) ? IN_FRAGMENT_LINK : 0);
    if (span_equal(name, SPAN("role")))
        return surroundings_by_role(value);
    if (span_equal(name, SPAN("hidden")))
        return span_equal(value, SPAN("until-found")) ? IN_FOLDED : IN_HIDDEN;
    if (span_equal(name, SPAN("style")) && style_hides(value))
        return IN_HIDDEN;
    return 0;
}

/* The "¶" or "#" beside a heading, which links to that heading. */
static bool is_permalink(const Node *link)
{
    const Node *child = link->first_child;
    if (!child || !child->is_text || child->next)
        return false;
    const Span text = span_trim(child->text);
    return text.length > 0 && g_utf8_next_char(text.data) == text.data + text.length &&
           !g_unichar_isalnum(g_utf8_get_char(text.data));
}

static bool is_left_out(const Node *element, const Markup *markup)
{
    if (element->space != NAMESPACE_HTML)
        return element->space == NAMESPACE_SVG ||
               span_has_prefix(element->name, SPAN("annotation"));
    if (left_out_by_tag[element->tag] ||
        (markup->surroundings & IN_FRAGMENT_LINK && is_permalink(element)))
        return true;
    const bool is_phrase =
        element->tag != TAG_OTHER && !tag_is(element->tag, IS_BLOCK | IS_SPECIAL);
    const bool is_hidden = markup->surroundings & (IN_HIDDEN | IN_FOLDED);
    return (is_phrase && is_hidden) ||
           ((is_phrase || element->tag == TAG_TD) && has_unseen_class(markup->classes));
}

Markup markup_of(const Node *element)
{
    Markup markup = {.surroundings = surroundings_by_tag[element->tag]};
    if (node_is_named(element, SPAN("dialog")))
        markup.surroundings = IN_DIALOG;
    for (uint32_t i = element->attribute_count; i-- > 0;) {
        if (span_equal(element->attributes[i].name, SPAN("class")))
            markup.classes = element->attributes[i].value;
        else
            markup.surroundings |= surroundings_by_attribute(element, &element->attributes[i]);
    }
    if (markup.surroundings & IN_HIDDEN && is_named(element))
        markup.surroundings = (markup.surroundings & ~(unsigned)IN_HIDDEN) | IN_FOLDED;
    markup.is_left_out = is_left_out(element, &markup);
    return markup;
}

/* The walk ends at the first inner table, so no node is visited for two tables. */
bool markup_is_data_table(const Node *table)
{
    const Span role = node_attribute(table, SPAN("role"));
    if (span_equal_nocase(role, SPAN("presentation")) || span_equal_nocase(role, SPAN("none")))
        return false;
    size_t rows = 0, cells = 0, cell_length = 0;
    bool has_header = false, holds_sections = false;
    for (const Node *node = table->first_child; node; node = node_following(node, table)) {
        if (node->tag == TAG_TABLE)
            return false;
        const bool is_cell = node->tag == TAG_TD || node->tag == TAG_TH;
        rows += node->tag == TAG_TR;
        cells += is_cell;
        cell_length =
            is_cell ? 0 : cell_length + (node->is_text ? span_trim(node->text).length : 0);
        has_header |= node->tag == TAG_TH;
        holds_sections |= cell_length > LONGEST_DATA_CELL || tag_is(node->tag, IS_HEADING) ||
                          node->tag == TAG_PRE || node->tag == TAG_FORM;
    }
    return rows > 1 && (has_header || (cells > rows && !holds_sections));
}
