/* From the text of a selector to its syntax tree. Each part joins the tree before it is filled, so
 * that freeing the whole cleans up after any error. */
#include "base/error.h"
#include "web/selector/scanner.h"

typedef struct {
    Span rest;
    unsigned parts;
    unsigned nesting;
    GError **error;
} Parser;

typedef enum {
    TAKES_NOTHING,
    TAKES_SELECTORS,
    TAKES_NTH,
} Argument;

typedef struct {
    const char *name;
    SimpleKind kind;
    Argument argument;
    Nth nth;
    bool both_ends; /* it is the first and the last */
} PseudoClass;

static const PseudoClass pseudo_classes[] = {
    {"not", SIMPLE_NOT, .argument = TAKES_SELECTORS},
    {"is", SIMPLE_IS, .argument = TAKES_SELECTORS},
    {"where", SIMPLE_IS, .argument = TAKES_SELECTORS},
    {"has", SIMPLE_HAS, .argument = TAKES_SELECTORS},
    {"root", SIMPLE_ROOT, .argument = TAKES_NOTHING},
    {"empty", SIMPLE_EMPTY, .argument = TAKES_NOTHING},
    {"nth-child", SIMPLE_NTH, .argument = TAKES_NTH},
    {"nth-last-child", SIMPLE_NTH, TAKES_NTH, .nth = {.from_end = true}},
    {"nth-of-type", SIMPLE_NTH, TAKES_NTH, .nth = {.of_type = true}},
    {"nth-last-of-type", SIMPLE_NTH, TAKES_NTH, .nth = {.from_end = true, .of_type = true}},
    {"first-child", SIMPLE_NTH, .nth = {.offset = 1}},
    {"last-child", SIMPLE_NTH, .nth = {.offset = 1, .from_end = true}},
    {"only-child", SIMPLE_NTH, .nth = {.offset = 1}, .both_ends = true},
    {"first-of-type", SIMPLE_NTH, .nth = {.offset = 1, .of_type = true}},
    {"last-of-type", SIMPLE_NTH, .nth = {.offset = 1, .from_end = true, .of_type = true}},
    {"only-of-type", SIMPLE_NTH, .nth = {.offset = 1, .of_type = true}, .both_ends = true},
};

static bool parse_list(Parser *parser, bool relative, Selector **selector);

static void simple_clear(gpointer pointer)
{
    Simple *simple = pointer;
    if (simple->name)
        g_string_free(simple->name, TRUE);
    if (simple->value)
        g_string_free(simple->value, TRUE);
    selector_free(simple->argument);
}

static void compound_clear(gpointer compound)
{
    g_array_unref(((Compound *)compound)->simples);
}

void selector_free(Selector *selector)
{
    if (selector)
        g_ptr_array_unref(selector->alternatives);
    g_free(selector);
}

static GArray *array_new(guint item_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, FALSE, item_size);
    g_array_set_clear_func(array, clear);
    return array;
}

static Simple *add_simple(GArray *simples, Simple simple)
{
    g_array_append_val(simples, simple);
    return &g_array_index(simples, Simple, simples->len - 1);
}

static bool expected(const Parser *parser, const char *what)
{
    if (parser->rest.length == 0)
        return error_usage(parser->error, "expected %s at the end", what);
    if (parser->rest.data[0] == '|')
        return error_usage(parser->error, "'|' is not supported");
    return error_usage(parser->error, "expected %s at '%.*s'", what, SPAN_ARGS(parser->rest));
}

static bool expect(Parser *parser, char c)
{
    scan_space(&parser->rest);
    return scan_char(&parser->rest, c) || expected(parser, (char[]){'\'', c, '\'', '\0'});
}

static bool at_any(const Parser *parser, const char *characters)
{
    return parser->rest.length > 0 && strchr(characters, parser->rest.data[0]);
}

static GString *scan_lower_name(Span *rest)
{
    GString *name = scan_identifier(rest);
    return name ? g_string_ascii_down(name) : NULL;
}

static char scan_comparison(Span *rest)
{
    for (const char *c = "~|^$*"; *c; c++) {
        Span after = *rest;
        if (scan_char(&after, *c) && scan_char(&after, '=')) {
            *rest = after;
            return *c;
        }
    }
    return scan_char(rest, '=') ? '=' : '\0';
}

/* What follows the '[' of [type="text" i]. */
static bool parse_attribute(Parser *parser, Simple *simple)
{
    Span *rest = &parser->rest;
    scan_space(rest);
    simple->name = scan_lower_name(rest);
    if (!simple->name)
        return expected(parser, "the name of an attribute");
    scan_space(rest);
    simple->comparison = scan_comparison(rest);
    if (!simple->comparison)
        return expect(parser, ']');
    scan_space(rest);
    simple->value = scan_value(rest);
    if (!simple->value)
        return expected(parser, "a word, or a value in quotes,");
    scan_space(rest);
    if (scan_keyword(rest, "i"))
        simple->case_flag = 'i';
    else if (scan_keyword(rest, "s"))
        simple->case_flag = 's';
    return expect(parser, ']');
}

static bool parse_nth(Parser *parser, Simple *simple)
{
    scan_space(&parser->rest);
    if (!scan_nth(&parser->rest, &simple->nth))
        return expected(parser, "a position such as 2, odd or 3n+1");
    scan_space(&parser->rest);
    if (simple->nth.of_type || !scan_keyword(&parser->rest, "of"))
        return true;
    return parse_list(parser, false, &simple->argument);
}

