#include "canned.h"
#include "unit.h"

#include "web/coding.h"

#define PAGE "<!DOCTYPE html><a href=/next>next</a><a href=/next>next</a>"
#define LIMIT ((size_t)1024 * 1024)

static const char *const labels[] = {[PACK_GZIP] = "gzip",
                                     [PACK_ZLIB] = "deflate",
                                     [PACK_DEFLATE] = "deflate",
                                     [PACK_BROTLI] = "br",
                                     [PACK_ZSTD] = "zstd"};

static GString *decode(const char *label, Span body, size_t limit, Reason *cut)
{
    g_autofree char *field = g_strconcat("Content-Encoding: ", label, NULL);
    g_autofree char *padded = g_malloc0(body.length + RESPONSE_PADDING);
    Canned canned;
    Response *response = canned_response(&canned, field);
    response->body = (Span){memcpy(padded, body.data, body.length), body.length};
    g_autoptr(GString) scratch = g_string_new("left over");
    const Span result = coding_decode(response, limit, scratch, cut);
    g_assert_cmpuint(scratch->allocated_len, <=, 4 * limit + LIMIT);
    if (result.data != padded)
        g_assert_cmpuint(result.length + RESPONSE_PADDING, <=, scratch->allocated_len);
    return g_string_new_len(result.data, (gssize)result.length);
}

static void check(const char *label, const GString *body, const char *expected, Reason expected_cut)
{
    Reason cut = REASON_COUNT;
    g_autoptr(GString) text = decode(label, span_of_string(body), LIMIT, &cut);
    g_assert_cmpmem(text->str, text->len, expected, strlen(expected));
    g_assert_cmpint(cut, ==, expected_cut);
}

static GString *packed(const char *text, Packing packing)
{
    return canned_pack(g_string_new(text), packing);
}

TEST(coding, every_format_with_or_without_junk_after_it)
{
    for (Packing packing = PACK_GZIP; packing <= PACK_ZSTD; packing++) {
        g_autoptr(GString) body = packed(PAGE, packing);
        check(labels[packing], body, PAGE, REASON_NONE);
        check(labels[packing], g_string_append(body, "\n<!-- 3 ms -->"), PAGE, REASON_NONE);
    }
}

TEST(coding, wrong_labels)
{
    static const char *const any[] = {"",   "none",    "UTF-8",      "identity", "gzip",
                                      "br", "deflate", "gzip, gzip", "zstd"};
    static const char *const texts[] = {PAGE, "\n" PAGE, ";" PAGE, "x^" PAGE, ""};
    g_autoptr(GString) gzip = packed(PAGE, PACK_GZIP);
    g_autoptr(GString) zlib = packed(PAGE, PACK_ZLIB);
    for (size_t i = 0; i < G_N_ELEMENTS(any); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(texts); j++) {
            g_autoptr(GString) plain = g_string_new(texts[j]);
            check(any[i], plain, texts[j], REASON_NONE);
        }
    }
    check("X-GZIP", gzip, PAGE, REASON_NONE);
    check("deflate", gzip, PAGE, REASON_NONE);
    check("gzip, gzip", gzip, PAGE, REASON_NONE);
    check("utf-8, gzip", gzip, PAGE, REASON_NONE);
    check("gzip", zlib, PAGE, REASON_NONE);
}

TEST(coding, stacked)
{
    g_autoptr(GString) body = canned_pack(packed(PAGE, PACK_DEFLATE), PACK_BROTLI);
    check("deflate,br", body, PAGE, REASON_NONE);
    canned_pack(body, PACK_GZIP);
    check("deflate, br\nContent-Encoding: gzip", body, PAGE, REASON_NONE);
    check("gzip, gzip, deflate, br, gzip", body, "", REASON_CODING);
}

TEST(coding, gzip_members_are_joined)
{
    g_autoptr(GString) body = packed("one ", PACK_GZIP);
    g_autoptr(GString) second = packed("two", PACK_GZIP);
    check("gzip", g_string_append_len(body, second->str, (gssize)second->len), "one two",
          REASON_NONE);
}

