/* Keeps the anchors of pages and the links to them, with --check fragments. The view
 * broken_fragments matches the two, since a link's target may be fetched long after its source. */
#include "base/hash.h"
#include "base/memo.h"
#include "crawl/readers/reader.h"
#include "store/readers/page_fragments.h"
#include "web/route.h"
#include "web/url_resolver.h"

/* For the links of one page, each of which may repeat a long base URL. */
#define MAX_BYTES ((size_t)32 << 20)
#define BYTES_PER_CHANGE 1024

typedef struct {
    const Link *link;
    Span reference; /* before the '#', or before the second one if the first begins a route */
    Span fragment;  /* after it */
    uint64_t key;   /* of the reference */
} FragmentLink;

typedef struct {
    const Settings *settings;
    UrlResolver resolver;
    GArray *links;       /* of FragmentLink */
    GHashTable *anchors; /* the hashes of the page's own */
    GString *json;
    GString *buffer;
    GString *target;
} State;

static bool is_on(const Settings *settings)
{
    return settings->check & CHECK_FRAGMENTS;
}

static void *start(const Settings *settings, G_GNUC_UNUSED Db *db)
{
    State *state = g_new(State, 1);
    *state = (State){
        .settings = settings,
        .resolver = url_resolver_new(
            (ParamRules){.strip = settings->strip_params, .keep = settings->keep_params}),
        .links = g_array_new(FALSE, FALSE, sizeof(FragmentLink)),
        .anchors = g_hash_table_new(NULL, NULL),
        .json = g_string_new(NULL),
        .buffer = g_string_new(NULL),
        .target = g_string_new(NULL),
    };
    return state;
}

static void stop(void *data)
{
    State *state = data;
    url_resolver_clear(&state->resolver);
    g_array_unref(state->links);
    g_hash_table_unref(state->anchors);
    g_string_free(state->json, TRUE);
    g_string_free(state->buffer, TRUE);
    g_string_free(state->target, TRUE);
    g_free(state);
}

static gpointer hash_of(Span name)
{
    return GSIZE_TO_POINTER(memo_key(name, hash_secret()));
}

static void list_links(const State *state, const HtmlPage *html)
{
    GArray *links = state->links;
    g_array_set_size(links, 0);
    for (size_t i = 0; i < html->link_count; i++) {
        FragmentLink found = {.link = &html->links[i], .fragment = html->links[i].href};
        found.reference = span_cut(&found.fragment, '#');
        if (settings_route_of(state->settings, found.link->href).data)
            found.reference.length += 1 + span_cut(&found.fragment, '#').length;
        if (found.link->kind != LINK_A || found.fragment.length == 0)
            continue;
        found.key = memo_key(found.reference, hash_secret());
        g_array_append_val(links, found);
    }
}

static void add_anchor(const State *state, Span name)
{
    if (name.length > 0 && g_hash_table_add(state->anchors, hash_of(name)))
        page_anchors_add(state->json, name);
}

static void add_anchors(const State *state, const Node *root)
{
    for (const Node *node = root; node; node = node_following(node, root)) {
        if (node->attribute_count == 0)
            continue;
        add_anchor(state, node_attribute(node, SPAN("id")));
        if (node->tag == TAG_A)
            add_anchor(state, node_attribute(node, SPAN("name")));
    }
}

static int by_reference(gconstpointer first, gconstpointer second)
{
    const FragmentLink *a = first;
    const FragmentLink *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

static bool has_anchor(const State *state, const Fragment *fragment)
{
    return g_hash_table_contains(state->anchors, hash_of(fragment->decoded)) ||
           g_hash_table_contains(state->anchors, hash_of(fragment->encoded));
}

/* On the page /#/guide, "#usage" is a place in that page and not in the start page. */
static Url with_route(const State *state, const Url *page, const Url *target, Span reference)
{
    const Span route =
        settings_route_of(state->settings, reference.length > 0 ? reference : page->text);
    return span_equal(target->origin, page->origin) ? route_join(target, route, state->target)
                                                    : *target;
}

/* The links share one reference. "faq.html #fees" keeps its space, so the '#' is resolved too. */
static void add_links(const State *state, const Url *page, const FragmentLink *links, guint count)
{
    Url target;
    const Span reference = {links->reference.data, links->reference.length + 1};
    if (!url_resolver_resolve(&state->resolver, reference, &target))
        return;
    target = with_route(state, page, &target, links->reference);
    const bool is_own = span_equal(target.text, page->text);
    bool is_first = true;
    for (const FragmentLink *link = links; link < links + count; link++) {
        Fragment fragment;
        if (!fragment_read(link->fragment, state->buffer, &fragment) ||
            (is_own && has_anchor(state, &fragment)))
            continue;
        if (is_first)
            page_fragments_add_target(state->json, target.text);
        is_first = false;
        page_fragments_add_link(state->json, &fragment, link->link->anchor);
    }
}

/* Returns whether all were added. */
static bool add_all_links(const State *state, const Url *page)
{
    g_array_sort(state->links, by_reference);
    const FragmentLink *links = (const FragmentLink *)(void *)state->links->data;
    for (guint first = 0, end = 0; first < state->links->len; first = end) {
        if (state->json->len > MAX_BYTES)
            return false;
        while (end < state->links->len && links[end].key == links[first].key)
            end++;
        add_links(state, page, links + first, end - first);
    }
    return true;
}

static void read_fragments(void *data, Db *db, const ReaderPage *page, ReaderOutput *output)
{
    State *state = data;
    state->resolver.base = page->base;
    state->resolver.charset = page->html->charset;
    g_hash_table_remove_all(state->anchors);
    list_links(state, page->html);

    g_string_truncate(state->json, 0);
    add_anchors(state, page->document->root);
    page_anchors_write(db, page->id, state->json);
    output->changes += (int64_t)(state->json->len / BYTES_PER_CHANGE);

    g_string_truncate(state->json, 0);
    if (!add_all_links(state, page->url))
        output->cut = REASON_TRUNCATED;
    page_fragments_write(db, page->id, state->json);
    output->changes += (int64_t)(state->json->len / BYTES_PER_CHANGE);
}

const PageReader fragments_reader = {
    .name = "fragments",
    .is_on = is_on,
    .needs_document = true,
    .start = start,
    .stop = stop,
    .read = read_fragments,
};
