/* The encodings and their labels, as the WHATWG Encoding Standard (CC BY 4.0) lists them. */
#include "web/charset_internal.h"

#include <stdlib.h>

static const Amendment koi8_u[] = {{0xAE, 1, 0x045E}, {0xBE, 1, 0x040E}, {0}};
static const Amendment windows_874[] = {
    {0xDB, 4, REPLACEMENT_CHARACTER}, {0xFC, 4, REPLACEMENT_CHARACTER}, {0}};
static const Amendment euc_jp[] = {{0x8EE0, 3, REPLACEMENT_CHARACTER}, {0}};
static const Amendment windows_1253[] = {{0xAA, 1, REPLACEMENT_CHARACTER}, {0}};
static const Amendment windows_1255[] = {{0xCA, 1, 0x05BA}, {0}};

/* ICU has neither of these two encodings, so each is given as its differences from one that ICU
 * has. */
static const Amendment user_defined[] = {{0x80, 128, 0xF780}, {0}};
static const Amendment iso_8859_16[] = {
    {0xA1, 1, 0x0104}, {0xA2, 1, 0x0105}, {0xA3, 1, 0x0141},
    {0xA5, 1, 0x201E}, {0xAA, 1, 0x0218}, {0xAC, 1, 0x0179},
    {0xAE, 1, 0x017A}, {0xAF, 1, 0x017B}, {0xB2, 1, 0x010C},
    {0xB3, 1, 0x0142}, {0xB5, 1, 0x201D}, {0xB9, 1, 0x010D},
    {0xBA, 1, 0x0219}, {0xBF, 1, 0x017C}, {0xC3, 1, 0x0102},
    {0xC5, 1, 0x0106}, {0xD0, 1, 0x0110}, {0xD1, 1, 0x0143},
    {0xD5, 1, 0x0150}, {0xD7, 1, 0x015A}, {0xD8, 1, 0x0170},
    {0xDD, 1, 0x0118}, {0xDE, 1, 0x021A}, {0xE3, 1, 0x0103},
    {0xE5, 1, 0x0107}, {0xF0, 1, 0x0111}, {0xF1, 1, 0x0144},
    {0xF5, 1, 0x0151}, {0xF7, 1, 0x015B}, {0xF8, 1, 0x0171},
    {0xFD, 1, 0x0119}, {0xFE, 1, 0x021B}, {0},
};

/* For several encodings, ICU's converter of the same name covers fewer codes than a browser
 * does. */
static const Charset UTF_8 = {"UTF-8", .family = FAMILY_UTF8};
static const Charset IBM866 = {"IBM866", .family = FAMILY_SINGLE_BYTE, .converter = "IBM866"};
static const Charset ISO_8859_2 = {"ISO-8859-2", .family = FAMILY_SINGLE_BYTE,
                                   .converter = "ISO-8859-2"};
static const Charset ISO_8859_3 = {"ISO-8859-3", .family = FAMILY_SINGLE_BYTE,
                                   .converter = "ISO-8859-3"};
static const Charset ISO_8859_4 = {"ISO-8859-4", .family = FAMILY_SINGLE_BYTE,
                                   .converter = "ISO-8859-4"};
static const Charset ISO_8859_5 = {"ISO-8859-5", .family = FAMILY_SINGLE_BYTE,
                                   .converter = "ISO-8859-5"};
static const Charset ISO_8859_6 = {"ISO-8859-6", .family = FAMILY_SINGLE_BYTE,
                                   .converter = "ISO-8859-6"};
static const Charset ISO_8859_7 = {"ISO-8859-7", .family = FAMILY_SINGLE_BYTE,
                                   .converter = "ISO-8859-7"};
static const Charset ISO_8859_8 = {"ISO-8859-8", .family = FAMILY_SINGLE_BYTE,
                                   .converter = "ISO-8859-8"};
static const Charset ISO_8859_8_I = {"ISO-8859-8-I", .family = FAMILY_SINGLE_BYTE,
                                     .converter = "ISO-8859-8"};
static const Charset ISO_8859_10 = {"ISO-8859-10", .family = FAMILY_SINGLE_BYTE,
                                    .converter = "ISO-8859-10"};
static const Charset ISO_8859_13 = {"ISO-8859-13", .family = FAMILY_SINGLE_BYTE,
                                    .converter = "ISO-8859-13"};
static const Charset ISO_8859_14 = {"ISO-8859-14", .family = FAMILY_SINGLE_BYTE,
                                    .converter = "ISO-8859-14"};
