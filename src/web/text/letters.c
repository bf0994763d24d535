#include "web/text/letters.h"

#include <string.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/utf16.h>

enum {
    BLOCK_SIZE = 256,
    MAX_EXPANSION = 32, /* in UTF-16; the longest, of U+FDFA, is 18 */
    ZERO_WIDTH_SPACE = 0x200B,
};

static bool is_mark(UChar32 c)
{
    const int32_t jamo = u_getIntPropertyValue(c, UCHAR_HANGUL_SYLLABLE_TYPE);
    return U_GET_GC_MASK(c) & U_GC_M_MASK || u_hasBinaryProperty(c, UCHAR_GRAPHEME_EXTEND) ||
           jamo == U_HST_VOWEL_JAMO || jamo == U_HST_TRAILING_JAMO ||
           (u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) && c != ZERO_WIDTH_SPACE);
}

static LetterKind kind_of(UChar32 c)
{
    static const UScriptCode unspaced[] = {
        USCRIPT_HAN,  USCRIPT_HIRAGANA, USCRIPT_KATAKANA, USCRIPT_HANGUL,  USCRIPT_BOPOMOFO,
        USCRIPT_THAI, USCRIPT_LAO,      USCRIPT_KHMER,    USCRIPT_MYANMAR, USCRIPT_YI,
    };
    if (is_mark(c))
        return LETTER_MARK;
    if (!(U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_ND_MASK | U_GC_NL_MASK)))
        return LETTER_NONE;
    for (size_t i = 0; i < G_N_ELEMENTS(unspaced); i++)
        if (uscript_hasScript(c, unspaced[i]))
            return LETTER_UNSPACED;
    return LETTER_SPACED;
}

/* Accents, which people leave out when they type. The vowel signs of Indic scripts are marks too,
 * but are never left out. */
static bool is_accent(UChar32 c)
{
    const UBlockCode block = ublock_getCode(c);
    return U_GET_GC_MASK(c) & U_GC_MN_MASK && (block == UBLOCK_COMBINING_DIACRITICAL_MARKS ||
                                               block == UBLOCK_HEBREW || block == UBLOCK_ARABIC);
}

/* Letters that Unicode does not decompose, but that people type plainly all the same. */
static const char *plain_spelling(UChar32 c)
{
    static const struct {
        UChar32 letter;
        const char *plain;
    } spellings[] = {
        {U'æ', "ae"}, {U'œ', "oe"}, {U'ø', "o"}, {U'ł', "l"},
        {U'đ', "d"},  {U'ħ', "h"},  {U'ı', "i"}, {0x0640, ""}, /* the Arabic tatweel */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (spellings[i].letter == c)
            return spellings[i].plain;
    return NULL;
}

static void append_folded(Letter *letter, UChar32 c)
{
    if (is_accent(c) || kind_of(c) == LETTER_NONE)
        return;
    char encoded[8] = {0};
    g_unichar_to_utf8((gunichar)c, encoded);
    const char *plain = plain_spelling(c);
    const char *bytes = plain ? plain : encoded;
    const size_t length = strlen(bytes);
    if (letter->length + length <= sizeof letter->folded) {
        memcpy(letter->folded + letter->length, bytes, length);
        letter->length += length;
    }
}

static void describe(UChar32 c, Letter *letter)
{
    letter->kind = kind_of(c);
    letter->is_of_thousands = uscript_hasScript(c, USCRIPT_HAN) ||
                              uscript_hasScript(c, USCRIPT_HANGUL) ||
                              uscript_hasScript(c, USCRIPT_YI);
    UChar original[U16_MAX_LENGTH];
    UChar folded[MAX_EXPANSION];
    UChar decomposed[MAX_EXPANSION];
    int32_t length = 0;
    U16_APPEND_UNSAFE(original, length, c);

    UErrorCode status = U_ZERO_ERROR;
    const UNormalizer2 *folding = unorm2_getNFKCCasefoldInstance(&status);
    const UNormalizer2 *decomposing = unorm2_getNFDInstance(&status);
    length = unorm2_normalize(folding, original, length, folded, MAX_EXPANSION, &status);
    length = unorm2_normalize(decomposing, folded, length, decomposed, MAX_EXPANSION, &status);
    g_assert(U_SUCCESS(status));
    for (int32_t at = 0; at < length;) {
        UChar32 part = 0;
        U16_NEXT_UNSAFE(decomposed, at, part);
        append_folded(letter, part);
    }
}

const Letter *letter_of(gunichar character)
{
    static Letter *blocks[(UCHAR_MAX_VALUE + 1) / BLOCK_SIZE];
    Letter **block = &blocks[character / BLOCK_SIZE];
    if (!*block)
        *block = g_new0(Letter, BLOCK_SIZE);
    Letter *letter = &(*block)[character % BLOCK_SIZE];
    if (!letter->kind)
        describe((UChar32)character, letter);
    return letter;
}
