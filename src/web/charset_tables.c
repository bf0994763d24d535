/* Gets the mapping tables from ICU, which is not touched until a page needs one. */
#include "web/charset_internal.h"

UConverter *charset_open_converter(const char *name)
{
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = ucnv_open(name, &status);
    if (!converter)
        g_error("ICU cannot open its converter %s: %s", name, u_errorName(status));
    return converter;
}

static void amend(uint16_t *characters, const Amendment *amendment)
{
    const unsigned step = amendment->first_character == REPLACEMENT_CHARACTER ? 0 : 1;
    for (unsigned i = 0; i < amendment->count; i++)
        characters[amendment->first_byte - UPPER_HALF + i] =
            (uint16_t)(amendment->first_character + i * step);
}

static uint16_t *build_upper_half(const Charset *charset)
{
    g_autoptr(UConverter) converter = charset_open_converter(charset->decoder);
    uint16_t *characters = g_new(uint16_t, UPPER_HALF);
    for (unsigned i = 0; i < UPPER_HALF; i++) {
        const char byte = (char)(UPPER_HALF + i);
        UErrorCode status = U_ZERO_ERROR;
        UChar character = 0;
        ucnv_toUChars(converter, &character, 1, &byte, 1, &status);
        characters[i] = character < UPPER_HALF ? REPLACEMENT_CHARACTER : character;
    }
    for (const Amendment *next = charset->amendments; next && next->count > 0; next++)
        amend(characters, next);
    return characters;
}

const uint16_t *charset_upper_half(const Charset *charset)
{
    static GHashTable *built;
    if (!built)
        built = g_hash_table_new(NULL, NULL);
    uint16_t *characters = g_hash_table_lookup(built, charset->name);
    if (!characters) {
        characters = build_upper_half(charset);
        g_hash_table_insert(built, (gpointer)charset->name, characters);
    }
    return characters;
}
