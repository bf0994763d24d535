/* Decodes bytes to UTF-8. ICU says which character a code stands for, but this file decides where a
 * code ends and how many bytes an invalid one consumes. After a bad lead byte ICU would swallow the
 * next byte, such as a '<', which the standard reads again as markup. */
#include "web/charset_internal.h"

#include <unicode/ucnv_cb.h>
#include <unicode/utf8.h>

enum {
    EURO_SIGN = 0x20AC,
    HALFWIDTH_KATAKANA = 0xFF61,
    BLOCK_SIZE = 4096,
};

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
    for (size_t i = skip_ascii(bytes, 0); i < bytes.length;) {
        const size_t start = i;
        UChar32 character = 0;
        U8_NEXT(data, i, bytes.length, character);
        if (character < 0) {
            append_slice(utf8, bytes, copied, start);
            g_string_append(utf8, REPLACEMENT_UTF8);
            copied = i;
        } else if (character < UPPER_HALF) {
            i = skip_ascii(bytes, i);
        }
    }
    append_slice(utf8, bytes, copied, bytes.length);
}

/* What starts at a byte that is not ASCII. */
typedef struct {
    gunichar character;
    gunichar accent; /* follows it, if not 0 */
    size_t length;
} Step;

static Step error_of(size_t length)
{
    return (Step){.character = REPLACEMENT_CHARACTER, .length = length};
}

static bool is_within(uint8_t byte, uint8_t first, uint8_t last)
{
    return byte >= first && byte <= last;
}

/* The last byte of a bad code is read again if it is ASCII. */
static inline Step step_over(gunichar character, const uint8_t *at, size_t length)
{
    const bool again = character == REPLACEMENT_CHARACTER && at[length - 1] < UPPER_HALF;
    return (Step){.character = character, .length = again ? length - 1 : length};
}

static inline Step step_pair(CodeTable *table, const uint8_t *at, size_t left)
{
    return left < 2 ? error_of(1) : step_over(code_table_get(table, at, 2), at, 2);
}

/* Four codes of Big5 are a letter and an accent each. */
static Step step_accented(const uint8_t *at)
{
    const bool is_capital = at[1] == 0x62 || at[1] == 0x64;
    const bool has_macron = at[1] == 0x62 || at[1] == 0xA3;
    return (Step){is_capital ? U'Ê' : U'ê', has_macron ? U'\u0304' : U'\u030C', 2};
}

static Step step_double_byte(CodeTable *table, const uint8_t *at, size_t left)
{
    if (!is_within(at[0], 0x81, 0xFE))
        return error_of(1);
    if (at[0] == 0x88 && left >= 2 && table->charset->family == FAMILY_BIG5 &&
        (at[1] == 0x62 || at[1] == 0x64 || at[1] == 0xA3 || at[1] == 0xA5))
        return step_accented(at);
    return step_pair(table, at, left);
}

static Step step_gb(CodeTable *table, const uint8_t *at, size_t left)
{
    if (!is_within(at[0], 0x81, 0xFE))
        return at[0] == 0x80 ? (Step){.character = EURO_SIGN, .length = 1} : error_of(1);
    if (left < 2 || !is_within(at[1], '0', '9'))
        return step_pair(table, at, left);
    if ((left > 2 && !is_within(at[2], 0x81, 0xFE)) || (left > 3 && !is_within(at[3], '0', '9')))
        return error_of(1);
    return left < 4 ? error_of(left)
                    : (Step){.character = code_table_ask(table, at, 4), .length = 4};
}

static Step step_euc_jp(CodeTable *table, const uint8_t *at, size_t left)
{
    /* JIS X 0212. IBM's additions to it, which the standard lacks, start in row 0xF3. */
    if (at[0] == 0x8F && left > 2 && is_within(at[1], 0xA1, 0xFE))
        return step_over(at[1] < 0xF3 ? code_table_ask(table, at, 3) : REPLACEMENT_CHARACTER, at,
                         3);
    const bool leads = at[0] == 0x8E || at[0] == 0x8F || is_within(at[0], 0xA1, 0xFE);
    return leads ? step_pair(table, at, left) : error_of(1);
}

