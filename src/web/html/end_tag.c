/* The end tags of nesting.h. */
#include "web/html/formatting.h"

/* A stray </p> and any </br> make an empty element. */
static void insert_empty(Nesting *nesting, Tag tag)
{
    if (tag == TAG_BR && nesting->fosters && nesting->stack.pending_count > 0)
        stack_require_tree(&nesting->stack);
    if (tag == TAG_BR)
        formatting_reopen(nesting);
    nesting_open_implied(nesting, tag);
    stack_pop(&nesting->stack);
}

static void close_in_scope(Nesting *nesting, Tag tag, unsigned scope)
{
    Element *element = stack_find(&nesting->stack, tag, scope);
    if (element->tag == tag)
        stack_close(&nesting->stack, element);
}

static void end_heading(Nesting *nesting)
{
    Element *element = stack_find(&nesting->stack, TAG_H1, IS_HEADING | IS_SCOPE);
    if (tag_is(element->tag, IS_HEADING))
        stack_close(&nesting->stack, element);
}

/* Unlike other end tags, </form> leaves the elements inside open: the div in <form><div></form>. */
static void end_form(Nesting *nesting)
{
    Stack *stack = &nesting->stack;
    if (stack_is_in(stack, IN_TEMPLATE | IN_INTEGRATION_POINT)) {
        /* Here the tag has other rules, which are followed only for a well nested form. */
        if (stack_is_in(stack, IN_INTEGRATION_POINT) || stack->top->tag != TAG_FORM)
            stack_doubt(stack);
        else
            stack_pop(stack);
        return;
    }
    Element *form = stack_find(stack, TAG_FORM, IS_SCOPE);
    const bool is_open = form->tag == TAG_FORM && form->name == nesting->form;
    nesting->form = NULL;
    if (!is_open)
        return;
    while (tag_is(stack->top->tag, HAS_OPTIONAL_END))
        stack_pop(stack);
    stack_remove(stack, form);
}

/* For object, applet and marquee. In <object><applet></object>, gumbo wrongly closes both. */
static void end_embedding(Nesting *nesting, Tag tag)
{
    Stack *stack = &nesting->stack;
    if (stack_find(stack, tag, IS_TABLE_SCOPE) != stack_find(stack, tag, IS_SCOPE))
        stack_doubt(stack);
    close_in_scope(nesting, tag, IS_SCOPE);
}

/* The end tag closes the innermost element of its name, unless a special one is open inside that:
 * it does nothing in <span><div></span>. */
static void end_inline(Nesting *nesting, Tag tag, Span name)
{
    Stack *stack = &nesting->stack;
    Element *element = stack->top;
    for (; !tag_is(element->tag, IS_SPECIAL); element--) {
        if (element->tag != tag || element->space != NAMESPACE_HTML)
            continue;
        if (tag != TAG_OTHER || span_equal_nocase(element_name(element), name))
            break;
        nesting->corrects_gumbo = true;
    }
    stack->steps -= stack->top - element;
    if (tag_is(element->tag, IS_SPECIAL))
        return;
    /* gumbo ignores the end tag of an unlisted element, unless that is the current one. */
    nesting->corrects_gumbo |= element->unlisted && element < stack->top;
    stack_close(stack, element);
}

static void end_in_body(Nesting *nesting, Tag tag, Span name)
{
    Stack *stack = &nesting->stack;
    if (tag == TAG_BR || (tag == TAG_P && !stack_is_in(stack, IN_P)))
        insert_empty(nesting, tag);
    else if (tag == TAG_FORM)
        end_form(nesting);
    else if (tag == TAG_LI)
        close_in_scope(nesting, tag, IS_SCOPE | IS_LIST);
    else if (tag == TAG_TEMPLATE)
        close_in_scope(nesting, tag, 0);
    else if (tag == TAG_TABLE || tag_is(tag, IS_TABULAR))
        close_in_scope(nesting, tag, IS_TABLE_SCOPE);
    else if (tag_is(tag, IS_HEADING))
        end_heading(nesting);
    else if (tag_is(tag, IS_SCOPE))
        end_embedding(nesting, tag);
    else if (tag == TAG_BUTTON || tag_is(tag, CLOSES_P))
        close_in_scope(nesting, tag, IS_SCOPE);
    else if (tag_is(tag, IS_SPECIAL))
        close_in_scope(nesting, tag, IS_SPECIAL);
    else if (!tag_is(tag, IS_FORMATTING) || !formatting_close(nesting, tag))
        end_inline(nesting, tag, name);
}

static void end_in_head(Nesting *nesting, Tag tag, Span name)
{
    Stack *stack = &nesting->stack;
    const bool in_noscript = stack->top->tag == TAG_NOSCRIPT;
    if (tag == TAG_BR || (!in_noscript && (tag == TAG_BODY || tag == TAG_HTML))) {
        nesting_leave_head(nesting);
        if (tag == TAG_BR)
            end_in_body(nesting, tag, name);
    } else if (tag == TAG_NOSCRIPT && in_noscript) {
        stack_pop(stack);
    } else if (tag == TAG_HEAD && !in_noscript) {
        nesting->head_opened = nesting->head_closed = true;
    }
}

static void end_in_select(Nesting *nesting, Tag tag)
{
    if (tag == TAG_OPTION || tag == TAG_OPTGROUP || tag == TAG_SELECT)
        close_in_scope(nesting, tag, IS_SPECIAL);
    else if (tag == TAG_TABLE || tag == TAG_TEMPLATE || tag_is(tag, IS_TABULAR))
        stack_doubt(&nesting->stack);
}

/* Returns whether a foreign element has the name. If none has, the rules of HTML apply. */
static bool end_foreign(Nesting *nesting, Span name)
{
    Stack *stack = &nesting->stack;
    /* gumbo takes whatever stands between the name and the '>' for part of the name. */
    nesting->corrects_gumbo |= name.data[name.length] != '>';
    Element *element = stack->top;
    while (element->space != NAMESPACE_HTML && !span_equal_nocase(element_name(element), name))
        element--;
    stack->steps -= stack->top - element;
    if (element->space == NAMESPACE_HTML)
        return false;
    while (stack->top >= element)
        stack_pop(stack);
    return true;
}

static void end_outside_cells(Nesting *nesting, Tag tag, Span name)
{
    Stack *stack = &nesting->stack;
    if (stack->top->tag == TAG_COLGROUP && tag != TAG_COLGROUP && tag != TAG_COL &&
        tag != TAG_TEMPLATE)
        stack_pop(stack);
    nesting->fosters = true;
    if (tag != TAG_BODY && tag != TAG_HTML)
        end_in_body(nesting, tag, name);
    nesting->fosters = false;
}

void nesting_end_tag(Nesting *nesting, Tag tag, Span name)
{
    Stack *stack = &nesting->stack;
    stack_make_room(stack);
    if (stack->top->space != NAMESPACE_HTML && end_foreign(nesting, name))
        return;
    /* In an integration point, only plain nesting is followed. */
    if (stack_is_in(stack, IN_INTEGRATION_POINT) &&
        !span_equal_nocase(element_name(stack->top), name))
        stack_doubt(stack);

    if (stack_is_in(stack, IN_HEAD))
        end_in_head(nesting, tag, name);
    else if (stack_is_in(stack, IN_SELECT))
        end_in_select(nesting, tag);
    else if (stack_is_in(stack, OUTSIDE_CELLS))
        end_outside_cells(nesting, tag, name);
    else if (tag != TAG_BODY && tag != TAG_HTML)
        end_in_body(nesting, tag, name);
}
