/* Encodes UTF-8 in a page's legacy encoding, which only the query of a URL needs. As in the
 * standard, an encoder is the inverse of its decoder, without some codes that are read but never
 * written. */
#include "web/charset_internal.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

enum {
    SHIFT_OUT = 0x0E,
    SHIFT_IN = 0x0F,
    ESCAPE = 0x1B,
    YEN_SIGN = 0xA5,
    OVERLINE = 0x203E,
    EURO_SIGN = 0x20AC,
    MINUS_SIGN = 0x2212,
    FULLWIDTH_HYPHEN = 0xFF0D,
    GB_UNENCODABLE = 0xE5E5,         /* its bytes decode to U+3000 */
    CHARACTERS_WITH_CODES = 0x30000, /* of one or two bytes */
};

/* The character sets of ISO-2022-JP. The other encodings stay in the first. */
typedef enum {
    MODE_ASCII,
    MODE_ROMAN,
    MODE_KANJI,
} Mode;

typedef struct {
    CodeTable *table;
    Mode mode;
    GString *bytes;
} Encoder;

/* One character's bytes; none if the encoding lacks it. */
typedef struct {
    char bytes[4];
    int32_t length;
} Code;

static Code one_byte(gunichar byte)
{
    return (Code){{(char)byte}, 1};
}

static bool is_written(Family family, uint8_t lead)
{
    if (family == FAMILY_BIG5)
        return lead >= 0xA1; /* Hong Kong's characters come before */
    /* In Shift_JIS, these rows repeat later ones or are for private use. */
    return family != FAMILY_SHIFT_JIS || lead < 0xED || lead > 0xF9;
}

/* If a character has several codes, the first is written. These few take the last. */
static bool takes_last_code(Family family, gunichar character)
{
    return family == FAMILY_BIG5 &&
           (character == 0x2550 || character == 0x255E || character == 0x2561 ||
            character == 0x256A || character == 0x5341 || character == 0x5345);
}

