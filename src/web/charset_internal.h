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
    FAMILY_DOUBLE_BYTE,
    FAMILY_GB,
    FAMILY_JIS,
    FAMILY_ISO_2022_JP,
    FAMILY_REPLACEMENT, /* too dangerous to read: any input is one U+FFFD */
} Family;

/* A run of bytes that the standard maps otherwise than ICU does: to consecutive characters, or all
 * to U+FFFD. A list ends with a count of zero. */
typedef struct {
    uint8_t first_byte;
    uint8_t count;
    uint16_t first_character;
} Amendment;

struct Charset {
    const char *name;
    Family family;
    const char *decoder; /* ICU's names for the converters */
    const char *encoder;
    const Amendment *amendments;
};

#define UPPER_HALF 0x80

/* The characters of a single-byte encoding's UPPER_HALF bytes, from 0x80 on. */
const uint16_t *charset_upper_half(const Charset *charset);

/* Aborts if ICU was built without the converter. */
UConverter *charset_open_converter(const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(UConverter, ucnv_close)
