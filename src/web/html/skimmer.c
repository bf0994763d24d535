/* Nine tags in ten only open or close an element that nobody cares about. hop() takes those in a
 * loop that calls nothing, and stops at any other, which is then read in full. */
#include "web/html/skimmer.h"

#include "web/html/avx2.h"
#include "web/html/marks.h"
#include "web/html/nesting.h"

/* Text up to this length is copied by moving this many bytes, which needs no branch. */
#define SHORT_TEXT 32
/* gumbo, which is asked about the doctype, is not bounded there. */
#define MAX_DOCTYPE 1024

struct Skimmer {
    Span source;
    const char *end;
    const char *text;     /* all before it has been read */
    const uint16_t *mark; /* the next '<' */
    Transcript *transcript;

    /* The contexts in which hop() may not take a start tag, with and without options. */
    uint16_t conflicts[TAG_COUNT];
    uint16_t link_conflicts;
    HtmlOptions conflicts_for;

    Marks marks;
    Nesting nesting;
};

static void list_conflicts(Skimmer *skimmer, const HtmlOptions *options)
{
    for (Tag tag = 0; tag < TAG_COUNT; tag++)
        skimmer->conflicts[tag] =
            extractor_wants(options, tag) ? IN_ANYTHING : nesting_conflicts(tag);
    skimmer->link_conflicts = nesting_conflicts(TAG_A) | BELOW_FOREIGN;
    skimmer->conflicts_for = *options;
}

Skimmer *skimmer_new(Extractor *extractor)
{
    Skimmer *skimmer = g_new0(Skimmer, 1);
    skimmer->transcript = extractor_transcript(extractor);
    stack_init(&skimmer->nesting.stack, extractor);
    list_conflicts(skimmer, &(HtmlOptions){0});
    return skimmer;
}

void skimmer_free(Skimmer *skimmer)
{
    g_free(skimmer);
}

/* Plain tags */

static inline bool is_letter(char byte)
{
    return (uint8_t)((byte | 0x20) - 'a') < 26;
}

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

/* Given no single quote, `close` is inside a value only if the last double quote opens one. */
static inline bool is_outside_quotes(const char *name_end, const char *close)
{
    const char *quote = close - 1;
    while (*quote != '"' && quote > name_end)
        quote--;
    return *quote != '"' || (quote[-1] != '=' && (uint8_t)quote[-1] > ' ');
}

/* The '>' of a start tag that has no role or rel; NULL if it needs a closer look. */
static inline const char *find_plain_close(const Marks *marks, const char *name_end)
{
    if (*name_end == '>')
        return name_end;
    if (*name_end != ' ')
        return NULL;
    const char *stop = marks_next_stop(marks, name_end);
    return *stop == '>' && is_outside_quotes(name_end, stop) ? stop : NULL;
}

/* The length of a name, or 8 if it is longer. It also ends at any unusual byte. */
static inline size_t short_name_length(const char *name)
{
    return lowest_bit(vector_below(name, '0') | vector_equal(name, '>') | 1U << 8);
}

/* The variables of hop(), which the compiler keeps in registers. */
typedef struct {
    char *out; /* the end of the transcript */
    Element *top;
} Hop;

static inline void update_transcript(Skimmer *skimmer, const Hop *hop)
{
    skimmer->transcript->length = (size_t)(hop->out - skimmer->transcript->data);
}

/* Each take_ function returns what follows the tag, or NULL if it has done nothing. */

ALWAYS_INLINE const char *take_end_tag(Skimmer *skimmer, Hop *hop, const char *name)
{
    const Element *top = hop->top;
    if ((word_at(name) & top->closer_mask) != top->closer)
        return NULL;
    const char *close = name + top->name_length;
    if (*close != '>' || close >= skimmer->end)
        return NULL;
    if (top->reported) {
        update_transcript(skimmer, hop);
        extractor_close(skimmer->nesting.stack.extractor);
        hop->out = skimmer->transcript->data + skimmer->transcript->length;
    }
    hop->top--;
    return close + 1;
}

