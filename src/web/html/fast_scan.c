#include "web/html/fast_scan.h"

#include "web/html/avx2.h"

/* Text up to this length is copied by moving this many bytes, which needs no branch. */
#define SHORT_TEXT 32

/* As transcript_append(), with the room reserved. */
static inline char *copy_text(char *out, const char *text, const char *end)
{
    const size_t length = (size_t)(end - text);
    memcpy(out, text, SHORT_TEXT);
    for (size_t done = SHORT_TEXT; done < length; done += SHORT_TEXT)
        memcpy(out + done, text + done, SHORT_TEXT);
    out[length] = '\0';
    return out + length + (length > 0);
}

/* The length of a tag's name, or 8 if it is longer. It also stops at '-' and at any byte that is
 * not ASCII; find_plain_close() then refuses the tag, as no space or '>' follows. */
static inline size_t short_name_length(const char *name)
{
    return lowest_bit(vector_below(name, '0') | vector_equal(name, '>') | 1U << 8);
}

/* The variables of scan(), which the compiler keeps in registers. */
typedef struct {
    char *out; /* the end of the transcript */
    Element *top;
} FastScan;

static inline void update_transcript(Skimmer *skimmer, const FastScan *scan)
{
    skimmer->transcript->length = (size_t)(scan->out - skimmer->transcript->data);
}

/* Each take_ function handles one tag and returns what follows it, or changes nothing and returns
 * NULL. */

ALWAYS_INLINE const char *take_end_tag(Skimmer *skimmer, FastScan *scan, const char *name)
{
    const char *after = element_skip_closer(scan->top, name, skimmer->end);
    if (!after)
        return NULL;
    if (scan->top->reported) {
        update_transcript(skimmer, scan);
        extractor_close(skimmer->nesting.stack.extractor);
        scan->out = skimmer->transcript->data + skimmer->transcript->length;
    }
    scan->top--;
    return after;
}

/* If the href comes first and there is no rel or role, the other attributes need not be read. */
ALWAYS_INLINE const char *take_link(Skimmer *skimmer, FastScan *scan, const char *name)
{
    Stack *stack = &skimmer->nesting.stack;
    if ((scan->top->context & skimmer->link_conflicts) || stack_is_full(stack, scan->top))
        return NULL;

    TagToken token;
    const char *after = NULL;
    const bool href_first = word_at(name) == word_at("a href=\"");
    const char *close = href_first ? find_plain_close(&skimmer->marks, name + 1) : NULL;
    if (close && close < skimmer->end) {
        const char *href = name + strlen("a href=\"");
        token.attributes.present = 0;
        attributes_add(&token.attributes, ATTRIBUTE_HREF,
                       bytes_between(href, bytes_find(href, close, '"')));
        after = close + 1;
    } else if (!(after = token_read_attributes(name + 1, skimmer->end, &token))) {
        return NULL;
    }
    update_transcript(skimmer, scan);
    stack_write(stack, scan->top++, TAG_A, (Span){name, 1});
    scan->top->reported = extractor_open_link(stack->extractor, NAMESPACE_HTML, &token.attributes);
    return after;
}

ALWAYS_INLINE const char *take_start_tag(Skimmer *skimmer, FastScan *scan, const char *name)
{
    if (memcmp(name, "a ", 2) == 0)
        return take_link(skimmer, scan, name);
    if (!is_letter(*name))
        return NULL;
    const Stack *stack = &skimmer->nesting.stack;
    const size_t length = short_name_length(name);
    const Tag tag = tag_for_key((word_at(name) | WORD_CASE_BITS) & word_mask(length));
    if ((scan->top->context & skimmer->conflicts[tag]) || stack_is_full(stack, scan->top))
        return NULL;
    const char *close = find_plain_close(&skimmer->marks, name + length);
    if (!close || close >= skimmer->end)
        return NULL;
    if (!tag_is(tag, IS_VOID))
        stack_write(stack, scan->top++, tag, (Span){name, length});
    return close + 1;
}

ALWAYS_INLINE const char *take_plain_tags(Skimmer *skimmer)
{
    const uint16_t *const last_mark = skimmer->marks.opens + skimmer->marks.open_count;
    const uint16_t *mark = skimmer->mark;
    const char *text = skimmer->text;
    const char *open = NULL;
    FastScan scan = {.out = skimmer->transcript->data + skimmer->transcript->length,
                     .top = skimmer->nesting.stack.top};

    for (; mark < last_mark; mark++) {
        open = skimmer->marks.stretch.data + *mark;
        if (G_UNLIKELY(open < text))
            continue; /* inside a token that has been read */
        if (G_UNLIKELY(scan.top->context & NESTING_TEXT_MATTERS) &&
            bytes_skip_space(text, open) != open)
            break;
        scan.out = copy_text(scan.out, text, open);
        text = open[1] == '/' ? take_end_tag(skimmer, &scan, open + 2)
                              : take_start_tag(skimmer, &scan, open + 1);
        if (G_UNLIKELY(!text)) {
            text = open;
            break;
        }
    }

    skimmer->mark = mark;
    skimmer->text = text;
    skimmer->nesting.stack.top = scan.top;
    update_transcript(skimmer, &scan);
    return mark < last_mark ? open : NULL;
}

#ifdef AVX2_FUNCTION
/* The same code, compiled for processors with AVX2 and BMI2. */
AVX2_FUNCTION static const char *scan_wide(Skimmer *skimmer)
{
    return take_plain_tags(skimmer);
}
#endif

const char *scan(Skimmer *skimmer)
{
#ifdef AVX2_FUNCTION
    if (avx2_usable())
        return scan_wide(skimmer);
#endif
    return take_plain_tags(skimmer);
}
