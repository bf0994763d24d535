#include "web/html/nesting.h"

void nesting_start_page(Nesting *nesting, Span source)
{
    nesting->doctype = (Span){0};
    nesting->quirks = QUIRKS_UNKNOWN;
    nesting->head_closed = false;
    nesting->form = NULL;
    stack_start_page(&nesting->stack, source);
}

void nesting_leave_head(Nesting *nesting)
{
    Stack *stack = &nesting->stack;
    if (stack->top > stack->elements)
        stack_pop(stack); /* a noscript */
    stack->top->context &= ~IN_HEAD;
}

void nesting_text(Nesting *nesting, Span text)
{
    Stack *stack = &nesting->stack;
    const char *end = text.data + text.length;
    const char *ink = bytes_skip_space(text.data, end);
    if (ink == end)
        return;
    if (stack_is_in(stack, IN_HEAD)) {
        if (*ink == '&') /* it may stand for white space */
            stack_doubt(stack);
        nesting_leave_head(nesting);
    } else if (stack_is_in(stack, IN_TABLE_FRAME) || memchr(text.data, '\0', text.length)) {
        /* The parser moves text out of a table's frame, and replaces a NUL in foreign content. */
        stack_doubt(stack);
    }
}

static bool has_name(const Element *element, Span name)
{
    return span_equal_nocase((Span){element->name, element->name_length}, name);
}

/* What an inline end tag finds between the top of the stack and the element that stops it. */
typedef struct {
    Element *innermost;  /* with its tag, or NULL */
    Element *outermost;  /* with its tag, or NULL */
    Element *over_loose; /* the outermost that could lie above a loose one, or NULL */
    bool crosses_special;
} Reach;

static Reach reach_of(Stack *stack, Tag tag)
{
    const unsigned stops = tag_is(tag, IS_FORMATTING) ? IS_SCOPE : IS_SPECIAL;
    Reach reach = {0};
    Element *element = stack->top;
    for (; !tag_is(element->tag, stops); element--) {
        if (element->tag == tag && element->space == NAMESPACE_HTML) {
            reach.innermost = reach.innermost ? reach.innermost : element;
            reach.outermost = element;
        }
        reach.crosses_special |= !reach.innermost && tag_is(element->tag, IS_SPECIAL);
        if (stack->loose[tag] && element->name >= stack->loose_since)
            reach.over_loose = element;
    }
    stack->steps -= stack->top - element;
    return reach;
}

/* Whether the parser takes the innermost element with the tag, and does nothing but close it. */
static bool closes_innermost(const Stack *stack, const Reach *reach, Tag tag, Span name)
{
    if (!reach->innermost || reach->crosses_special)
        return false;
    if (tag == TAG_A)
        return true;
    if (stack->loose[tag])
        return false;
    /* Of several equal formatting elements the parser may have forgotten some. */
    if (tag_is(tag, IS_FORMATTING))
        return reach->innermost == reach->outermost;
    /* gumbo takes all names that it does not know for one. */
    return tag != TAG_OTHER || has_name(reach->innermost, name);
}

void nesting_close_inline(Nesting *nesting, Tag tag, Span name)
{
    Stack *stack = &nesting->stack;
    const Reach reach = reach_of(stack, tag);
    if (closes_innermost(stack, &reach, tag, name)) {
        nesting_close(nesting, reach.innermost);
        return;
    }
    Element *lowest = reach.outermost;
    if (!lowest || (reach.over_loose && reach.over_loose < lowest))
        lowest = reach.over_loose;
    if (!lowest)
        return;
    stack_loosen(stack, lowest);

    /* As a guess, a link ends at its end tag. Otherwise its anchor would be the rest of the page.
     */
    if (!stack->exact && tag == TAG_A) {
        Element *link = stack_find(stack, TAG_A, IS_SCOPE);
        if (link->tag == TAG_A)
            nesting_close(nesting, link);
    }
}
