/* Sites of the kinds that users meet: all real pages are fetched in every order, and little else.
 */
#include "rig.h"
#include "unit.h"

static const char *const strategies[] = {"bfs", "dfs", "random"};

static Reply page(Rig *rig, const GString *body)
{
    return (Reply){.status = 200, .body = rig_text(rig, "%s", body->str), .wait = MILLISECONDS(1)};
}

/* -1 if the URL lacks the mark. */
static int number_after(const Url *url, const char *mark)
{
    const char *found = strstr(url_target(url).data, mark);
    return found ? (int)g_ascii_strtoll(found + strlen(mark), NULL, 10) : -1;
}

static bool starts(const Url *url, const char *path)
{
    return g_str_has_prefix(url->path.data, path);
}

static bool is_home(const Url *url)
{
    return url_target(url).length == 1;
}

static int scatter(int number, int range)
{
    guint32 mixed = ((guint32)number ^ (guint32)number >> 16) * 0x7feb352dU;
    mixed = (mixed ^ mixed >> 15) * 0x846ca68bU;
    return (int)((mixed ^ mixed >> 16) % (guint32)range);
}

/* Words `first` to `first + count` of a document that no other shares. */
static void append_words(Rig *rig, GString *body, int document, int first, int count)
{
    for (int i = first; i < first + count; i++)
        g_string_append_printf(body, "%s ", rig_word(rig, scatter(document * 1000 + i, 5000)));
}

typedef struct {
    RigWebFn *web;
    const char *real; /* a GLOB for the URLs of the real pages */
    int real_pages;
    guint max_requests;
} Site;

static void check_site(Site site)
{
    for (size_t i = 0; i < G_N_ELEMENTS(strategies); i++) {
        g_autoptr(Rig) rig = rig_new(site.web, "http://a.test/");
        rig_crawl(rig, rig_text(rig, "delay=0 max-pages=8000 strategy=%s", strategies[i]));
        g_test_message("%s: %u requests", strategies[i], rig->log->len);
        const char *sql = rig_text(
            rig, "SELECT count(*) FROM pages WHERE status = 200 AND url GLOB '%s'", site.real);
        g_assert_cmpstr(rig_query(rig, sql), ==, rig_text(rig, "%d", site.real_pages));
        g_assert_cmpuint(rig->log->len, <=, site.max_requests);
        g_assert_cmpstr(rig_query(rig, "SELECT total(cut) = (SELECT count(*) FROM pages WHERE"
                                       " reason IN ('trap', 'sampled')) FROM traps"),
                        ==, "1");
    }
}

enum {
    DAYS_OF_RATES = 3 * 12 * 28
};

static void append_day_link(GString *body, int day)
{
    if (day >= 0 && day < DAYS_OF_RATES)
        g_string_append_printf(body, "<a href=/rates/%d/%d/%d>day</a>", 2020 + day / (12 * 28),
                               day / 28 % 12 + 1, day % 28 + 1);
}

static Reply exchange_rates(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new("<title>Rates</title>");
    g_auto(GStrv) parts = g_strsplit(url->path.data, "/", 0);
    int day = -1;
    if (g_strv_length(parts) == 5) {
        day = (int)((g_ascii_strtoll(parts[2], NULL, 10) - 2020) * 12 * 28 +
                    (g_ascii_strtoll(parts[3], NULL, 10) - 1) * 28 +
                    g_ascii_strtoll(parts[4], NULL, 10) - 1);
        g_string_append_printf(body, "<table><tr><td>USD<td>1.%02d<tr><td>JPY<td>1%02d.5</table>",
                               scatter(day, 100), scatter(-day, 100));
    }
    append_day_link(body, day - 1);
    append_day_link(body, day + 1);
    return page(rig, body);
}

TEST(traps, daily_tables_of_figures_are_crawled_whole)
{
    check_site((Site){exchange_rates, "*/rates/*", DAYS_OF_RATES, 1100});
}

static Reply calendar_with_counters(Rig *rig, const Url *url)
{
    const int year = is_home(url) ? 2027 : number_after(url, "y=");
    const int visit = (int)rig->log->len;
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body,
                    "<img src=/banner%d.png><img src=/pixel.gif?r=%d><p>No events in %d.<p>Call 555"
                    " 1234 567.<p>Visitor %d, at 17:%02d:%02d. Made in 0.%04d s."
                    "<a href=/cal?y=%d>on</a>",
                    visit % 5, visit, year, 9000 + visit, visit / 60, visit % 60,
                    scatter(visit, 10000), year + 1);
    return page(rig, body);
}

