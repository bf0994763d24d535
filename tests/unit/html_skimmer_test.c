/* The differential test: whatever the skimmer takes, it reads as gumbo does. */
#include "html_soup.h"
#include "html_support.h"
#include "unit.h"

#include "web/html/avx2.h"

#include <glib/gstdio.h>

typedef struct {
    HtmlReader *reader;
    unsigned stride; /* one page in this many is read */
    unsigned pages;
    size_t bytes;
    size_t skimmed_bytes;
} Survey;

/* Goes through every mix of options and instruction sets as `turn` rises. */
static bool compare(HtmlReader *reader, Span body, unsigned turn)
{
    const HtmlOptions options = {.text = turn & 1U,
                                 .document = turn & 1U,
                                 .lines = turn & 1U,
                                 .assets = turn & 2U,
                                 .charset = turn & 4U ? charset_utf8() : NULL};
    avx2_disabled = turn & 8U;
    const bool skimmed = html_assert_parsers_agree(reader, body, options);
    avx2_disabled = false;
    return skimmed;
}

static void survey_file(Survey *survey, const char *path)
{
    if (!g_str_has_suffix(path, ".html") || survey->pages++ % survey->stride != 0)
        return;
    g_autofree char *body = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(path, &body, &length, NULL));
    survey->bytes += length;
    if (compare(survey->reader, (Span){body, length}, survey->pages / survey->stride))
        survey->skimmed_bytes += length;
}

static void survey_folder(Survey *survey, const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            survey_folder(survey, path);
        else
            survey_file(survey, path);
    }
}

/* With "-m thorough", every page is read. */
static void check_folder(const char *folder, unsigned stride)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    Survey survey = {.reader = reader, .stride = g_test_thorough() ? 1 : stride};
    survey_folder(&survey, folder);
    g_assert_cmpuint(survey.skimmed_bytes * 100, >, survey.bytes * 99);
}

/* The folder alone proves nothing: a program's package makes it too, for its copyright file. */
static void check_manual(const char *folder, unsigned stride)
{
    g_autofree char *home = g_build_filename(folder, "index.html", NULL);
    if (g_file_test(home, G_FILE_TEST_EXISTS))
        check_folder(folder, stride);
    else
        g_test_skip_printf("%s is not installed", home);
}

TEST(html_skimmer, sqlite_manual)
{
    check_manual("/usr/share/doc/sqlite3", 7);
}

TEST(html_skimmer, python_manual)
{
    check_manual("/usr/share/doc/python3.11/html", 15);
}

TEST(html_skimmer, jdk_manual)
{
    check_manual("/usr/share/doc/openjdk-17-jre-headless/api", 60);
}

static void run(const char *const *command)
{
    int status = 0;
    g_assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
}

TEST(html_skimmer, real_pages)
{
    g_autofree char *archive = unit_data_path("real-pages.tar.xz");
    if (!archive)
        return;
    g_autofree char *folder = g_dir_make_tmp("evcrawl-XXXXXX", NULL);
    run((const char *[]){"tar", "-xf", archive, "-C", folder, NULL});
    check_folder(folder, 1);
    run((const char *[]){"rm", "-r", folder, NULL});
}

TEST(html_skimmer, tag_soup)
{
    const unsigned pages = g_test_thorough() ? 2000000 : 30000;
    g_autoptr(HtmlReader) reader = html_reader_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) page = g_string_new(NULL);
    unsigned skimmed = 0;
    for (unsigned i = 0; i < pages; i++) {
        html_soup(random, page);
        skimmed += compare(reader, span_of_string(page), i);
    }
    g_assert_cmpuint(skimmed, >, pages / 2);
}

TEST(html_skimmer, a_nul_makes_an_attribute_another)
{
    g_autoptr(HtmlReader) reader = html_reader_new();
    const Span page = SPAN("<a \0href=1 href=2\0x>a\0b</a><a \0\0href=3></a><a b \0href=4>");
    g_assert_true(compare(reader, page, 0));
    g_autofree char *facts = html_describe(reader, page, &(HtmlOptions){.gumbo_only = true}, NULL);
    g_assert_cmpstr(strchr(facts, '\n'), ==, "\na 2\uFFFDx [ab]\n");
}

TEST(html_skimmer, takes_the_sloppiness_of_real_sites)
{
    static const char *const pages[] = {
        "<ul><li><a href=1>a</a><li><p>b<li>c</ul><dl><dt>a<dd>b<dt>c</dl>",
        "<div><p>a<p>b</div></div></p></span></b></a></br><nav><div><a href=1>a</a></nav>",
        "<table><form><input type=hidden><tr><td><a href=1>a<td><font>b<tr><th>c</form></table>",
        "<p><b><font size=1>a<p>b</b></font><b><i>c</b></i><b><div>d</b></div>",
        "<b><a href=1>a</b></a><a name=top><h2>b</h2><a href=2>c<a href=3>d",
        "<form><div></form></div><select><option>a<optgroup><option>b</select>",
        "<a href=1><svg><title>a</title><g><path d='M0 0'/><use></g></svg></a><math><mi>x</math>",
        "<head><noscript><img></noscript></head><body><body></body></html><p>a < b",
        "<a href=1><div>a<a href=2>b</a></div></a><p><a href=3>c<p>d</a>",
        "<table><tr><span><a href=1>a</a></span>b<td>c</table><div><svg><path></div><svg><p>d",
        "<p><font><font><font><font>a<p>b<ruby>c<rt>d<rt>e</ruby><pre>\nf</pre>",
    };
    g_autoptr(HtmlReader) reader = html_reader_new();
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        for (unsigned turn = 0; turn < 2; turn++)
            if (!compare(reader, span_of(pages[i]), turn))
                g_test_fail_printf("not skimmed: %s", pages[i]);
}