static Step step_shift_jis(CodeTable *table, const uint8_t *at, size_t left)
{
    if (is_within(at[0], 0x81, 0x9F) || is_within(at[0], 0xE0, 0xFC))
        return step_pair(table, at, left);
    if (is_within(at[0], 0xA1, 0xDF))
        return (Step){.character = HALFWIDTH_KATAKANA + at[0] - 0xA1, .length = 1};
    return at[0] == 0x80 ? (Step){.character = at[0], .length = 1} : error_of(1);
}

static inline Step step(CodeTable *table, Family family, const uint8_t *at, size_t left)
{
    switch (family) {
    case FAMILY_SINGLE_BYTE:
        return (Step){.character = code_table_get(table, at, 1), .length = 1};
    case FAMILY_BIG5:
    case FAMILY_EUC_KR:
        return step_double_byte(table, at, left);
    case FAMILY_GBK:
    case FAMILY_GB18030:
        return step_gb(table, at, left);
    case FAMILY_EUC_JP:
        return step_euc_jp(table, at, left);
    default:
        return step_shift_jis(table, at, left);
    }
}

/* Decodes from `start` until a block is full or a run of ASCII begins, and returns where. */
static size_t decode_block(CodeTable *table, Span bytes, size_t start, GString *utf8)
{
    const uint8_t *data = (const uint8_t *)bytes.data;
    const Family family = table->charset->family;
    uint8_t block[BLOCK_SIZE + 2 * U8_MAX_LENGTH];
    size_t used = 0;
    size_t i = start;
    for (size_t ascii = 0; i < bytes.length && used < BLOCK_SIZE && ascii < sizeof(uint64_t);) {
        if (data[i] < UPPER_HALF) {
            block[used++] = data[i++];
            ascii++;
            continue;
        }
        const Step next = step(table, family, data + i, bytes.length - i);
        U8_APPEND_UNSAFE(block, used, next.character);
        if (next.accent)
            U8_APPEND_UNSAFE(block, used, next.accent);
        i += next.length;
        ascii = 0;
    }
    g_string_append_len(utf8, (const char *)block, (gssize)used);
    return i;
}

static void decode_by_table(const Charset *charset, Span bytes, GString *utf8)
{
    for (size_t i = 0; i < bytes.length;) {
        const size_t end = skip_ascii(bytes, i);
        append_slice(utf8, bytes, i, end);
        i = end < bytes.length ? decode_block(code_table_of(charset), bytes, end, utf8) : end;
    }
}

/* ICU's own substitute is sometimes U+001A. */
static void substitute(G_GNUC_UNUSED const void *context, UConverterToUnicodeArgs *arguments,
                       G_GNUC_UNUSED const char *bytes, G_GNUC_UNUSED int32_t length,
                       UConverterCallbackReason reason, UErrorCode *status)
{
    if (reason > UCNV_IRREGULAR)
        return;
    *status = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(arguments, &(UChar){REPLACEMENT_CHARACTER}, 1, 0, status);
}

static void decode_by_icu(const Charset *charset, Span bytes, GString *utf8)
{
    g_autoptr(UConverter) from = charset_open_converter(charset->converter);
    g_autoptr(UConverter) to = charset_open_converter("UTF-8");
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setToUCallBack(from, substitute, NULL, NULL, NULL, &status);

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
    if (charset->family == FAMILY_UTF8)
        decode_utf8(bytes, utf8);
    else if (charset->family == FAMILY_REPLACEMENT)
        g_string_append(utf8, REPLACEMENT_UTF8);
    else if (charset->family == FAMILY_UTF16 || charset->family == FAMILY_ISO_2022_JP)
        decode_by_icu(charset, bytes, utf8);
    else
        decode_by_table(charset, bytes, utf8);
}