TEST(traps, counters_clocks_and_banners_are_no_content)
{
    check_site((Site){calendar_with_counters, "*test/", 1, 1000});
}

static Reply photos(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new(NULL);
    const int photo = number_after(url, "/photo/");
    if (photo >= 0)
        g_string_printf(body, "Photo %d of 900 <img src=/files/%d/large.jpg>", photo, photo);
    g_string_append_printf(body, "<a href=/photo/%d>next</a>", (photo + 1) % 900);
    return page(rig, body);
}

TEST(traps, photos_with_their_own_image_are_crawled_whole)
{
    check_site((Site){photos, "*/photo/*", 900, 1000});
}

/* Every album has a 0.jpg, and nothing but numbers tells albums or photos apart. */
static Reply albums(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new(NULL);
    const int album = number_after(url, "/album/");
    const int photo = number_after(url, "/photo/");
    for (int i = 0; is_home(url) && i < 40; i++)
        g_string_append_printf(body, "<a href=/album/%d>Album</a>", i);
    for (int i = 0; album >= 0 && photo < 0 && i < 30; i++)
        g_string_append_printf(body, "<a href=/album/%d/photo/%d>Photo</a>", album, i);
    if (photo >= 0)
        g_string_printf(body, "Photo %d of 30 <img src=/files/%d/%d.jpg>", photo, album, photo);
    return page(rig, body);
}

TEST(traps, albums_of_photos_are_crawled_whole)
{
    check_site((Site){albums, "*/photo/*", 40 * 30, 1300});
}

/* A result quotes its document from a place that depends on the query. */
static void append_results(Rig *rig, GString *body, const Url *url)
{
    const int query = (int)(g_str_hash(url->query.data) % 100000000);
    g_string_append_printf(body, "<h1>Results for %s</h1><p>About %d results", url->query.data + 2,
                           scatter(query, 9000));
    for (int i = 0; i < 10; i++) {
        const int document = scatter(query + i, 300);
        g_string_append_printf(body, "<p><a href=/doc/%d>Document</a>", document);
        append_words(rig, body, document, scatter(query - i, 30), 12);
    }
    for (int i = 0; i < 6; i++) {
        const char *first = rig_word(rig, scatter(query * 7 + i, 5000));
        const char *second = rig_word(rig, scatter(query * 11 + i, 5000));
        g_string_append_printf(body, "<a href=/search?q=%s+%s>%s %s</a>", first, second, first,
                               second);
    }
}

static Reply search(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new(NULL);
    const int document = number_after(url, "/doc/");
    if (starts(url, "/search")) {
        append_results(rig, body, url);
        return page(rig, body);
    }
    append_words(rig, body, document, 0, 42);
    g_string_append_printf(body, "<a href=/doc/%d>next</a><a href=/search?q=%s>similar</a>",
                           (document + 1) % 300, rig_word(rig, document + 1));
    return page(rig, body);
}

TEST(traps, related_searches_end)
{
    check_site((Site){search, "*/doc/*", 300, 300 + 2000});
}

/* Nothing is noindex, and every revision is written anew. */
static Reply wiki(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new(NULL);
    const int article = MAX(number_after(url, "Article"), 0);
    const int revision = number_after(url, "oldid=");
    if (!strstr(url->text.data, "history"))
        append_words(rig, body, article * 100 + revision + number_after(url, "diff="), 0, 20);
    g_string_append_printf(body, "<a href=/wiki/Article%d>next</a>", (article + 1) % 100);
    g_string_append_printf(body, "<a href=/w?title=Article%d&action=history>log</a>", article);
    for (int old = 0; strstr(url->text.data, "history") && old < 40; old++)
        g_string_append_printf(body,
                               "<a href=/w?title=Article%d&oldid=%d>view</a>"
                               "<a href=/w?title=Article%d&diff=%d&oldid=%d>diff</a>",
                               article, old, article, old + 1, old);
    return page(rig, body);
}

TEST(traps, old_revisions_of_a_wiki_are_sampled)
{
    check_site((Site){wiki, "*/wiki/*", 100, 1000});
}

static void append_commit_link(GString *body, const char *view, int commit, const char *file)
{
    g_string_append_printf(body, "<a href=/%s/c%07x/%s>%s</a>", view, scatter(commit, 1 << 28),
                           file, view);
}