ALWAYS_INLINE const char *take_link(Skimmer *skimmer, Hop *hop, const char *name)
{
    Stack *stack = &skimmer->nesting.stack;
    if ((hop->top->context & skimmer->link_conflicts) || stack->loose[TAG_A] ||
        stack_is_full(stack, hop->top))
        return NULL;

    TagToken token;
    const char *after = find_plain_close(&skimmer->marks, name + 1);
    if (after && after < skimmer->end && word_at(name) == word_at("a href=\"")) {
        const char *href = name + strlen("a href=\"");
        token.attributes.present = 0;
        attributes_add(&token.attributes, ATTRIBUTE_HREF,
                       bytes_between(href, bytes_find(href, after++, '"')));
    } else if (!(after = token_read_attributes(name + 1, skimmer->end, &token))) {
        return NULL;
    }
    update_transcript(skimmer, hop);
    stack_write(stack, hop->top++, TAG_A, (Span){name, 1});
    hop->top->reported = extractor_open_link(stack->extractor, NAMESPACE_HTML, &token.attributes);
    return after;
}

ALWAYS_INLINE const char *take_start_tag(Skimmer *skimmer, Hop *hop, const char *name)
{
    if (memcmp(name, "a ", 2) == 0)
        return take_link(skimmer, hop, name);
    if (!is_letter(*name))
        return NULL;
    const Stack *stack = &skimmer->nesting.stack;
    const size_t length = short_name_length(name);
    const Tag tag = tag_for_key((word_at(name) | WORD_CASE_BITS) & word_mask(length));
    if ((hop->top->context & skimmer->conflicts[tag]) || stack_is_full(stack, hop->top))
        return NULL;
    const char *close = find_plain_close(&skimmer->marks, name + length);
    if (!close || close >= skimmer->end)
        return NULL;
    if (!tag_is(tag, IS_VOID))
        stack_write(stack, hop->top++, tag, (Span){name, length});
    return close + 1;
}

/* Reads text and plain tags. Returns the first '<' that it cannot take, or NULL at the end of the
 * marks. */
ALWAYS_INLINE const char *take_plain_tags(Skimmer *skimmer)
{
    const uint16_t *const last_mark = skimmer->marks.opens + skimmer->marks.open_count;
    const uint16_t *mark = skimmer->mark;
    const char *text = skimmer->text;
    const char *open = NULL;
    Hop hop = {.out = skimmer->transcript->data + skimmer->transcript->length,
               .top = skimmer->nesting.stack.top};

    for (; mark < last_mark; mark++) {
        open = skimmer->marks.stretch.data + *mark;
        if (G_UNLIKELY(open < text))
            continue; /* inside a token that has been read */
        if (G_UNLIKELY(hop.top->context & NESTING_TEXT_MATTERS) &&
            bytes_skip_space(text, open) != open)
            break;
        hop.out = copy_text(hop.out, text, open);
        text = open[1] == '/' ? take_end_tag(skimmer, &hop, open + 2)
                              : take_start_tag(skimmer, &hop, open + 1);
        if (G_UNLIKELY(!text)) {
            text = open;
            break;
        }
    }

    skimmer->mark = mark;
    skimmer->text = text;
    skimmer->nesting.stack.top = hop.top;
    update_transcript(skimmer, &hop);
    return mark < last_mark ? open : NULL;
}

#ifdef AVX2_FUNCTION
/* The same source, with the shorter instructions of newer processors. */
AVX2_FUNCTION static const char *hop_wide(Skimmer *skimmer)
{
    return take_plain_tags(skimmer);
}
#endif

static const char *hop(Skimmer *skimmer)
{
#ifdef AVX2_FUNCTION
    if (avx2_usable())
        return hop_wide(skimmer);
#endif
    return take_plain_tags(skimmer);
}

/* Any token. Each function returns what follows the token that it has read. */

static void read_text(Skimmer *skimmer, const char *end)
{
    const Span text = bytes_between(skimmer->text, end);
    if (text.length == 0)
        return;
    if (stack_is_in(&skimmer->nesting.stack, NESTING_TEXT_MATTERS))
        nesting_text(&skimmer->nesting, text);
    transcript_append(skimmer->transcript, text);
    skimmer->text = end;
}

