/* Nine tags in ten only open or close an element that nobody cares about. hop() takes those in a
 * loop that calls nothing, and stops at any other, which is then read in full. */
#include "web/html/skimmer.h"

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
    HtmlOptions conflicts_for;

    Marks marks;
    Nesting nesting;
};

static void list_conflicts(Skimmer *skimmer, const HtmlOptions *options)
{
    for (Tag tag = 0; tag < TAG_COUNT; tag++)
        skimmer->conflicts[tag] =
            extractor_wants(options, tag) ? IN_ANYTHING : nesting_conflicts(tag);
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

/* Reads text and plain tags. Returns the '<' that it cannot take, with the text before it read, or
 * NULL at the end of the marks. */
static const char *hop(Skimmer *skimmer)
{
    Stack *const stack = &skimmer->nesting.stack;
    const Marks *const marks = &skimmer->marks;
    const uint16_t *const last_mark = marks->opens + marks->open_count;
    const char *const stretch = marks->stretch.data;
    const char *const end = skimmer->end;
    const uint16_t *mark = skimmer->mark;
    const char *text = skimmer->text;
    char *out = skimmer->transcript->data + skimmer->transcript->length;
    Element *top = stack->top;
    const char *open = NULL;

    for (; mark < last_mark; mark++) {
        open = stretch + *mark;
        if (open < text)
            continue; /* inside a token that has been read */
        if (G_UNLIKELY(top->context & NESTING_TEXT_MATTERS) && bytes_skip_space(text, open) != open)
            break;
        out = copy_text(out, text, open);
        text = open;

        if (open[1] == '/') {
            const char *after = open + top->name_length + strlen("</>");
            if ((word_at(open + 2) & top->closer_mask) != top->closer || after > end)
                break;
            if (top->reported) {
                skimmer->transcript->length = (size_t)(out - skimmer->transcript->data);
                extractor_close(stack->extractor);
                out = skimmer->transcript->data + skimmer->transcript->length;
            }
            top--;
            text = after;
            continue;
        }

        const char *name = open + 1;
        const size_t length =
            lowest_bit(vector_below(name, '0') | vector_equal(name, '>') | 1U << 8);
        if (!is_letter(*name))
            break;
        const Tag tag = tag_for_key((word_at(name) | WORD_CASE_BITS) & word_mask(length));
        if ((top->context & skimmer->conflicts[tag]) || stack_is_full(stack, top))
            break;
        const char *close = find_plain_close(marks, name + length);
        if (!close || close >= end)
            break;
        stack_write(stack, top, tag, (Span){name, length});
        top += !tag_is(tag, IS_VOID);
        text = close + 1;
    }

    skimmer->mark = mark;
    skimmer->text = text;
    skimmer->transcript->length = (size_t)(out - skimmer->transcript->data);
    stack->top = top;
    return mark < last_mark ? open : NULL;
}

/* The commonest tag that matters: <a href="..."> with nothing else of interest, in plain text.
 * Returns what follows it, or NULL if the tag at `open` is not such a one. */
static const char *read_plain_link(Skimmer *skimmer, const char *open)
{
    Stack *stack = &skimmer->nesting.stack;
    if (memcmp(open, "<a href=\"", strlen("<a href=\"")) != 0 ||
        stack_is_in(stack, nesting_conflicts(TAG_A) | BELOW_FOREIGN) || stack->loose[TAG_A] ||
        stack_is_full(stack, stack->top))
        return NULL;
    const char *close = find_plain_close(&skimmer->marks, open + strlen("<a"));
    if (!close || close >= skimmer->end)
        return NULL;

    const char *href = open + strlen("<a href=\"");
    Attributes attributes;
    attributes.present = 0;
    attributes_add(&attributes, ATTRIBUTE_HREF, bytes_between(href, bytes_find(href, close, '"')));
    const bool reported = extractor_open(stack->extractor, TAG_A, NAMESPACE_HTML, &attributes);
    stack_push(stack, TAG_A, (Span){open + 1, 1})->reported = reported;
    return close + 1;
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

/* NULL if the source ends inside the tag, which then counts for nothing. */
static const char *read_tag(Skimmer *skimmer, const char *name, TagToken *token)
{
    const char *after = token_read_tag(name, skimmer->end, token);
    if (!after)
        return NULL;
    if (token->name.length > UINT16_MAX)
        stack_doubt(&skimmer->nesting.stack);
    skimmer->nesting.link_ends_next = skimmer->end - after >= 4 && (memcmp(after, "</a>", 4) == 0 ||
                                                                    memcmp(after, "</A>", 4) == 0);
    return after;
}

static const char *read_start_tag(Skimmer *skimmer, const char *open)
{
    TagToken token;
    const char *after = read_tag(skimmer, open + 1, &token);
    if (!after)
        return skimmer->end;
    /* A start tag reopens a link that it has closed, before any </a> can come. */
    skimmer->nesting.link_ends_next = false;
    const Tag tag = tag_named(token.name);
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
    const char *after = read_tag(skimmer, open + 2, &token);
    if (!after)
        return skimmer->end;
    nesting_end_tag(&skimmer->nesting, tag_named(token.name), token.name);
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
        const char *after = read_plain_link(skimmer, open);
        skimmer->text = after ? after : read_token(skimmer, open);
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
