#include "web/content/terms.h"

#include <math.h>

/* Terms are looked for in this much of a text or an attribute. */
#define MAX_SOURCE 300

Term term_of(Span word)
{
    Term term = 0;
    for (size_t i = 0; i < MIN(word.length, sizeof term); i++)
        term |= (Term)(unsigned char)word.data[i] << 8 * i;
    return term;
}

static bool is_lower(char c)
{
    return (unsigned char)(c - 'a') < 26;
}

static bool is_letter(char c)
{
    return is_lower((char)(c | 0x20));
}

/* Reads the ASCII letters from `*at`. A capital after a small letter starts the next word. */
static Term read_word(Span text, size_t *at)
{
    Term term = 0;
    size_t i = *at;
    for (unsigned shift = 0; i < text.length && is_letter(text.data[i]); i++, shift += 8) {
        if (shift > 0 && !is_lower(text.data[i]) && is_lower(text.data[i - 1]))
            break;
        if (shift < 64)
            term |= (Term)(text.data[i] | 0x20) << shift;
    }
    *at = i;
    return term;
}

static void add_names(Terms *terms, Span names)
{
    names.length = MIN(names.length, MAX_SOURCE);
    for (size_t at = 0; at < names.length && terms->count < TERMS_MAX;) {
        if (!is_letter(names.data[at])) {
            at++;
            continue;
        }
        const Term term = read_word(names, &at);
        if (term >> 16) /* three letters or more */
            terms->terms[terms->count++] = term;
    }
}

static bool is_naming_attribute(Span name)
{
    return span_equal(name, SPAN("id")) || span_equal(name, SPAN("role")) ||
           span_equal(name, SPAN("itemprop")) || span_equal(name, SPAN("aria-label")) ||
           span_equal(name, SPAN("data-testid"));
}

void terms_of_box(const Layout *layout, uint32_t box, Terms *terms)
{
    const Node *element = layout->boxes[box].element;
    terms->terms[0] = term_of(element->name) << 8 | '<';
    terms->count = 1;
    if (element->tag == TAG_OTHER)
        add_names(terms, element->name);
    for (uint32_t i = 0; i < element->attribute_count; i++)
        if (is_naming_attribute(element->attributes[i].name))
            add_names(terms, element->attributes[i].value);
    add_names(terms, layout->boxes[box].classes);
    /* <body class="has-sidebar"> is no sidebar: the more of the page a box holds, the less its
     * names say about any one block. */
    const float share = (float)layout->boxes[box].size / (float)MAX(layout->boxes[0].size, 1);
    terms->scale = (1 - share * share) / sqrtf((float)terms->count);
}

void terms_of_text(Span text, Terms *terms)
{
    text.length = MIN(text.length, MAX_SOURCE);
    terms->count = 0;
    for (size_t at = 0; at < text.length && terms->count < TERMS_MAX;) {
        if (is_letter(text.data[at])) {
            terms->terms[terms->count++] = read_word(text, &at);
        } else if (g_ascii_isdigit(text.data[at++])) {
            terms->terms[terms->count++] = '0';
            while (at < text.length && g_ascii_isdigit(text.data[at]))
                at++;
        }
    }
    terms->scale = 1 / sqrtf((float)MAX(terms->count, 1));
}
