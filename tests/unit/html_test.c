/* What a page states, by either parser. */
#include "html_support.h"
#include "unit.h"

#include "web/html/attributes.h"

/* `expected` is the description after its first line, with " | " between the facts. */
static void check_span(Span body, HtmlOptions options, const char *expected)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    for (int gumbo_only = 0; gumbo_only <= 1; gumbo_only++) {
        options.effort = HTML_USE_GUMBO;
        options.gumbo_only = gumbo_only;
        g_autofree char *facts = html_describe(reader, body, &options, NULL);
        g_autoptr(GString) found = g_string_new(g_strchomp(strchr(facts, '\n') + 1));
        g_string_replace(found, "\n", " | ", 0);
        g_assert_cmpstr(found->str, ==, expected);
    }
}

static void check_with(HtmlOptions options, const char *body, const char *expected)
{
    options.charset = charset_utf8();
    check_span(span_of(body), options, expected);
}

static void check(const char *body, const char *expected)
{
    check_with((HtmlOptions){0}, body, expected);
}

TEST(html, kinds_of_link)
{
    check("<a href=/a>A</a><a name=x>no</a><a href=''>self</a>", "a /a [A] | a  [self]");
    check("<map><area href=/m alt='Map'></map>", "a /m [Map]");
    check("<svg><a xlink:href=/x><text>X</text></a><a xlink:href=/no href=/y /></svg>",
          "a /x [X] | a /y []");
    check("<a xlink:href=/no></a><math><a href=/no></a></math>", "");
    check("<iframe src=/i><a href=/no></a></iframe><iframe src=' '></iframe>", "frame /i []");
    check("<frameset><frame src=/f><noframes><a href=/no></a></noframes>", "frame /f []");
    check("<link rel=Canonical href=/c><link rel='alternate' href=/de><link rel=next href=/2>"
          "<link rel='alternate stylesheet' href=/no><link rel=up href=/no>",
          "canonical /c [] rel=Canonical | alternate /de [] rel=alternate | "
          "alternate /2 [] rel=next");
    check("<META HTTP-EQUIV=REFRESH CONTENT=\"0; URL=/r?a&amp;b\">"
          "<meta http-equiv=refresh content=30>",
          "refresh /r?a&b []");
}

TEST(html, assets_only_when_asked)
{
    const char *page = "<link rel=stylesheet href=/css><script src=/js></script>"
                       "<img src=/i srcset='/img/w=640,q=80/a.jpg 640w,/b.jpg, /c (a, b) 2x,,'>"
                       "<video poster=/p><source src=/v></video><input type=image src=/in>"
                       "<input src=/no><object data=/o></object><img src=''>";
    check(page, "");
    check_with((HtmlOptions){.assets = true}, page,
               "asset /css [] rel=stylesheet | asset /js [] | asset /i [] | "
               "asset /img/w=640,q=80/a.jpg [] | asset /b.jpg [] | asset /c [] | asset /p [] | "
               "asset /v [] | asset /in [] | asset /o []");
}

TEST(html, anchors)
{
    check("<a href=/l>\n\t say \"hi\",\n ok </a>", "a /l [say \"hi\", ok]");
    check("<a href=/l><b>o</b>ne<script>no</script> &lt;&eacute;&#x41;&#150;&am<i>p;</i></a>",
          "a /l [one <éA–&amp;]");
    check("<a href=/l> <img alt=''><img alt=' the  logo'><img alt=no> </a>", "a /l [the logo]");
    check("<a href=/l><img alt=no>text</a>", "a /l [text]");
    check("<a href=/l><svg><title>Icon</title></svg></a>", "a /l [Icon]");
    check("<a href=/1>one<a href=/2>two", "a /1 [one] | a /2 [two]");
}

TEST(html, attributes)
{
    check("<a title='>' HREF = /first href=/second>x</a>", "a /first [x]");
    check("<a href='?a=1&copy=2&amp;b&copy;&notit'></a>", "a ?a=1&copy=2&b©&notit []");
    check("<a download download href=/kept></a>", "a /kept []");
    check("<a href='\x01/\xC2\x81\xEF\xBF\xBF'></a>", "a \x01/\xC2\x81\xEF\xBF\xBF []");
    check("<a href=/x rel=' noopener\nNoFollow'></a><a href=/y rel=nofollowing></a>",
          "a /x [] rel=noopener NoFollow (nofollow) | a /y [] rel=nofollowing");
    check_span(SPAN("<a \0href=/no></a><a x \0href=/no></a>"), (HtmlOptions){0}, "");
    check("<a href=/whole></a><a href=/cut", "a /whole []");
    check_span(SPAN("<a href='a\0b'>c\0d</a>"), (HtmlOptions){0},
               "a a\xEF\xBF\xBD"
               "b [cd]");
}

