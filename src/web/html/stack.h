/* The skimmer's picture of the parser's stack of open elements.
 *
 * The skimmer builds no tree, so it cannot reopen or move elements as the parser does after
 * misnested tags. Mostly that concerns only elements that mean nothing to the extractor, such as b
 * and span. Those it drops from the stack and remembers as "loose": they may be open or not. So,
 * as long as the stack is `exact`:
 *
 *   - it is the parser's stack, less some elements that are not special and were not reported;
 *   - the tag of each missing one is loose;
 *   - each lies above all elements here that were opened before `loose_since`.
 *
 * Whatever would make the result depend on a missing element, or would make the parser move or
 * copy one that matters, is a doubt. After a doubt the stack is only a fair guess. */
#pragma once

#include "web/html/extractor.h"

#define STACK_MAX_DEPTH 1024

/* What is true inside an element, as far as the handling of the next token depends on it. */
enum {
    IN_ANYTHING = 1 << 0,

    /* Of the innermost element only. */
    IN_HEAD = 1 << 1,
    IN_TABLE_FRAME = 1 << 2, /* a table, but none of its cells */
    IN_FOREIGN = 1 << 3,
    IN_HEADING = 1 << 4,
    NOT_IN_ROW = 1 << 5,
    NOT_IN_ROW_GROUP = 1 << 6,
    IN_MATH_TEXT = 1 << 7,

    /* Inherited, up to an element that shields it from the tags that would close it. */
    IN_P = 1 << 8,
    IN_LI = 1 << 9,
    IN_DD_OR_DT = 1 << 10,
    IN_BUTTON = 1 << 11,
    IN_A = 1 << 12,

    /* Always inherited. */
    IN_SELECT = 1 << 13,
    IN_TEMPLATE = 1 << 14,
    BELOW_FOREIGN = 1 << 15,
};

typedef struct {
    /* An end tag that merely pops it has a name whose word is `closer` under `closer_mask`. */
    uint64_t closer;
    uint64_t closer_mask;
    const char *name; /* in the source, so it also tells which of two elements was opened first */
    uint16_t context;
    uint16_t name_length;
    uint8_t tag; /* TAG_OTHER if it is foreign */
    uint8_t space;
    bool reported; /* the extractor waits for its end */
} Element;

/* The context inside an element is (the context around it & keeps) | sets. */
typedef struct {
    uint16_t keeps;
    uint16_t sets;
} ContextRule;

typedef struct {
    Element *top;
    Extractor *extractor;
    bool exact;

    const char *loose_since; /* NULL if nothing is loose */
    bool loose[TAG_COUNT];

    /* Steps left for searching the stack, which keeps the time for a page linear. */
    ptrdiff_t steps;

    ContextRule rules[TAG_COUNT];
    Element elements[STACK_MAX_DEPTH + 8]; /* the first stands for html, head and body */
} Stack;

void stack_init(Stack *stack, Extractor *extractor);
void stack_start_page(Stack *stack, Span source);

static inline void stack_doubt(Stack *stack)
{
    stack->exact = false;
}

static inline bool stack_is_in(const Stack *stack, unsigned any_of_contexts)
{
    return (stack->top->context & any_of_contexts) != 0;
}

/* Makes the end tag of `element` take the long way. */
static inline void stack_forget_closer(Element *element)
{
    element->closer = 1;
    element->closer_mask = 0;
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
    element->context = (parent->context & rule.keeps) | rule.sets;
    element->name_length = (uint16_t)name.length;
    element->tag = (uint8_t)tag;
    element->space = NAMESPACE_HTML;
    element->reported = false;
}

/* There is room for a few elements after stack_make_room(). */
static inline Element *stack_push(Stack *stack, Tag tag, Span name)
{
    stack_write(stack, stack->top, tag, name);
    return ++stack->top;
}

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

/* Empties a full stack, with a doubt. */
void stack_make_room(Stack *stack);

/* The innermost HTML element that is `tag` or has any of `traits`. Failing that, the first. */
Element *stack_find(Stack *stack, Tag tag, unsigned traits);

/* Pops `element` and all above it. `link_ends_next` says that the next token is </a>. */
void stack_close(Stack *stack, Element *element, bool link_ends_next);

/* Takes out one element, which was not reported, and leaves those above it open. */
void stack_remove(Stack *stack, Element *element);

/* Gives up knowing whether the elements from `lowest` up, the special ones apart, are open. */
void stack_loosen(Stack *stack, Element *lowest);
