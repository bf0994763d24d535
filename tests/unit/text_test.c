#include "unit.h"

#include "web/text/near_hashes.h"
#include "web/text/snippet.h"

/* Spreads the least index over every near pair until nothing changes. */
static uint32_t *groups_by_all_pairs(const uint64_t *hashes, uint32_t count)
{
    uint32_t *groups = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        groups[i] = i;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t j = 0; j < count; j++)
                if (groups[j] < groups[i] && __builtin_popcountll(hashes[i] ^ hashes[j]) <= 3) {
                    groups[i] = groups[j];
                    changed = true;
                }
    }
    return groups;
}

TEST(text, near_hashes_are_those_that_all_pairs_would_find)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint64_t hashes[1000];
    for (int i = 0; i < (int)G_N_ELEMENTS(hashes); i++) {
        const uint64_t high = g_rand_int(random);
        hashes[i] = i < 200 ? high << 32 | g_rand_int(random) : hashes[high % (uint64_t)i];
        for (int flips = g_rand_int_range(random, 0, 6); flips > 0; flips--)
            hashes[i] ^= UINT64_C(1) << g_rand_int_range(random, 0, 64);
    }
    g_autofree uint32_t *groups = near_hashes_group(hashes, G_N_ELEMENTS(hashes));
    g_autofree uint32_t *expected = groups_by_all_pairs(hashes, G_N_ELEMENTS(hashes));
    g_assert_cmpmem(groups, G_N_ELEMENTS(hashes) * sizeof *groups, expected,
                    G_N_ELEMENTS(hashes) * sizeof *expected);
}

static GString *random_text(GRand *random, int pieces)
{
    static const char *const alphabet[] = {
        "a",  "B", "7", " ",      " ",      "+",      "#",      "\"",   "é",    "検",
        "각", "ก", "ﷺ", "\u0301", "\u0e48", "\u1161", "\u00ad", "\xff", "\xe3", "𠮷",
    };
    GString *text = g_string_new(NULL);
    while (pieces-- > 0) {
        const char *piece = alphabet[g_rand_int_range(random, 0, G_N_ELEMENTS(alphabet))];
        for (int times = g_rand_int_range(random, 0, 50) ? 1 : 120; times > 0; times--)
            g_string_append(text, piece);
    }
    return text;
}

TEST(text, words_of_any_bytes_are_in_order_and_within_bounds)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) text = random_text(random, 30);
        /* Without a final NUL, so that a sanitizer sees any read past the end. */
        g_autofree char *bytes = g_memdup2(text->str, text->len);
        Words words;
        words_start(&words, (Span){bytes, text->len});
        size_t earliest = 0;
        for (Word word; words_next(&words, &word); earliest = word.start + 1) {
            g_assert_true(earliest <= word.start && word.start < word.end && word.end <= text->len);
            g_assert_true(word.key.length > 0 && word.key.length <= WORD_MAX_KEY + 2);
            g_assert_null(memchr(word.key.data, '"', word.key.length));
        }
    }
}

static char *keys_of(Span text)
{
    GString *keys = g_string_new(NULL);
    Words words;
    words_start(&words, text);
    for (Word word; words_next(&words, &word);)
        g_string_append_printf(keys, "%zu:%.*s ", word.start, SPAN_ARGS(word.key));
    return g_string_free(keys, FALSE);
}

/* Near the end of a text there is no room for the vector that reads most words. */
TEST(text, words_are_the_same_with_room_for_a_vector)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 20000; round++) {
        char text[40];
        memset(text, ' ', sizeof text);
        const size_t length = (size_t)g_rand_int_range(random, 1, 16);
        for (size_t i = 0; i < length; i++)
            text[i] = (char)g_rand_int_range(random, 1, 128);
        g_autofree char *by_bytes = keys_of((Span){text, length});
        g_autofree char *by_vector = keys_of((Span){text, sizeof text});
        g_assert_cmpstr(by_bytes, ==, by_vector);
    }
}

TEST(text, a_snippet_shows_a_term_wherever_it_stands)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GPtrArray) terms = term_array_new();
    g_ptr_array_add(terms, term_new(SPAN("xyz 索引")));
    for (int round = 0; round < 1000; round++) {
        g_autoptr(GString) before = random_text(random, g_rand_int_range(random, 0, 100));
        g_autoptr(GString) after = random_text(random, g_rand_int_range(random, 0, 100));
        g_autofree char *text = g_strconcat(before->str, "-XYZ, 索引各", after->str, NULL);
        Snippet snippet = snippet_best(span_of(text), terms);
        g_assert_true(g_utf8_validate(snippet.text, -1, NULL));
        g_assert_cmpuint(snippet.highlights->len, ==, 1);
        const TextRange range = g_array_index(snippet.highlights, TextRange, 0);
        assert_span(span_slice(span_of(snippet.text), range.start, range.end), "XYZ, 索引");
        snippet_clear(&snippet);
    }
}
