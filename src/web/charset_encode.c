/* UTF-8 to a page's legacy encoding, which only the query of a URL needs. ICU's tables are asked
 * one character at a time, since the standard's encoders use less of them than ICU would. */
#include "web/charset_internal.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

enum {
    SHIFT_OUT = 0x0E,
    SHIFT_IN = 0x0F,
    ESCAPE = 0x1B,
    YEN_SIGN = 0xA5,
    OVERLINE = 0x203E,
    MINUS_SIGN = 0x2212,
    FULLWIDTH_HYPHEN = 0xFF0D,
    GB_UNENCODABLE = 0xE5E5, /* its bytes decode to U+3000 */
};

/* The character sets of ISO-2022-JP. The other encodings stay in the first. */
typedef enum {
    MODE_ASCII,
    MODE_ROMAN,
    MODE_KANJI,
} Mode;

typedef struct {
    const Charset *charset;
    UConverter *converter; /* NULL for a single-byte encoding */
    Mode mode;
    GString *bytes;
} Encoder;

/* One character's bytes; none if the encoding lacks it. */
typedef struct {
    char bytes[8];
    int32_t length;
} Code;

static Code one_byte(gunichar byte)
{
    return (Code){{(char)byte}, 1};
}

static Code single_byte_code(const Charset *charset, gunichar character)
{
    const uint16_t *upper_half = charset_upper_half(charset);
    for (unsigned i = 0; i < UPPER_HALF && character != REPLACEMENT_CHARACTER; i++) {
        if (upper_half[i] == character)
            return one_byte(UPPER_HALF + i);
    }
    return (Code){0};
}

static Code icu_code(UConverter *converter, gunichar character)
{
    UChar units[U16_MAX_LENGTH];
    int32_t count = 0;
    U16_APPEND_UNSAFE(units, count, character);
    Code code = {0};
    UErrorCode status = U_ZERO_ERROR;
    code.length = ucnv_fromUChars(converter, code.bytes, sizeof code.bytes, units, count, &status);
    return U_SUCCESS(status) ? code : (Code){0};
}

/* Windows assigns bytes to private-use characters and C1 controls; the standard does not. */
static Code double_byte_code(UConverter *converter, gunichar character)
{
    const GUnicodeType type = g_unichar_type(character);
    if (type == G_UNICODE_PRIVATE_USE || type == G_UNICODE_CONTROL)
        return (Code){0};
    return icu_code(converter, character);
}

static Code jis_code(UConverter *converter, gunichar character)
{
    if (character == YEN_SIGN || character == OVERLINE)
        return one_byte(character == YEN_SIGN ? '\\' : '~');
    const Code code =
        double_byte_code(converter, character == MINUS_SIGN ? FULLWIDTH_HYPHEN : character);
    /* Three bytes are JIS X 0212, which is read but never written. */
    return code.length <= 2 ? code : (Code){0};
}

static Code code_of(const Encoder *encoder, gunichar character)
{
    if (character < UPPER_HALF)
        return one_byte(character);
    switch (encoder->charset->family) {
    case FAMILY_SINGLE_BYTE:
        return single_byte_code(encoder->charset, character);
    case FAMILY_GB:
        return character == GB_UNENCODABLE ? (Code){0} : icu_code(encoder->converter, character);
    case FAMILY_DOUBLE_BYTE:
        return double_byte_code(encoder->converter, character);
    default:
        return jis_code(encoder->converter, character);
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
    if (code.length > 0)
        g_string_append_len(encoder->bytes, code.bytes, code.length);
    else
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

static UConverter *open_encoder(const Charset *charset)
{
    if (!charset->encoder)
        return NULL;
    UConverter *converter = charset_open_converter(charset->encoder);
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setFromUCallBack(converter, UCNV_FROM_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    return converter;
}

void charset_encode_query(const Charset *charset, Span utf8, GString *bytes)
{
    const Family family = charset->family;
    if (family == FAMILY_UTF8 || family == FAMILY_UTF16 || family == FAMILY_REPLACEMENT) {
        charset_decode(charset_utf8(), utf8, bytes);
        return;
    }
    g_autoptr(UConverter) converter = open_encoder(charset);
    Encoder encoder = {charset, converter, MODE_ASCII, bytes};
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
