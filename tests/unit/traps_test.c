/* Traps of many shapes end by themselves, and large real sites do not. */
#include "rig.h"
#include "unit.h"

enum {
    TRAP_BUDGET = 1000
};

static Reply page(const char *body)
{
    return (Reply){.status = 200, .body = body, .wait = MILLISECONDS(1)};
}

static int64_t number_after(const Url *url, const char *mark)
{
    const char *found = strstr(url_target(url).data, mark);
    return found ? g_ascii_strtoll(found + strlen(mark), NULL, 10) : 0;
}

static Reply months_and_days(Rig *rig, const Url *url)
{
    static const char *const names[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                        "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    const int year = (int)number_after(url, "/y");
    const int month = ABS((int)number_after(url, "/m"));
    const int index = year * 12 + month;
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body, "<h1>%s %d</h1>No events.", names[month], year);
    for (int step = -1; step <= 1; step++)
        g_string_append_printf(body, "<a href=/y%d/m%d>%s</a>", (index + step) / 12,
                               (index + step) % 12, names[ABS(index + step) % 12]);
    for (int day = 1; day <= 28; day++)
        g_string_append_printf(body, "<a href=/y%d/m%d/d%d>%d</a>", year, month, day, day);
    return page(rig_text(rig, "%s", body->str));
}

static Reply two_patterns_feeding_each_other(Rig *rig, const Url *url)
{
    return page(rig_text(rig, "<a href=/%s?n=%d>on</a>", url->path.data[1] == 'a' ? "b" : "a",
                         (int)number_after(url, "n=") + 1));
}

static Reply facets_that_echo(Rig *rig, const Url *url)
{
    const char *chosen = url->query.data ? url->query.data : "";
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body, "<title>Shop %s</title><p>Filtered by %s</p>", chosen, chosen);
    for (int filter = 0; filter < 12; filter++) {
        const char *name = rig_word(rig, 100 + filter);
        if (!strstr(chosen, name))
            g_string_append_printf(body, "<a href='?%s%s%s=1'>%s</a>", chosen, chosen[0] ? "&" : "",
                                   name, name);
    }
    return page(rig_text(rig, "%s", body->str));
}

static Reply unknown_session_in_the_path(Rig *rig, G_GNUC_UNUSED const Url *url)
{
    const guint32 token = rig->log->len * 2654435761U;
    return page(rig_text(rig, "Hello <a href=/%08x%08x/home>home</a>", token, ~token));
}

static Reply branching_subdomains(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body, "Welcome to %.*s", SPAN_ARGS(url->host));
    for (guint i = 0; i < 10; i++)
        g_string_append_printf(body, "<a href=http://%s.a.test/>more</a>",
                               rig_word(rig, rig->log->len * 100 + rig->now % 1000003 * 10 + i));
    return page(rig_text(rig, "%s", body->str));
}

static void check_ends(Rig *rig, const char *options)
{
    rig_start(rig, rig_text(rig, "delay=10ms max-pages=3000 %s", options));
    g_assert_true(rig_run_until(rig, RIG_START + DAYS(1)));
    rig_stop(rig);
    g_test_message("%u requests", rig->log->len);
    g_assert_cmpuint(rig->log->len, <=, TRAP_BUDGET);
    const char *cut = rig_query(rig, "SELECT count(*) FROM pages WHERE reason = 'trap'");
    g_assert_cmpstr(cut, !=, "0");
    g_assert_cmpstr(rig_query(rig, "SELECT sum(cut) FROM traps"), ==, cut);
}

static void check_trap(RigWebFn *web, const char *seed, const char *options)
{
    g_autoptr(Rig) rig = rig_new(web, seed);
    check_ends(rig, options);
}

TEST(traps, a_calendar_of_months_and_days_ends)
{
    check_trap(months_and_days, "http://a.test/y2027/m0", "");
}

TEST(traps, facets_that_name_their_filters_end)
{
    check_trap(facets_that_echo, "http://a.test/shop", "");
}

TEST(traps, an_unknown_session_id_ends)
{
    check_trap(unknown_session_in_the_path, "http://a.test/", "");
}

