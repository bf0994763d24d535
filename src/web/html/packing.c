/* Each struct is copied as it is, and what it points to follows it. Unpacking goes through the
 * bytes in the same order and corrects the pointers, so most functions serve both directions. */
#include "web/html/packing.h"

#include "web/html/builder.h"

typedef struct {
    GString *packed; /* NULL while unpacking */
    char *next;      /* NULL while packing */
} Cursor;

/* Packs `size` bytes and returns `data`, or unpacks them and returns where they are. */
static void *carry(Cursor *cursor, const void *data, size_t size)
{
    const size_t filler = -size % sizeof(uint64_t);
    if (!cursor->packed) {
        cursor->next += size + filler;
        return cursor->next - size - filler;
    }
    GString *packed = cursor->packed;
    bytes_reserve(packed, size + sizeof(uint64_t));
    if (data)
        memcpy(packed->str + packed->len, data, size);
    memset(packed->str + packed->len + size, 0, sizeof(uint64_t));
    packed->len += size + filler;
    return (void *)data;
}

static void carry_span(Cursor *cursor, Span *span)
{
    if (span->data)
        span->data = carry(cursor, span->data, span->length);
}

static void carry_facts(Cursor *cursor, HtmlPage *page)
{
    Span *const spans[] = {&page->title, &page->base,          &page->text,
                           &page->prose, &page->hub_links.hub, &page->hub_links.self};
    for (size_t i = 0; i < G_N_ELEMENTS(spans); i++)
        carry_span(cursor, spans[i]);

    Link *links = carry(cursor, page->links, page->link_count * sizeof *links);
    page->links = links;
    for (size_t i = 0; i < page->link_count; i++) {
        carry_span(cursor, &links[i].href);
        carry_span(cursor, &links[i].anchor);
        carry_span(cursor, &links[i].rel);
        carry_span(cursor, &links[i].type);
    }

    Span *images = carry(cursor, page->images, page->image_count * sizeof *images);
    page->images = images;
    for (size_t i = 0; i < page->image_count; i++)
        carry_span(cursor, &images[i]);
}

static void carry_strings(Cursor *cursor, Node *node)
{
    carry_span(cursor, &node->name);
    NodeAttribute *attributes =
        carry(cursor, node->attributes, node->attribute_count * sizeof *attributes);
    node->attributes = attributes;
    for (uint32_t i = 0; i < node->attribute_count; i++) {
        carry_span(cursor, &attributes[i].name);
        carry_span(cursor, &attributes[i].value);
    }
}

/* Nodes are packed in document order, each with its parent's index in place of its own. */
static void pack_document(Cursor *cursor, const Document *document)
{
    carry(cursor, document, sizeof *document);
    for (const Node *node = document->root; node; node = node_following(node, document->root)) {
        Node copy = *node;
        copy.index = node->parent ? node->parent->index : 0;
        copy.first_child = copy.last_child = NULL;
        carry_strings(cursor, carry(cursor, &copy, sizeof copy));
    }
}

static const Document *unpack_document(Cursor *cursor)
{
    Document *document = carry(cursor, NULL, sizeof *document);
    Node *latest = carry(cursor, NULL, sizeof *latest);
    carry_strings(cursor, latest);
    document->root = latest;
    for (uint32_t index = 1; index < document->node_count; index++) {
        Node *node = carry(cursor, NULL, sizeof *node);
        carry_strings(cursor, node);
        while (latest->index != node->index)
            latest = latest->parent;
        node_insert(latest, node, NULL);
        node->index = index;
        latest = node;
    }
    return document;
}

void html_pack(const HtmlPage *page, GString *packed)
{
    Cursor cursor = {.packed = packed};
    HtmlPage copy = *page;
    carry_facts(&cursor, carry(&cursor, &copy, sizeof copy));
    if (page->document)
        pack_document(&cursor, page->document);
}

const HtmlPage *html_unpack(GString *packed)
{
    bytes_padded(packed);
    Cursor cursor = {.next = packed->str};
    HtmlPage *page = carry(&cursor, NULL, sizeof *page);
    carry_facts(&cursor, page);
    if (page->document)
        page->document = unpack_document(&cursor);
    return page;
}
