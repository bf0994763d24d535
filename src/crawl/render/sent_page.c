#include "crawl/render/sent_page.h"

#include "base/hash.h"
#include "web/fields.h"
#include "web/resources/page.h"
#include "web/route.h"

enum {
    /* Less new text than this is a date, a counter or a button. */
    LEAST_NEW_TEXT = 100,
    /* Each link may repeat a long base. */
    MAX_TARGET_BYTES = 64 << 20,
};

/* The scratch space for resolving the links of one page. */
typedef struct {
    Url base;
    const Charset *charset;
    GString *base_text;
    GString *target;
} LinkResolver;

struct SentPage {
    const Url *url;
    GHashTable *targets;
    size_t text_length;
    char *title;
    char *canonical;
    const char *robots;
    bool has_resources; /* those that its CSS and the like name are among the targets */
    GString *script_links;
};

static LinkResolver link_resolver_new(const Url *url, const HtmlPage *page)
{
    LinkResolver resolver = {
        .charset = page->charset, .base_text = g_string_new(NULL), .target = g_string_new(NULL)};
    resolver.base = html_base_url(page, url, resolver.base_text);
    return resolver;
}

static void link_resolver_clear(LinkResolver *resolver)
{
    g_string_free(resolver->base_text, TRUE);
    g_string_free(resolver->target, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LinkResolver, link_resolver_clear)

/* NULL if it is no http or https URL, and so is not stored. */
static const char *target_of(LinkResolver *resolver, const Link *link)
{
    Url target;
    if (!url_parse(link->href, &resolver->base, resolver->charset, resolver->target, &target))
        return NULL;
    route_attach(route_of(link->href), resolver->target, &target);
    return target.text.data;
}

static char *canonical_of(const Url *url, const HtmlPage *page)
{
    g_auto(LinkResolver) resolver = link_resolver_new(url, page);
    const char *target = NULL;
    for (size_t i = 0; i < page->link_count && !target; i++)
        if (page->links[i].kind == LINK_CANONICAL)
            target = target_of(&resolver, &page->links[i]);
    return g_strdup(target ? target : "");
}

static const char *robots_of(const HtmlPage *page)
{
    static const char *const words[] = {"", "noindex", "nofollow", "noindex, nofollow"};
    return words[page->directives.noindex + 2 * page->directives.nofollow];
}

static void add_targets(SentPage *sent, LinkResolver *resolver, const Link *links, size_t count)
{
    size_t bytes = 0;
    for (size_t i = 0; i < count && bytes < MAX_TARGET_BYTES; i++) {
        const char *target = target_of(resolver, &links[i]);
        if (target && g_hash_table_add(sent->targets, g_strdup(target)))
            bytes += resolver->target->len;
    }
}

SentPage *sent_page_new(const Url *url, const HtmlPage *page, bool has_resources)
{
    SentPage *sent = g_new(SentPage, 1);
    *sent = (SentPage){
        .url = url,
        .targets = g_hash_table_new_full(hash_string, g_str_equal, g_free, NULL),
        .text_length = page->text.length,
        .title = page->title.data ? span_dup(page->title) : g_strdup(""),
        .canonical = canonical_of(url, page),
        .robots = robots_of(page),
        .has_resources = has_resources,
        .script_links = g_string_new(NULL),
    };
    g_auto(LinkResolver) resolver = link_resolver_new(url, page);
    add_targets(sent, &resolver, page->links, page->link_count);
    if (sent->has_resources) {
        g_autoptr(ResourceList) list = resource_list_new();
        page_find_resources(page->document, list);
        add_targets(sent, &resolver, (const Link *)(void *)list->links->data, list->links->len);
    }
    return sent;
}

void sent_page_free(SentPage *sent)
{
    g_hash_table_unref(sent->targets);
    g_free(sent->title);
    g_free(sent->canonical);
    g_string_free(sent->script_links, TRUE);
    g_free(sent);
}

static void compare_head(const SentPage *sent, const HtmlPage *rendered, RenderFacts *facts)
{
    g_autofree char *canonical = canonical_of(sent->url, rendered);
    facts->sent_title = span_equal(span_of(sent->title), rendered->title) ? NULL : sent->title;
    facts->sent_canonical = g_str_equal(sent->canonical, canonical) ? NULL : sent->canonical;
    facts->sent_robots = g_str_equal(sent->robots, robots_of(rendered)) ? NULL : sent->robots;
}

static bool lacks_a_link(const SentPage *sent, const HtmlPage *rendered)
{
    g_auto(LinkResolver) resolver = link_resolver_new(sent->url, rendered);
    for (size_t i = 0; i < rendered->link_count; i++) {
        const Link *link = &rendered->links[i];
        const char *target = link->kind == LINK_ASSET ? NULL : target_of(&resolver, link);
        if (target && !g_str_equal(target, sent->url->text.data) &&
            !g_hash_table_contains(sent->targets, target))
            return true;
    }
    return false;
}

bool sent_page_lacks(const SentPage *sent, const HtmlPage *rendered)
{
    RenderFacts facts = {0};
    compare_head(sent, rendered, &facts);
    const size_t margin = MAX(sent->text_length / 10, LEAST_NEW_TEXT);
    return facts.sent_title || facts.sent_canonical || facts.sent_robots ||
           rendered->text.length > sent->text_length + margin || lacks_a_link(sent, rendered);
}

static void mark_header_link(const Link *link, void *user)
{
    SentPage *sent = user;
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url target;
    if (url_parse(link->href, sent->url, NULL, buffer, &target))
        g_string_append_c(sent->script_links, '0');
}

static void mark_links(SentPage *sent, LinkResolver *resolver, const Link *links, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *target = target_of(resolver, &links[i]);
        if (target)
            g_string_append_c(sent->script_links,
                              g_hash_table_contains(sent->targets, target) ? '0' : '1');
    }
}

/* Links are stored in this order: those of the headers, the parser's, then the assets reader's. */
void sent_page_compare(SentPage *sent, const Response *response, const HtmlPage *rendered,
                       RenderFacts *facts)
{
    compare_head(sent, rendered, facts);
    fields_links(response, mark_header_link, sent);
    g_auto(LinkResolver) resolver = link_resolver_new(sent->url, rendered);
    mark_links(sent, &resolver, rendered->links, rendered->link_count);
    if (sent->has_resources && rendered->document) {
        g_autoptr(ResourceList) list = resource_list_new();
        page_find_resources(rendered->document, list);
        mark_links(sent, &resolver, (const Link *)(void *)list->links->data, list->links->len);
    }
    facts->script_links = sent->script_links->str;
}
