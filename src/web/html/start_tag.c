/* The start tags of nesting.h. */
#include "web/html/nesting.h"

#include "web/html/doctype.h"

/* Contexts with rules of their own for every start tag. */
#define IN_SPECIAL_MODE (IN_HEAD | IN_TABLE_FRAME | IN_FOREIGN | IN_MATH_TEXT | IN_SELECT)

unsigned nesting_conflicts(Tag tag)
{
    switch (tag) {
    case TAG_TD:
    case TAG_TH:
        return NOT_IN_ROW;
    case TAG_TR:
        return NOT_IN_ROW_GROUP;
    case TAG_LI:
        return IN_SPECIAL_MODE | IN_P | IN_LI;
    case TAG_DD:
    case TAG_DT:
        return IN_SPECIAL_MODE | IN_P | IN_DD_OR_DT;
    case TAG_TABLE:
        return IN_SPECIAL_MODE | IN_P | BELOW_FOREIGN;
    case TAG_BUTTON:
        return IN_SPECIAL_MODE | IN_BUTTON;
    case TAG_A:
        return IN_SPECIAL_MODE | IN_A;
    default:
        break;
    }
    if (tag_is(tag, IS_IRREGULAR | IS_TABULAR | IS_RAW))
        return IN_ANYTHING;
    return IN_SPECIAL_MODE | (tag_is(tag, CLOSES_P) ? IN_P : 0) |
           (tag_is(tag, IS_HEADING) ? IN_HEADING : 0);
}

/* Returns whether its content is raw text. */
static bool insert(Nesting *nesting, Tag tag, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    const bool reported = extractor_open(stack->extractor, tag, NAMESPACE_HTML, &token->attributes);
    if (tag_is(tag, IS_VOID))
        return false;
    stack_push(stack, tag, token->name)->reported = reported;
    /* Of the formatting elements that matter, only links are kept track of. */
    if (reported && tag != TAG_A && tag_is(tag, IS_FORMATTING))
        stack_doubt(stack);
    return tag_is(tag, IS_RAW);
}

/* SVG and MathML */

/* A few foreign elements hold HTML. */
static unsigned foreign_context(Tag tag, Namespace space)
{
    if (space == NAMESPACE_SVG)
        return tag == TAG_TITLE || tag == TAG_DESC || tag == TAG_FOREIGNOBJECT ? 0 : IN_FOREIGN;
    const bool is_text =
        tag == TAG_MI || tag == TAG_MN || tag == TAG_MO || tag == TAG_MS || tag == TAG_MTEXT;
    return is_text ? IN_MATH_TEXT : IN_FOREIGN;
}

/* gumbo takes these for their HTML namesakes in places. */
static bool confuses_gumbo(Tag tag)
{
    return tag_is(tag, IS_TABULAR) || tag == TAG_SELECT || tag == TAG_TEMPLATE || tag == TAG_HTML ||
           tag == TAG_FRAMESET;
}

static void insert_foreign(Nesting *nesting, Tag tag, Namespace space, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    if (confuses_gumbo(tag) || tag == TAG_ANNOTATION_XML || !decoder_is_plain(token->name))
        stack_doubt(stack);
    Element *element = stack_push(stack, TAG_OTHER, token->name);
    element->space = space;
    element->context |= BELOW_FOREIGN | foreign_context(tag, space);
    element->reported = extractor_open(stack->extractor, tag, space, &token->attributes);
    if (token->self_closing)
        stack_pop(stack);
}

/* Tables */

static bool is_row_group(Tag tag)
{
    return tag == TAG_TBODY || tag == TAG_THEAD || tag == TAG_TFOOT;
}

static Tag parent_for(Tag tabular)
{
    if (tabular == TAG_TD || tabular == TAG_TH)
        return TAG_TR;
    if (tabular == TAG_TR)
        return TAG_TBODY;
    return tabular == TAG_COL ? TAG_COLGROUP : TAG_TABLE;
}

static bool can_contain(Tag outer, Tag tabular)
{
    outer = is_row_group(outer) ? TAG_TBODY : outer;
    const Tag parent = parent_for(tabular);
    return outer == TAG_TABLE || outer == parent || outer == parent_for(parent);
}

static void push_implied(Stack *stack, Tag tag, Span name_of_cause)
{
    stack_forget_closer(stack_push(stack, tag, name_of_cause));
}

