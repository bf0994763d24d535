#include "web/markdown/code_block.h"

#include "web/markdown/escape.h"

#define MAX_LANGUAGE 32
/* Highlighters name the language on the code element, on the pre, or on a wrapper this far out. */
#define MAX_WRAPPERS 3
/* One wrapper may hold any number of code blocks, so only so much of it is searched. */
#define MAX_ATTRIBUTES 32
#define MAX_CLASSES 500

static const char *const language_prefixes[] = {"language-", "lang-", "highlight-source-",
                                                "highlight-"};
/* In class="brush: js" and class="sourceCode c", the next name is the language. */
static const char *const language_heralds[] = {"brush:", "sourceCode"};

static bool is_language(Span name)
{
    if (name.length == 0 || name.length > MAX_LANGUAGE)
        return false;
    for (size_t i = 0; i < name.length; i++)
        if (!g_ascii_isalnum(name.data[i]) && !strchr("+#-_.", name.data[i]))
            return false;
    return !span_equal(name, SPAN("default")) && !span_equal(name, SPAN("none"));
}

/* `rest` holds the classes after `name`. */
static Span language_in_class(Span name, Span rest)
{
    for (size_t i = 0; i < G_N_ELEMENTS(language_prefixes); i++)
        if (span_has_prefix(name, span_of(language_prefixes[i])))
            return span_slice(name, strlen(language_prefixes[i]), name.length);
    for (size_t i = 0; i < G_N_ELEMENTS(language_heralds); i++) {
        if (span_equal(name, span_of(language_heralds[i]))) {
            Span next = markup_next_name(&rest);
            return span_cut(&next, ';');
        }
    }
    return (Span){0};
}

static Span language_named_by(const Node *element)
{
    if (element->attribute_count > MAX_ATTRIBUTES)
        return (Span){0};
    Span language = node_attribute(element, SPAN("data-language"));
    if (!language.data)
        language = node_attribute(element, SPAN("data-lang"));
    Span classes = node_attribute(element, SPAN("class"));
    classes.length = MIN(classes.length, MAX_CLASSES);
    while (!is_language(language) && classes.length > 0) {
        const Span name = markup_next_name(&classes);
        language = language_in_class(name, classes);
    }
    return is_language(language) ? language : (Span){0};
}

static Span language_of(const Node *pre)
{
    Span language = {0};
    for (const Node *child = pre->first_child; child && !language.data; child = child->next)
        if (child->tag == TAG_CODE)
            language = language_named_by(child);
    const Node *element = pre;
    for (int i = 0; i <= MAX_WRAPPERS && !language.data; i++, element = element->parent) {
        /* <body class="lang-en"> names another kind of language. */
        if (!element || element->tag == TAG_BODY)
            break;
        language = language_named_by(element);
    }
    return language;
}

/* A carriage return would end a line without giving the next its prefix. */
static void append_code(GString *text, Span code)
{
    const size_t start = text->len;
    append_span(text, code);
    for (char *c = text->str + start; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n' && *c != '\t')
            *c = ' ';
}

static void end_line(GString *text)
{
    if (text->len > 0 && text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
}

static void collect_code(const Node *element, const uint8_t *marks, GString *text)
{
    for (const Node *node = element->first_child; node; node = node->next) {
        /* A button in a code block says "Copy". */
        if (!(marks[node->index] & NODE_KEPT) || node->tag == TAG_BUTTON)
            continue;
        if (node->is_text) {
            append_code(text, node->text);
        } else if (node->tag == TAG_BR) {
            g_string_append_c(text, '\n');
        } else if (markup_is_block(node)) {
            end_line(text);
            collect_code(node, marks, text);
            end_line(text);
        } else {
            collect_code(node, marks, text);
        }
    }
}

static void trim_blank_lines(GString *text)
{
    while (text->len > 0 && g_ascii_isspace(text->str[text->len - 1]))
        g_string_truncate(text, text->len - 1);
    g_string_erase(text, 0, (gssize)strspn(text->str, "\n"));
}

void code_block_write(const Node *pre, const uint8_t *marks, GString *markdown, GString *text)
{
    collect_code(pre, marks, text);
    trim_blank_lines(text);
    if (text->len == 0)
        return;
    const size_t backticks = escape_longest_backticks(span_of_string(text));
    const size_t fence = MAX(backticks + 1, 3);
    append_repeated(markdown, '`', fence);
    append_span(markdown, language_of(pre));
    g_string_append_c(markdown, '\n');
    append_span(markdown, span_of_string(text));
    g_string_append_c(markdown, '\n');
    append_repeated(markdown, '`', fence);
}
