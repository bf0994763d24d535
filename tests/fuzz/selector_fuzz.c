/* CSS selectors. The input is a selector on one line, then a page. */
#include "fuzz.h"

#include "web/exchange.h"
#include "web/html/html.h"
#include "web/selector/selector.h"

/* NULL if the selector is refused. */
static GPtrArray *match(const char *format, Span inner, const Document *document)
{
    g_autoptr(GString) text = g_string_new(format);
    g_autofree char *replacement = span_dup(inner);
    g_string_replace(text, "S", replacement, 0);
    Span rest = span_of_string(text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Selector) selector = selector_parse(&rest, &error);
    g_assert_true(selector || fuzz_is_utf8(span_of(error->message)));
    return selector && rest.length == 0 ? selector_match(selector, document) : NULL;
}

/* Either may be past a limit that S itself is within. */
static void assert_same_matches(const char *a, const char *b, Span inner, const Document *document)
{
    g_autoptr(GPtrArray) first = match(a, inner, document);
    g_autoptr(GPtrArray) second = match(b, inner, document);
    if (first && second)
        g_assert_cmpmem(first->pdata, first->len * sizeof(gpointer), second->pdata,
                        second->len * sizeof(gpointer));
}

void fuzz_one(Span input)
{
    static HtmlReader *reader;
    if (!reader)
        reader = html_reader_new();
    const Span selector = fuzz_take_line(&input);
    g_autofree char *body = g_malloc0(input.length + RESPONSE_PADDING);
    memcpy(body, input.data, input.length);
    const Document *document =
        html_read(reader, (Span){body, input.length}, &(HtmlOptions){.document = true})->document;
    g_autoptr(GPtrArray) matches = match("S", selector, document);
    /* An open comment or a final escape would swallow what follows it. */
    if (!matches || span_contains(selector, "/*") || fuzz_has_byte(selector, '\\'))
        return;
    assert_same_matches("S", ":not(:not(S))", selector, document);
    assert_same_matches("S", "S,S", selector, document);
    assert_same_matches("S", ":nth-last-child(n of S)", selector, document);
    assert_same_matches(":has(> :is(S)) > :is(S)", "* > :is(S)", selector, document);
    assert_same_matches(":has(~ :is(S)) ~ :is(S)", "* + :is(S)", selector, document);
}