TEST(html, every_attribute_has_its_own_slot)
{
    unsigned found = 0;
    for (size_t i = 0; i < ATTRIBUTE_SLOTS; i++) {
        const AttributeSlot *slot = &attribute_slots[i];
        if (slot->attribute == ATTRIBUTE_OTHER)
            continue;
        g_assert_cmpint(attribute_named(span_of(slot->name)), ==, slot->attribute);
        found |= 1U << slot->attribute;
    }
    const unsigned unslotted =
        1U << ATTRIBUTE_OTHER | 1U << ATTRIBUTE_HTTP_EQUIV | 1U << ATTRIBUTE_XLINK_HREF;
    g_assert_cmphex(found | unslotted, ==, (1U << ATTRIBUTE_COUNT) - 1);
}

TEST(html, title_and_base)
{
    check("<base target=_top><base href=/shop/><base href=/other/>", "base /shop/");
    check("<svg><title>no</title></svg><title> A &amp;\n<b> </title><title>no</title>",
          "title A & <b>");
    check("<title></title>", "title");
    check("", "");
}

TEST(html, robots_tags)
{
    check("<meta name=ROBOTS content='noindex'>", "noindex");
    check("<meta content=none name=evcrawl>", "noindex | nofollow");
    check("<meta name=otherbot content=none><meta name=robots>", "");
}

TEST(html, what_is_not_part_of_the_document)
{
    check("<template><base href=/t/><a href=/u>x</a></template><a href=real></a>", "a real []");
    check("<!-- <meta name=robots content=nofollow> <a href=/old> -->"
          "<script>s='<a href=\"/js\">'</script><textarea><a href=/t></textarea><a href=/new>",
          "a /new []");
    check("<script><!--<script></script><a href=/no>--></script><a href=/yes>", "a /yes []");
}

TEST(html, noscript_is_markup)
{
    check("<body><noscript><a href=/plain>x</a></noscript>", "a /plain [x]");
    check("<head><noscript><img src=/px></noscript><base href=/v2/><title>T</title></head>"
          "<body><a href=n>",
          "title T | base /v2/ | a n []");
    check("<noscript><meta http-equiv=refresh content='0;url=/nojs'></noscript><a href=/real>",
          "refresh /nojs [] | a /real []");
}

TEST(html, regions)
{
    check("<header><a href=1></a><nav><a href=2></a></nav></header><a href=3></a>"
          "<aside><a href=4></a></aside><footer><a href=5></a>",
          "a 1 [] in header | a 2 [] in nav | a 3 [] | a 4 [] in aside | a 5 [] in footer");
    check("<ul class=\"x\" role=\"navigation\"><li><a href=1></a></ul>"
          "<span ROLE='x Banner'><a href=2></a></span><nav role=complementary><a href=3></a></nav>"
          "<div role=contentinfo><a href=4></a><main><a href=5></a>",
          "a 1 [] in nav | a 2 [] in header | a 3 [] in aside | a 4 [] in footer | a 5 []");
}

TEST(html, misnesting_is_mended_as_in_a_browser)
{
    check("<p><a href=/x>one<p>two", "a /x [one] | a /x [two]");
    check("<table><tr><td><a href=/in></a></td><a href=/before></a></table>",
          "a /before [] | a /in []");
    check("<div><nav></div><a href=/x></a>", "a /x []");
}

TEST(html, text_and_prose)
{
    check_with((HtmlOptions){.text = true},
               "<title>T</title><style>no</style><nav>Menu</nav><h1>W<i>or</i>d</h1>one<br>two"
               "<p>see<a href=/x>this</a>now<table><tr><td>a<td>b</table>",
               "title T | a /x [this] | text Menu Word one two seethisnow a b | "
               "prose Word | one | two | see | now | a | b");
}

TEST(html, xhtml)
{
    check_with((HtmlOptions){.xhtml = true},
               "<html><head><script src='s'/><title/></head><body><a href='/e'/>out<br/>"
               "<nav/><a href='/c'><![CDATA[<b>&amp;]]></a></body></html>",
               "title  | a /e [] | a /c [<b>&amp;]");
}