TEST(traps, branching_subdomains_end)
{
    check_trap(branching_subdomains, "http://a.test/", "scope=domain ip-delay=0");
}

TEST(traps, two_patterns_that_feed_each_other_end)
{
    check_trap(two_patterns_feeding_each_other, "http://a.test/a?n=1", "");
}

/* Nothing in it differs in more than digits, but each list leads out of its pattern. */
static Reply catalogue(Rig *rig, const Url *url)
{
    const int list = (int)number_after(url, "page=");
    g_autoptr(GString) body = g_string_new("Catalogue ");
    for (int item = 0; list > 0 && item < 3; item++)
        g_string_append_printf(body, "<a href=/item?id=%d>%d</a>", list * 3 + item, item);
    if (list > 0 && list < 2500)
        g_string_append_printf(body, "<a href=/list?page=%d>next</a>", list + 1);
    return page(rig_text(rig, "%s", body->str));
}

TEST(traps, a_catalogue_of_numbers_is_crawled_whole)
{
    g_autoptr(Rig) rig = rig_new(catalogue, "http://a.test/list?page=1");
    rig_crawl(rig, "delay=0");
    g_assert_cmpstr(rig_query(rig, "SELECT state, count(*) FROM pages GROUP BY 1"), ==,
                    "fetched|10000");
}

static guint32 scramble(guint32 number)
{
    number = (number ^ number >> 16) * 0x7feb352dU;
    number = (number ^ number >> 15) * 0x846ca68bU;
    return number ^ number >> 16;
}

/* A site whose links hold a new token in every answer. */
typedef struct {
    const char *alphabet;
    int length;
    int pages;
    enum {
        NAMED,
        NUMBERED,
        ALONE, /* the token is all that differs, and each link has its own */
    } form;
    enum {
        STILL,
        STAMPED,
        ECHOING
    } text;
    guint32 made;
} Tokens;

static const char *new_token(Rig *rig, Tokens *tokens)
{
    char token[16] = {0};
    for (int i = 0; i < tokens->length; i++)
        token[i] = tokens->alphabet[scramble(++tokens->made) % strlen(tokens->alphabet)];
    return rig_text(rig, "%s", token);
}

static Reply short_tokens(Rig *rig, const Url *url)
{
    Tokens *tokens = rig->user;
    const char *last = strrchr(url->path.data, '/') + 1;
    const char *name = tokens->form == ALONE      ? "shared"
                       : tokens->form == NUMBERED ? rig_word(rig, g_ascii_strtoll(last, NULL, 10))
                                                  : last;
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body, "<title>%s</title>All about %s. %s %u", name, name,
                    tokens->text == ECHOING ? url->path.data : "",
                    tokens->text == STAMPED ? tokens->made : 0);
    const char *token = new_token(rig, tokens);
    for (int i = 0; i < tokens->pages; i++) {
        if (tokens->form == NAMED)
            g_string_append_printf(body, "<a href=/%s/%s>go</a>", token, rig_word(rig, i));
        else if (tokens->form == NUMBERED)
            g_string_append_printf(body, "<a href=/%s/item/%d>go</a>", token, i);
        else
            g_string_append_printf(body, "<a href=/t/%s>go</a>", new_token(rig, tokens));
    }
    return page(rig_text(rig, "%s", body->str));
}

