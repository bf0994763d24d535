/* Elements are recognised by their local name and their place, not by namespace, which real files
 * misspell, omit and leave unbound. An extension such as image:loc is told by its different
 * prefix. */
#include "web/sitemap_xml.h"

#include "web/date.h"
#include "web/xml_repair.h"

#include <expat.h>
#include <stdalign.h>

/* expat keeps every distinct name, and all of an unfinished tag or comment, without limit. */
#define PARSER_MAX_MEMORY ((size_t)4 * 1024 * 1024)

typedef struct {
    const char *root;
    const char *entry;
    unsigned entry_depth;
    const char *location;
    const char *date;
} Dialect;

static const Dialect dialects[] = {
    {"urlset", "url", 2, "loc", "lastmod"},  {"sitemapindex", "sitemap", 2, "loc", "lastmod"},
    {"rss", "item", 3, "link", "pubDate"},   {"RDF", "item", 2, "link", "date"},
    {"feed", "entry", 2, "link", "updated"},
};

typedef enum {
    FIELD_NONE,
    FIELD_LOCATION,
    FIELD_PERMALINK, /* an RSS guid, which stands in for a missing link */
    FIELD_DATE,
    FIELD_COUNT
} Field;

struct SitemapXml {
    XML_Parser parser;
    size_t parser_memory;
    XmlRepair repair;
    GString *repaired;
    SitemapEntryFn *on_entry;
    void *user;

    const Dialect *dialect; /* NULL until a known root */
    char *root_prefix;
    unsigned depth;
    bool closed;
    bool lost_entries;
    char *hub;
    char *self;

    char *entry_prefix; /* NULL outside an entry */
    Field field;        /* the one being read */
    GString *values[FIELD_COUNT];
};

/* expat's allocator gets no argument of ours, so the parser at work is noted here. */
static SitemapXml *working;

typedef struct {
    alignas(max_align_t) size_t size;
} BlockHeader;

static void *bounded_realloc(void *block, size_t size)
{
    BlockHeader *header = block ? (BlockHeader *)block - 1 : NULL;
    const size_t others = working->parser_memory - (header ? header->size : 0);
    if (size > PARSER_MAX_MEMORY - others)
        return NULL;
    header = g_realloc(header, sizeof *header + size);
    header->size = size;
    working->parser_memory = others + size;
    return header + 1;
}

static void *bounded_malloc(size_t size)
{
    return bounded_realloc(NULL, size);
}

static void bounded_free(void *block)
{
    if (!block)
        return;
    BlockHeader *header = (BlockHeader *)block - 1;
    working->parser_memory -= header->size;
    g_free(header);
}