static const char *read_raw_text(Skimmer *skimmer, const char *start, Tag tag, Span name)
{
    Stack *stack = &skimmer->nesting.stack;
    const char *end_tag = token_find_raw_end(start, skimmer->end, tag, name);
    if (extractor_wants_text(tag)) {
        const Span text = bytes_between(start, end_tag);
        /* Here the parser replaces a NUL, which the transcript would drop. */
        if (memchr(text.data, '\0', text.length))
            stack_doubt(stack);
        transcript_append(skimmer->transcript, text);
    }
    stack_pop(stack);
    if (end_tag == skimmer->end)
        return end_tag;
    TagToken token;
    const char *after = token_read_attributes(end_tag + 2 + name.length, skimmer->end, &token);
    return after ? after : skimmer->end;
}

/* The parser drops a newline at the start of a pre. Words break there anyway, but not anchors. */
static void check_first_newline(Skimmer *skimmer, const char *content)
{
    Stack *stack = &skimmer->nesting.stack;
    if ((*content == '\n' || *content == '\r' || *content == '&') &&
        extractor_is_in_link(stack->extractor))
        stack_doubt(stack);
}

static Span read_name(Skimmer *skimmer, const char *start)
{
    const Span name = token_read_name(start, skimmer->end);
    if (name.length > UINT16_MAX)
        stack_doubt(&skimmer->nesting.stack);
    return name;
}

/* As token_read_attributes(), but leaves them out if only a role could matter and there is none. */
static const char *read_attributes(Skimmer *skimmer, Tag tag, TagToken *token)
{
    const char *name_end = token->name.data + token->name.length;
    const Span stretch = skimmer->marks.stretch;
    const bool unread =
        tag != TAG_INPUT && !extractor_reads_attributes(&skimmer->conflicts_for, tag);
    const char *close = unread && name_end < stretch.data + stretch.length
                            ? find_plain_close(&skimmer->marks, name_end)
                            : NULL;
    /* Only foreign elements can close themselves. A '/' may also be the end of a value. */
    const bool may_be_foreign =
        tag == TAG_SVG || tag == TAG_MATH || stack_is_in(&skimmer->nesting.stack, IN_FOREIGN);
    if (!close || close >= skimmer->end || (may_be_foreign && close[-1] == '/'))
        return token_read_attributes(name_end, skimmer->end, token);
    token->attributes.present = 0;
    token->self_closing = false;
    return close + 1;
}

static const char *read_start_tag(Skimmer *skimmer, const char *open)
{
    TagToken token;
    token.name = read_name(skimmer, open + 1);
    const Tag tag = tag_named(token.name);
    const char *after = read_attributes(skimmer, tag, &token);
    if (!after)
        return skimmer->end;
    skimmer->nesting.link_ends_next = false;
    if (nesting_start_tag(&skimmer->nesting, tag, &token))
        return read_raw_text(skimmer, after, tag, token.name);
    if (tag == TAG_PRE || tag == TAG_LISTING)
        check_first_newline(skimmer, after);
    if (tag == TAG_META && extractor_overruling_charset(skimmer->nesting.stack.extractor))
        return skimmer->end;
    return after;
}

static const char *read_end_tag(Skimmer *skimmer, const char *open)
{
    TagToken token;
    const Span name = read_name(skimmer, open + 2);
    const char *after = token_read_attributes(name.data + name.length, skimmer->end, &token);
    if (!after)
        return skimmer->end;
    skimmer->nesting.link_ends_next = bytes_start_nocase(after, skimmer->end, SPAN("</a>"));
    nesting_end_tag(&skimmer->nesting, tag_named(name), name);
    return after;
}

/* A doctype counts only if nothing but comments and white space precede it. */
static bool is_in_prologue(const Skimmer *skimmer, const char *open)
{
    const char *at = bytes_skip_space(skimmer->source.data, open);
    while (at < open && at[0] == '<' && !is_letter(at[1]) &&
           (at[1] == '!' || at[1] == '?' || (at[1] == '/' && !is_letter(at[2]))))
        at = bytes_skip_space(token_skip_comment(at, skimmer->end), open);
    return at == open;
}

