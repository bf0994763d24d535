/* What the files of the charset module share. */
#pragma once

#include "web/charset.h"

#include <stdint.h>
#include <unicode/ucnv.h>

#define REPLACEMENT_CHARACTER 0xFFFD
#define REPLACEMENT_UTF8 "\xEF\xBF\xBD"

typedef enum {
    FAMILY_UTF8,
    FAMILY_UTF16,
    FAMILY_SINGLE_BYTE,
    FAMILY_BIG5,
    FAMILY_EUC_KR,
    FAMILY_GBK, /* read as gb18030, but written without its codes of four bytes */
    FAMILY_GB18030,
    FAMILY_EUC_JP,
    FAMILY_SHIFT_JIS,
    FAMILY_ISO_2022_JP,
    FAMILY_REPLACEMENT, /* too dangerous to read: any input is one U+FFFD */
} Family;

/* A run of codes that the standard maps differently from ICU: to consecutive characters, or all to
 * U+FFFD. A list ends with a count of zero. */
typedef struct {
    uint16_t first_code; /* a byte, or two with the first as the high one */
    uint8_t count;
    uint16_t first_character;
} Amendment;

extern const Amendment charset_big5_amendments[];
extern const Amendment charset_gb_amendments[];

struct Charset {
    const char *name;
    Family family;
    const char *converter; /* ICU's name for it */
    const Amendment *amendments;
};

#define UPPER_HALF 0x80

/* A cache of the characters of a stateless encoding, filled from ICU as they are needed. */
typedef struct {
    const Charset *charset;
    UConverter *converter;
    gunichar *characters; /* by code; 0 until it is asked for */
    uint16_t *codes;      /* by character; NULL until the encoder makes it */
} CodeTable;

/* Lasts as long as the program. */
CodeTable *code_table_of(const Charset *charset);

/* The character that is these bytes, which are not ASCII; U+FFFD if none is. */
gunichar code_table_ask(const CodeTable *table, const uint8_t *bytes, size_t length);

/* The same for one or two bytes, remembered. */
static inline gunichar code_table_get(CodeTable *table, const uint8_t *bytes, size_t length)
{
    gunichar *character = &table->characters[length == 1 ? bytes[0] : bytes[0] << 8 | bytes[1]];
    if (G_UNLIKELY(*character == 0))
        *character = code_table_ask(table, bytes, length);
    return *character;
}

/* Aborts if ICU was built without the converter. */
UConverter *charset_open_converter(const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(UConverter, ucnv_close)