TEST(traps, short_tokens_end)
{
    static const char base36[] = G_CSET_a_2_z G_CSET_DIGITS;
    static const char base62[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS;
    static const char hex[] = G_CSET_DIGITS "abcdef";
    Tokens sites[] = {
        {G_CSET_a_2_z, 6, 1, ALONE, STILL, 0},  {base36, 4, 5, ALONE, STILL, 0},
        {base62, 6, 3, ALONE, STAMPED, 0},      {base62, 8, 3, ALONE, ECHOING, 0},
        {G_CSET_a_2_z, 5, 20, NAMED, STILL, 0}, {base62, 8, 12, NAMED, STAMPED, 0},
        {hex, 6, 20, NAMED, STILL, 0},          {G_CSET_DIGITS, 7, 20, NAMED, STILL, 0},
        {base36, 6, 20, NUMBERED, STILL, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sites); i++) {
        g_autoptr(Rig) rig = rig_new(short_tokens, "http://a.test/");
        rig->user = &sites[i];
        check_ends(rig, "");
    }
}

static Reply short_links(Rig *rig, const Url *url)
{
    if (g_str_has_prefix(url->path.data, "/t/"))
        return (Reply){.status = 302, .location = rig_text(rig, "/p/%s", url->path.data + 3)};
    return short_tokens(rig, url);
}

TEST(traps, short_tokens_behind_redirects_end)
{
    g_autoptr(Rig) rig = rig_new(short_links, "http://a.test/");
    rig->user = &(Tokens){G_CSET_a_2_z, 6, 2, ALONE, STILL, 0};
    check_ends(rig, "");
}

typedef struct {
    const char *start;
    const char *separator;
    bool sorted;    /* a filter can be added only after those before it */
    guint32 blurbs; /* to choose from */
} Facets;

static Reply facets_with_blurbs(Rig *rig, const Url *url)
{
    const Facets *facets = rig->user;
    const char *target = url_target(url).data;
    g_autoptr(GString) body = g_string_new("<title>Shop</title>");
    for (guint32 i = 0; i < 6; i++) {
        const int64_t item = scramble(g_str_hash(target) + i) % facets->blurbs;
        g_string_append_printf(body, "<p>The %s is %s and %s.</p>", rig_word(rig, 3 * item + 1000),
                               rig_word(rig, 3 * item + 1001), rig_word(rig, 3 * item + 1002));
    }
    for (int filter = 12; filter > 0; filter--) {
        const char *name = rig_word(rig, 100 + filter);
        if (!strstr(target, name))
            g_string_append_printf(body, "<a href='%s%s%s'>%s</a>", target, facets->separator, name,
                                   name);
        else if (facets->sorted)
            break;
    }
    return page(rig_text(rig, "%s", body->str));
}

TEST(traps, facets_whose_blurbs_vary_end)
{
    Facets sites[] = {
        {"/shop?all", "&", false, 200},        {"/shop?all", "&", true, 200},
        {"/shop?f=all", ",", false, 200},      {"/shop", "/", false, 200},
        {"/shop?all", "&", false, G_MAXINT32},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sites); i++) {
        g_autofree char *seed = g_strconcat("http://a.test", sites[i].start, NULL);
        g_autoptr(Rig) rig = rig_new(facets_with_blurbs, seed);
        rig->user = &sites[i];
        check_ends(rig, "");
    }
}

typedef struct {
    int pages;
    int linking_pages; /* the first so many each name two new hosts */
    bool is_real;
    int64_t hosts;
    int64_t max_hosts;
} Subdomains;

static Reply subdomains_of_several_pages(Rig *rig, const Url *url)
{
    Subdomains *farm = rig->user;
    if (span_equal(url->path, SPAN("/robots.txt")))
        return (Reply){.status = 404};
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body, "<title>%s</title>Welcome to %.*s. %s", url->path.data,
                    SPAN_ARGS(url->host),
                    farm->is_real ? rig_word(rig, g_str_hash(url->text.data)) : "");
    for (int i = 0; i < farm->pages; i++) {
        const char *path = i ? rig_text(rig, "/%s", rig_word(rig, i)) : "/";
        g_string_append_printf(body, "<a href=%s>page</a>", path);
        const bool links = i < farm->linking_pages && g_str_equal(path, url->path.data);
        for (int n = 0; links && n < 2 && farm->hosts < farm->max_hosts; n++)
            g_string_append_printf(body, "<a href=http://%s.a.test/>site</a>",
                                   rig_word(rig, 1000 + ++farm->hosts));
    }
    return page(rig_text(rig, "%s", body->str));
}

