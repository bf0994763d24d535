#include "web/content/topic.h"

static unsigned bit_of(Term term)
{
    return (unsigned)(term_hash(term) >> (64 - 12));
}

static void add_words(TermSet *set, Span text)
{
    Terms terms;
    terms_of_text(text, &terms);
    for (unsigned i = 0; i < terms.count; i++) {
        const unsigned bit = bit_of(terms.terms[i]);
        if (terms.terms[i] >> 24) /* four letters or more */
            set->bits[bit / 64] |= UINT64_C(1) << bit % 64;
    }
}

static void read_meta(const Node *meta, Topic *topic)
{
    const Span property = node_attribute(meta, SPAN("property"));
    const Span name = property.data ? property : node_attribute(meta, SPAN("name"));
    const Span content = node_attribute(meta, SPAN("content"));
    if (span_equal_nocase(name, SPAN("og:type"))) {
        topic->is_article |= span_equal_nocase(content, SPAN("article"));
        topic->is_product |= span_equal_nocase(content, SPAN("product"));
    } else if (span_equal_nocase(name, SPAN("description")) ||
               span_equal(name, SPAN("og:description"))) {
        add_words(&topic->description, content);
    }
}

/* A list of products names that type too, but never first. */
static void read_script(const Node *script, Topic *topic)
{
    if (!script->first_child ||
        !span_equal(node_attribute(script, SPAN("type")), SPAN("application/ld+json")))
        return;
    Span start = script->first_child->text;
    start.length = MIN(start.length, 200);
    topic->is_product |= span_contains(start, "\"Product") && !span_contains(start, "ItemList");
}

void topic_of(const Node *root, Span title, Topic *topic)
{
    *topic = (Topic){0};
    add_words(&topic->title, title);
    for (const Node *node = root; node; node = node_following(node, root)) {
        if (node->tag == TAG_META)
            read_meta(node, topic);
        else if (node->tag == TAG_SCRIPT)
            read_script(node, topic);
    }
}

unsigned topic_shared_terms(const TermSet *known, const Terms *terms)
{
    unsigned shared = 0;
    for (unsigned i = 0; i < terms->count; i++) {
        const unsigned bit = bit_of(terms->terms[i]);
        shared += known->bits[bit / 64] >> bit % 64 & 1;
    }
    return shared;
}
