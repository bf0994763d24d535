#include "canned.h"
#include "unit.h"

#include "web/sitemap.h"

#define URLSET(entries) "<urlset>" entries "</urlset>"
#define URL(location) "<url><loc>" location "</loc></url>"

/* "[URL]" for a page and "{URL}" for a sitemap, with "@day" after a dated one. */
static void describe(const SitemapEntry *entry, void *out)
{
    g_string_append_printf(out, entry->sitemap ? "{%.*s}" : "[%.*s]", SPAN_ARGS(entry->url));
    if (entry->modified != 0)
        g_string_append_printf(out, "@%d", (int)(entry->modified / DAYS(1)));
}

static GString *read_all(Span body, Reason *cut)
{
    g_autoptr(SitemapReader) reader = sitemap_reader_new(body);
    GString *entries = g_string_new(NULL);
    size_t before = 0;
    for (bool more = true; more; before = entries->len) {
        more = sitemap_reader_step(reader, describe, entries);
        g_assert_cmpuint(entries->len - before, <, 256 * 1024);
    }
    g_assert_false(sitemap_reader_step(reader, describe, entries));
    *cut = sitemap_reader_cut(reader);
    return entries;
}

static void check_once(Span body, const char *expected, Reason expected_cut)
{
    Reason cut = REASON_COUNT;
    g_autoptr(GString) entries = read_all(body, &cut);
    g_assert_cmpstr(entries->str, ==, expected);
    g_assert_cmpint(cut, ==, expected_cut);
}

/* Plain, gzipped, and gzipped twice. */
static void check_bytes(Span body, const char *expected, Reason cut)
{
    g_autoptr(GString) bytes = g_string_new_len(body.data, (gssize)body.length);
    check_once(body, expected, cut);
    check_once(span_of_string(canned_pack(bytes, PACK_GZIP)), expected, cut);
    check_once(span_of_string(canned_pack(bytes, PACK_GZIP)), expected, cut);
}

static void check(const char *body, const char *expected)
{
    check_bytes(span_of(body), expected, REASON_NONE);
}

TEST(sitemap, url_sets_and_indexes)
{
    check("\n<?xml version='1.0'?><urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>"
          "<url><lastmod>1970-01-03</lastmod><loc>\n  /a\n</loc></url><url/>" //
          URL("\n<![CDATA[ /b?x=1&y=2&amp; ]]>\n") URL("/c?x=1&amp;y=&#50;&#x33;") "</urlset>",
          "[/a]@2[/b?x=1&y=2&amp;][/c?x=1&y=23]");
    check("<s:sitemapindex xmlns:s='x'><s:sitemap><s:loc>/i</s:loc></s:sitemap></s:sitemapindex>",
          "{/i}");
    check("<urlset/>", "");
}

TEST(sitemap, language_alternates_are_pages)
{
    check(URLSET("<url><loc>/a</loc><xhtml:link rel='alternate' hreflang='de' href=' /de/a '/>"
                 "<xhtml:link rel='alternate' media='print' href='/print/a'/>"
                 "<xhtml:link rel='alternate' hreflang='fr'/></url>"),
          "[/de/a][/a]");
}

TEST(sitemap, extensions_are_not_pages)
{
    check(URLSET("<url><image:image><image:loc>/i.png</image:loc></image:image><image:loc>/j.png"
                 "</image:loc><video xmlns='v'><loc>/v.mp4</loc></video><xhtml:link href='/de'/>"
                 "<loc>/a</loc></url><url><image:loc>/k.png</image:loc></url>"),
          "[/a]");
}

TEST(sitemap, feeds)
{
    check("<rss><channel><link>/home</link><image><link>/logo</link></image><item><atom:link "
          "href='/x'/>"
          "<link>/a</link><guid>http://a.test/id</guid><pubDate>Fri, 02 Jan 1970 00:00:00 "
          "GMT</pubDate></item>"
          "<item><guid>http://a.test/b</guid></item><item><guid "
          "isPermaLink='false'>http://a.test/c</guid></item>"
          "</channel></rss>",
          "[/a]@1[http://a.test/b]");
    check("<rdf:RDF><channel><link>/home</link></channel><item><link>/a</link><dc:date>1970-01-04"
          "</dc:date></item></rdf:RDF>",
          "[/a]@3");
    check("<feed><link href='/home'/><entry><link rel='edit' href='/e'/><source><link "
          "href='/s'/></source>"
          "<link href='/a?x&y'/><updated>1970-01-05T00:00:00Z</updated></entry></feed>",
          "[/a?x&y]@4");
}

TEST(sitemap, mistakes_of_generators)
{
    check(URLSET("<!-- <![CDATA[ -->" URL("/a?x=1&copy=2&&#0;&nbsp;&") URL("/b\001")),
          "[/a?x=1&copy=2&&#0;&nbsp;&][/b]");
    check("<br /><b>Warning</b>: x<br />\n<?xml version='1.0'?>" URLSET(URL("/a")) "<script>",
          "[/a]");
    check("<?xml version='1.0' encoding='utf-16'?>" URLSET(URL("/é")), "[/é]");
    check(URLSET("<url><title>\xe9</title><loc>/a</loc></url>"), "[/a]");
}

TEST(sitemap, text)
{
    check_bytes(SPAN("http://a/\0\0\0\nhttp://a/1"), "[http://a/1]", REASON_NONE);
    check("\xef\xbb\xbfhttp://a.test/a\r\n\r\n# note\r HTTPS://a.test/b?x=1&y=2",
          "[http://a.test/a][HTTPS://a.test/b?x=1&y=2]");
    g_autofree char *endless =
        g_strdup_printf("http://a.test/%0300000dhttp://x\nhttp://a.test/b", 0);
    check_bytes(span_of(endless), "[http://a.test/b]", REASON_TRUNCATED);
}

