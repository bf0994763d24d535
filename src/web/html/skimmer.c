/* Splits the page into tokens, and hands them to nesting.h. While streaming, scan() takes the usual
 * tags, and only the others come here. */
#include "web/html/skimmer.h"

#include "web/html/fast_scan.h"

/* doctype.c runs gumbo on the doctype in this process, so its length must be bounded. */
#define MAX_DOCTYPE 1024

/* The limits of HTML_BE_BRIEF. Each stands for about 20 ms. */
#define BRIEF_TOKENS 200000
#define BRIEF_STEPS 8000000

static void list_conflicts(Skimmer *skimmer, const HtmlOptions *options)
{
    for (Tag tag = 0; tag < TAG_COUNT; tag++)
        skimmer->conflicts[tag] =
            extractor_wants(options, tag) ? IN_ANYTHING : nesting_conflicts(tag);
    skimmer->link_conflicts = nesting_conflicts(TAG_A) | IN_INTEGRATION_POINT;
}

Skimmer *skimmer_new(Extractor *extractor)
{
    Skimmer *skimmer = g_new0(Skimmer, 1);
    skimmer->transcript = extractor_transcript(extractor);
    stack_init(&skimmer->nesting.stack, extractor);
    node_maker_init(&skimmer->maker);
    list_conflicts(skimmer, &(HtmlOptions){0});
    return skimmer;
}

void skimmer_free(Skimmer *skimmer)
{
    node_maker_clear(&skimmer->maker);
    g_free(skimmer);
}

/* Each function that reads a token returns what follows it. */

static void read_text(Skimmer *skimmer, const char *end)
{
    const Span text = bytes_between(skimmer->text, end);
    if (text.length == 0)
        return;
    nesting_text(&skimmer->nesting, text);
    skimmer->text = end;
}

/* The parser drops one newline at the start of a pre or a textarea, however it is written. */
static const char *skip_first_newline(Skimmer *skimmer, const char *at)
{
    const Span rest = bytes_between(at, skimmer->end);
    if (span_has_prefix(rest, SPAN("\r\n")))
        return at + 2;
    if (span_has_prefix(rest, SPAN("\n")) || span_has_prefix(rest, SPAN("\r")))
        return at + 1;
    if (!span_has_prefix(rest, SPAN("&")))
        return at;
    const Span character =
        references_read(skimmer->maker.decoder.references, &at, skimmer->end, false);
    return span_equal(character, SPAN("\n")) ? at : rest.data;
}

static const char *read_raw_text(Skimmer *skimmer, const char *start, Tag tag, Span name)
{
    Stack *stack = &skimmer->nesting.stack;
    if (tag == TAG_TEXTAREA)
        start = skip_first_newline(skimmer, start);
    const char *end_tag = token_find_raw_end(start, skimmer->end, tag, name);
    if (skimmer->options.document || extractor_wants_text(tag))
        nesting_raw_text(&skimmer->nesting, bytes_between(start, end_tag),
                         tag == TAG_TITLE || tag == TAG_TEXTAREA ? IN_RCDATA : IN_RAW_TEXT);
    stack_pop(stack);
    if (end_tag == skimmer->end)
        return end_tag;
    TagToken token;
    const char *after = token_read_attributes(end_tag + 2 + name.length, skimmer->end, &token);
    return after ? after : skimmer->end;
}

static Span read_name(Skimmer *skimmer, const char *start)
{
    const Span name = token_read_name(start, skimmer->end);
    if (name.length > UINT16_MAX)
        stack_doubt(&skimmer->nesting.stack);
    return name;
}

/* As token_read_attributes(). While streaming, it skips those of a tag such as <nav class=x>, of
 * which the extractor would read only a role, if the marks show that there is none. */
