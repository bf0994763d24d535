#include "web/html/link_lines.h"

#include "base/hash.h"
#include "web/url_resolver.h"

enum {
    /* These bound the work for one target on a page that names it thousands of times. */
    MAX_CANDIDATES = 32,
    MAX_TEXT_NODES = 64,
    /* A longer value is an embedded image or the like. */
    MAX_VALUE = 8192
};

struct LinkLines {
    Span source;
    GHashTable *elements; /* for each target, an array of the Nodes that name it */
};

/* Takes `key`. */
static void add_element(const LinkLines *lines, char *key, const Node *node)
{
    GPtrArray *nodes = g_hash_table_lookup(lines->elements, key);
    if (nodes) {
        g_free(key);
    } else {
        nodes = g_ptr_array_new();
        g_hash_table_insert(lines->elements, key, nodes);
    }
    if (nodes->len < MAX_CANDIDATES)
        g_ptr_array_add(nodes, (gpointer)node);
}

static bool holds_url(Span attribute)
{
    return span_has_suffix(attribute, SPAN("href")) || span_has_suffix(attribute, SPAN("src")) ||
           span_equal(attribute, SPAN("action")) || span_equal(attribute, SPAN("poster")) ||
           span_equal(attribute, SPAN("data"));
}

/* Fragments are compared without their escapes, so "#caf%C3%A9" is found by either spelling. */
static char *key_of(Span url, Span fragment)
{
    if (!fragment.data)
        return span_dup(url);
    g_autofree char *written = span_dup(fragment);
    g_autofree char *plain = g_uri_unescape_string(written, NULL);
    return g_strdup_printf("%.*s#%s", SPAN_ARGS(url), plain ? plain : written);
}

static void add_reference(const LinkLines *lines, const Node *node, Span value,
                          const UrlResolver *resolver)
{
    Span fragment = value;
    const Span written = span_cut(&fragment, '#');
    Url url;
    const Span target = url_resolver_resolve(resolver, value, &url) ? url.text : written;
    add_element(lines, span_dup(target), node);
    if (fragment.data)
        add_element(lines, key_of(target, fragment), node);
}

static void add_page(const LinkLines *lines, const HtmlPage *page, const Url *url, ParamRules rules)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    UrlResolver resolver = url_resolver_new(rules);
    resolver.base = html_base_url(page, url, buffer);
    resolver.charset = page->charset;
    const Node *root = page->document->root;
    for (const Node *node = root; node; node = node_following(node, root))
        for (uint32_t i = 0; i < node->attribute_count; i++) {
            const NodeAttribute *attribute = &node->attributes[i];
            if (holds_url(attribute->name) && attribute->value.length <= MAX_VALUE)
                add_reference(lines, node, span_trim(attribute->value), &resolver);
        }
    url_resolver_clear(&resolver);
}

LinkLines *link_lines_new(Span source, const HtmlPage *page, const Url *url, ParamRules rules)
{
    LinkLines *lines = g_new(LinkLines, 1);
    *lines = (LinkLines){source, g_hash_table_new_full(hash_string, g_str_equal, g_free,
                                                       (GDestroyNotify)g_ptr_array_unref)};
    if (page && page->document)
        add_page(lines, page, url, rules);
    return lines;
}

void link_lines_free(LinkLines *lines)
{
    g_hash_table_unref(lines->elements);
    g_free(lines);
}

static void append_without_spaces(GString *out, Span text)
{
    for (size_t i = 0; i < MIN(text.length, HTML_MAX_PHRASE); i++)
        if (!g_ascii_isspace(text.data[i]))
            g_string_append_c(out, text.data[i]);
}

static bool is_quoted_in(const Node *element, const char *hint)
{
    g_autoptr(GString) quoted = g_string_new("\"");
    const Node *node = element;
    for (int count = 0; node && count < MAX_TEXT_NODES; count++) {
        append_without_spaces(quoted, node->is_text ? node->text : (Span){0});
        node = node_following(node, element);
    }
    return strstr(hint, g_string_append_c(quoted, '"')->str) != NULL;
}

static uint32_t choose_line(const GPtrArray *nodes, const char *hint)
{
    g_autoptr(GString) packed = g_string_new(NULL);
    append_without_spaces(packed, span_of(hint));
    for (guint i = 0; i < nodes->len; i++)
        if (is_quoted_in(nodes->pdata[i], packed->str))
            return ((const Node *)nodes->pdata[i])->line;
    return ((const Node *)nodes->pdata[0])->line;
}

static uint32_t line_at(Span source, const char *place)
{
    uint32_t line = 1;
    for (const char *c = source.data; (c = memchr(c, '\n', (size_t)(place - c))); c++)
        line++;
    return line;
}

/* A URL in a srcset, a style or a stylesheet is found by its file's name, as a whole word. */
static uint32_t search_source(Span source, Span target)
{
    const Span path = span_cut(&target, '?');
    const char *slash = memrchr(path.data, '/', path.length);
    const Span name = span_slice(path, slash ? (size_t)(slash - path.data) + 1 : 0, path.length);
    if (!memchr(name.data, '.', name.length))
        return 0;
    const char *end = source.data + source.length;
    for (const char *at = source.data;
         (at = memmem(at, (size_t)(end - at), name.data, name.length)); at += name.length) {
        const bool starts = at == source.data || strchr("/\"'(=, \t\n", at[-1]);
        if (starts && (at + name.length == end || !g_ascii_isalnum(at[name.length])))
            return line_at(source, at);
    }
    return 0;
}

uint32_t link_lines_find(const LinkLines *lines, const char *target, const char *hint)
{
    Span fragment = span_of(target);
    const Span url = span_cut(&fragment, '#');
    g_autofree char *key = key_of(url, fragment);
    const GPtrArray *nodes = g_hash_table_lookup(lines->elements, key);
    return nodes ? choose_line(nodes, hint) : search_source(lines->source, url);
}
