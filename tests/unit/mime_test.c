#include "canned.h"
#include "unit.h"

#include "web/mime.h"

TEST(mime, extracts_the_type_as_fetch_does)
{
    static const char *const cases[][3] = {
        {"", "", NULL},
        {"Content-Type:", "", NULL},
        {"content-type: TEXT/HTML", "text/html", NULL},
        {"Content-Type: text/html;;charset=UTF-8", "text/html", "UTF-8"},
        {"Content-Type: text/html ; Charset=\"g\\bk\"x", "text/html", "GBK"},
        {"Content-Type: text/html;charset=;charset=latin1;charset=gbk", "text/html",
         "windows-1252"},
        {"Content-Type: text/html;x=\";charset=gbk,a/b\"", "text/html", NULL},
        {"Content-Type: text/html;charset =gbk", "text/html", NULL},
        {"Content-Type: text/html;charset=nonsense", "text/html", NULL},
        {"Content-Type: text/plain;charset=gbk, text/html", "text/html", NULL},
        {"Content-Type: text/html;charset=gbk\nContent-Type: text/html", "text/html", "GBK"},
        {"Content-Type: text/html\nContent-Type: */*\nContent-Type: junk", "text/html", NULL},
        {"Content-Type: text /html", "", NULL},
        {"Content-Type: text/", "", NULL},
        {"Content-Type: unknown/unknown", "", NULL},
        {"Content-Type: application/unknown;charset=gbk", "", "GBK"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Canned canned;
        const MimeType type = mime_of_response(canned_response(&canned, cases[i][0]));
        g_assert_cmpstr(type.essence, ==, cases[i][1]);
        g_assert_cmpstr(type.charset ? charset_name(type.charset) : NULL, ==, cases[i][2]);
    }
}

TEST(mime, a_long_type_is_cut_to_fit)
{
    g_autofree char *field = g_strdup_printf("Content-Type: a/%0500d", 0);
    Canned canned;
    const MimeType type = mime_of_response(canned_response(&canned, field));
    g_assert_cmpuint(strlen(type.essence), ==, sizeof type.essence - 1);
}

TEST(mime, sniffing)
{
    g_assert_true(mime_sniffs_as_html(SPAN("\r\n <!DOCTYPE html>")));
    g_assert_true(mime_sniffs_as_html(SPAN("<HTML\nlang=en>")));
    g_assert_true(mime_sniffs_as_html(SPAN("<a href=x>")));
    g_assert_true(mime_sniffs_as_html(SPAN("<!-- x -->")));
    g_assert_false(mime_sniffs_as_html(SPAN("<a")));
    g_assert_false(mime_sniffs_as_html(SPAN("<article>")));
    g_assert_false(mime_sniffs_as_html(SPAN("<?xml version='1.0'?><html>")));
    g_assert_false(mime_sniffs_as_html(SPAN("see <html>")));
    g_assert_false(mime_sniffs_as_html((Span){0}));
    g_assert_true(mime_sniffs_as_text(SPAN("caf\xe9\t\033$B\r\n")));
    g_assert_false(mime_sniffs_as_text(SPAN("\x89PNG\r\n\x1a\n")));
}
