/* The start tags of nesting.h. */
#include "web/html/formatting.h"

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
        return IN_SPECIAL_MODE | IN_P | IN_INTEGRATION_POINT;
    case TAG_BUTTON:
        return IN_SPECIAL_MODE | IN_BUTTON;
    case TAG_A:
        return IN_SPECIAL_MODE | IN_A | IN_TWO_FORMATTING;
    default:
        break;
    }
    if (tag_is(tag, IS_IRREGULAR | IS_TABULAR | IS_RAW))
        return IN_ANYTHING;
    return IN_SPECIAL_MODE | (tag_is(tag, CLOSES_P) ? IN_P : 0) |
           (tag_is(tag, IS_HEADING) ? IN_HEADING : 0) |
           (tag_is(tag, IS_FORMATTING) ? IN_TWO_FORMATTING : 0);
}

/* Returns whether its content is raw text. */
static bool insert(Nesting *nesting, Tag tag, const TagToken *token)
{
    nesting_open(nesting, tag, NAMESPACE_HTML, token);
    if (tag_is(tag, IS_VOID))
        stack_pop(&nesting->stack);
    else if (tag_is(tag, IS_FORMATTING))
        formatting_limit_twins(&nesting->stack);
    return tag_is(tag, IS_RAW);
}

/* SVG and MathML */

/* A few foreign elements, the standard's integration points, hold HTML. */
static unsigned foreign_context(Tag tag, Namespace space)
{
    if (space == NAMESPACE_SVG)
        return tag == TAG_TITLE || tag == TAG_DESC || tag == TAG_FOREIGNOBJECT
                   ? IN_INTEGRATION_POINT
                   : IN_FOREIGN;
    const bool is_text =
        tag == TAG_MI || tag == TAG_MN || tag == TAG_MO || tag == TAG_MS || tag == TAG_MTEXT;
    return is_text ? IN_INTEGRATION_POINT | IN_MATH_TEXT : IN_FOREIGN;
}

/* In places, gumbo takes an SVG or MathML element with such a name for the HTML one. */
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
    nesting_open(nesting, tag, space, token)->context |= foreign_context(tag, space);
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

static void start_tabular(Nesting *nesting, Tag tag, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    if (stack_is_in(stack, IN_INTEGRATION_POINT))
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
    /* In <table><object><tr>, the object's marker is left over: see stack_close(). */
    if (holder < stack->top && element_is_marker(holder + 1) && !tag_is(holder[1].tag, IS_TABULAR))
        stack_doubt(stack);
    if (holder < stack->top)
        stack_close(stack, holder + 1);

    const Tag parent = parent_for(tag);
    if (holder == table && parent != TAG_TABLE)
        nesting_open_implied(nesting, tag == TAG_COL ? TAG_COLGROUP : TAG_TBODY);
    if (parent == TAG_TR && stack->top->tag != TAG_TR)
        nesting_open_implied(nesting, TAG_TR);
    insert(nesting, tag, token);
}

/* The body */

static void close_innermost(Nesting *nesting, unsigned context)
{
    /* The element to close is the one that set the context: the p for IN_P. */
    Stack *stack = &nesting->stack;
    if (!stack_is_in(stack, context))
        return;
    Element *element = stack->top;
    while (element > stack->elements && !(stack->rules[element->tag].adds & context))
        element--;
    if (element > stack->elements)
        stack_close(stack, element);
}

static void start_form(Nesting *nesting, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    const bool in_template = stack_is_in(stack, IN_TEMPLATE);
    if (nesting->form && !in_template)
        return;
    if (!in_template)
        nesting->form = token->name.data;
    if (stack_is_in(stack, OUTSIDE_CELLS)) {
        insert(nesting, TAG_FORM, token);
        stack_pop(stack);
        return;
    }
    close_innermost(nesting, IN_P);
    insert(nesting, TAG_FORM, token);
    stack_forget_closer(stack->top);
}

/* In <ruby>a<rt>b<rt>, the second rt closes the first. */
static void close_for_ruby_part(Stack *stack, Tag tag)
{
    if (stack_find(stack, TAG_RUBY, IS_SCOPE)->tag != TAG_RUBY)
        return;
    const bool stays_in_rtc = tag == TAG_RP || tag == TAG_RT;
    while (tag_is(stack->top->tag, HAS_OPTIONAL_END) &&
           !(stays_in_rtc && stack->top->tag == TAG_RTC))
        stack_pop(stack);
}

/* Closes the elements that a start tag ends: an open p for a div, an open li for another. */
static void close_for(Nesting *nesting, Tag tag)
{
    Stack *stack = &nesting->stack;
    switch (tag) {
    case TAG_A:
        formatting_close_link(nesting);
        break;
    case TAG_NOBR:
        formatting_reopen(nesting);
        if (stack_find(stack, tag, IS_SCOPE)->tag == tag)
            formatting_close(nesting, tag);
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
        if (stack_is_in(stack, IN_P) && !nesting_in_quirks_mode(nesting))
            close_innermost(nesting, IN_P);
        break;
    case TAG_OPTION:
    case TAG_OPTGROUP:
        if (stack->top->tag == TAG_OPTION)
            stack_pop(stack);
        break;
    case TAG_RB:
    case TAG_RP:
    case TAG_RT:
    case TAG_RTC:
        close_for_ruby_part(stack, tag);
        break;
    default:
        break;
    }
    if (tag_is(tag, CLOSES_P))
        close_innermost(nesting, IN_P);
    if (tag_is(tag, IS_HEADING) && stack_is_in(stack, IN_HEADING))
        stack_pop(stack);
}

