/* Search queries. The input is the query. */
#include "fuzz.h"

#include "web/text/query.h"

static void describe_terms(GString *facts, const GPtrArray *terms, char sign)
{
    for (guint i = 0; i < terms->len; i++) {
        const Term *term = terms->pdata[i];
        g_assert_true(term->length > 0 && term->length <= TERM_MAX_WORDS);
        g_string_append_c(facts, sign);
        for (size_t j = 0; j < term->length; j++) {
            const TermWord *word = &term->words[j];
            g_assert_true(word->key.length > 0);
            /* The key of a long word is its first bytes, wherever they end. */
            g_assert_true(fuzz_is_utf8(word->key) || word->key.length >= WORD_MAX_KEY);
            /* Keys are quoted for FTS5 as they are. */
            g_assert_false(fuzz_has_byte(word->key, '"'));
            g_string_append_printf(facts, "%.*s%s ", SPAN_ARGS(word->key), word->prefix ? "*" : "");
        }
    }
}

static char *describe(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Query) query = query_parse(text, &error);
    if (!query) {
        g_assert_true(fuzz_is_utf8(span_of(error->message)));
        return g_strdup("refused");
    }
    const guint parts = query->wanted->len + query->unwanted->len + query->sites->len;
    g_assert_cmpuint(parts, <=, QUERY_MAX_PARTS);
    GString *facts = g_string_new(NULL);
    describe_terms(facts, query->wanted, '+');
    describe_terms(facts, query->unwanted, '-');
    g_string_append_printf(facts, "%u %" G_GINT64_FORMAT " %d", query->sites->len, query->max_age,
                           query_admits_url(query, SPAN("https://www.a.test/")));
    return g_string_free(facts, FALSE);
}

static void assert_means(const char *text, const char *expected)
{
    g_autofree char *found = describe(text);
    g_assert_cmpstr(found, ==, expected);
}

/* A page that is just the text is found by it as a phrase. */
static void check_finds_itself(Span text)
{
    g_autoptr(Term) term = term_new(text);
    Words words;
    words_start(&words, text);
    for (size_t i = 0; term && i < term->length; i++) {
        Word word;
        g_assert_true(words_next(&words, &word));
        g_assert_true(term_word_matches(&term->words[i], word.key));
        g_assert_cmpuint(word.end, <=, text.length);
        g_assert_true(word.start < word.end &&
                      fuzz_is_utf8(span_slice(text, word.start, word.end)));
    }
}

void fuzz_one(Span input)
{
    g_autofree char *text = span_dup(input);
    g_autofree char *meaning = describe(text);
    if (!fuzz_is_utf8(input) || input.length > QUERY_MAX_LENGTH / 4)
        return;
    check_finds_itself(input);
    g_autoptr(GString) spaced = fuzz_replace(input, ' ', "\t\u3000");
    assert_means(spaced->str, meaning);
    g_autoptr(GString) typographic = fuzz_replace(input, '"', "”");
    assert_means(typographic->str, meaning);
    g_autofree char *shouted = g_ascii_strup(text, -1);
    assert_means(shouted, meaning);
}
