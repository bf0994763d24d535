#include "web/html/formatting.h"

/* The HTML Standard's limits on equal formatting elements (its "Noah's Ark clause"), and on the two
 * loops of its adoption agency algorithm. */
#define MAX_TWINS 3
#define MAX_ADOPTION_ROUNDS 8
#define MAX_COPIED_AROUND_BLOCK 3

/* Copying an element costs about as much as this many steps through the stack. */
#define STEPS_A_COPY 64

static bool is_listed(const Element *element)
{
    return tag_is(element->tag, IS_FORMATTING) && !element->unlisted;
}

static Node *copy_node(Nesting *nesting, const Node *node)
{
    Builder *builder = nesting->maker->builder;
    Node *copy = builder_element(builder, node->tag, NAMESPACE_HTML, node->name);
    copy->attributes = node->attributes;
    copy->attribute_count = node->attribute_count;
    copy->line = node->line;
    /* The copy shares them, but each reader goes through them again. */
    for (uint32_t i = 0; i < node->attribute_count; i++)
        builder->parts +=
            1 + (node->attributes[i].name.length + node->attributes[i].value.length) / sizeof *node;
    return copy;
}

static void reopen(Nesting *nesting, const Element *pending)
{
    Stack *stack = &nesting->stack;
    stack->steps -= STEPS_A_COPY;
    if (nesting->maker) {
        Element *element = stack_push(stack, pending->tag, element_name(pending));
        element->node = copy_node(nesting, pending->node);
        nesting_place(nesting, element - 1, element->node);
        return;
    }
    TagToken token;
    stack->steps -= token_read_tag(pending->name, nesting->end, &token) - pending->name;
    nesting_open(nesting, pending->tag, NAMESPACE_HTML, &token);
}

void formatting_reopen(Nesting *nesting)
{
    Stack *stack = &nesting->stack;
    stack_make_room(stack);
    const size_t first = stack_first_pending(stack);
    for (size_t i = first; i < stack->pending_count; i++)
        reopen(nesting, &stack->pending[i]);
    stack->pending_count = first;
}

static bool has_attributes_of(Stack *stack, const Node *node, const Node *other)
{
    for (uint32_t i = 0; i < other->attribute_count && stack->steps > 0; i++) {
        const Span name = other->attributes[i].name;
        const Span value = node_attribute(node, name);
        stack->steps -=
            (ptrdiff_t)(node->attribute_count + other->attribute_count + value.length / 16);
        if (!value.data || !span_equal(value, node_attribute(other, name)))
            return false;
    }
    return true;
}

/* Without a tree the attributes are not at hand, so any two with one tag may be twins. */
static bool may_be_twins(Stack *stack, const Element *a, const Element *b)
{
    return a->tag == b->tag && (!a->node || (has_attributes_of(stack, a->node, b->node) &&
                                             has_attributes_of(stack, b->node, a->node)));
}

void formatting_limit_twins(Stack *stack)
{
    unsigned twins = 0;
    Element *element = stack->top - 1;
    for (; !element_is_marker(element) && element->context >= ONE_FORMATTING; element--)
        if (is_listed(element) && may_be_twins(stack, element, stack->top) && ++twins == MAX_TWINS)
            element->unlisted = stack_require_tree(stack);
    stack->steps -= stack->top - element;
}

/* The innermost listed element with the tag, unless one with any of `traits` comes first. */
static Element *find_listed(Stack *stack, Tag tag, unsigned traits)
{
    Element *element = stack->top;
    while (!element_is_marker(element) && !tag_is(element->tag, traits) &&
           (element->tag != tag || element->unlisted))
        element--;
    stack->steps -= stack->top - element;
    return element->tag == tag ? element : NULL;
}

static bool drop_pending(Stack *stack, Tag tag)
{
    const size_t first = stack_first_pending(stack);
    for (size_t i = stack->pending_count; i-- > first;) {
        if (stack->pending[i].tag == tag) {
            stack_drop_pending(stack, i);
            return true;
        }
    }
    return false;
}

/* The standard's "furthest block": the outermost special element inside `formatting`. */
static Element *block_inside(const Stack *stack, Element *formatting)
{
    for (Element *element = formatting + 1; element <= stack->top; element++)
        if (tag_is(element->tag, IS_SPECIAL))
            return element;
    return NULL;
}

/* Takes the block out of the elements between it and `formatting`. Formatting elements among them
 * are copied around it, and the others are closed. Returns where the block now is on the stack. */
static Element *lift_block(Nesting *nesting, Element *formatting, Element *block)
{
    Stack *stack = &nesting->stack;
    Node *lifted = block->node;
    node_remove(lifted);
    unsigned passed = 0;
    for (Element *element = block - 1; element > formatting; element--) {
        const bool is_near = ++passed <= MAX_COPIED_AROUND_BLOCK;
        if (is_listed(element) && is_near) {
            element->node = copy_node(nesting, element->node);
            node_insert(element->node, lifted, NULL);
            lifted = element->node;
        } else {
            /* gumbo leaves a formatting element open that is too far to be copied. */
            nesting->corrects_gumbo |= is_listed(element);
            stack_remove(stack, element);
            block--;
        }
    }
    nesting_place(nesting, formatting - 1, lifted);
    return block;
}

/* Turns <b>1<p>2 into <b>1</b><p><b>2, where the new b can be closed. */
static void move_into_block(Nesting *nesting, Element *formatting, Element *block)
{
    Stack *stack = &nesting->stack;
    block = lift_block(nesting, formatting, block);
    Element copy = *formatting;
    copy.node = copy_node(nesting, formatting->node);
    for (Node *child; (child = block->node->first_child) != NULL; stack->steps -= 4) {
        node_remove(child);
        node_insert(copy.node, child, NULL);
    }
    node_insert(block->node, copy.node, NULL);
    stack_insert(stack, block, copy);
    stack_remove(stack, formatting);
}

bool formatting_close(Nesting *nesting, Tag tag)
{
    Stack *stack = &nesting->stack;
    if (stack->top->tag == tag && stack->top->unlisted)
        return false;
    if (drop_pending(stack, tag))
        return true;
    for (unsigned round = 0; round < MAX_ADOPTION_ROUNDS; round++) {
        Element *formatting = find_listed(stack, tag, IS_SCOPE);
        if (!formatting)
            return round > 0;
        Element *block = block_inside(stack, formatting);
        /* As a guess, a link ends at its end tag. Otherwise its anchor would run on. */
        if (!block || !stack_require_tree(stack)) {
            formatting->unlisted = true;
            stack_close(stack, formatting);
            return true;
        }
        move_into_block(nesting, formatting, block);
    }
    return true;
}

void formatting_close_link(Nesting *nesting)
{
    Stack *stack = &nesting->stack;
    if (!stack_is_in(stack, IN_A | OUTSIDE_CELLS) && stack->pending_count == 0)
        return;
    formatting_close(nesting, TAG_A);
    /* One that is out of reach, as in <a><table><a>, has a rule of its own. */
    if (find_listed(stack, TAG_A, 0))
        stack_doubt(stack);
}
