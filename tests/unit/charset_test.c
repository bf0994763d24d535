#include "unit.h"

#include "web/charset.h"

#include <jansson.h>

static void check_encoding(const json_t *encoding)
{
    const json_t *labels = json_object_get(encoding, "labels");
    const Charset *charset = NULL;
    for (size_t i = 0; i < json_array_size(labels); i++) {
        g_autofree char *label = g_ascii_strup(json_string_value(json_array_get(labels, i)), -1);
        charset = charset_for_label(span_of(label));
        g_assert_nonnull(charset);
        g_assert_cmpstr(charset_name(charset), ==,
                        json_string_value(json_object_get(encoding, "name")));
    }
    /* Both directions open their converter only for text that is not ASCII. */
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    charset_encode_query(charset, SPAN("é洪"), bytes);
    g_string_append(bytes, "\x80\xFF\xD8");
    charset_decode(charset, span_of_string(bytes), text);
    g_assert_cmpuint(text->len, >, 0);
    g_assert_true(g_utf8_validate_len(text->str, text->len, NULL));
}

TEST(charset, every_label_of_the_standard)
{
    g_autofree char *path = unit_data_path("whatwg-encoding/encodings.json");
    if (!path)
        return;
    json_auto_t *groups = json_load_file(path, 0, NULL);
    unsigned count = 0;
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *encodings = json_object_get(json_array_get(groups, i), "encodings");
        for (size_t j = 0; j < json_array_size(encodings); j++, count++)
            check_encoding(json_array_get(encodings, j));
    }
    g_assert_cmpuint(count, ==, 40);
}

TEST(charset, decodes_as_a_browser_does)
{
    static const char *const cases[][3] = {
        {"euc-kr", "\xC7\xD1\xB1\xDB\x8C\x63", "한글똠"},
        {"ks_c_5601-1987", "\x8C\x63", "똠"},
        {"iso-8859-1", "c\x9Cur \x96 5\x80\x81", "cœur – 5€\xC2\x81"},
        {"gbk", "\xBA\xE9\x80", "洪€"},
        {"sjis", "\x81<a", "\uFFFD<a"},
        {"utf-8", "\xE2\x82<\xED\xA0", "\uFFFD<\uFFFD\uFFFD"},
        {"iso-8859-16", "\xAA", "Ș"},
        {"koi8-u", "\xAE", "ў"},
        {"sjis", "\x82\xA0\x1A\x1C\x7F\x80", "あ\x1A\x1C\x7F\xC2\x80"},
        {"big5", "\x88\x62\x88\xA5\x8E\x69\xA3\xC0\x81@", "Ê\u0304ê\u030C箸␀\uFFFD@"},
        {"gbk", "\xA3\xA0\xFE\x59\x81\x30<\x81\x30\x81", "\u3000\u9FB4\uFFFD0<\uFFFD"},
        {"euc-jp", "\x8F\xB0\xA1\x8F\xF3\xA1\x8F\xB0<\x85", "丂\uFFFD\uFFFD<\uFFFD"},
        {"iso-2022-kr", "<a>", "\uFFFD"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        charset_decode(charset_for_label(span_of(cases[i][0])), span_of(cases[i][1]), text);
        g_assert_cmpstr(text->str, ==, cases[i][2]);
    }
}