static uint64_t digest_of(const char *body)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    g_autofree char *facts = html_describe(reader, span_of(body), &(HtmlOptions){0}, NULL);
    return g_ascii_strtoull(strchr(facts, ' '), NULL, 16);
}

TEST(html, digest_follows_the_visible_text)
{
    const uint64_t digest =
        digest_of("<title>T</title><p id=1>caf\xE9 &amp; tea<script>1</script>");
    g_assert_cmphex(digest_of("<meta charset=utf-8><title>T</title><!-- 2 --><div id=2>\n  café"
                              "\n  & <b>tea</b><script>2</script><style>2</style>"),
                    ==, digest);
    g_assert_cmphex(digest_of("<title>T</title><p>caf\xE8 &amp; tea"), !=, digest);
    g_assert_cmphex(digest_of("<title>T</title><p>tea &amp; caf\xE9"), !=, digest);
    g_assert_cmphex(digest_of("<title>U</title><p>caf\xE9 &amp; tea"), !=, digest);
}

/* Encodings */

static void check_encoded(const char *header, Span body, const char *expected)
{
    check_span(body, (HtmlOptions){.charset = header ? charset_for_label(span_of(header)) : NULL},
               expected);
}

#define PRIVET "<title>\xCF\xF0\xE8\xE2\xE5\xF2</title>"

TEST(html, bom_then_header_then_meta)
{
    check_encoded("windows-1251", SPAN("\xEF\xBB\xBF<title>한글</title>"), "title 한글");
    check_encoded("windows-1251", SPAN("<meta charset=utf-8>" PRIVET), "title Привет");
    check_encoded(NULL,
                  SPAN("<meta content='text/html; charset=windows-1251' http-equiv=Content-Type>"
                       "<meta charset=utf-8>" PRIVET),
                  "title Привет");
    check_encoded(NULL, SPAN("<title>c\x9Cur\x81</title>"), "title cœur\xC2\x81");
    check_encoded(NULL, SPAN("<meta charset=utf-16><title>é</title>"), "title é");
}

TEST(html, late_meta_changes_the_encoding)
{
    g_autofree char *page =
        g_strdup_printf(PRIVET "<!--%2000s--><meta charset=windows-1251><a href=/\xE4>", "");
    check_encoded(NULL, span_of(page), "title Привет | a /д []");
}

TEST(html, encodings_that_do_not_keep_ascii)
{
    check_encoded(NULL, SPAN("\xFF\xFE<\0a\0 \0h\0r\0e\0f\0=\0\x2A\x6D>\0"), "a 洪 []");
    check_encoded("shift_jis", SPAN("<a href=/\x95\x5C>"), "a /表 []");
}

TEST(html, xhtml_encoding)
{
    const HtmlOptions xhtml = {.xhtml = true};
    check_span(SPAN("<?xml version='1.0' encoding='windows-1251'?>" PRIVET), xhtml, "title Привет");
    check_span(SPAN("<meta charset='koi8-r'/><title>é</title>"), xhtml, "title é");
}

/* Returns how many cases the file has. */
static unsigned check_html5lib_file(HtmlReader *reader, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *contents = NULL;
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    g_auto(GStrv) cases = g_strsplit(contents, "#data\n", 0);
    for (char **text = cases + 1; *text; text++) {
        char *marker = strstr(*text, "\n#encoding\n");
        const Charset *expected = charset_for_label(span_of(marker + strlen("\n#encoding\n")));
        const Span body = {*text, (size_t)(marker - *text)};
        for (int gumbo_only = 0; gumbo_only <= 1; gumbo_only++) {
            g_autofree char *facts =
                html_describe(reader, body, &(HtmlOptions){.gumbo_only = gumbo_only}, NULL);
            *strchr(facts, ' ') = '\0';
            if (strcmp(facts, charset_name(expected)) != 0)
                g_test_fail_printf("%s, not %s: %.200s", facts, charset_name(expected), *text);
        }
    }
    return g_strv_length(cases) - 1;
}

TEST(html, html5lib_encoding_suite)
{
    g_autofree char *folder = unit_data_path("html5lib-encoding");
    if (!folder)
        return;
    g_autoptr(HtmlReader) reader = html_reader_new();
    const unsigned cases = check_html5lib_file(reader, folder, "tests1.dat") +
                           check_html5lib_file(reader, folder, "tests2.dat") +
                           check_html5lib_file(reader, folder, "test-yahoo-jp.dat");
    g_assert_cmpuint(cases, ==, 82);
}
