/* The skimmer's stack of open elements, as in the HTML standard's tree construction.
 *
 * The skimmer either streams elements to the extractor, or builds a tree. What it cannot do exactly
 * lowers its Certainty, and the page is then read again in a slower way. If it reads on all the
 * same, the stack is only a fair guess. */
#pragma once

#include "web/html/extractor.h"

#define STACK_MAX_DEPTH 1024
#define STACK_MAX_PENDING 64

typedef enum {
    SKIM_EXACT,
    SKIM_NEEDS_TREE, /* the parser moves something that has already been streamed */
    SKIM_NEEDS_GUMBO,
} Certainty;

/* An element's context: what the handling of the next token inside it depends on. With these bits,
 * most tags need no search of the stack. */
enum {
    IN_ANYTHING = 1 << 0,

    /* Of the innermost element only. */
    IN_HEAD = 1 << 1,
    IN_TABLE_FRAME = 1 << 2, /* directly in a table, a row group, a row or a colgroup */
    IN_FOREIGN = 1 << 3,     /* in SVG or MathML, where tags are not HTML's */
    IN_HEADING = 1 << 4,
    NOT_IN_ROW = 1 << 5,
    NOT_IN_ROW_GROUP = 1 << 6,
    IN_MATH_TEXT = 1 << 7,

    /* Inherited, up to an element that shields it. In <p><b><div> the div closes the p, and in
     * <p><button><div> it does not. */
    IN_P = 1 << 8,
    IN_LI = 1 << 9,
    IN_DD_OR_DT = 1 << 10,
    IN_BUTTON = 1 << 11,
    IN_A = 1 << 12,
    OUTSIDE_CELLS = 1 << 13, /* in a table, but in none of its cells and not in its caption */

    /* Always inherited. */
    IN_SELECT = 1 << 14,
    IN_TEMPLATE = 1 << 15,
    IN_INTEGRATION_POINT = 1 << 16, /* in a foreign element that holds HTML, like foreignObject */

    /* The bits from here up count the formatting elements around. */
    ONE_FORMATTING = 1 << 17,
    IN_TWO_FORMATTING = 0x7FF << 18, /* two or more */
};

typedef struct {
    /* A short cut for the commonest end tag, the one that only pops this element. A tag is that one
     * if the eight bytes after its "</", masked by `closer_mask`, equal `closer`. */
    uint64_t closer;
    uint64_t closer_mask;
    const char *name; /* in the source, where its attributes follow */
    Node *node;       /* if a tree is being built */
    uint32_t context;
    uint16_t name_length;
    uint8_t tag; /* TAG_OTHER if it is foreign */
    uint8_t space;
    bool reported; /* the extractor waits for its end */
    bool unlisted; /* a formatting element that will not be reopened: see formatting.h */
} Element;

/* The context inside an element is (the context around it & keeps) + adds. */
typedef struct {
    uint32_t keeps;
    uint32_t adds;
} ContextRule;

typedef struct {
    Element *top;
    Extractor *extractor;
    Certainty certainty;
    /* Steps left for searching the stack, which keeps the time for a page linear. */
    ptrdiff_t steps;

    /* Formatting elements that another tag has closed, outermost first: see formatting.h. An entry
     * that is no formatting element, such as a td, is one of the standard's markers. */
    size_t pending_count;
    Element pending[STACK_MAX_PENDING];

    ContextRule rules[TAG_COUNT];
    /* The first stands for the head, and later for the body. */
    Element elements[STACK_MAX_DEPTH + STACK_MAX_PENDING + 8];
} Stack;

void stack_init(Stack *stack, Extractor *extractor);
void stack_start_page(Stack *stack, Span source);

static inline void stack_doubt(Stack *stack)
{
    stack->certainty = SKIM_NEEDS_GUMBO;
}

/* Returns whether a tree is being built. If not, notes that the page needs one. */
static inline bool stack_require_tree(Stack *stack)
{
    if (!stack->top->node)
        stack->certainty = MAX(stack->certainty, SKIM_NEEDS_TREE);
    return stack->top->node != NULL;
}

static inline bool stack_is_in(const Stack *stack, unsigned any_of_contexts)
{
    return (stack->top->context & any_of_contexts) != 0;
}

/* Keeps the fast scan from taking the end tag of `element`. */
static inline void stack_forget_closer(Element *element)
{
    element->closer = 1;
    element->closer_mask = 0;
}

/* What follows the end tag whose name starts at `name`, if that is the element's closer; or NULL.
 */
static inline const char *element_skip_closer(const Element *element, const char *name,
                                              const char *end)
{
    if ((word_at(name) & element->closer_mask) != element->closer)
        return NULL;
    const char *close = name + element->name_length;
    return *close == '>' && close < end ? close + 1 : NULL;
}

/* Writes the HTML element that follows `parent`. `name` is padded (see bytes.h). */
static inline void stack_write(const Stack *stack, Element *parent, Tag tag, Span name)
{
    const ContextRule rule = stack->rules[tag];
    Element *element = parent + 1;
    if (name.length <= sizeof element->closer) {
        element->closer_mask = word_mask(name.length);
        element->closer = word_at(name.data) & word_mask(name.length);
    } else {
        stack_forget_closer(element);
    }
    element->name = name.data;
    element->node = NULL;
    element->context = (parent->context & rule.keeps) + rule.adds;
    element->name_length = (uint16_t)name.length;
    element->tag = (uint8_t)tag;
    element->space = NAMESPACE_HTML;
    element->reported = false;
    element->unlisted = false;
}

/* After stack_make_room(), there is room for all that one token can open. */
Element *stack_push(Stack *stack, Tag tag, Span name);

static inline void stack_pop(Stack *stack)
{
    if (stack->top->reported)
        extractor_close(stack->extractor);
    stack->top--;
}

static inline bool stack_is_full(const Stack *stack, const Element *top)
{
    return top >= stack->elements + STACK_MAX_DEPTH;
}

/* Empties a stack that is full or out of steps, with a doubt. */
void stack_start_over(Stack *stack);

static inline void stack_make_room(Stack *stack)
{
    if (G_UNLIKELY(stack_is_full(stack, stack->top) || stack->steps < 0))
        stack_start_over(stack);
}

static inline Span element_name(const Element *element)
{
    return (Span){element->name, element->name_length};
}

/* Whether formatting that is open in it ends with it, as in a td. */
static inline bool element_is_marker(const Element *element)
{
    return tag_is(element->tag, IS_SCOPE) && element->tag != TAG_TABLE;
}

/* The innermost HTML element that is `tag` or has any of `traits`. Failing that, the first. */
Element *stack_find(Stack *stack, Tag tag, unsigned traits);

/* Pops `element` and all inside it. Those that are listed formatting elements become pending. */
void stack_close(Stack *stack, Element *element);

/* The index of the first pending element after the last marker. */
size_t stack_first_pending(const Stack *stack);
void stack_drop_pending(Stack *stack, size_t index);

/* Takes out one element, which was not reported, and leaves those inside it open. */
void stack_remove(Stack *stack, Element *element);

/* Puts `element` just inside `parent`, around the elements that are open there. */
void stack_insert(Stack *stack, Element *parent, Element element);
