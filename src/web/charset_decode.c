/* Bytes to UTF-8. Text that is already UTF-8 or ASCII is copied in runs. */
#include "web/charset_internal.h"

#include <unicode/ucnv_cb.h>
#include <unicode/utf8.h>

#define EURO_SIGN 0x20AC

/* The index of the first byte from `start` on that is not ASCII, or the length. */
static size_t skip_ascii(Span bytes, size_t start)
{
    size_t i = start;
    for (uint64_t word = 0; i + sizeof word <= bytes.length; i += sizeof word) {
        memcpy(&word, bytes.data + i, sizeof word);
        if (word & UINT64_C(0x8080808080808080))
            break;
    }
    while (i < bytes.length && (uint8_t)bytes.data[i] < UPPER_HALF)
        i++;
    return i;
}

static void append_slice(GString *utf8, Span bytes, size_t start, size_t end)
{
    if (end > start)
        g_string_append_len(utf8, bytes.data + start, (gssize)(end - start));
}

/* U8_NEXT consumes the longest start of a valid sequence, which is the standard's unit of error. */
static void decode_utf8(Span bytes, GString *utf8)
{
    const uint8_t *data = (const uint8_t *)bytes.data;
    size_t copied = 0;
    for (size_t i = skip_ascii(bytes, 0); i < bytes.length; i = skip_ascii(bytes, i)) {
        const size_t start = i;
        UChar32 character = 0;
        U8_NEXT(data, i, bytes.length, character);
        if (character < 0) {
            append_slice(utf8, bytes, copied, start);
            g_string_append(utf8, REPLACEMENT_UTF8);
            copied = i;
        }
    }
    append_slice(utf8, bytes, copied, bytes.length);
}

static void decode_single_byte(const Charset *charset, Span bytes, GString *utf8)
{
    const uint16_t *upper_half = NULL;
    size_t copied = 0;
    for (size_t i = skip_ascii(bytes, 0); i < bytes.length; i = skip_ascii(bytes, copied)) {
        if (!upper_half)
            upper_half = charset_upper_half(charset);
        append_slice(utf8, bytes, copied, i);
        g_string_append_unichar(utf8, upper_half[(uint8_t)bytes.data[i] - UPPER_HALF]);
        copied = i + 1;
    }
    append_slice(utf8, bytes, copied, bytes.length);
}

/* ICU's own substitute is sometimes U+001A, and it swallows the ASCII second byte of an unassigned
 * pair, which the standard reads again. */
static void substitute(const void *context, UConverterToUnicodeArgs *arguments, const char *bytes,
                       int32_t length, UConverterCallbackReason reason, UErrorCode *status)
{
    if (reason > UCNV_IRREGULAR)
        return;
    const Family family = ((const Charset *)context)->family;
    const bool stateless = family != FAMILY_UTF16 && family != FAMILY_ISO_2022_JP;
    UChar text[2] = {REPLACEMENT_CHARACTER};
    int32_t count = 1;
    if (family == FAMILY_GB && length == 1 && bytes[0] == '\x80')
        text[0] = EURO_SIGN;
    else if (stateless && reason == UCNV_UNASSIGNED && length == 2 &&
             (uint8_t)bytes[1] < UPPER_HALF)
        text[count++] = (uint8_t)bytes[1];
    *status = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(arguments, text, count, 0, status);
}

static void decode_by_icu(const Charset *charset, Span bytes, GString *utf8)
{
    g_autoptr(UConverter) from = charset_open_converter(charset->decoder);
    g_autoptr(UConverter) to = charset_open_converter("UTF-8");
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setToUCallBack(from, substitute, charset, NULL, NULL, &status);

    UChar pivot[1024];
    UChar *pivot_read = pivot;
    UChar *pivot_write = pivot;
    const char *source = bytes.data;
    do {
        char block[4096];
        char *target = block;
        status = U_ZERO_ERROR;
        ucnv_convertEx(to, from, &target, block + sizeof block, &source, bytes.data + bytes.length,
                       pivot, &pivot_read, &pivot_write, pivot + G_N_ELEMENTS(pivot), false, true,
                       &status);
        g_string_append_len(utf8, block, target - block);
    } while (status == U_BUFFER_OVERFLOW_ERROR);
}

void charset_decode(const Charset *charset, Span bytes, GString *utf8)
{
    if (bytes.length == 0)
        return;
    switch (charset->family) {
    case FAMILY_UTF8:
        decode_utf8(bytes, utf8);
        break;
    case FAMILY_SINGLE_BYTE:
        decode_single_byte(charset, bytes, utf8);
        break;
    case FAMILY_REPLACEMENT:
        g_string_append(utf8, REPLACEMENT_UTF8);
        break;
    case FAMILY_DOUBLE_BYTE:
    case FAMILY_GB:
    case FAMILY_JIS: {
        const size_t ascii = skip_ascii(bytes, 0);
        append_slice(utf8, bytes, 0, ascii);
        if (ascii < bytes.length)
            decode_by_icu(charset, span_slice(bytes, ascii, bytes.length), utf8);
        break;
    }
    case FAMILY_UTF16:
    case FAMILY_ISO_2022_JP:
        decode_by_icu(charset, bytes, utf8);
        break;
    }
}