TEST(sitemap, a_slice_ends_inside_no_line_of_a_list)
{
    g_autofree char *late = g_strdup_printf("%*s\nhttp://a.test/a>b?c\n", 65536 - 18, "");
    check(late, "[http://a.test/a>b?c]");
}

TEST(sitemap, other_documents_hold_nothing)
{
    check(NULL, "");
    check("User-agent: *\nSitemap: http://a.test/s.xml\n", "");
    check("<!doctype html>\nhttp://a.test/a\n", "");
    check("<html><body>" URLSET(URL("/a")) "</body></html>", "");
    check("<html/>", "");
}

TEST(sitemap, entities_are_never_expanded)
{
    check("<!DOCTYPE urlset SYSTEM 'none.dtd' [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;'>"
          "<!ENTITY f SYSTEM 'none.txt'>]>" URLSET(URL("/&b;&f;")),
          "[/&b;&f;]");
}

static void check_flood(const char *format, int count)
{
    g_autoptr(GString) body = g_string_new("<urlset>" URL("/a"));
    for (int i = 0; i < count; i++) {
        g_autofree char *number = g_strdup_printf("%d", i);
        g_auto(GStrv) parts = g_strsplit(format, "#", -1);
        g_autofree char *piece = g_strjoinv(number, parts);
        g_string_append(body, piece);
    }
    g_string_append(body, URL("/b") "</urlset>");
    check_once(span_of_string(body), "[/a]", REASON_TRUNCATED);
}

TEST(sitemap, limits_keep_what_came_before)
{
    check_bytes(SPAN("<urlset>" URL("/a") "<url><loc>/b"), "[/a]", REASON_TRUNCATED);
    check_flood("<deep>", 100000);
    check_flood("<name#/>", 100000);
    g_autofree char *comment = g_strdup_printf("<!--%05000000d-->", 0);
    check_flood(comment, 1);
    g_autofree char *long_url = g_strdup_printf(URLSET(URL("/%020000d") URL("/b")), 0);
    check_bytes(span_of(long_url), "[/b]", REASON_TRUNCATED);
}

TEST(sitemap, a_bomb_stops_at_the_limit)
{
    g_autoptr(GString) body = canned_pack(g_string_new("http://a.test/a\n"), PACK_GZIP);
    g_autofree char *megabyte = g_strnfill(1024 * 1024, 'x');
    g_autoptr(GString) member = canned_pack(g_string_new(megabyte), PACK_GZIP);
    g_autoptr(GString) tail = canned_pack(g_string_new("\nhttp://a.test/b\n"), PACK_GZIP);
    for (int i = 0; i < 1024; i++)
        g_string_append_len(body, member->str, (gssize)member->len);
    g_string_append_len(body, tail->str, (gssize)tail->len);
    check_once(span_of_string(body), "[http://a.test/a]", REASON_TRUNCATED);
}

/* A document of many slices, and what it lists. */
static GString *random_document(GRand *random, bool xml, const char *letters, GString *expected)
{
    GString *body = g_string_new(xml ? "<urlset>" : "");
    for (int i = 0; i < 4000; i++) {
        g_autoptr(GString) path = canned_soup(random, letters, 30);
        g_string_prepend(path, "http://a.test/");
        g_string_append_printf(expected, "[%s]", path->str);
        if (!xml)
            g_string_append_printf(body, "%s\r\n", path->str);
        else if (g_rand_boolean(random))
            g_string_append_printf(body, URL("<![CDATA[%s]]>"), path->str);
        else
            g_string_append_printf(body, URL("%s"), path->str);
    }
    return g_string_append(body, xml ? "</urlset>" : "");
}

TEST(sitemap, slices_split_nothing_in_any_encoding)
{
    static const char *const cases[][3] = {
        {"UTF-8", "a|&|é|😀", "xml"},     {"UTF-16", "a|&|㸾|😀", "xml"},
        {"UTF-16BE", "a|㸀|😀", "xml"},   {"windows-1251", "a|&|Ж", "xml"},
        {"Shift_JIS", "a|表|ソ", "xml"}, {"GB18030", "a|洪|😀", "xml"},
        {"UTF-8", "a|&|😀", "text"},      {"UTF-16", "a|ਊ|😀", "text"},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(30);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const bool xml = g_str_equal(cases[i][2], "xml");
        g_autoptr(GString) expected = g_string_new(NULL);
        g_autoptr(GString) body = random_document(random, xml, cases[i][1], expected);
        g_autofree char *declaration =
            g_strdup_printf("<?xml version='1.0' encoding = \"%s\"?>", cases[i][0]);
        g_string_prepend(body, xml ? declaration : "");
        gsize length = 0;
        g_autofree char *bytes =
            g_convert(body->str, -1, cases[i][0], "UTF-8", NULL, &length, NULL);
        check_bytes((Span){bytes, length}, expected->str, REASON_NONE);
    }
}

TEST(sitemap, a_cut_file_gives_whole_entries_only)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(31);
    for (int round = 0; round < 6; round++) {
        g_autoptr(GString) expected = g_string_new(NULL);
        g_autoptr(GString) body = random_document(random, round % 2, "a|b|c|d", expected);
        canned_pack(body, PACK_GZIP);
        Reason cut = REASON_COUNT;
        g_autoptr(GString) entries = read_all((Span){body->str, body->len / 2}, &cut);
        g_assert_true(g_str_has_prefix(expected->str, entries->str));
        g_assert_cmpuint(entries->len, >, expected->len / 3);
        g_assert_cmpint(cut, ==, REASON_TRUNCATED);
    }
}