static void list_code(CodeTable *table, const uint8_t *bytes, size_t length)
{
    const gunichar character = code_table_get(table, bytes, length);
    if (character == REPLACEMENT_CHARACTER || character >= CHARACTERS_WITH_CODES)
        return;
    if (table->codes[character] == 0 || takes_last_code(table->charset->family, character))
        table->codes[character] = length == 1 ? bytes[0] : (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static void list_codes(CodeTable *table)
{
    const Family family = table->charset->family;
    table->codes = g_new0(uint16_t, CHARACTERS_WITH_CODES);
    for (unsigned lead = UPPER_HALF; lead <= UINT8_MAX; lead++) {
        if (family == FAMILY_SINGLE_BYTE ||
            (family == FAMILY_SHIFT_JIS && lead > 0xA0 && lead < 0xE0))
            list_code(table, &(uint8_t){(uint8_t)lead}, 1);
        else if (is_written(family, (uint8_t)lead))
            for (unsigned trail = '@'; trail < UINT8_MAX; trail++)
                list_code(table, (uint8_t[]){(uint8_t)lead, (uint8_t)trail}, 2);
    }
}

static Code listed_code(CodeTable *table, gunichar character)
{
    if (!table->codes)
        list_codes(table);
    const unsigned code = character < CHARACTERS_WITH_CODES ? table->codes[character] : 0;
    if (code > UINT8_MAX)
        return (Code){{(char)(code >> 8), (char)code}, 2};
    return code > 0 ? one_byte(code) : (Code){0};
}

static Code gb_code(CodeTable *table, gunichar character)
{
    const bool is_gbk = table->charset->family == FAMILY_GBK;
    if (is_gbk && character == EURO_SIGN)
        return one_byte(0x80);
    Code code = listed_code(table, character);
    if (code.length > 0 || character == GB_UNENCODABLE)
        return code;
    UChar units[U16_MAX_LENGTH];
    int32_t count = 0;
    U16_APPEND_UNSAFE(units, count, character);
    UErrorCode status = U_ZERO_ERROR;
    code.length =
        ucnv_fromUChars(table->converter, code.bytes, sizeof code.bytes, units, count, &status);
    return U_FAILURE(status) || (is_gbk && code.length > 2) ? (Code){0} : code;
}

static Code jis_code(CodeTable *table, gunichar character)
{
    if (character == YEN_SIGN || character == OVERLINE)
        return one_byte(character == YEN_SIGN ? '\\' : '~');
    if (character == 0x80 && table->charset->family == FAMILY_SHIFT_JIS)
        return one_byte(character);
    return listed_code(table, character == MINUS_SIGN ? FULLWIDTH_HYPHEN : character);
}

static Code code_of(const Encoder *encoder, gunichar character)
{
    if (character < UPPER_HALF)
        return one_byte(character);
    switch (encoder->table->charset->family) {
    case FAMILY_GBK:
    case FAMILY_GB18030:
        return gb_code(encoder->table, character);
    case FAMILY_EUC_JP:
    case FAMILY_SHIFT_JIS:
        return jis_code(encoder->table, character);
    default:
        return listed_code(encoder->table, character);
    }
}

static void enter_mode(Encoder *encoder, Mode mode)
{
    static const char *const escapes[] = {
        [MODE_ASCII] = "\x1B(B", [MODE_ROMAN] = "\x1B(J", [MODE_KANJI] = "\x1B$B"};
    if (encoder->mode != mode)
        g_string_append(encoder->bytes, escapes[mode]);
    encoder->mode = mode;
}

static void append_code(Encoder *encoder, Code code, gunichar character)
{
    for (int32_t i = 0; i < code.length; i++)
        g_string_append_c(encoder->bytes, code.bytes[i]);
    if (code.length == 0)
        g_string_append_printf(encoder->bytes, "%%26%%23%u%%3B", character);
}

/* ISO-2022-JP has no half-width katakana. The two sound marks take their spacing forms. */
static gunichar widen_katakana(gunichar character)
{
    if (character == 0xFF9E || character == 0xFF9F)
        return character - 0xFF9E + 0x309B;
    if (character >= 0xFF61 && character <= 0xFF9D)
        g_unichar_fully_decompose(character, TRUE, &character, 1);
    return character;
}

/* A kanji is its two bytes of EUC-JP without their high bits. */
static void append_iso_2022_jp(Encoder *encoder, gunichar character)
{
    if (character == SHIFT_OUT || character == SHIFT_IN || character == ESCAPE)
        character = REPLACEMENT_CHARACTER;
    Code code = code_of(encoder, widen_katakana(character));
    if (code.length == 2) {
        enter_mode(encoder, MODE_KANJI);
        code.bytes[0] &= 0x7F;
        code.bytes[1] &= 0x7F;
    } else if (character == YEN_SIGN || character == OVERLINE) {
        enter_mode(encoder, MODE_ROMAN);
    } else if (encoder->mode == MODE_KANJI || character == '\\' || character == '~') {
        enter_mode(encoder, MODE_ASCII);
    }
    append_code(encoder, code, character);
}

void charset_encode_query(const Charset *charset, Span utf8, GString *bytes)
{
    const Family family = charset->family;
    if (family == FAMILY_UTF8 || family == FAMILY_UTF16 || family == FAMILY_REPLACEMENT) {
        charset_decode(charset_utf8(), utf8, bytes);
        return;
    }
    if (family == FAMILY_ISO_2022_JP)
        charset = charset_for_label(SPAN("euc-jp"));
    Encoder encoder = {code_table_of(charset), MODE_ASCII, bytes};
    const uint8_t *data = (const uint8_t *)utf8.data;
    for (size_t i = 0; i < utf8.length;) {
        UChar32 character = 0;
        U8_NEXT_OR_FFFD(data, i, utf8.length, character);
        if (family == FAMILY_ISO_2022_JP)
            append_iso_2022_jp(&encoder, (gunichar)character);
        else
            append_code(&encoder, code_of(&encoder, (gunichar)character), (gunichar)character);
    }
    enter_mode(&encoder, MODE_ASCII);
}