static const Charset ISO_8859_15 = {"ISO-8859-15", .family = FAMILY_SINGLE_BYTE,
                                    .converter = "ISO-8859-15"};
static const Charset ISO_8859_16 = {"ISO-8859-16", .family = FAMILY_SINGLE_BYTE,
                                    .converter = "ISO-8859-15", .amendments = iso_8859_16};
static const Charset KOI8_R = {"KOI8-R", .family = FAMILY_SINGLE_BYTE, .converter = "KOI8-R"};
static const Charset KOI8_U = {"KOI8-U", .family = FAMILY_SINGLE_BYTE, .converter = "KOI8-U",
                               .amendments = koi8_u};
static const Charset MACINTOSH = {"macintosh", .family = FAMILY_SINGLE_BYTE,
                                  .converter = "macintosh"};
static const Charset WINDOWS_874 = {"windows-874", .family = FAMILY_SINGLE_BYTE,
                                    .converter = "windows-874", .amendments = windows_874};
static const Charset WINDOWS_1250 = {"windows-1250", .family = FAMILY_SINGLE_BYTE,
                                     .converter = "windows-1250"};
static const Charset WINDOWS_1251 = {"windows-1251", .family = FAMILY_SINGLE_BYTE,
                                     .converter = "windows-1251"};
static const Charset WINDOWS_1252 = {"windows-1252", .family = FAMILY_SINGLE_BYTE,
                                     .converter = "windows-1252"};
static const Charset WINDOWS_1253 = {"windows-1253", .family = FAMILY_SINGLE_BYTE,
                                     .converter = "windows-1253", .amendments = windows_1253};
static const Charset WINDOWS_1254 = {"windows-1254", .family = FAMILY_SINGLE_BYTE,
                                     .converter = "windows-1254"};
static const Charset WINDOWS_1255 = {"windows-1255", .family = FAMILY_SINGLE_BYTE,
                                     .converter = "windows-1255", .amendments = windows_1255};
static const Charset WINDOWS_1256 = {"windows-1256", .family = FAMILY_SINGLE_BYTE,
                                     .converter = "windows-1256"};
static const Charset WINDOWS_1257 = {"windows-1257", .family = FAMILY_SINGLE_BYTE,
                                     .converter = "windows-1257"};
static const Charset WINDOWS_1258 = {"windows-1258", .family = FAMILY_SINGLE_BYTE,
                                     .converter = "windows-1258"};
static const Charset X_MAC_CYRILLIC = {"x-mac-cyrillic", .family = FAMILY_SINGLE_BYTE,
                                       .converter = "x-mac-cyrillic"};
static const Charset GBK = {"GBK", .family = FAMILY_GBK, .converter = "gb18030",
                            .amendments = charset_gb_amendments};
static const Charset GB18030 = {"gb18030", .family = FAMILY_GB18030, .converter = "gb18030",
                                .amendments = charset_gb_amendments};
static const Charset BIG5 = {"Big5", .family = FAMILY_BIG5, .converter = "Big5-HKSCS",
                             .amendments = charset_big5_amendments};
static const Charset EUC_JP = {"EUC-JP", .family = FAMILY_EUC_JP, .converter = "euc-jp-2007",
                               .amendments = euc_jp};
static const Charset ISO_2022_JP = {"ISO-2022-JP", .family = FAMILY_ISO_2022_JP,
                                    .converter = "ISO_2022,locale=ja,version=0"};
static const Charset SHIFT_JIS = {"Shift_JIS", .family = FAMILY_SHIFT_JIS,
                                  .converter = "windows-31j"};
static const Charset EUC_KR = {"EUC-KR", .family = FAMILY_EUC_KR, .converter = "windows-949-2000"};
static const Charset REPLACEMENT = {"replacement", .family = FAMILY_REPLACEMENT};
static const Charset UTF_16BE = {"UTF-16BE", .family = FAMILY_UTF16, .converter = "UTF-16BE"};
static const Charset UTF_16LE = {"UTF-16LE", .family = FAMILY_UTF16, .converter = "UTF-16LE"};
static const Charset X_USER_DEFINED = {"x-user-defined", .family = FAMILY_SINGLE_BYTE,
                                       .converter = "ISO-8859-1", .amendments = user_defined};

typedef struct {
    const char *text;
    const Charset *charset;
} Label;