static void start_tabular(Nesting *nesting, Tag tag, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    if (stack_is_in(stack, BELOW_FOREIGN))
        stack_doubt(stack);
    Element *table = stack_find(stack, TAG_TABLE, IS_TABLE_SCOPE);
    if (table->tag != TAG_TABLE) {
        if (table->tag == TAG_TEMPLATE)
            stack_doubt(stack);
        return;
    }
    Element *holder = table;
    while (holder < stack->top && can_contain(holder[1].tag, tag))
        holder++;
    if (holder < stack->top)
        nesting_close(nesting, holder + 1);

    const Tag parent = parent_for(tag);
    if (holder == table && parent != TAG_TABLE)
        push_implied(stack, tag == TAG_COL ? TAG_COLGROUP : TAG_TBODY, token->name);
    if (parent == TAG_TR && stack->top->tag != TAG_TR)
        push_implied(stack, TAG_TR, token->name);
    insert(nesting, tag, token);
}

/* The parser moves any other element out of a table's frame, to before the table. That changes
 * nothing if it has no content and states nothing. */
static bool may_stand_in_table_frame(Tag tag)
{
    return tag == TAG_SCRIPT || tag == TAG_STYLE || tag == TAG_TEMPLATE || tag == TAG_FORM ||
           tag == TAG_BR || tag == TAG_WBR;
}

static bool is_hidden_input(Tag tag, const TagToken *token)
{
    return tag == TAG_INPUT &&
           span_equal_nocase(attributes_get(&token->attributes, ATTRIBUTE_TYPE), SPAN("hidden"));
}

/* The body */

static void close_innermost(Nesting *nesting, unsigned context)
{
    /* Each of these contexts is set by one element and inherited by all above it. */
    Stack *stack = &nesting->stack;
    if (!stack_is_in(stack, context))
        return;
    Element *element = stack->top;
    while (element > stack->elements && !(stack->rules[element->tag].sets & context))
        element--;
    if (element > stack->elements)
        nesting_close(nesting, element);
}

static bool in_quirks_mode(Nesting *nesting)
{
    if (nesting->quirks == QUIRKS_UNKNOWN)
        nesting->quirks = doctype_is_quirky(nesting->doctype) ? QUIRKS_ON : QUIRKS_OFF;
    return nesting->quirks == QUIRKS_ON;
}

/* For rules that close the current element only, which a loose one may really be. */
static void pop_current(Stack *stack)
{
    if (stack->loose_since)
        stack_doubt(stack);
    stack_pop(stack);
}

static void start_form(Nesting *nesting, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    const bool in_template = stack_is_in(stack, IN_TEMPLATE);
    if (nesting->form && !in_template)
        return;
    if (!in_template)
        nesting->form = token->name.data;
    if (stack_is_in(stack, IN_TABLE_FRAME))
        return;
    close_innermost(nesting, IN_P);
    insert(nesting, TAG_FORM, token);
    stack_forget_closer(stack->top);
}

/* In a ruby, its parts close whatever has an optional end tag. */
static void close_for_ruby_part(Stack *stack)
{
    while (stack->exact && tag_is(stack->top->tag, HAS_OPTIONAL_END)) {
        if (tag_is(stack->top->tag, IS_SPECIAL))
            stack_doubt(stack);
        else
            stack_loosen(stack, stack->top);
    }
}

static void close_for(Nesting *nesting, Tag tag, Span name)
{
    Stack *stack = &nesting->stack;
    switch (tag) {
    case TAG_A:
    case TAG_NOBR:
        nesting_close_inline(nesting, tag, name);
        break;
    case TAG_LI:
        close_innermost(nesting, IN_LI);
        break;
    case TAG_DD:
    case TAG_DT:
        close_innermost(nesting, IN_DD_OR_DT);
        break;
    case TAG_BUTTON:
        close_innermost(nesting, IN_BUTTON);
        break;
    case TAG_TABLE:
        if (stack_is_in(stack, IN_P) && !in_quirks_mode(nesting))
            close_innermost(nesting, IN_P);
        break;
    case TAG_OPTION:
    case TAG_OPTGROUP:
        if (stack->top->tag == TAG_OPTION)
            pop_current(stack);
        break;
    case TAG_RB:
    case TAG_RP:
    case TAG_RT:
    case TAG_RTC:
        close_for_ruby_part(stack);
        break;
    default:
        break;
    }
    if (tag_is(tag, CLOSES_P))
        close_innermost(nesting, IN_P);
    if (tag_is(tag, IS_HEADING) && stack_is_in(stack, IN_HEADING))
        pop_current(stack);
}

