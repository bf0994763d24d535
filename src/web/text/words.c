#include "web/text/words.h"

#include "web/text/letters.h"

#include <unicode/utf8.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Marks the end of a pair's first character, so that it cannot match as a prefix of the same
 * character with further marks. */
#define PAIR_DIVIDER '.'
#define PAIR_ANY_SECOND '+'

static bool is_ascii(char byte)
{
    return (unsigned char)byte < 0x80;
}

/* The letter at `at`, and where it ends. */
static const Letter *letter_at(Span text, size_t at, size_t *end)
{
    UChar32 character = ' ';
    if (at < text.length)
        U8_NEXT_OR_FFFD((const uint8_t *)text.data, at, text.length, character);
    *end = at;
    return letter_of((gunichar)character);
}

static void append(Words *words, const Letter *letter)
{
    const size_t length = MIN(letter->length, WORD_MAX_KEY - MIN(words->length, WORD_MAX_KEY));
    memcpy(words->key + words->length, letter->folded, length);
    words->length += length;
}

/* Setting one bit lowers an ASCII letter, and leaves a digit unchanged. */
static size_t read_ascii(Words *words, size_t at)
{
    const Span text = words->text;
    size_t length = words->length;
    for (; at < text.length && g_ascii_isalnum(text.data[at]); at++)
        if (length < WORD_MAX_KEY)
            words->key[length++] = (char)(text.data[at] | 0x20);
    words->length = length;
    return at;
}

static size_t read_spaced(Words *words, size_t at)
{
    for (size_t end = 0;; at = end) {
        at = read_ascii(words, at);
        if (at == words->text.length || is_ascii(words->text.data[at]))
            return at;
        const Letter *letter = letter_at(words->text, at, &end);
        if (letter->kind != LETTER_SPACED && letter->kind != LETTER_MARK)
            return at;
        append(words, letter);
    }
}

/* One character with its marks, if it is of an unspaced script. */
static size_t read_unspaced(Words *words, size_t at)
{
    size_t end = 0;
    const Letter *letter = letter_at(words->text, at, &end);
    for (LetterKind wanted = LETTER_UNSPACED; letter->kind == wanted; wanted = LETTER_MARK) {
        append(words, letter);
        at = end;
        letter = letter_at(words->text, at, &end);
    }
    return at;
}

static void read_pair(Words *words, Word *word, const Letter *first)
{
    word->end = words->at = word->first_end = read_unspaced(words, word->start);
    words->key[words->length++] = PAIR_DIVIDER;
    word->first_length = words->length;
    const Letter *second = letter_at(words->text, word->first_end, &(size_t){0});
    if (second->kind != LETTER_UNSPACED)
        return;
    if (first->is_of_thousands || second->is_of_thousands)
        words->key[words->length++] = PAIR_ANY_SECOND;
    else
        word->end = read_unspaced(words, word->first_end);
}

/* The length of a "++" or "#" at `at` that ends a name; 0 if there is none. */
static size_t suffix_length(Span text, size_t at)
{
    if (at == 0 || !g_ascii_isalpha(text.data[at - 1]))
        return 0;
    const Span rest = span_slice(text, at, text.length);
    if (span_has_prefix(rest, SPAN("++")))
        return 2;
    return rest.data[0] == '#' && (rest.length == 1 || !g_ascii_isalpha(rest.data[1])) ? 1 : 0;
}

static size_t skip_ascii_separators(Span text, size_t at)
{
    for (; at < text.length; at++) {
        const char byte = text.data[at];
        if (g_ascii_isalnum(byte) || !is_ascii(byte) || byte == '+' || byte == '#')
            break;
    }
    return at;
}

/* Moves on by at least a byte. The key stays empty if no word starts here. */
static void read_word(Words *words, Word *word)
{
    const size_t at = word->start;
    const char first = words->text.data[at];
    if (first == '+' || first == '#') {
        words->length = suffix_length(words->text, at);
        memcpy(words->key, words->text.data + at, words->length);
        word->end = words->at = at + MAX(words->length, 1);
        return;
    }
    const Letter *letter = is_ascii(first) ? NULL : letter_at(words->text, at, &words->at);
    if (!letter || letter->kind == LETTER_SPACED)
        word->end = words->at = read_spaced(words, at);
    else if (letter->kind == LETTER_UNSPACED)
        read_pair(words, word, letter);
}

#ifdef __SSE2__
static __m128i bytes_between(__m128i bytes, char first, char last)
{
    return _mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8((char)(first - 1))),
                         _mm_cmplt_epi8(bytes, _mm_set1_epi8((char)(last + 1))));
}

/* Takes a short word of ASCII, as most are, without a loop whose end would be mispredicted. */
static bool read_short_word(Words *words, Word *word)
{
    const Span text = words->text;
    const size_t start = skip_ascii_separators(text, words->at);
    if (text.length - start <= sizeof(__m128i))
        return false;
    const __m128i bytes = _mm_loadu_si128((const __m128i *)(text.data + start));
    const __m128i folded = _mm_or_si128(bytes, _mm_set1_epi8(0x20));
    const __m128i in_word =
        _mm_or_si128(bytes_between(folded, 'a', 'z'), bytes_between(bytes, '0', '9'));
    const size_t length = (size_t)__builtin_ctz(~(unsigned)_mm_movemask_epi8(in_word));
    if (length == 0 || length == sizeof(__m128i) || !is_ascii(text.data[start + length]))
        return false;
    _mm_storeu_si128((__m128i *)words->key, folded);
    words->at = start + length;
    *word = (Word){.key = {words->key, length}, .start = start, .end = words->at};
    return true;
}
#endif

/* Not inlined, so that the short way need not save registers for it. */
G_NO_INLINE static bool read_any_word(Words *words, Word *word)
{
    for (words->length = 0; words->length == 0;) {
        *word = (Word){.start = skip_ascii_separators(words->text, words->at)};
        if (word->start == words->text.length)
            return false;
        read_word(words, word);
    }
    word->key = (Span){words->key, words->length};
    return true;
}

bool words_next(Words *words, Word *word)
{
#ifdef __SSE2__
    if (read_short_word(words, word))
        return true;
#endif
    return read_any_word(words, word);
}
