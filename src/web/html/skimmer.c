/* Reads in full each token at which scan() stops. */
#include "web/html/skimmer.h"

#include "web/html/fast_scan.h"

/* gumbo, which is asked about the doctype, is not bounded there. */
#define MAX_DOCTYPE 1024

static void list_conflicts(Skimmer *skimmer, const HtmlOptions *options)
{
    for (Tag tag = 0; tag < TAG_COUNT; tag++)
        skimmer->conflicts[tag] =
            extractor_wants(options, tag) ? IN_ANYTHING : nesting_conflicts(tag);
    skimmer->link_conflicts = nesting_conflicts(TAG_A) | BELOW_FOREIGN;
    skimmer->options = *options;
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

/* Each function that reads a token returns what follows it. */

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
    const bool unread = tag != TAG_INPUT && !extractor_reads_attributes(&skimmer->options, tag);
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

    for (const char *open = scan(skimmer); open; open = scan(skimmer)) {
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
    if (options->assets != skimmer->options.assets || options->text != skimmer->options.text)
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