/* In strcmp() order. */
static const Label labels[] = {
    {"866", &IBM866},
    {"ansi_x3.4-1968", &WINDOWS_1252},
    {"arabic", &ISO_8859_6},
    {"ascii", &WINDOWS_1252},
    {"asmo-708", &ISO_8859_6},
    {"big5", &BIG5},
    {"big5-hkscs", &BIG5},
    {"chinese", &GBK},
    {"cn-big5", &BIG5},
    {"cp1250", &WINDOWS_1250},
    {"cp1251", &WINDOWS_1251},
    {"cp1252", &WINDOWS_1252},
    {"cp1253", &WINDOWS_1253},
    {"cp1254", &WINDOWS_1254},
    {"cp1255", &WINDOWS_1255},
    {"cp1256", &WINDOWS_1256},
    {"cp1257", &WINDOWS_1257},
    {"cp1258", &WINDOWS_1258},
    {"cp819", &WINDOWS_1252},
    {"cp866", &IBM866},
    {"csbig5", &BIG5},
    {"cseuckr", &EUC_KR},
    {"cseucpkdfmtjapanese", &EUC_JP},
    {"csgb2312", &GBK},
    {"csibm866", &IBM866},
    {"csiso2022jp", &ISO_2022_JP},
    {"csiso2022kr", &REPLACEMENT},
    {"csiso58gb231280", &GBK},
    {"csiso88596e", &ISO_8859_6},
    {"csiso88596i", &ISO_8859_6},
    {"csiso88598e", &ISO_8859_8},
    {"csiso88598i", &ISO_8859_8_I},
    {"csisolatin1", &WINDOWS_1252},
    {"csisolatin2", &ISO_8859_2},
    {"csisolatin3", &ISO_8859_3},
    {"csisolatin4", &ISO_8859_4},
    {"csisolatin5", &WINDOWS_1254},
    {"csisolatin6", &ISO_8859_10},
    {"csisolatin9", &ISO_8859_15},
    {"csisolatinarabic", &ISO_8859_6},
    {"csisolatincyrillic", &ISO_8859_5},
    {"csisolatingreek", &ISO_8859_7},
    {"csisolatinhebrew", &ISO_8859_8},
    {"cskoi8r", &KOI8_R},
    {"csksc56011987", &EUC_KR},
    {"csmacintosh", &MACINTOSH},
    {"csshiftjis", &SHIFT_JIS},
    {"csunicode", &UTF_16LE},
    {"cyrillic", &ISO_8859_5},
    {"dos-874", &WINDOWS_874},
    {"ecma-114", &ISO_8859_6},
    {"ecma-118", &ISO_8859_7},
    {"elot_928", &ISO_8859_7},
    {"euc-jp", &EUC_JP},
    {"euc-kr", &EUC_KR},
    {"gb18030", &GB18030},
    {"gb2312", &GBK},
    {"gb_2312", &GBK},
    {"gb_2312-80", &GBK},
    {"gbk", &GBK},
    {"greek", &ISO_8859_7},
    {"greek8", &ISO_8859_7},
    {"hebrew", &ISO_8859_8},
    {"hz-gb-2312", &REPLACEMENT},
    {"ibm819", &WINDOWS_1252},
    {"ibm866", &IBM866},
    {"iso-10646-ucs-2", &UTF_16LE},
    {"iso-2022-cn", &REPLACEMENT},
    {"iso-2022-cn-ext", &REPLACEMENT},
    {"iso-2022-jp", &ISO_2022_JP},
    {"iso-2022-kr", &REPLACEMENT},
    {"iso-8859-1", &WINDOWS_1252},
    {"iso-8859-10", &ISO_8859_10},
    {"iso-8859-11", &WINDOWS_874},
    {"iso-8859-13", &ISO_8859_13},
    {"iso-8859-14", &ISO_8859_14},
    {"iso-8859-15", &ISO_8859_15},
    {"iso-8859-16", &ISO_8859_16},
    {"iso-8859-2", &ISO_8859_2},
    {"iso-8859-3", &ISO_8859_3},
    {"iso-8859-4", &ISO_8859_4},
    {"iso-8859-5", &ISO_8859_5},
    {"iso-8859-6", &ISO_8859_6},
    {"iso-8859-6-e", &ISO_8859_6},
    {"iso-8859-6-i", &ISO_8859_6},
    {"iso-8859-7", &ISO_8859_7},
    {"iso-8859-8", &ISO_8859_8},
    {"iso-8859-8-e", &ISO_8859_8},
    {"iso-8859-8-i", &ISO_8859_8_I},
    {"iso-8859-9", &WINDOWS_1254},
    {"iso-ir-100", &WINDOWS_1252},
    {"iso-ir-101", &ISO_8859_2},
    {"iso-ir-109", &ISO_8859_3},
    {"iso-ir-110", &ISO_8859_4},
    {"iso-ir-126", &ISO_8859_7},
    {"iso-ir-127", &ISO_8859_6},
    {"iso-ir-138", &ISO_8859_8},
    {"iso-ir-144", &ISO_8859_5},
    {"iso-ir-148", &WINDOWS_1254},
    {"iso-ir-149", &EUC_KR},
    {"iso-ir-157", &ISO_8859_10},
    {"iso-ir-58", &GBK},
    {"iso8859-1", &WINDOWS_1252},
    {"iso8859-10", &ISO_8859_10},
    {"iso8859-11", &WINDOWS_874},
    {"iso8859-13", &ISO_8859_13},
    {"iso8859-14", &ISO_8859_14},
    {"iso8859-15", &ISO_8859_15},
    {"iso8859-2", &ISO_8859_2},
    {"iso8859-3", &ISO_8859_3},
    {"iso8859-4", &ISO_8859_4},
    {"iso8859-5", &ISO_8859_5},
    {"iso8859-6", &ISO_8859_6},
    {"iso8859-7", &ISO_8859_7},
    {"iso8859-8", &ISO_8859_8},
    {"iso8859-9", &WINDOWS_1254},
    {"iso88591", &WINDOWS_1252},
    {"iso885910", &ISO_8859_10},
    {"iso885911", &WINDOWS_874},
    {"iso885913", &ISO_8859_13},
    {"iso885914", &ISO_8859_14},
    {"iso885915", &ISO_8859_15},
    {"iso88592", &ISO_8859_2},
    {"iso88593", &ISO_8859_3},
    {"iso88594", &ISO_8859_4},
    {"iso88595", &ISO_8859_5},
    {"iso88596", &ISO_8859_6},
    {"iso88597", &ISO_8859_7},
    {"iso88598", &ISO_8859_8},
    {"iso88599", &WINDOWS_1254},
    {"iso_8859-1", &WINDOWS_1252},
    {"iso_8859-15", &ISO_8859_15},
    {"iso_8859-1:1987", &WINDOWS_1252},
    {"iso_8859-2", &ISO_8859_2},
    {"iso_8859-2:1987", &ISO_8859_2},
    {"iso_8859-3", &ISO_8859_3},
    {"iso_8859-3:1988", &ISO_8859_3},
    {"iso_8859-4", &ISO_8859_4},
    {"iso_8859-4:1988", &ISO_8859_4},
    {"iso_8859-5", &ISO_8859_5},
    {"iso_8859-5:1988", &ISO_8859_5},
    {"iso_8859-6", &ISO_8859_6},
    {"iso_8859-6:1987", &ISO_8859_6},
    {"iso_8859-7", &ISO_8859_7},
    {"iso_8859-7:1987", &ISO_8859_7},
    {"iso_8859-8", &ISO_8859_8},
    {"iso_8859-8:1988", &ISO_8859_8},
    {"iso_8859-9", &WINDOWS_1254},
    {"iso_8859-9:1989", &WINDOWS_1254},
    {"koi", &KOI8_R},
    {"koi8", &KOI8_R},
    {"koi8-r", &KOI8_R},
    {"koi8-ru", &KOI8_U},
    {"koi8-u", &KOI8_U},
    {"koi8_r", &KOI8_R},
    {"korean", &EUC_KR},
    {"ks_c_5601-1987", &EUC_KR},
    {"ks_c_5601-1989", &EUC_KR},
    {"ksc5601", &EUC_KR},
    {"ksc_5601", &EUC_KR},
    {"l1", &WINDOWS_1252},
    {"l2", &ISO_8859_2},
    {"l3", &ISO_8859_3},
    {"l4", &ISO_8859_4},
    {"l5", &WINDOWS_1254},
    {"l6", &ISO_8859_10},
    {"l9", &ISO_8859_15},
    {"latin1", &WINDOWS_1252},
    {"latin2", &ISO_8859_2},
    {"latin3", &ISO_8859_3},
    {"latin4", &ISO_8859_4},
    {"latin5", &WINDOWS_1254},
    {"latin6", &ISO_8859_10},
    {"logical", &ISO_8859_8_I},
    {"mac", &MACINTOSH},
    {"macintosh", &MACINTOSH},
    {"ms932", &SHIFT_JIS},
    {"ms_kanji", &SHIFT_JIS},
    {"replacement", &REPLACEMENT},
    {"shift-jis", &SHIFT_JIS},
    {"shift_jis", &SHIFT_JIS},
    {"sjis", &SHIFT_JIS},
    {"sun_eu_greek", &ISO_8859_7},
    {"tis-620", &WINDOWS_874},
    {"ucs-2", &UTF_16LE},
    {"unicode", &UTF_16LE},
    {"unicode-1-1-utf-8", &UTF_8},
    {"unicode11utf8", &UTF_8},
    {"unicode20utf8", &UTF_8},
    {"unicodefeff", &UTF_16LE},
    {"unicodefffe", &UTF_16BE},
    {"us-ascii", &WINDOWS_1252},
    {"utf-16", &UTF_16LE},
    {"utf-16be", &UTF_16BE},
    {"utf-16le", &UTF_16LE},
    {"utf-8", &UTF_8},
    {"utf8", &UTF_8},
    {"visual", &ISO_8859_8},
    {"windows-1250", &WINDOWS_1250},
    {"windows-1251", &WINDOWS_1251},
    {"windows-1252", &WINDOWS_1252},
    {"windows-1253", &WINDOWS_1253},
    {"windows-1254", &WINDOWS_1254},
    {"windows-1255", &WINDOWS_1255},
    {"windows-1256", &WINDOWS_1256},
    {"windows-1257", &WINDOWS_1257},
    {"windows-1258", &WINDOWS_1258},
    {"windows-31j", &SHIFT_JIS},
    {"windows-874", &WINDOWS_874},
    {"windows-949", &EUC_KR},
    {"x-cp1250", &WINDOWS_1250},
    {"x-cp1251", &WINDOWS_1251},
    {"x-cp1252", &WINDOWS_1252},
    {"x-cp1253", &WINDOWS_1253},
    {"x-cp1254", &WINDOWS_1254},
    {"x-cp1255", &WINDOWS_1255},
    {"x-cp1256", &WINDOWS_1256},
    {"x-cp1257", &WINDOWS_1257},
    {"x-cp1258", &WINDOWS_1258},
    {"x-euc-jp", &EUC_JP},
    {"x-gbk", &GBK},
    {"x-mac-cyrillic", &X_MAC_CYRILLIC},
    {"x-mac-roman", &MACINTOSH},
    {"x-mac-ukrainian", &X_MAC_CYRILLIC},
    {"x-sjis", &SHIFT_JIS},
    {"x-unicode20utf8", &UTF_8},
    {"x-user-defined", &X_USER_DEFINED},
    {"x-x-big5", &BIG5},
};

