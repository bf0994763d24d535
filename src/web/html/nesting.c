#include "web/html/nesting.h"

#include "web/html/doctype.h"
#include "web/html/formatting.h"

static Node *new_implied(const Nesting *nesting, Tag tag)
{
    return builder_element(nesting->maker->builder, tag, NAMESPACE_HTML, tag_name(tag));
}

void nesting_start_page(Nesting *nesting, Span source, NodeMaker *maker)
{
    nesting->maker = maker;
    nesting->end = source.data + source.length;
    nesting->doctype = (Span){0};
    nesting->quirks = QUIRKS_UNKNOWN;
    nesting->head_opened = false;
    nesting->head_closed = false;
    nesting->form = NULL;
    nesting->corrects_gumbo = false;
    stack_start_page(&nesting->stack, source);
    if (maker) {
        Node *html = maker->builder->root;
        node_insert(html, new_implied(nesting, TAG_HEAD), NULL);
        node_insert(html, new_implied(nesting, TAG_BODY), NULL);
        nesting->stack.top->node = html->first_child;
    }
}

bool nesting_in_quirks_mode(Nesting *nesting)
{
    if (nesting->quirks == QUIRKS_UNKNOWN)
        nesting->quirks = doctype_is_quirky(nesting->doctype) ? QUIRKS_ON : QUIRKS_OFF;
    return nesting->quirks == QUIRKS_ON;
}

void nesting_leave_head(Nesting *nesting)
{
    Stack *stack = &nesting->stack;
    if (stack->top > stack->elements)
        stack_pop(stack); /* a noscript */
    stack->top->context &= ~IN_HEAD;
    nesting->head_opened = true;
    if (nesting->maker)
        stack->top->node = nesting->maker->builder->root->last_child;
}

void nesting_add_attributes(Nesting *nesting, Tag tag, const TagToken *token)
{
    const bool is_ignored =
        stack_is_in(&nesting->stack, IN_TEMPLATE) || (tag == TAG_HEAD && nesting->head_opened);
    nesting->head_opened |= tag == TAG_HEAD;
    if (!nesting->maker || is_ignored)
        return;
    Node *node = nesting->maker->builder->root;
    if (tag != TAG_HTML)
        node = tag == TAG_HEAD ? node->first_child : node->last_child;
    node_maker_add_attributes(nesting->maker, node, token);
}

void nesting_place(Nesting *nesting, const Element *parent, Node *node)
{
    if (!nesting->fosters || !(parent->context & IN_TABLE_FRAME)) {
        node_insert(parent->node, node, NULL);
        return;
    }
    while (parent->tag != TAG_TABLE)
        parent--;
    node_insert(parent->node->parent, node, parent->node);
}

Element *nesting_open(Nesting *nesting, Tag tag, Namespace space, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    Element *element = stack_push(stack, space == NAMESPACE_HTML ? tag : TAG_OTHER, token->name);
    element->space = space;
    if (nesting->maker) {
        element->node = node_maker_element(nesting->maker, tag, space, token);
        nesting_place(nesting, element - 1, element->node);
    } else {
        element->reported = extractor_open(stack->extractor, tag, space, &token->attributes);
    }
    return element;
}

void nesting_open_implied(Nesting *nesting, Tag tag)
{
    Element *element = stack_push(&nesting->stack, tag, (Span){nesting->stack.top->name, 1});
    stack_forget_closer(element);
    if (nesting->maker) {
        element->node = new_implied(nesting, tag);
        nesting_place(nesting, element - 1, element->node);
    }
}

/* `text` is decoded if a tree is being built. */
static void add_text(Nesting *nesting, Span text)
{
    if (!nesting->maker)
        transcript_append(extractor_transcript(nesting->stack.extractor), text);
    else if (text.length > 0)
        nesting_place(nesting, nesting->stack.top, builder_text(nesting->maker->builder, text));
}

static bool has_byte(Span text, char byte)
{
    return memchr(text.data, byte, text.length) != NULL;
}

void nesting_raw_text(Nesting *nesting, Span text, StringKind kind)
{
    /* The transcript would drop a NUL, and decode references even in CDATA. */
    if (nesting->maker)
        text = node_maker_decode(nesting->maker, text, kind);
    else if (has_byte(text, '\0') || (kind == IN_RAW_TEXT && has_byte(text, '&')))
        stack_require_tree(&nesting->stack);
    add_text(nesting, text);
}

/* White space stays in the head. Anything else starts the body, and is returned. */
static Span text_in_head(Nesting *nesting, Span text)
{
    const char *end = text.data + text.length;
    const char *ink = bytes_skip_space(text.data, end);
    add_text(nesting, bytes_between(text.data, ink));
    if (ink < end && *ink == '&') /* it may stand for white space */
        stack_require_tree(&nesting->stack);
    if (ink < end)
        nesting_leave_head(nesting);
    return bytes_between(ink, end);
}

/* White space stays where it is. Any other text is moved to before the table. */
static void text_outside_cells(Nesting *nesting, Span text)
{
    Stack *stack = &nesting->stack;
    const char *end = text.data + text.length;
    if (bytes_skip_space(text.data, end) == end) {
        add_text(nesting, text);
        return;
    }
    if (stack->top->tag == TAG_COLGROUP)
        stack_doubt(stack);
    stack_require_tree(stack);
    nesting->fosters = true;
    formatting_reopen(nesting);
    add_text(nesting, text);
    nesting->fosters = false;
}

void nesting_text(Nesting *nesting, Span text)
{
    Stack *stack = &nesting->stack;
    const bool is_plain =
        !stack_is_in(stack, NESTING_TEXT_MATTERS | OUTSIDE_CELLS) && stack->pending_count == 0;
    /* What a NUL does depends on where it stands. Only the usual case, nothing, is followed. */
    if (!is_plain && has_byte(text, '\0'))
        stack_doubt(stack);
    if (nesting->maker)
        text = node_maker_decode(nesting->maker, text, IN_TEXT);
    if (is_plain || stack_is_in(stack, IN_FOREIGN | IN_SELECT)) {
        add_text(nesting, text);
    } else if (stack_is_in(stack, IN_HEAD)) {
        add_text(nesting, text_in_head(nesting, text));
    } else if (stack_is_in(stack, OUTSIDE_CELLS)) {
        text_outside_cells(nesting, text);
    } else {
        formatting_reopen(nesting);
        add_text(nesting, text);
    }
}