/* Whether pending formatting is reopened around the element. It is for the inline ones. */
static bool reopens_formatting(Tag tag)
{
    switch (tag) {
    case TAG_TABLE:
    case TAG_PARAM:
    case TAG_SOURCE:
    case TAG_TRACK:
    case TAG_RB:
    case TAG_RP:
    case TAG_RT:
    case TAG_RTC:
        return false;
    default:
        return !tag_is(tag, CLOSES_P | IS_METADATA | IS_RAW);
    }
}

static bool start_in_body(Nesting *nesting, Tag tag, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    switch (tag) {
    case TAG_HTML:
    case TAG_HEAD:
    case TAG_BODY:
        nesting_add_attributes(nesting, tag, token);
        return false;
    case TAG_FORM:
        start_form(nesting, token);
        return false;
    case TAG_SVG:
    case TAG_MATH:
        formatting_reopen(nesting);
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
        close_for(nesting, tag);
        if (stack->pending_count > 0 && reopens_formatting(tag))
            formatting_reopen(nesting);
        return insert(nesting, tag, token);
    }
}

/* Other modes */

static bool can_end_select(Tag tag)
{
    return tag_is(tag, IS_TABULAR | IS_TABLE_SCOPE) || tag == TAG_SELECT || tag == TAG_INPUT ||
           tag == TAG_KEYGEN || tag == TAG_TEXTAREA;
}

/* The parser ignores most tags in a select. Once the reading is only a guess they are kept, since
 * the select may really have been closed, and ignoring them would lose the page's other links. */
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
        /* The guess is that it does. A tr pushed here would have no table around it. */
        stack_close(stack, stack_find(stack, TAG_SELECT, 0));
        return tag != TAG_SELECT && !tag_is(tag, IS_TABULAR) && insert(nesting, tag, token);
    } else if (tag != TAG_SCRIPT && stack->certainty == SKIM_EXACT) {
        if (tag == TAG_HTML)
            nesting_add_attributes(nesting, tag, token);
        return false;
    }
    return insert(nesting, tag, token);
}

/* Metadata, such as title and link, stays in the head, and anything else starts the body. That
 * holds in the head's noscript too: the img of a tracking pixel there ends the head. */
static bool start_in_head(Nesting *nesting, Tag tag, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    const bool in_noscript = stack->top->tag == TAG_NOSCRIPT;
    if (tag == TAG_HTML || tag == TAG_HEAD)
        return start_in_body(nesting, tag, token);
    nesting->head_opened = true;
    if (tag == TAG_NOSCRIPT && in_noscript)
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

/* The tag is read again, since the skimmer leaves out attributes that the extractor does not need.
 */
static bool is_hidden_input(const Nesting *nesting, Tag tag, const TagToken *token)
{
    TagToken whole;
    return tag == TAG_INPUT && token_read_tag(token->name.data, nesting->end, &whole) &&
           span_equal_nocase(attributes_get(&whole.attributes, ATTRIBUTE_TYPE), SPAN("hidden"));
}

/* For an element in a table but outside its cells. A few may stay there. The parser moves any other
 * to before the table, which the standard calls foster parenting. */
static bool start_outside_cells(Nesting *nesting, Tag tag, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    if (stack->top->tag == TAG_COLGROUP && tag != TAG_TEMPLATE && tag != TAG_HTML)
        stack_pop(stack);
    if (tag == TAG_TABLE) {
        stack_close(stack, stack_find(stack, TAG_TABLE, 0));
        return start_in_body(nesting, tag, token);
    }
    if (tag == TAG_SCRIPT || tag == TAG_STYLE || tag == TAG_TEMPLATE ||
        is_hidden_input(nesting, tag, token))
        return insert(nesting, tag, token);
    /* Moving a br changes no link and no anchor. */
    const bool is_moved = tag != TAG_FORM && tag != TAG_HTML;
    if (is_moved && (tag != TAG_BR || stack->pending_count > 0))
        stack_require_tree(stack);
    nesting->fosters = is_moved;
    const bool is_raw = start_in_body(nesting, tag, token);
    nesting->fosters = false;
    return is_raw;
}

bool nesting_start_tag(Nesting *nesting, Tag tag, const TagToken *token)
{
    Stack *stack = &nesting->stack;
    stack_make_room(stack);
    const unsigned unusual = IN_SPECIAL_MODE | IN_INTEGRATION_POINT | OUTSIDE_CELLS;
    if (!stack_is_in(stack, unusual) && !tag_is(tag, IS_TABULAR))
        return start_in_body(nesting, tag, token);

    if (stack_is_in(stack, IN_FOREIGN) && !tag_is(tag, ENDS_FOREIGN)) {
        insert_foreign(nesting, tag, stack->top->space, token);
        return false;
    }
    /* In an integration point, only plain nesting is followed. Whether a font ends foreign content
     * depends on its attributes. */
    if (stack_is_in(stack, IN_INTEGRATION_POINT)
            ? stack_is_in(stack, nesting_conflicts(tag) | OUTSIDE_CELLS)
            : stack_is_in(stack, IN_FOREIGN) && tag == TAG_FONT)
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
    if (stack_is_in(stack, OUTSIDE_CELLS))
        return start_outside_cells(nesting, tag, token);
    return start_in_body(nesting, tag, token);
}
