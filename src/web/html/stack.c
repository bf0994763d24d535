#include "web/html/stack.h"

#define STEPS_A_BYTE 8
#define BASIC_STEPS 100000

/* When gumbo lifts a block out of more inline elements than this, it may leave one of them open
 * behind the block, and later text then lands out of order. */
#define MAX_DROPPED_BELOW_BLOCK 4

static unsigned context_set_by(Tag tag)
{
    const unsigned usual = IN_ANYTHING | NOT_IN_ROW | NOT_IN_ROW_GROUP;
    switch (tag) {
    case TAG_TABLE:
    case TAG_COLGROUP:
        return usual | IN_TABLE_FRAME;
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
    unsigned keeps = IN_SELECT | IN_TEMPLATE | BELOW_FOREIGN;
    if (!tag_is(tag, IS_SCOPE))
        keeps |= IN_A | IN_BUTTON | (tag == TAG_BUTTON ? 0 : IN_P);
    if (!tag_is(tag, IS_SPECIAL) || tag == TAG_ADDRESS || tag == TAG_DIV || tag == TAG_P)
        keeps |= IN_LI | IN_DD_OR_DT;
    return keeps;
}

void stack_init(Stack *stack, Extractor *extractor)
{
    stack->extractor = extractor;
    for (Tag tag = 0; tag < TAG_COUNT; tag++)
        stack->rules[tag] = (ContextRule){context_kept_by(tag), context_set_by(tag)};
}

void stack_start_page(Stack *stack, Span source)
{
    stack->top = stack->elements;
    *stack->top = (Element){
        .name = source.data, .tag = TAG_HTML, .context = context_set_by(TAG_HTML) | IN_HEAD};
    stack_forget_closer(stack->top);
    stack->exact = true;
    stack->loose_since = NULL;
    memset(stack->loose, false, sizeof stack->loose);
    stack->steps = BASIC_STEPS + STEPS_A_BYTE * (ptrdiff_t)source.length;
}

void stack_make_room(Stack *stack)
{
    if (!stack_is_full(stack, stack->top) && stack->steps >= 0)
        return;
    stack_doubt(stack);
    while (stack->top > stack->elements)
        stack_pop(stack);
    stack->steps = MAX(stack->steps, BASIC_STEPS);
}

Element *stack_find(Stack *stack, Tag tag, unsigned traits)
{
    Element *element = stack->top;
    while (element > stack->elements && !tag_is(element->tag, traits) &&
           (element->tag != tag || element->space != NAMESPACE_HTML))
        element--;
    stack->steps -= stack->top - element;
    return element;
}

static void mark_loose(Stack *stack, const Element *element)
{
    /* Reopened inside SVG or MathML, it would change how the tags after it are read. */
    if (element->context & BELOW_FOREIGN)
        stack_doubt(stack);
    stack->loose[element->tag] = true;
    if (!stack->loose_since || element->name < stack->loose_since)
        stack->loose_since = element->name;
}

/* The standard's "markers": formatting that is open in one of these ends with it. */
static bool confines_formatting(const Element *element)
{
    return tag_is(element->tag, IS_SCOPE) && element->tag != TAG_TABLE;
}

static bool is_cell_or_caption(const Element *element)
{
    return element->tag == TAG_TD || element->tag == TAG_TH || element->tag == TAG_CAPTION;
}

void stack_close(Stack *stack, Element *element, bool link_ends_next)
{
    bool confined = confines_formatting(element);
    for (const Element *inner = element + 1; inner <= stack->top; inner++) {
        if (inner->space != NAMESPACE_HTML) {
            stack_doubt(stack);
        } else if (confines_formatting(inner)) {
            /* The parser clears one marker at most, and only a cell's or the element's own. */
            if (confined || !is_cell_or_caption(inner))
                stack_doubt(stack);
            confined = true;
        } else if (tag_is(inner->tag, IS_FORMATTING) && !confined) {
            if (!inner->reported)
                mark_loose(stack, inner);
            else if (!link_ends_next)
                stack_doubt(stack);
        }
    }
    while (stack->top >= element)
        stack_pop(stack);
}

/* Moves `element` down to just above `parent`. */
static void move_onto(const Stack *stack, Element *parent, const Element *element)
{
    const ContextRule rule = stack->rules[element->tag];
    parent[1] = *element;
    if (!(element->context & BELOW_FOREIGN))
        parent[1].context = (parent->context & rule.keeps) | rule.sets;
}

void stack_remove(Stack *stack, Element *element)
{
    stack->steps -= stack->top - element;
    for (; element < stack->top; element++)
        move_onto(stack, element - 1, element + 1);
    stack->top--;
}

/* Of the elements that are not special, these affect how later tags are read. */
static bool must_be_known(const Element *element)
{
    return element->reported || element->space != NAMESPACE_HTML || element->tag == TAG_MAIN ||
           element->tag == TAG_OPTION;
}

/* An end tag that seems to close a reported element could close a loose one inside it instead.
 * Links are safe: the parser never has two open in one scope. */
static void doubt_loose_namesakes(Stack *stack)
{
    stack->steps -= stack->top - stack->elements;
    for (const Element *element = stack->elements; element <= stack->top; element++)
        if (element->reported && element->tag != TAG_A && stack->loose[element->tag])
            stack_doubt(stack);
}

void stack_loosen(Stack *stack, Element *lowest)
{
    Element *kept = lowest - 1;
    for (const Element *element = lowest; element <= stack->top; element++) {
        if (tag_is(element->tag, IS_SPECIAL)) {
            if (element - kept - 1 > MAX_DROPPED_BELOW_BLOCK)
                stack_doubt(stack);
            move_onto(stack, kept++, element);
        } else if (must_be_known(element)) {
            stack_doubt(stack);
            move_onto(stack, kept++, element);
        } else {
            mark_loose(stack, element);
        }
    }
    stack->top = kept;
    doubt_loose_namesakes(stack);
}
