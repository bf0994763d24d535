#include "frontier/wording.h"

static bool is_beyond_ascii(char c)
{
    return (unsigned char)c >= 0x80;
}

static bool is_letter(char c)
{
    return g_ascii_isalpha(c) || is_beyond_ascii(c);
}

/* The next run of letters from `*at` on; empty at the end of the text. A run is all ASCII or holds
 * none, since no space sets a code apart from a Chinese or Japanese sentence. */
static Span next_letters(Span text, size_t *at)
{
    while (*at < text.length && !is_letter(text.data[*at]))
        ++*at;
    const size_t start = *at;
    while (*at < text.length && is_letter(text.data[*at]) &&
           is_beyond_ascii(text.data[*at]) == is_beyond_ascii(text.data[start]))
        ++*at;
    return *at > start ? span_slice(text, start, *at) : (Span){0};
}

static bool touches_a_digit(Span text, size_t start, size_t end)
{
    return (start > 0 && g_ascii_isdigit(text.data[start - 1])) ||
           (end < text.length && g_ascii_isdigit(text.data[end]));
}

static bool is_echo(const Wording *wording, Span word)
{
    for (size_t i = 0; i < wording->echo_count; i++)
        if (span_equal_nocase(wording->echoes[i], word))
            return true;
    return false;
}

/* The next that counts. */
static Span next_word(const Wording *wording, Span text, size_t *at)
{
    for (Span word; (word = next_letters(text, at)).length > 0;) {
        const bool is_code = wording->skips_codes && !is_beyond_ascii(word.data[0]) &&
                             touches_a_digit(text, *at - word.length, *at);
        if (!is_code && !is_echo(wording, word))
            return word;
    }
    return (Span){0};
}

void wording_ignore(Wording *wording, Span text)
{
    size_t at = 0;
    for (Span word; (word = next_letters(text, &at)).length > 0;)
        if (wording->echo_count < WORDING_MAX_ECHOES && !is_echo(wording, word))
            wording->echoes[wording->echo_count++] = word;
}

static bool has_capital_inside(Span word)
{
    for (size_t i = 1; i < word.length; i++)
        if (g_ascii_isupper(word.data[i]))
            return true;
    return false;
}

void wording_ignore_mixed_case(Wording *wording, Span text)
{
    size_t at = 0;
    for (Span word; (word = next_letters(text, &at)).length > 0;)
        if (has_capital_inside(word))
            wording_ignore(wording, word);
}

uint64_t wording_digest(const Wording *wording, Span text, uint64_t seed)
{
    size_t at = 0;
    for (Span word; (word = next_word(wording, text, &at)).length > 0;)
        seed = memo_key(word, seed);
    return seed;
}

bool wording_has_new_passage(const Wording *wording, Span text, Memo *pairs, uint64_t seed)
{
    bool found = false;
    bool last_was_new = false;
    uint64_t last_word = seed;
    size_t at = 0;
    for (Span word; (word = next_word(wording, text, &at)).length > 0;) {
        const uint64_t pair = memo_key(word, last_word);
        uint64_t unused = 0;
        const bool is_new = !memo_get(pairs, pair, &unused);
        if (is_new)
            memo_put(pairs, pair, 0);
        found |= is_new && last_was_new;
        last_was_new = is_new;
        last_word = memo_key(word, ~seed);
    }
    return found;
}
