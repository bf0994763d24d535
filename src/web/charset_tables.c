/* Gets the mapping tables from ICU, which is not touched until a page needs one. */
#include "web/charset_internal.h"

#include <unicode/utf16.h>

UConverter *charset_open_converter(const char *name)
{
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = ucnv_open(name, &status);
    if (!converter)
        g_error("ICU cannot open its converter %s: %s", name, u_errorName(status));
    return converter;
}

static void amend(gunichar *characters, const Amendment *amendment)
{
    const unsigned step = amendment->first_character == REPLACEMENT_CHARACTER ? 0 : 1;
    for (unsigned i = 0; i < amendment->count; i++)
        characters[amendment->first_code + i] = amendment->first_character + i * step;
}

static CodeTable *code_table_new(const Charset *charset)
{
    CodeTable *table = g_new(CodeTable, 1);
    const size_t codes = charset->family == FAMILY_SINGLE_BYTE ? 1 << 8 : 1 << 16;
    *table = (CodeTable){.charset = charset,
                         .converter = charset_open_converter(charset->converter),
                         .characters = g_new0(gunichar, codes)};
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setToUCallBack(table->converter, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    for (const Amendment *next = charset->amendments; next && next->count > 0; next++)
        amend(table->characters, next);
    return table;
}

CodeTable *code_table_of(const Charset *charset)
{
    static GHashTable *tables;
    static CodeTable *last;
    if (last && last->charset == charset)
        return last;
    if (!tables)
        tables = g_hash_table_new(NULL, NULL);
    last = g_hash_table_lookup(tables, charset);
    if (!last) {
        last = code_table_new(charset);
        g_hash_table_insert(tables, (gpointer)charset, last);
    }
    return last;
}

gunichar code_table_ask(const CodeTable *table, const uint8_t *bytes, size_t length)
{
    UChar units[U16_MAX_LENGTH] = {0};
    UErrorCode status = U_ZERO_ERROR;
    const int32_t count = ucnv_toUChars(table->converter, units, U16_MAX_LENGTH,
                                        (const char *)bytes, (int32_t)length, &status);
    UChar32 character = 0;
    U16_GET_UNSAFE(units, 0, character);
    /* Vendors fill the gaps of Big5 and EUC-KR with private-use characters. */
    const Family family = table->charset->family;
    const bool is_filler = (family == FAMILY_BIG5 || family == FAMILY_EUC_KR) &&
                           g_unichar_type((gunichar)character) == G_UNICODE_PRIVATE_USE;
    if (U_FAILURE(status) || count != U16_LENGTH(character) || character < UPPER_HALF || is_filler)
        return REPLACEMENT_CHARACTER;
    return (gunichar)character;
}