static bool start_in_body(Nesting *nesting, Tag tag, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    switch (tag) {
    case TAG_HTML:
    case TAG_HEAD:
    case TAG_BODY:
        return false;
    case TAG_FORM:
        start_form(nesting, token);
        return false;
    case TAG_SVG:
    case TAG_MATH:
        insert_foreign(nesting, tag, tag == TAG_SVG ? NAMESPACE_SVG : NAMESPACE_MATHML, token);
        return false;
    case TAG_FRAME:
    case TAG_FRAMESET:
    case TAG_ISINDEX:
    case TAG_MENUITEM:
    case TAG_PLAINTEXT:
    case TAG_XMP:
        stack_doubt(stack);
        return insert(nesting, tag, token);
    default:
        close_for(nesting, tag, token->name);
        return insert(nesting, tag, token);
    }
}

/* Other modes */

static bool can_end_select(Tag tag)
{
    return tag_is(tag, IS_TABULAR | IS_TABLE_SCOPE) || tag == TAG_SELECT || tag == TAG_INPUT ||
           tag == TAG_KEYGEN || tag == TAG_TEXTAREA;
}

/* The parser ignores most tags in a select. After a doubt, the select may be long closed. */
static bool start_in_select(Nesting *nesting, Tag tag, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    if (tag == TAG_OPTION || tag == TAG_OPTGROUP) {
        if (stack->top->tag == TAG_OPTION)
            stack_pop(stack);
        if (tag == TAG_OPTGROUP && stack->top->tag == TAG_OPTGROUP)
            stack_pop(stack);
    } else if (can_end_select(tag)) {
        stack_doubt(stack);
    } else if (tag != TAG_SCRIPT && stack->exact) {
        return false;
    }
    return insert(nesting, tag, token);
}

/* The head differs from the body only in its noscript, which anything but metadata closes. */
static bool start_in_head(Nesting *nesting, Tag tag, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    const bool in_noscript = stack->top->tag == TAG_NOSCRIPT;
    if (tag == TAG_HTML || tag == TAG_HEAD || (tag == TAG_NOSCRIPT && in_noscript))
        return false;
    if (tag == TAG_NOSCRIPT && !nesting->head_closed) {
        insert(nesting, tag, token);
        stack->top->context |= IN_HEAD;
        return false;
    }
    if (!tag_is(tag, IS_METADATA))
        nesting_leave_head(nesting);
    else if (in_noscript &&
             (tag == TAG_BASE || tag == TAG_SCRIPT || tag == TAG_TEMPLATE || tag == TAG_TITLE))
        stack_pop(stack);
    return !tag_is(tag, IS_TABULAR) && start_in_body(nesting, tag, token);
}

bool nesting_start_tag(Nesting *nesting, Tag tag, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    stack_make_room(stack);
    if (!stack_is_in(stack, IN_SPECIAL_MODE | BELOW_FOREIGN) && !tag_is(tag, IS_TABULAR))
        return start_in_body(nesting, tag, token);

    if (stack_is_in(stack, IN_FOREIGN) && !tag_is(tag, ENDS_FOREIGN)) {
        insert_foreign(nesting, tag, stack->top->space, token);
        return false;
    }
    /* Of HTML in foreign content, only plain nesting in SVG is followed. */
    if (stack_is_in(stack, BELOW_FOREIGN) && stack_is_in(stack, nesting_conflicts(tag)))
        stack_doubt(stack);
    while (stack_is_in(stack, IN_FOREIGN))
        stack_pop(stack);

    if (stack_is_in(stack, IN_HEAD))
        return start_in_head(nesting, tag, token);
    if (stack_is_in(stack, IN_SELECT))
        return start_in_select(nesting, tag, token);
    if (tag_is(tag, IS_TABULAR)) {
        start_tabular(nesting, tag, token);
        return false;
    }
    if (stack_is_in(stack, IN_TABLE_FRAME) && !may_stand_in_table_frame(tag) &&
        !is_hidden_input(tag, token))
        stack_doubt(stack);
    return start_in_body(nesting, tag, token);
}