static const char *read_attributes(Skimmer *skimmer, Tag tag, TagToken *token)
{
    const char *name_end = token->name.data + token->name.length;
    if (skimmer->nesting.maker)
        return token_list_attributes(name_end, skimmer->end, token, &skimmer->maker.attributes);
    const Span stretch = skimmer->marks.stretch;
    const bool unread = !extractor_reads_attributes(&skimmer->options, tag);
    const char *close = unread && name_end < stretch.data + stretch.length
                            ? find_plain_close(&skimmer->marks, name_end)
                            : NULL;
    /* Only foreign elements can close themselves, but in <path d=a/> the '/' belongs to the value.
     */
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
    const Tag tag = tag_named_in_source(token.name);
    const char *after = read_attributes(skimmer, tag, &token);
    if (!after)
        return skimmer->end;
    if (nesting_start_tag(&skimmer->nesting, tag, &token))
        return read_raw_text(skimmer, after, tag, token.name);
    if ((tag == TAG_PRE || tag == TAG_LISTING) && skimmer->nesting.stack.top->tag == tag)
        return skip_first_newline(skimmer, after);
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
    nesting_end_tag(&skimmer->nesting, tag_named_in_source(name), name);
    return after;
}

/* A doctype counts only if nothing but comments and white space precede it. */
static bool is_in_prologue(Skimmer *skimmer, const char *open)
{
    const char *at = bytes_skip_space(skimmer->source.data, open);
    while (at < open && at[0] == '<' && !is_letter(at[1]) &&
           (at[1] == '!' || at[1] == '?' || (at[1] == '/' && !is_letter(at[2]))))
        at = bytes_skip_space(token_skip_comment(at, skimmer->end), open);
    if (*at == '&') /* it may stand for white space */
        stack_doubt(&skimmer->nesting.stack);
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
    if (!stack_is_in(stack, IN_FOREIGN))
        stack_doubt(stack);
    nesting_raw_text(&skimmer->nesting, text, IN_RAW_TEXT);
    return close ? close + 3 : skimmer->end;
}

static const char *read_declaration(Skimmer *skimmer, const char *open)
{
    Stack *stack = &skimmer->nesting.stack;
    const Span rest = bytes_between(open, skimmer->end);
    if (stack->top->space != NAMESPACE_HTML && span_has_prefix(rest, SPAN("<![CDATA[")))
        return read_cdata(skimmer, open + strlen("<![CDATA["));
    /* The standard ignores "</>", but gumbo takes it for the start of the next tag's name. */
    if (span_has_prefix(rest, SPAN("</>")))
        stack_doubt(stack);
    const char *after = token_skip_comment(open, skimmer->end);
    if (open[2] != '-' && bytes_start_nocase(open, after, SPAN("<!doctype")))
        read_doctype(skimmer, bytes_between(open, after));
    return after;
}

/* Any other '<' is text, as in "a < b". */
static inline bool starts_token(const Skimmer *skimmer, const char *open)
{
    const ptrdiff_t length = skimmer->end - open;
    return length > 1 && (is_letter(open[1]) || open[1] == '!' || open[1] == '?' ||
                          (open[1] == '/' && length > 2));
}

/* Reads the text before `open`, and the token that starts there, if one does. */
static void read_token(Skimmer *skimmer, const char *open)
{
    if (--skimmer->tokens_left < 0)
        stack_doubt(&skimmer->nesting.stack);
    if (!starts_token(skimmer, open))
        return;
    read_text(skimmer, open);
    if (is_letter(open[1]))
        skimmer->text = read_start_tag(skimmer, open);
    else if (open[1] == '/' && is_letter(open[2]))
        skimmer->text = read_end_tag(skimmer, open);
    else
        skimmer->text = read_declaration(skimmer, open);
}

static bool gives_up(const Skimmer *skimmer, const SkimJob *job)
{
    return skimmer->nesting.stack.certainty != SKIM_EXACT && !job->regardless;
}