TEST(coding, damage_is_named)
{
    g_autoptr(GString) body = packed(PAGE, PACK_GZIP);
    body->str[body->len - 5] ^= 1; /* the checksum */
    check("gzip", body, PAGE, REASON_CODING);
    check("compress", g_string_assign(body, "\x1f\x9d\x90\x01"), "", REASON_CODING);
}

TEST(coding, zstd_frames_are_joined_and_may_be_cut)
{
    g_autoptr(GString) body = packed("one ", PACK_ZSTD);
    g_autoptr(GString) second = packed("two two two two two two", PACK_ZSTD);
    g_string_append_len(body, "\x5f\x2a\x4d\x18\x01\0\0\0?", 9); /* a frame to skip */
    g_string_append_len(body, second->str, (gssize)second->len);
    check("zstd", body, "one two two two two two two", REASON_NONE);
    check("zstd", g_string_truncate(body, body->len - 1), "one ", REASON_TRUNCATED);
}

TEST(coding, a_zstd_window_may_be_8_mib)
{
    /* The sixth byte gives the window. One raw block of two bytes follows. */
    g_autoptr(GString) body = g_string_new_len("\x28\xb5\x2f\xfd\0\x68\x11\0\0hi", 11);
    check("zstd", body, "hi", REASON_NONE);
    body->str[5] = '\x70';
    check("zstd", body, "", REASON_CODING);
}

TEST(coding, the_length_that_gzip_states_is_not_believed)
{
    for (int change = -1; change <= 1; change += 2) {
        g_autoptr(GString) body = packed(PAGE, PACK_GZIP);
        body->str[body->len - 4] = (char)(body->str[body->len - 4] + change);
        check("gzip", body, PAGE, REASON_CODING);
    }
    g_autoptr(GString) twins = packed("one ", PACK_GZIP);
    check("gzip", g_string_append_len(twins, twins->str, (gssize)twins->len), "one one ",
          REASON_NONE);
}

TEST(coding, a_bomb_stops_at_the_limit)
{
    g_autofree char *megabyte = g_strnfill(LIMIT, 'a');
    g_autoptr(GString) member = packed(megabyte, PACK_GZIP);
    check("gzip", member, megabyte, REASON_NONE);
    g_autoptr(GString) bomb = g_string_new(NULL);
    for (int i = 0; i < 1024; i++)
        g_string_append_len(bomb, member->str, (gssize)member->len);
    check("gzip", bomb, megabyte, REASON_TRUNCATED);
    check("gzip, gzip", canned_pack(bomb, PACK_GZIP), megabyte, REASON_TRUNCATED);

    g_autofree char *many = g_strnfill(40 * LIMIT, 'a');
    g_autoptr(GString) brotli = packed(many, PACK_BROTLI);
    check("br", brotli, megabyte, REASON_TRUNCATED);
    g_autoptr(GString) zstd = packed(many, PACK_ZSTD);
    check("zstd", zstd, megabyte, REASON_TRUNCATED);
    check("", g_string_assign(bomb, many + 38 * LIMIT), megabyte, REASON_TRUNCATED);
}

TEST(coding, a_cut_stream_or_a_limit_gives_a_prefix)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(35);
    for (int round = 0; round < 60; round++) {
        const Packing packing = (Packing)(round % 4);
        g_autoptr(GString) page = canned_soup(random, "<p>|word |other |</p>\n|1|2|3", 150000);
        g_autoptr(GString) body = packed(page->str, packing);
        const size_t limit = (size_t)g_rand_int_range(random, 0, 2 * (int)page->len + 1);
        Reason cut = REASON_COUNT;
        g_autoptr(GString) limited = decode(labels[packing], span_of_string(body), limit, &cut);
        g_assert_cmpmem(limited->str, limited->len, page->str, MIN(limit, page->len));
        g_assert_cmpint(cut, ==, limit < page->len ? REASON_TRUNCATED : REASON_NONE);

        g_autoptr(GString) half =
            decode(labels[packing], (Span){body->str, body->len / 2}, LIMIT, &cut);
        g_assert_true(span_has_prefix(span_of_string(page), span_of_string(half)));
        g_assert_cmpuint(half->len, >, page->len / 3);
        g_assert_cmpint(cut, ==, REASON_TRUNCATED);
    }
}
