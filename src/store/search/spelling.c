/* A slip is a letter too many, too few or wrong, or two neighbours swapped. A word of seven letters
 * has some 400 such variants, and each is looked up in the index, so no dictionary is needed. */
#include "store/search/spelling.h"

enum {
    SHORTEST = 4, /* letters: nearly any shorter word is one slip away from another */
    LONGEST = 24,
    MAX_UNKNOWN_WORDS = 3
};

typedef struct {
    Db *db;
    const SearchIndex *index;
    char *best;
    size_t best_pages;
} Speller;

static size_t pages_with(const Speller *speller, Span word)
{
    g_autoptr(Term) term = term_new(word);
    if (!term || term->length != 1)
        return 0;
    g_autoptr(GArray) nobody = g_array_new(FALSE, FALSE, sizeof(Posting));
    const TermMatches found = search_index_find(speller->db, speller->index, term, nobody);
    g_array_unref(found.postings);
    return found.pages;
}

/* Tries `word` with the letters from `start` to `end` replaced by up to two others, or 0. */
static void try_variant(Speller *speller, Span word, const char *start, const char *end,
                        gunichar first, gunichar second)
{
    g_autoptr(GString) variant = g_string_new_len(word.data, start - word.data);
    if (first)
        g_string_append_unichar(variant, first);
    if (second)
        g_string_append_unichar(variant, second);
    g_string_append(variant, end);
    const size_t pages = pages_with(speller, span_of_string(variant));
    if (pages > speller->best_pages) {
        g_free(speller->best);
        speller->best = g_strdup(variant->str);
        speller->best_pages = pages;
    }
}

static const gunichar *alphabet_of(Span word)
{
    switch (g_unichar_get_script(g_utf8_get_char(word.data))) {
    case G_UNICODE_SCRIPT_CYRILLIC:
        return U"абвгдежзийклмнопрстуфхцчшщъыьэюяіє";
    case G_UNICODE_SCRIPT_GREEK:
        return U"αβγδεζηθικλμνξοπρστυφχψω";
    default:
        return U"abcdefghijklmnopqrstuvwxyz";
    }
}

/* `word` is NUL-terminated. NULL if no page has any variant. */
static char *best_variant(Speller *speller, Span word)
{
    speller->best_pages = 0;
    const gunichar *alphabet = alphabet_of(word);
    for (const char *at = word.data;; at = g_utf8_next_char(at)) {
        for (const gunichar *letter = alphabet; *letter; letter++)
            try_variant(speller, word, at, at, *letter, 0);
        if (!*at)
            return g_steal_pointer(&speller->best);
        const char *next = g_utf8_next_char(at);
        if (*next)
            try_variant(speller, word, at, g_utf8_next_char(next), g_utf8_get_char(next),
                        g_utf8_get_char(at));
        try_variant(speller, word, at, next, 0, 0);
        for (const gunichar *letter = alphabet; *letter; letter++)
            try_variant(speller, word, at, next, *letter, 0);
    }
}

static bool is_wanted(const Query *query, Span key)
{
    for (guint i = 0; i < query->wanted->len; i++) {
        const Term *term = query->wanted->pdata[i];
        for (size_t j = 0; j < term->length; j++)
            if (span_equal(term->words[j].key, key))
                return true;
    }
    return false;
}

/* A number is never a slip for another. */
static bool may_be_slip(const Word *word, const char *key)
{
    if (word->first_length > 0 || span_is_digits(word->key) || !g_utf8_validate(key, -1, NULL))
        return false;
    const glong letters = g_utf8_strlen(key, -1);
    return letters >= SHORTEST && letters <= LONGEST;
}

char *spelling_mend(Db *db, const SearchIndex *index, const Query *query, const char *text)
{
    Speller speller = {.db = db, .index = index};
    g_autoptr(GString) mended = g_string_new(NULL);
    size_t copied = 0;
    int unknown = 0;
    Words words;
    words_start(&words, span_of(text));
    for (Word word; words_next(&words, &word);) {
        g_autofree char *key = span_dup(word.key);
        if (!may_be_slip(&word, key) || !is_wanted(query, word.key) ||
            pages_with(&speller, word.key))
            continue;
        g_autofree char *variant =
            ++unknown <= MAX_UNKNOWN_WORDS ? best_variant(&speller, span_of(key)) : NULL;
        if (!variant)
            return NULL;
        g_string_append_len(mended, text + copied, (gssize)(word.start - copied));
        g_string_append(mended, variant);
        copied = word.end;
    }
    return copied > 0 ? g_strconcat(mended->str, text + copied, NULL) : NULL;
}
