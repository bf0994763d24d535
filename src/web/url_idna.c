/* International host names: UTS 46 with the options that the URL Standard picks. */
#include "web/url_internal.h"

#include <unicode/uidna.h>

/* Normalisation and Punycode take quadratic time. This is room for the 253 characters that DNS
 * allows, at four bytes each. */
#define NAME_MAX_BYTES 1024

/* Nor does DNS allow a label more than 63. The rest is for accents that are typed apart. */
#define LABEL_MAX_FOREIGN 100

/* The URL Standard turns off CheckHyphens and VerifyDnsLength, for which ICU has no option. */
#define TOLERATED_ERRORS                                                                           \
    (UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG | UIDNA_ERROR_DOMAIN_NAME_TOO_LONG |     \
     UIDNA_ERROR_LEADING_HYPHEN | UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4)

/* Consecutive characters that map to consecutive others, or to nothing if `target` is zero. */
typedef struct {
    gunichar first;
    gunichar last;
    gunichar target;
} Mapping;

/* ICU 72 has Unicode 15.0. These are the characters of that version that UTS 46 maps differently in
 * Unicode 17.0. */
static const Mapping revised[] = {
    {0x04C0, 0x04C0, 0x04CF},    {0x10A0, 0x10C5, 0x2D00},   {0x115F, 0x1160, 0},
    {0x17B4, 0x17B5, 0},         {0x180E, 0x180E, 0},        {0x1E9E, 0x1E9E, 0x00DF},
    {0x2061, 0x2063, 0},         {0x206A, 0x206F, 0},        {0x2132, 0x2132, 0x214E},
    {0x2183, 0x2183, 0x2184},    {0x3164, 0x3164, 0},        {0xFFA0, 0xFFA0, 0},
    {0x1D173, 0x1D17A, 0},       {0x2F868, 0x2F868, 0x36FC}, {0x2F874, 0x2F874, 0x5F53},
    {0x2F91F, 0x2F91F, 0x243AB}, {0x2F95F, 0x2F95F, 0x7AEE}, {0x2F9BF, 0x2F9BF, 0x45D7},
};

static gunichar revise(gunichar character)
{
    for (size_t i = 0; i < G_N_ELEMENTS(revised) && character >= revised[i].first; i++) {
        if (character <= revised[i].last)
            return revised[i].target ? revised[i].target + (character - revised[i].first) : 0;
    }
    return character;
}

static bool is_dot(gunichar character)
{
    return character == '.' || character == U'。' || character == U'．' || character == U'｡';
}

static const UIDNA *idna(void)
{
    static const UIDNA *instance;
    if (!instance) {
        UErrorCode status = U_ZERO_ERROR;
        instance = uidna_openUTS46(
            UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII, &status);
        if (!instance)
            g_error("ICU cannot load its IDNA data: %s", u_errorName(status));
    }
    return instance;
}

bool url_append_idna(GString *text, Span name)
{
    if (name.length > NAME_MAX_BYTES || !g_utf8_validate_len(name.data, name.length, NULL))
        return false;

    /* No revised mapping is longer in UTF-8 than its source. */
    char mapped[NAME_MAX_BYTES];
    int32_t mapped_length = 0;
    unsigned foreign = 0; /* characters of this label that are not ASCII */
    for (const char *c = name.data; c < name.data + name.length; c = g_utf8_next_char(c)) {
        const gunichar character = revise(g_utf8_get_char(c));
        foreign = is_dot(character) ? 0 : foreign + (character >= 0x80);
        if (foreign > LABEL_MAX_FOREIGN)
            return false;
        if (character != 0)
            mapped_length += g_unichar_to_utf8(character, mapped + mapped_length);
    }
    if (mapped_length == 0)
        return false;

    char ascii[4 * NAME_MAX_BYTES];
    UIDNAInfo info = UIDNA_INFO_INITIALIZER;
    UErrorCode status = U_ZERO_ERROR;
    const int32_t length =
        uidna_nameToASCII_UTF8(idna(), mapped, mapped_length, ascii, sizeof ascii, &info, &status);
    if (U_FAILURE(status) || (info.errors & ~(uint32_t)TOLERATED_ERRORS) != 0)
        return false;
    text_append(text, (Span){ascii, (size_t)length});
    return true;
}