static Reply source_browser(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new(NULL);
    append_words(rig, body, (int)(g_str_hash(url->text.data) % 1000000), 0, 10);
    const int length = starts(url, "/tree/c") ? (int)url->path.length : 0;
    for (int file = 0; (is_home(url) || length > 0) && file < 100; file++)
        g_string_append_printf(body, "<a href=/blob/%.*s/%s.c>file</a>", length ? 8 : 4,
                               length ? url->path.data + 6 : "main", rig_word(rig, file));
    for (int commit = 0; is_home(url) && commit < 500; commit++) {
        append_commit_link(body, "commit", commit, "");
        append_commit_link(body, "tree", commit, "");
    }
    return page(rig, body);
}

TEST(traps, old_commits_of_a_source_browser_are_sampled)
{
    check_site((Site){source_browser, "*/blob/main/*", 100, 1000});
}

/* Each article has a form, a print view and a copy, and none has a number in its name. */
static Reply articles_with_companions(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new(NULL);
    for (int i = 0; is_home(url) && i < 400; i++)
        g_string_append_printf(body, "<a href=/a/%s/>read</a>", rig_word(rig, i));
    if (!starts(url, "/a/") && !starts(url, "/edit/"))
        return page(rig, body);
    g_auto(GStrv) parts = g_strsplit_set(url->path.data, "/?", 0);
    const char *name = parts[2];
    if (starts(url, "/edit/"))
        g_string_append(body, "<meta name=robots content=noindex>Editing ");
    if (g_str_has_suffix(url->path.data, "/print"))
        g_string_append_printf(body, "<link rel=canonical href=/a/%s/>Printed ", name);
    g_string_append_printf(body,
                           "all about %s. <a href=/edit/%s>edit</a><a href=/a/%s/print>print</a>"
                           "<a href=/a/%s/?skin=dark>dark</a>",
                           name, name, name, name);
    return page(rig, body);
}

TEST(traps, noindex_pages_copies_and_canonicals_elsewhere_are_sampled)
{
    check_site((Site){articles_with_companions, "*/a/*/", 400, 600});
}

/* Post 0 is on every list. The others are on one list only, far down. */
static Reply noindex_lists(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new("<meta name=robots content=noindex>");
    const int list = number_after(url, "page=");
    if (starts(url, "/post/") || is_home(url))
        append_words(rig, g_string_truncate(body, 0), number_after(url, "/post/"), 0, 10);
    g_string_append_printf(body, "<a href=/post/0>post</a><a href=/all?page=%d>older</a>",
                           (list + 1) % 200);
    if (list == 199)
        g_string_append(body, "<a href=/post/1>post</a>");
    for (int i = 0; is_home(url) && i < 200; i++)
        g_string_append_printf(body, "<a href=/in/%d/%d>month</a><a href=/tag/%d>tag</a>",
                               2000 + i / 12, i % 12 + 1, i);
    if (starts(url, "/in/2015/7"))
        g_string_append(body, "<a href=/post/2>post</a>");
    if (number_after(url, "/tag/") % 5 == 4)
        g_string_append_printf(body, "<a href=/post/%d>post</a>", number_after(url, "/tag/"));
    return page(rig, body);
}

TEST(traps, pages_that_only_noindex_lists_lead_to_are_found)
{
    check_site((Site){noindex_lists, "*/post/*", 3 + 40, 700});
}

static Reply staging(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new("<meta name=robots content=noindex>");
    for (int i = 0; is_home(url) && i < 100; i++)
        g_string_append_printf(body, "<a href=/p/%d>page</a>", i);
    return page(rig, body);
}

TEST(traps, a_site_that_is_all_noindex_is_crawled_whole)
{
    check_site((Site){staging, "*/p/*", 100, 110});
}

/* The first half of the products are sold out, and noindex. */
static Reply half_sold_out(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new(NULL);
    const int product = number_after(url, "id=");
    if (product >= 0 && product < 150)
        g_string_append(body, "<meta name=robots content=noindex>");
    append_words(rig, body, product, 0, 10);
    for (int i = 0; is_home(url) && i < 300; i++)
        g_string_append_printf(body, "<a href=/product?id=%d>buy</a>", i);
    return page(rig, body);
}

TEST(traps, a_sample_is_not_just_the_first_pages)
{
    check_site((Site){half_sold_out, "*/product*", 300, 310});
}