static bool parse_argument(Parser *parser, Argument argument, Simple *simple)
{
    if (!scan_char(&parser->rest, '('))
        return expected(parser, "'('");
    if (++parser->nesting > SELECTOR_MAX_NESTING)
        return error_usage(parser->error, "parentheses are nested more than %d deep",
                           SELECTOR_MAX_NESTING);
    const bool parsed = argument == TAKES_NTH
                            ? parse_nth(parser, simple)
                            : parse_list(parser, simple->kind == SIMPLE_HAS, &simple->argument);
    parser->nesting--;
    return parsed && expect(parser, ')');
}

static const PseudoClass *pseudo_class_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(pseudo_classes); i++)
        if (g_str_equal(pseudo_classes[i].name, name))
            return &pseudo_classes[i];
    return NULL;
}

/* What follows a ':'. */
static bool parse_pseudo_class(Parser *parser, GArray *simples)
{
    const bool is_element = scan_char(&parser->rest, ':');
    g_autoptr(GString) name = scan_lower_name(&parser->rest);
    if (!name)
        return expected(parser, "the name of a pseudo-class");
    const PseudoClass *pseudo = is_element ? NULL : pseudo_class_named(name->str);
    if (!pseudo)
        return error_usage(parser->error, "'%s%s' is not supported", is_element ? "::" : ":",
                           name->str);
    const Simple simple = {.kind = pseudo->kind, .nth = pseudo->nth};
    if (pseudo->both_ends)
        add_simple(simples, simple)->nth.from_end = true;
    Simple *added = add_simple(simples, simple);
    return pseudo->argument == TAKES_NOTHING || parse_argument(parser, pseudo->argument, added);
}

static bool parse_name(Parser *parser, SimpleKind kind, GArray *simples)
{
    GString *value = scan_identifier(&parser->rest);
    add_simple(simples, (Simple){.kind = kind, .value = value});
    return value || expected(parser, "a name that starts with no digit");
}

static bool parse_subclass(Parser *parser, GArray *simples)
{
    if (scan_char(&parser->rest, '#'))
        return parse_name(parser, SIMPLE_ID, simples);
    if (scan_char(&parser->rest, '.'))
        return parse_name(parser, SIMPLE_CLASS, simples);
    if (scan_char(&parser->rest, '['))
        return parse_attribute(parser, add_simple(simples, (Simple){.kind = SIMPLE_ATTRIBUTE}));
    return expect(parser, ':') && parse_pseudo_class(parser, simples);
}

static bool count_part(Parser *parser)
{
    return ++parser->parts <= SELECTOR_MAX_PARTS ||
           error_usage(parser->error, "the selector has more than %d parts", SELECTOR_MAX_PARTS);
}

static bool parse_compound(Parser *parser, GArray *simples)
{
    GString *type = scan_lower_name(&parser->rest);
    if (type)
        add_simple(simples, (Simple){.kind = SIMPLE_TYPE, .name = type});
    if (type || scan_char(&parser->rest, '*')) {
        if (!count_part(parser))
            return false;
    } else if (!at_any(parser, "#.[:")) {
        return expected(parser, "a CSS selector");
    }
    while (at_any(parser, "#.[:"))
        if (!count_part(parser) || !parse_subclass(parser, simples))
            return false;
    return true;
}

/* One of '>', '+' and '~' with the space after it, or else ' '. */
static char scan_combinator(Span *rest)
{
    for (const char *c = ">+~"; *c; c++) {
        if (scan_char(rest, *c)) {
            scan_space(rest);
            return *c;
        }
    }
    return ' ';
}

/* A relative selector, the argument of :has(), may start with a combinator. */
static bool parse_complex(Parser *parser, bool relative, GArray *compounds)
{
    scan_space(&parser->rest);
    char combinator = relative ? scan_combinator(&parser->rest) : ' ';
    for (;;) {
        const Compound compound = {combinator, array_new(sizeof(Simple), simple_clear)};
        g_array_append_val(compounds, compound);
        if (!parse_compound(parser, compound.simples))
            return false;
        const bool spaced = scan_space(&parser->rest);
        if (parser->rest.length == 0 || at_any(parser, ",)@"))
            return true;
        combinator = scan_combinator(&parser->rest);
        if (combinator == ' ' && !spaced)
            return expected(parser, "a combinator or a comma");
    }
}

static bool parse_list(Parser *parser, bool relative, Selector **selector)
{
    *selector = g_new(Selector, 1);
    (*selector)->alternatives = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    do {
        GArray *compounds = array_new(sizeof(Compound), compound_clear);
        g_ptr_array_add((*selector)->alternatives, compounds);
        if (!parse_complex(parser, relative, compounds))
            return false;
    } while (scan_char(&parser->rest, ','));
    return true;
}

static bool check_text(Span text, GError **error)
{
    if (text.length > SELECTOR_MAX_LENGTH)
        return error_usage(error, "the selector is longer than %d bytes", SELECTOR_MAX_LENGTH);
    return g_utf8_validate_len(text.data, text.length, NULL) ||
           error_usage(error, "the selector is not UTF-8");
}

Selector *selector_parse(Span *text, GError **error)
{
    Parser parser = {.rest = *text, .error = error};
    g_autoptr(Selector) selector = NULL;
    if (!check_text(*text, error) || !parse_list(&parser, false, &selector))
        return NULL;
    if (at_any(&parser, ")")) {
        error_set(error, ERROR_USAGE, "a ')' has no '(' before it");
        return NULL;
    }
    *text = parser.rest;
    return g_steal_pointer(&selector);
}