static void read_doctype(Skimmer *skimmer, Span doctype)
{
    Nesting *nesting = &skimmer->nesting;
    if (nesting->doctype.data || nesting->quirks != QUIRKS_UNKNOWN)
        return;
    if (doctype.length > MAX_DOCTYPE)
        stack_doubt(&nesting->stack);
    if (doctype.length <= MAX_DOCTYPE && is_in_prologue(skimmer, doctype.data))
        nesting->doctype = doctype;
    else
        nesting->quirks = QUIRKS_ON;
}

/* In foreign content, CDATA is text in which references do not count. */
static const char *read_cdata(Skimmer *skimmer, const char *content)
{
    const char *close = memmem(content, (size_t)(skimmer->end - content), "]]>", 3);
    const Span text = bytes_between(content, close ? close : skimmer->end);
    Stack *stack = &skimmer->nesting.stack;
    if (!stack_is_in(stack, IN_FOREIGN) || memchr(text.data, '&', text.length) ||
        memchr(text.data, '\0', text.length))
        stack_doubt(stack);
    transcript_append(skimmer->transcript, text);
    return close ? close + 3 : skimmer->end;
}

static const char *read_declaration(Skimmer *skimmer, const char *open)
{
    Stack *stack = &skimmer->nesting.stack;
    const Span rest = bytes_between(open, skimmer->end);
    if (stack->top->space != NAMESPACE_HTML && span_has_prefix(rest, SPAN("<![CDATA[")))
        return read_cdata(skimmer, open + strlen("<![CDATA["));
    /* gumbo counts this, which stands for nothing, as part of the next tag's name. */
    if (span_has_prefix(rest, SPAN("</>")))
        stack_doubt(stack);
    const char *after = token_skip_comment(open, skimmer->end);
    if (open[2] != '-' && bytes_start_nocase(open, after, SPAN("<!doctype")))
        read_doctype(skimmer, bytes_between(open, after));
    return after;
}

static const char *read_token(Skimmer *skimmer, const char *open)
{
    const ptrdiff_t length = skimmer->end - open;
    if (length > 1 && is_letter(open[1]))
        return read_start_tag(skimmer, open);
    if (length > 2 && open[1] == '/')
        return is_letter(open[2]) ? read_end_tag(skimmer, open) : read_declaration(skimmer, open);
    if (length > 1 && (open[1] == '!' || open[1] == '?'))
        return read_declaration(skimmer, open);
    read_text(skimmer, open + 1);
    return open + 1;
}

/* Returns where the next stretch starts. */
static const char *read_stretch(Skimmer *skimmer, const char *start, SkimMode mode)
{
    Marks *marks = &skimmer->marks;
    marks_find(marks, bytes_between(start, skimmer->end));
    const char *stretch_end = start + marks->stretch.length;
    skimmer->mark = marks->opens;

    for (const char *open = hop(skimmer); open; open = hop(skimmer)) {
        read_text(skimmer, open);
        skimmer->text = read_token(skimmer, open);
        if (mode == SKIM_EXACTLY && !skimmer->nesting.stack.exact)
            return skimmer->end;
        if (skimmer->text >= stretch_end)
            break;
        skimmer->mark++;
    }
    return MAX(skimmer->text, stretch_end);
}

bool skimmer_read(Skimmer *skimmer, Span source, const HtmlOptions *options, SkimMode mode)
{
    if (options->assets != skimmer->conflicts_for.assets ||
        options->text != skimmer->conflicts_for.text)
        list_conflicts(skimmer, options);
    skimmer->source = source;
    skimmer->end = source.data + source.length;
    skimmer->text = source.data;
    nesting_start_page(&skimmer->nesting, source);
    /* At worst every byte is a piece of text, with a NUL after it. */
    transcript_reserve(skimmer->transcript, 2 * source.length + 1);

    for (const char *at = source.data; at < skimmer->end;)
        at = read_stretch(skimmer, at, mode);
    read_text(skimmer, skimmer->end);
    return skimmer->nesting.stack.exact;
}