/* The next '<' that scan() leaves. While formatting is pending, it must leave them all. */
static const char *next_open(Skimmer *skimmer)
{
    if (skimmer->nesting.stack.pending_count == 0)
        return scan(skimmer);
    const Marks *marks = &skimmer->marks;
    for (; skimmer->mark < marks->opens + marks->open_count; skimmer->mark++)
        if (marks->stretch.data + *skimmer->mark >= skimmer->text)
            return marks->stretch.data + *skimmer->mark;
    return NULL;
}

/* Returns where the next stretch starts. */
static const char *stream_stretch(Skimmer *skimmer, const char *start, const SkimJob *job)
{
    Marks *marks = &skimmer->marks;
    marks_find(marks, bytes_between(start, skimmer->end));
    const char *stretch_end = start + marks->stretch.length;
    skimmer->mark = marks->opens;

    for (const char *open = next_open(skimmer); open; open = next_open(skimmer)) {
        read_token(skimmer, open);
        if (gives_up(skimmer, job))
            return skimmer->end;
        if (skimmer->text >= stretch_end)
            break;
        skimmer->mark++;
    }
    return MAX(skimmer->text, stretch_end);
}

static void stream(Skimmer *skimmer, const SkimJob *job)
{
    /* At worst every byte is a piece of text, with a NUL after it. */
    transcript_reserve(skimmer->transcript, 2 * job->source.length + 1);
    for (const char *at = job->source.data; at < skimmer->end;)
        at = stream_stretch(skimmer, at, job);
}

/* A shortcut for the usual end tag, which is that of the innermost element. */
static inline bool pops_innermost(Skimmer *skimmer, const char *open)
{
    Stack *stack = &skimmer->nesting.stack;
    /* With anything pending, or in a table, the text before the tag may open elements. */
    if (open[1] != '/' || stack->pending_count > 0 || stack_is_in(stack, IN_HEAD | OUTSIDE_CELLS))
        return false;
    const char *after = element_skip_closer(stack->top, open + 2, skimmer->end);
    if (!after)
        return false;
    read_text(skimmer, open);
    stack_pop(stack);
    skimmer->text = after;
    return true;
}

static void build(Skimmer *skimmer, const SkimJob *job)
{
    const char *at = job->source.data;
    while ((at = bytes_find(at, skimmer->end, '<')) < skimmer->end) {
        if (!pops_innermost(skimmer, at))
            read_token(skimmer, at);
        const bool is_full = builder_is_full(job->builder);
        if (skimmer->maker.unsure || (is_full && job->options->effort == HTML_BE_BRIEF))
            stack_doubt(&skimmer->nesting.stack);
        if (gives_up(skimmer, job) || is_full)
            skimmer->text = skimmer->end;
        at = MAX(at + 1, skimmer->text);
    }
}

SkimResult skimmer_read(Skimmer *skimmer, const SkimJob *job)
{
    Nesting *nesting = &skimmer->nesting;
    if (job->options->assets != skimmer->options.assets)
        list_conflicts(skimmer, job->options);
    skimmer->options = *job->options;
    skimmer->source = job->source;
    skimmer->end = job->source.data + job->source.length;
    skimmer->text = job->source.data;
    node_maker_start_page(&skimmer->maker, job->builder, job->decoder,
                          job->options->lines ? job->source.data : NULL);
    nesting_start_page(nesting, job->source, job->builder ? &skimmer->maker : NULL);
    const bool is_brief = job->options->effort == HTML_BE_BRIEF;
    skimmer->tokens_left = is_brief ? BRIEF_TOKENS : PTRDIFF_MAX;
    if (is_brief)
        nesting->stack.steps = MIN(nesting->stack.steps, BRIEF_STEPS);
    if (job->builder)
        build(skimmer, job);
    else
        stream(skimmer, job);
    if (!gives_up(skimmer, job))
        read_text(skimmer, skimmer->end);
    return (SkimResult){
        .certainty = job->decoder.references->unsure ? SKIM_NEEDS_GUMBO : nesting->stack.certainty,
        .quirks = job->builder && nesting_in_quirks_mode(nesting),
        .corrects_gumbo = nesting->corrects_gumbo,
    };
}
