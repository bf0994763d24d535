#include "web/html/visible_text.h"

#include "web/html/decoder.h"
#include "web/html/elements.h"

typedef struct {
    int64_t words;
    int64_t word_bytes;
    bool in_word;
} Counter;

/* Either `text` or `counter` is NULL. */
typedef struct {
    GString *text;
    Counter *counter;
    GString *prose;
    bool in_lines;
} Texts;

/* What the ancestors of a node say about it. */
typedef struct {
    Region region;
    bool in_link;
    bool keeps_spaces;
} Place;

static void trim_end(GString *text)
{
    if (text && text->len > 0 && byte_is_space(text->str[text->len - 1]))
        g_string_truncate(text, text->len - 1);
}

static void add_break(GString *text, char separator)
{
    trim_end(text);
    if (text && text->len > 0)
        g_string_append_c(text, separator);
}

static void count_text(Counter *counter, Span text)
{
    const char *end = text.data + text.length;
    for (const char *at = text.data; at < end; at += VECTOR_SIZE) {
        const uint32_t lanes = decoder_lanes(at, end);
        const uint32_t ink = decoder_ink(at) & ~vector_equal(at, '\f') & lanes;
        if (ink) {
            counter->words += __builtin_popcount(ink & ~(ink << 1 | counter->in_word));
            counter->word_bytes += __builtin_popcount(ink);
        }
        counter->in_word = ink > lanes >> 1;
    }
}

static void add_text(const Texts *texts, Span text, Place place)
{
    static const Decoder decoded = {0};
    if (texts->counter)
        count_text(texts->counter, text);
    else if (place.keeps_spaces)
        g_string_append_len(texts->text, text.data, (gssize)text.length);
    else
        decoder_append_words(&decoded, text, texts->text);
    if (texts->prose && !place.in_link && place.region == REGION_CONTENT)
        decoder_append_words(&decoded, text, texts->prose);
    else
        add_break(texts->prose, '\n');
}

static bool hides_text(const Node *element)
{
    if (element->space == NAMESPACE_HTML)
        return elements[element->tag].hides_text;
    return node_is_named(element, SPAN("script")) || node_is_named(element, SPAN("style"));
}

static bool is_link(const Node *element)
{
    if (element->space == NAMESPACE_MATHML || !node_is_named(element, SPAN("a")))
        return false;
    return node_attribute(element, SPAN("href")).data ||
           (element->space == NAMESPACE_SVG && node_attribute(element, SPAN("xlink:href")).data);
}

static Place place_inside(const Node *element, Place place)
{
    place.in_link |= is_link(element);
    if (element->space == NAMESPACE_HTML)
        elements_region(element->tag, node_attribute(element, SPAN("role")), &place.region);
    return place;
}

static char separator_of(const Texts *texts, const Node *block)
{
    if (!texts->in_lines)
        return ' ';
    const GString *text = texts->text;
    const bool line_has_ended = text->len > 0 && text->str[text->len - 1] == '\n';
    return (block->tag == TAG_TD || block->tag == TAG_TH) && !line_has_ended ? '\t' : '\n';
}

static void break_at_block(const Texts *texts, const Node *element)
{
    if (!tag_is(element->tag, IS_BLOCK))
        return;
    if (texts->counter) {
        texts->counter->in_word = false;
    } else {
        add_break(texts->text, separator_of(texts, element));
        add_break(texts->prose, '\n');
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): a document is at most DOCUMENT_MAX_DEPTH deep. */
static void add_node(const Texts *texts, const Node *node, Place place)
{
    if (node->is_text) {
        add_text(texts, node->text, place);
        return;
    }
    break_at_block(texts, node);
    if (hides_text(node))
        return;
    if (texts->prose)
        place = place_inside(node, place);
    place.keeps_spaces |= texts->in_lines && node->tag == TAG_PRE;
    for (const Node *child = node->first_child; child; child = child->next)
        add_node(texts, child, place);
    /* gumbo puts the last text of a form after it, so a break there would differ by parser. */
    if (node->tag != TAG_FORM)
        break_at_block(texts, node);
}

void visible_text(const Node *node, GString *text, GString *prose)
{
    const Texts texts = {.text = g_string_truncate(text, 0),
                         .prose = prose ? g_string_truncate(prose, 0) : NULL};
    add_node(&texts, node, (Place){.region = REGION_CONTENT});
    trim_end(text);
    trim_end(prose);
}

void visible_text_in_lines(const Node *node, GString *text)
{
    const Texts texts = {.text = g_string_truncate(text, 0), .in_lines = true};
    add_node(&texts, node, (Place){.region = REGION_CONTENT});
    trim_end(text);
}

TextSize visible_text_size(const Node *node)
{
    Counter counter = {0};
    add_node(&(Texts){.counter = &counter}, node, (Place){.region = REGION_CONTENT});
    const int64_t spaces = MAX(counter.words - 1, 0);
    return (TextSize){counter.words, counter.word_bytes + spaces};
}