#define LABEL_MAX 19

static int compare_label(const void *text, const void *label)
{
    return strcmp(text, ((const Label *)label)->text);
}

const Charset *charset_for_label(Span label)
{
    label = span_trim(label);
    if (label.length > LABEL_MAX)
        return NULL;
    char lower[LABEL_MAX + 1] = {0};
    for (size_t i = 0; i < label.length; i++) {
        if (label.data[i] == '\0')
            return NULL;
        lower[i] = g_ascii_tolower(label.data[i]);
    }
    const Label *found = bsearch(lower, labels, G_N_ELEMENTS(labels), sizeof(Label), compare_label);
    return found ? found->charset : NULL;
}

const Charset *charset_utf8(void)
{
    return &UTF_8;
}

const char *charset_name(const Charset *charset)
{
    return charset->name;
}

const Charset *charset_from_bom(Span bytes, size_t *bom_length)
{
    static const Label marks[] = {
        {"\xEF\xBB\xBF", &UTF_8}, {"\xFE\xFF", &UTF_16BE}, {"\xFF\xFE", &UTF_16LE}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (span_has_prefix(bytes, span_of(marks[i].text))) {
            *bom_length = strlen(marks[i].text);
            return marks[i].charset;
        }
    }
    *bom_length = 0;
    return NULL;
}

bool charset_is_utf16(const Charset *charset)
{
    return charset->family == FAMILY_UTF16;
}

bool charset_keeps_ascii(const Charset *charset)
{
    return charset->family == FAMILY_UTF8 || charset->family == FAMILY_SINGLE_BYTE;
}