static const char *local_name(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static bool is_named(const char *name, const char *local)
{
    return g_ascii_strcasecmp(local_name(name), local) == 0;
}

static Span prefix_of(const char *name)
{
    return (Span){name, (size_t)(local_name(name) - name)};
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

static void start_root(SitemapXml *xml, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(dialects); i++)
        if (is_named(name, dialects[i].root))
            xml->dialect = &dialects[i];
    xml->root_prefix = span_dup(prefix_of(name));
    if (!xml->dialect)
        XML_StopParser(xml->parser, XML_FALSE);
}

static Field field_named(const SitemapXml *xml, const char *name, const char **attributes)
{
    if (is_named(name, xml->dialect->date) || strcmp(name, "dc:date") == 0)
        return FIELD_DATE;
    if (!span_equal(prefix_of(name), span_of(xml->entry_prefix)) &&
        !span_equal(prefix_of(name), span_of(xml->root_prefix)))
        return FIELD_NONE;
    if (is_named(name, "guid"))
        return g_strcmp0(attribute(attributes, "isPermaLink"), "false") == 0 ? FIELD_NONE
                                                                             : FIELD_PERMALINK;
    const char *rel = attribute(attributes, "rel");
    return is_named(name, xml->dialect->location) && (!rel || strcmp(rel, "alternate") == 0)
               ? FIELD_LOCATION
               : FIELD_NONE;
}

/* A value may pass its limit by a byte, which marks it as too long. */
static void XMLCALL on_text(void *data, const char *text, int length)
{
    SitemapXml *xml = data;
    if (xml->field == FIELD_NONE)
        return;
    GString *value = xml->values[xml->field];
    for (; value->len == 0 && length > 0 && g_ascii_isspace(*text); length--)
        text++;
    const size_t room = SITEMAP_MAX_URL + 1 - value->len;
    g_string_append_len(value, text, (gssize)MIN((size_t)length, room));
}

/* Of repeated fields the first counts. */
static void start_field(SitemapXml *xml, const char *name, const char **attributes)
{
    const Field field = field_named(xml, name, attributes);
    xml->field = xml->values[field]->len == 0 ? field : FIELD_NONE;
    const char *href = attribute(attributes, "href");
    if (href && xml->field == FIELD_LOCATION) {
        on_text(xml, href, (int)strlen(href));
        xml->field = FIELD_NONE;
    }
}

/* An Atom link of the feed itself, which RSS borrows. */
static void read_feed_link(SitemapXml *xml, const char **attributes)
{
    const char *rel = attribute(attributes, "rel");
    const char *href = attribute(attributes, "href");
    if (!xml->hub && g_strcmp0(rel, "hub") == 0)
        xml->hub = g_strdup(href);
    if (!xml->self && g_strcmp0(rel, "self") == 0)
        xml->self = g_strdup(href);
}

static void report(SitemapXml *xml, const SitemapEntry *entry)
{
    xml->lost_entries |= entry->url.length > SITEMAP_MAX_URL;
    if (entry->url.length == 0 || entry->url.length > SITEMAP_MAX_URL)
        return;
    xml->on_entry(entry, xml->user);
    working = xml; /* the callback may have used another reader */
}

/* <xhtml:link rel="alternate" hreflang="de" href="/de/"/> names a translation of the entry. */
static bool is_translation(const SitemapXml *xml, const char *name, const char **attributes)
{
    const char *rel = attribute(attributes, "rel");
    return g_str_equal(xml->dialect->root, "urlset") && is_named(name, "link") && rel &&
           g_ascii_strcasecmp(rel, "alternate") == 0 && attribute(attributes, "hreflang");
}

static void start_child(SitemapXml *xml, const char *name, const char **attributes)
{
    if (is_translation(xml, name, attributes))
        report(xml, &(SitemapEntry){.url = span_trim(span_of(attribute(attributes, "href")))});
    else
        start_field(xml, name, attributes);
}

static void XMLCALL on_start(void *data, const char *name, const char **attributes)
{
    SitemapXml *xml = data;
    xml->field = FIELD_NONE;
    if (++xml->depth > SITEMAP_MAX_DEPTH)
        XML_StopParser(xml->parser, XML_FALSE);
    else if (!xml->dialect)
        start_root(xml, name);
    else if (xml->depth == xml->dialect->entry_depth && is_named(name, xml->dialect->entry))
        xml->entry_prefix = span_dup(prefix_of(name));
    else if (xml->entry_prefix && xml->depth == xml->dialect->entry_depth + 1)
        start_child(xml, name, attributes);
    else if (!xml->entry_prefix && is_named(name, "link"))
        read_feed_link(xml, attributes);
}

static void report_entry(SitemapXml *xml)
{
    Span url = span_of_string(xml->values[FIELD_LOCATION]);
    if (url.length == 0 && g_str_has_prefix(xml->values[FIELD_PERMALINK]->str, "http"))
        url = span_of_string(xml->values[FIELD_PERMALINK]);
    SitemapEntry entry = {
        .url = url.length > SITEMAP_MAX_URL ? url : span_trim(url),
        .sitemap = strcmp(xml->dialect->entry, "sitemap") == 0,
    };
    const Span date = span_of_string(xml->values[FIELD_DATE]);
    if (!date_parse_w3c(date, &entry.modified))
        date_parse_message(date, &entry.modified);
    report(xml, &entry);
}

static void XMLCALL on_end(void *data, G_GNUC_UNUSED const char *name)
{
    SitemapXml *xml = data;
    xml->field = FIELD_NONE;
    if (xml->entry_prefix && xml->depth == xml->dialect->entry_depth) {
        report_entry(xml);
        g_clear_pointer(&xml->entry_prefix, g_free);
        for (size_t i = 0; i < FIELD_COUNT; i++)
            g_string_truncate(xml->values[i], 0);
    }
    /* Caches and hosts append all sorts of things to a document. */
    if (--xml->depth == 0 && xml->dialect) {
        xml->closed = true;
        XML_StopParser(xml->parser, XML_FALSE);
    }
}

/* A DTD's default attributes are applied to every element, so a small file could take very long. */
static void XMLCALL on_attribute_declared(void *data, G_GNUC_UNUSED const char *element,
                                          G_GNUC_UNUSED const char *name,
                                          G_GNUC_UNUSED const char *type,
                                          G_GNUC_UNUSED const char *fallback,
                                          G_GNUC_UNUSED int required)
{
    SitemapXml *xml = data;
    xml->lost_entries = true;
    XML_StopParser(xml->parser, XML_FALSE);
}

SitemapXml *sitemap_xml_new(void)
{
    static const XML_Memory_Handling_Suite memory = {bounded_malloc, bounded_realloc, bounded_free};
    SitemapXml *xml = g_new0(SitemapXml, 1);
    xml->repaired = g_string_new(NULL);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        xml->values[i] = g_string_new(NULL);
    working = xml;
    /* Naming the encoding overrides the document's declaration. With no handler for external
     * entities, expat loads none. */
    xml->parser = XML_ParserCreate_MM("UTF-8", &memory, NULL);
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetAttlistDeclHandler(xml->parser, on_attribute_declared);
    return xml;
}

void sitemap_xml_free(SitemapXml *xml)
{
    if (!xml)
        return;
    working = xml;
    XML_ParserFree(xml->parser);
    working = NULL;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        g_string_free(xml->values[i], TRUE);
    g_string_free(xml->repaired, TRUE);
    g_free(xml->hub);
    g_free(xml->self);
    g_free(xml->root_prefix);
    g_free(xml->entry_prefix);
    g_free(xml);
}

bool sitemap_xml_feed(SitemapXml *xml, Span text, bool last, SitemapEntryFn *on_entry, void *user)
{
    xml->on_entry = on_entry;
    xml->user = user;
    xml_repair(&xml->repair, text, g_string_truncate(xml->repaired, 0));
    working = xml;
    if (XML_Parse(xml->parser, xml->repaired->str, (int)xml->repaired->len, last) == XML_STATUS_OK)
        return true;
    xml->lost_entries |= XML_GetErrorCode(xml->parser) == XML_ERROR_NO_MEMORY;
    return false;
}

HubLinks sitemap_xml_hub_links(const SitemapXml *xml)
{
    return (HubLinks){span_of(xml->hub), span_of(xml->self)};
}

bool sitemap_xml_has_root(const SitemapXml *xml)
{
    return xml->dialect != NULL;
}

bool sitemap_xml_incomplete(const SitemapXml *xml)
{
    return xml->lost_entries || (xml->dialect && !xml->closed);
}
