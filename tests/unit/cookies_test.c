#include "canned.h"
#include "unit.h"

#include "base/error.h"
#include "format/input/cookie_file.h"

#include <sys/mman.h>
#include <unistd.h>

#define NOW SECONDS(1700000000)

static void set_at(CookieJar *jar, const char *from, const char *value, Usec now)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    const Url url = canned_url(from, buffer);
    const HeaderField field = {SPAN("set-cookie"), span_of(value)};
    cookie_jar_receive(jar, &url, &(Response){.fields = &field, .field_count = 1}, now);
}

static void set(CookieJar *jar, const char *from, const char *value)
{
    set_at(jar, from, value, NOW);
}

static char *header_at(CookieJar *jar, const char *to, Usec now)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    const Url url = canned_url(to, buffer);
    return cookie_jar_header(jar, &url, now);
}

static void expect(CookieJar *jar, const char *to, const char *expected)
{
    g_autofree char *header = header_at(jar, to, NOW);
    g_assert_cmpstr(header, ==, expected);
}

TEST(cookies, where_a_cookie_goes)
{
    static const char *const cases[][4] = {
        {"http://a.test/", " k = v w ; HttpOnly", "https://a.test:8443/x", "k=v w"},
        {"http://a.test/", "k=\"v\"=;", "http://a.test/", "k=\"v\"="},
        {"http://a.test/", "bare", "http://a.test/", "bare"},
        {"http://a.test/", "=", "http://a.test/", NULL},
        {"http://a.test/", "k=v", "http://www.a.test/", NULL},
        {"http://w.a.test/", "k=v; DOMAIN=.A.test", "http://x.y.a.test/", "k=v"},
        {"http://w.a.test/", "k=v; Domain=a.test", "http://ba.test/", NULL},
        {"http://w.a.test/", "k=v; Domain=x.a.test", "http://x.a.test/", NULL},
        {"http://a.test/", "k=v; Domain=b.test", "http://b.test/", NULL},
        {"http://a.co.uk/", "k=v; Domain=co.uk", "http://a.co.uk/", NULL},
        {"http://a.github.io/", "k=v; Domain=github.io", "http://a.github.io/", NULL},
        {"http://localhost/", "k=v; Domain=localhost", "http://localhost/", "k=v"},
        {"http://127.0.0.1/", "k=v; Domain=0.0.1", "http://127.0.0.1/", NULL},
        {"http://[::1]/", "k=v", "http://[::1]/", "k=v"},
        {"http://a.test/d/page?x=/y/", "k=v", "http://a.test/d", "k=v"},
        {"http://a.test/d/page", "k=v; Path=rel", "http://a.test/", NULL},
        {"http://a.test/", "k=v; Path=/d", "http://a.test/d/e", "k=v"},
        {"http://a.test/", "k=v; Path=/d", "http://a.test/dd", NULL},
        {"https://a.test/", "k=v; Secure", "http://a.test/", NULL},
        {"http://a.test/", "k=v; Secure", "https://a.test/", NULL},
        {"https://a.test/", "__Host-k=v; Secure; Path=/", "https://a.test/", "__Host-k=v"},
        {"https://a.test/", "__host-k=v; Secure; Path=/; Domain=a.test", "https://a.test/", NULL},
        {"https://a.test/", "__Secure-k=v", "https://a.test/", NULL},
        {"https://a.test/", "=__Secure-k=v; Secure", "https://a.test/", NULL},
        {"http://a.test/", "k=v\r\nHost: b.test", "http://a.test/", NULL},
        {"http://a.test/", "k=v; Expires=Thu, 01-Jan-70 00:00:01 GMT", "http://a.test/", NULL},
        {"http://a.test/", "k=v; Expires=never; Max-Age=1x", "http://a.test/", "k=v"},
        {"http://a.test/", "k=v; Max-Age=9; Expires=1 Jan 1970 00:00:01", "http://a.test/", "k=v"},
        {"http://a.test/", "k=v; Max-Age=-1", "http://a.test/", NULL},
        {"http://a.test/", "k=v; Max-Age=99999999999999999999999", "http://a.test/", "k=v"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(CookieJar) jar = cookie_jar_new();
        g_test_message("case %zu", i);
        set(jar, cases[i][0], cases[i][1]);
        expect(jar, cases[i][2], cases[i][3]);
    }
}

TEST(cookies, order_change_and_expiry)
{
    g_autoptr(CookieJar) jar = cookie_jar_new();
    set(jar, "https://a.test/", "a=1; Secure");
    set(jar, "https://a.test/", "b=1; Max-Age=5");
    set(jar, "https://a.test/", "c=1; Path=/d");
    set(jar, "https://a.test/", "a=2; Secure");
    set(jar, "https://a.test/", "b=1; Max-Age=10");
    set(jar, "http://a.test/", "a=3; Path=/d");
    set(jar, "http://a.test/", "absent=; Max-Age=0");
    expect(jar, "https://a.test/d", "c=1; a=2; b=1");
    set(jar, "https://a.test/", "a=2; Max-Age=0");
    g_autofree char *before = header_at(jar, "https://a.test/", NOW + SECONDS(9));
    g_assert_cmpstr(before, ==, "b=1");
    g_assert_null(header_at(jar, "https://a.test/", NOW + SECONDS(10)));
}

static bool try_import(CookieJar *jar, Span file, GError **error)
{
    const int fd = memfd_create("cookies", 0);
    g_assert_cmpint(write(fd, file.data, file.length), ==, file.length);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    const bool good = cookie_file_read(path, jar, NOW, error);
    close(fd);
    return good;
}

static void import(CookieJar *jar, Span file)
{
    g_autoptr(GError) error = NULL;
    try_import(jar, file, &error);
    g_assert_no_error(error);
}

TEST(cookies, files_as_people_save_them)
{
    static const char *const files[] = {
        "# Netscape HTTP Cookie File\n\n.a.test\tTRUE\t/\tFALSE\t0\tk\tv w\n",
        "\xef\xbb\xbf#HttpOnly_.a.test\tTRUE\t/\tFALSE\t1900000000\tk\tv w\r\n\r\n",
        ".a.test\tTRUE\t/\tFALSE\t1.9E+09\tk\tv w",
        "  A.test   true /  false 1900000000.5 k   v w \r",
        "w.a.test:8080\tFALSE\t/\tFALSE\t\tk\tv w\nw.a.test\tFALSE\t/\tFALSE\t5\told\tx",
        "w.a.test\tFALSE\t/\tFALSE\t-1\tk\tv w\na.test\tFALSE\t/\tFALSE\t0\tparent\tx",
        "w.a.test\tFALSE\t/\tFALSE\t0\tk\tv w\nw.a.test\tFALSE\t/\tTRUE\t0\tsecure\tx",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(CookieJar) jar = cookie_jar_new();
        import(jar, span_of(files[i]));
        expect(jar, "http://w.a.test/", "k=v w");
        expect(jar, "http://b.test/", NULL);
    }
    g_autoptr(CookieJar) jar = cookie_jar_new();
    gsize length = 0;
    g_autofree char *wide =
        g_convert("bücher.test\tFALSE\t/\tFALSE\t0\tk\n::1\tFALSE\t/\tFALSE\t0\tk\t6", -1, "UTF-16",
                  "UTF-8", NULL, &length, NULL);
    import(jar, (Span){wide, length});
    expect(jar, "http://xn--bcher-kva.test/", "k=");
    expect(jar, "http://[::1]/", "k=6");
}

TEST(cookies, a_bad_file_is_named_and_not_quoted)
{
    static const char *const cases[][2] = {
        {"\xef\xbb\xbf [{\"name\": \"k\", \"value\": \"hush\"}]", "JSON"},
        {"{\"cookies\": []}", "JSON"},
        {"", "holds no cookie"},
        {"# Netscape HTTP Cookie File\n", "holds no cookie"},
        {"a.test\tTRUE\t/\tFALSE\t86400\tk\thush", "expired, the last at 1970-01-02"},
        {"SQLite format 3", "database"},
        {"# x\r\n\r\nCookie: k=hush; l=hush", "line 3:"},
        {"a.test\thush\t/\tFALSE\t0\tk\thush", "TRUE or FALSE"},
        {"a b\tTRUE\t/\tFALSE\t0\tk\thush", "host name"},
        {"a.test\tTRUE\t/\tFALSE\thush\tk\thush", "expiry"},
        {"a.test\tTRUE\t/\tFALSE\t0\tk\thush\001", "control"},
        {"a.test\tTRUE\t/\tFALSE\t0\tk\thush; l=1", "';'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(CookieJar) jar = cookie_jar_new();
        g_autoptr(GError) error = NULL;
        g_assert_false(try_import(jar, span_of(cases[i][0]), &error));
        g_assert_error(error, EV_ERROR, ERROR_USAGE);
        g_assert_nonnull(strstr(error->message, cases[i][1]));
        g_assert_null(strstr(error->message, "hush"));
    }
}

TEST(cookies, a_site_keeps_to_its_share)
{
    g_autoptr(CookieJar) jar = cookie_jar_new();
    import(jar, SPAN("a.test\tFALSE\t/\tFALSE\t0\tlogin\t1"));
    set(jar, "http://a.test/", "login=2");
    for (int i = 0; i < 1000; i++) {
        g_autofree char *value = g_strdup_printf("k%d=v", i);
        set_at(jar, "http://a.test/", value, NOW + i);
    }
    g_autofree char *header = header_at(jar, "http://a.test/", NOW);
    g_auto(GStrv) pairs = g_strsplit(header, "; ", -1);
    g_assert_cmpuint(g_strv_length(pairs), ==, COOKIES_PER_SITE + 1);
    g_assert_true(g_str_has_prefix(header, "login=2; k820=v"));

    for (int i = 0; i < 100; i++) {
        g_autofree char *value = g_strdup_printf("big%d=%04000d", i, 0);
        set(jar, "http://b.test/", value);
    }
    g_autofree char *large = header_at(jar, "http://b.test/", NOW);
    g_assert_nonnull(strstr(large, "big99="));
    g_assert_cmpuint(strlen(large), <=, COOKIE_BYTES_PER_SITE);
    g_autofree char *oversized = g_strdup_printf("k=%04096d", 0);
    set(jar, "http://c.test/", oversized);
    expect(jar, "http://c.test/", NULL);
}

TEST(cookies, a_full_jar_loses_its_idle_sites)
{
    g_autoptr(CookieJar) jar = cookie_jar_new();
    import(jar, SPAN("idle.test\tFALSE\t/\tFALSE\t0\tlogin\t1"));
    set(jar, "http://idle.test/", "k=v");
    set(jar, "http://busy.test/", "k=v");
    g_autofree char *value = g_strdup_printf("k=%04000d", 0);
    for (size_t i = 0; i < COOKIE_BYTES_IN_ALL / 4000; i++) {
        g_autofree char *url = g_strdup_printf("http://s%zu.test/", i);
        set(jar, url, value);
        expect(jar, "http://busy.test/", "k=v");
    }
    expect(jar, "http://idle.test/", "login=1");
    expect(jar, "http://s0.test/", NULL);
    expect(jar, "http://s4000.test/", value);
}

TEST(cookies, nothing_leaks_or_breaks_the_header)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(20);
    g_autoptr(CookieJar) jar = cookie_jar_new();
    int sent = 0;
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) value = canned_soup(
            random, "k|l=|=| |;|;Domain=|;Path=|/|.|test|a.test|b.test|;Max-Age=|0|\r|\n|;Secure",
            6);
        set(jar, round % 2 ? "https://w.a.test/x/y" : "http://a.test/", value->str);
        expect(jar, "https://b.test/", NULL);
        expect(jar, "https://test/", NULL);
        g_autofree char *header = header_at(jar, "https://w.a.test/x/y", NOW);
        g_assert_true(!header || !strpbrk(header, "\r\n"));
        sent += header != NULL;
    }
    g_assert_cmpint(sent, >, 4000);
}