TEST(traps, subdomains_of_several_pages_end)
{
    Subdomains farms[] = {
        {5, 1, false, 0, G_MAXINT64}, {15, 1, false, 0, G_MAXINT64}, {8, 8, false, 0, G_MAXINT64}};
    for (size_t i = 0; i < G_N_ELEMENTS(farms); i++) {
        g_autoptr(Rig) rig = rig_new(subdomains_of_several_pages, "http://start.a.test/");
        rig->user = &farms[i];
        check_ends(rig, "scope=domain ip-delay=0");
    }
}

static void check_whole(Rig *rig, const char *options, int pages)
{
    rig_crawl(rig, options);
    g_assert_cmpstr(rig_query(rig, "SELECT state, count(*) FROM pages GROUP BY 1"), ==,
                    rig_text(rig, "fetched|%d", pages));
}

TEST(traps, real_subdomains_are_crawled_whole)
{
    g_autoptr(Rig) rig = rig_new(subdomains_of_several_pages, "http://start.a.test/");
    rig->user = &(Subdomains){3, 1, true, 0, 400};
    check_whole(rig, "scope=domain delay=0", 401 * 3);
}

enum {
    CHAIN = 400
};

/* The inverse of rig_word(), for the last segment. */
static int64_t number_named(const Url *url)
{
    int64_t number = 0;
    for (const char *at = url->text.data + url->text.length - 1; at[-1] != '/'; at--)
        number = number * 26 + *at - 'a';
    return number;
}

/* One chain of untitled pages under each of ten names, to which only the home page leads. */
static Reply mirrors(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new(NULL);
    for (int mirror = 0; url->path.length == 1 && mirror < 10; mirror++)
        g_string_append_printf(body, "<a href=/en-%s/w>English</a>", rig_word(rig, mirror));
    if (g_str_has_prefix(url->path.data, "/en-")) {
        const int64_t number = number_named(url);
        g_string_printf(body, "%s <a href=%s>next</a>", rig_word(rig, number),
                        rig_word(rig, (number + 1) % CHAIN));
    }
    return page(rig_text(rig, "%s", body->str));
}

TEST(traps, a_site_that_is_served_ten_times_is_crawled_whole)
{
    g_autoptr(Rig) rig = rig_new(mirrors, "http://a.test/");
    check_whole(rig, "delay=0", 1 + 10 * CHAIN);
}

static Reply framed_pages(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new(NULL);
    for (int i = 0; url->path.length == 1 && i < CHAIN; i++)
        g_string_append_printf(body, "<a href=/outer/%s>page</a>", rig_word(rig, i));
    const char *name = strrchr(url->path.data, '/') + 1;
    if (g_str_has_prefix(url->path.data, "/outer/"))
        g_string_printf(body, "<iframe src=/inner/%s></iframe>", name);
    if (g_str_has_prefix(url->path.data, "/inner/"))
        g_string_printf(body, "All about %s.", name);
    return page(rig_text(rig, "%s", body->str));
}

TEST(traps, real_pages_behind_equal_frames_are_crawled_whole)
{
    g_autoptr(Rig) rig = rig_new(framed_pages, "http://a.test/");
    check_whole(rig, "delay=0", 1 + 2 * CHAIN);
}

/* Each value narrows the one before it, and every place has its own story. */
static Reply places(Rig *rig, const Url *url)
{
    static const char *const levels[] = {"land", "region", "town"};
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body, "It is known for its %s and more.",
                    rig_word(rig, g_str_hash(url->text.data)));
    size_t level = 0;
    while (level < G_N_ELEMENTS(levels) && strstr(url->text.data, levels[level]))
        level++;
    for (int i = 0; url->query.data && level < G_N_ELEMENTS(levels) && i < 10; i++)
        g_string_append_printf(body, "<a href='?%s&%s=%d'>%d</a>", url->query.data, levels[level],
                               i, i);
    return page(rig_text(rig, "%s", body->str));
}

TEST(traps, a_query_that_narrows_real_pages_down_is_crawled_whole)
{
    g_autoptr(Rig) rig = rig_new(places, "http://a.test/map?all");
    check_whole(rig, "delay=0", 1111);
}
