#include "web/html/stack.h"

#define STEPS_A_BYTE 8
#define BASIC_STEPS 100000

static unsigned context_set_by(Tag tag)
{
    const unsigned usual = IN_ANYTHING | NOT_IN_ROW | NOT_IN_ROW_GROUP;
    switch (tag) {
    case TAG_TABLE:
    case TAG_COLGROUP:
        return usual | IN_TABLE_FRAME | OUTSIDE_CELLS;
    case TAG_TBODY:
    case TAG_THEAD:
    case TAG_TFOOT:
        return IN_ANYTHING | NOT_IN_ROW | IN_TABLE_FRAME;
    case TAG_TR:
        return IN_ANYTHING | NOT_IN_ROW_GROUP | IN_TABLE_FRAME;
    case TAG_P:
        return usual | IN_P;
    case TAG_LI:
        return usual | IN_LI;
    case TAG_DD:
    case TAG_DT:
        return usual | IN_DD_OR_DT;
    case TAG_BUTTON:
        return usual | IN_BUTTON;
    case TAG_A:
        return usual | IN_A;
    case TAG_SELECT:
        return usual | IN_SELECT;
    case TAG_TEMPLATE:
        return usual | IN_TEMPLATE;
    default:
        return tag_is(tag, IS_HEADING) ? usual | IN_HEADING : usual;
    }
}

static unsigned context_kept_by(Tag tag)
{
    unsigned keeps =
        IN_SELECT | IN_TEMPLATE | IN_INTEGRATION_POINT | ONE_FORMATTING | IN_TWO_FORMATTING;
    if (tag != TAG_TD && tag != TAG_TH && tag != TAG_CAPTION && tag != TAG_TEMPLATE)
        keeps |= OUTSIDE_CELLS;
    if (!tag_is(tag, IS_SCOPE))
        keeps |= IN_A | IN_BUTTON | (tag == TAG_BUTTON ? 0 : IN_P);
    if (!tag_is(tag, IS_SPECIAL) || tag == TAG_ADDRESS || tag == TAG_DIV || tag == TAG_P)
        keeps |= IN_LI | IN_DD_OR_DT;
    return keeps;
}

void stack_init(Stack *stack, Extractor *extractor)
{
    stack->extractor = extractor;
    for (Tag tag = 0; tag < TAG_COUNT; tag++) {
        const unsigned sets = context_set_by(tag);
        stack->rules[tag] = (ContextRule){
            .keeps = context_kept_by(tag) & ~sets,
            .adds = sets | (tag_is(tag, IS_FORMATTING) ? ONE_FORMATTING : 0),
        };
    }
}

void stack_start_page(Stack *stack, Span source)
{
    stack->top = stack->elements;
    *stack->top = (Element){
        .name = source.data, .tag = TAG_HTML, .context = context_set_by(TAG_HTML) | IN_HEAD};
    stack_forget_closer(stack->top);
    stack->certainty = SKIM_EXACT;
    stack->pending_count = 0;
    stack->steps = BASIC_STEPS + STEPS_A_BYTE * (ptrdiff_t)source.length;
}

void stack_start_over(Stack *stack)
{
    stack_doubt(stack);
    while (stack->top > stack->elements)
        stack_pop(stack);
    stack->pending_count = 0;
    stack->steps = MAX(stack->steps, BASIC_STEPS);
}

size_t stack_first_pending(const Stack *stack)
{
    size_t first = stack->pending_count;
    while (first > 0 && !element_is_marker(&stack->pending[first - 1]))
        first--;
    return first;
}

static void add_pending(Stack *stack, size_t index, const Element *element)
{
    if (stack->pending_count == STACK_MAX_PENDING) {
        stack_doubt(stack);
        return;
    }
    Element *place = &stack->pending[index];
    memmove(place + 1, place, (stack->pending_count++ - index) * sizeof *place);
    *place = *element;
}

void stack_drop_pending(Stack *stack, size_t index)
{
    Element *place = &stack->pending[index];
    memmove(place, place + 1, (--stack->pending_count - index) * sizeof *place);
}

Element *stack_push(Stack *stack, Tag tag, Span name)
{
    stack_write(stack, stack->top++, tag, name);
    /* A marker is needed only if there is something for it to hide. */
    if (stack->pending_count > 0 && element_is_marker(stack->top))
        add_pending(stack, stack->pending_count, stack->top);
    return stack->top;
}

Element *stack_find(Stack *stack, Tag tag, unsigned traits)
{
    Element *element = stack->top;
    while (element > stack->elements && !tag_is(element->tag, traits) && element->tag != tag)
        element--;
    stack->steps -= stack->top - element;
    return element;
}

static bool is_cell_or_caption(const Element *element)
{
    return element->tag == TAG_TD || element->tag == TAG_TH || element->tag == TAG_CAPTION;
}

/* For one tag, the parser clears at most one marker: a cell's, or that of the element which the tag
 * names. In <td><object></td>, one is left over, which the stack has no way to show. */
static bool leaves_a_marker(const Stack *stack, const Element *element)
{
    bool has_marker = element_is_marker(element);
    for (const Element *inner = element + 1; inner <= stack->top; inner++) {
        if (element_is_marker(inner) && (has_marker || !is_cell_or_caption(inner)))
            return true;
        has_marker |= element_is_marker(inner);
    }
    return false;
}

void stack_close(Stack *stack, Element *element)
{
    if (leaves_a_marker(stack, element))
        stack_doubt(stack);
    for (const Element *top = stack->top; top >= element; top--) {
        if (element_is_marker(top))
            stack->pending_count = MAX(stack_first_pending(stack), 1) - 1;
        else if (tag_is(top->tag, IS_FORMATTING) && !top->unlisted)
            add_pending(stack, stack_first_pending(stack), top);
        stack_pop(stack);
    }
}

static void update_contexts(Stack *stack, Element *first)
{
    stack->steps -= stack->top - first;
    for (Element *element = first; element <= stack->top; element++) {
        const ContextRule rule = stack->rules[element->tag];
        const uint32_t own = element->context & IN_FOREIGN;
        element->context = ((element[-1].context & rule.keeps) + rule.adds) | own;
    }
}

void stack_remove(Stack *stack, Element *element)
{
    memmove(element, element + 1, (size_t)(stack->top-- - element) * sizeof *element);
    update_contexts(stack, element);
}

void stack_insert(Stack *stack, Element *parent, Element element)
{
    memmove(parent + 2, parent + 1, (size_t)(stack->top++ - parent) * sizeof element);
    parent[1] = element;
    update_contexts(stack, parent + 1);
}
