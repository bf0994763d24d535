/* The state of the extractor, which extractor.c and elements.c share. */
#pragma once

#include "web/field_syntax.h"
#include "web/html/extractor.h"
#include "web/html/phrases.h"

#define NO_LINK UINT32_MAX

/* What holds inside an open element. Only elements that change something have a frame. */
typedef struct {
    size_t text_start; /* in the transcript */
    uint32_t link;     /* the innermost one around this point, or NO_LINK */
    Region region;
    bool hidden; /* its text is not shown */
    bool inert;  /* in a template, which is no part of the document */

    /* These describe the element itself, and are not inherited. */
    const Node *element; /* if a tree is being read */
    bool is_link;
    bool is_title;
} Frame;

/* Where the text of a link lies in the transcript, which may move until the page ends. */
typedef struct {
    size_t start;
    size_t end;
} Stretch;

struct Extractor {
    HtmlOptions options;
    Phrases phrases;
    Transcript transcript;
    GString *scratch;

    Frame *frames; /* the first stands for the document */
    size_t depth;  /* the index of the last */
    size_t frame_capacity;

    Link *links;
    Stretch *link_texts;
    size_t link_count;
    size_t link_capacity;
    bool too_many_links;

    Span title;
    GString *title_source;
    Span base;
    uint64_t images_digest;
    Span images[HTML_MAX_IMAGES];
    size_t image_count;
    HubLinks hub_links;
    Directives directives;
    const Charset *tentative_charset;
    const Charset *declared_charset;
};

static inline Frame *current(const Extractor *extractor)
{
    return &extractor->frames[extractor->depth];
}

static inline Span value_of(Extractor *extractor, const Attributes *attributes, Attribute attribute)
{
    return phrases_value(&extractor->phrases, attributes_get(attributes, attribute));
}

static inline Span words_of(Extractor *extractor, const Attributes *attributes, Attribute attribute)
{
    if (!attributes_have(attributes, attribute))
        return SPAN("");
    return phrases_collapsed_value(&extractor->phrases, attributes->values[attribute]);
}

/* NULL past the limit. */
static inline Link *add_link(Extractor *extractor, LinkKind kind, Span href, Span rel)
{
    if (extractor->link_count == extractor->link_capacity) {
        if (extractor->link_count == HTML_MAX_LINKS) {
            extractor->too_many_links = true;
            return NULL;
        }
        extractor->link_capacity = MIN(2 * extractor->link_capacity + 256, HTML_MAX_LINKS);
        extractor->links = g_renew(Link, extractor->links, extractor->link_capacity);
        extractor->link_texts = g_renew(Stretch, extractor->link_texts, extractor->link_capacity);
    }
    /* An href that could not be afforded must not pass for a link to the page itself. */
    if (extractor->phrases.exhausted)
        return NULL;
    extractor->link_texts[extractor->link_count] = (Stretch){0};
    Link *link = &extractor->links[extractor->link_count++];
    *link = (Link){
        .href = href,
        .anchor = SPAN(""),
        .rel = rel,
        .kind = kind,
        .region = current(extractor)->region,
        .nofollow = rel.length > 0 && field_has_word(rel, SPAN("nofollow")),
    };
    return link;
}

static inline Link *add_hyperlink(Extractor *extractor, const Attributes *attributes,
                                  Attribute href)
{
    return add_link(extractor, LINK_A, value_of(extractor, attributes, href),
                    words_of(extractor, attributes, ATTRIBUTE_REL));
}
