/* What a tab hears from Chromium, which a page may have taken over. The input is DevTools messages,
 * one a line. They come once the tab has been opened and has asked for its document. */
#include "fuzz.h"

#include "crawl/features.h"
#include "crawl/pipeline/state.h"
#include "crawl/read_ahead.h"
#include "run/render/tab.h"

#include <sys/socket.h>
#include <unistd.h>

#define SITE "http://127.0.0.1"
#define SECRET "X-Secret: hush"

/* The replies that open a tab, by the ids of its commands. */
static const char opening[] = "{\"id\":1,\"result\":{\"browserContextId\":\"c\"}}\n"
                              "{\"id\":2,\"result\":{\"targetId\":\"t\"}}\n"
                              "{\"id\":3,\"result\":{\"sessionId\":\"s\"}}\n"
                              "{\"id\":7,\"result\":{}}\n";

typedef struct {
    Crawl *crawl;
    Rendering *rendering;
    struct event_base *base;
    DevTools *devtools;
    Tab *tab;
    int browser_end;
    GString *commands;
} Scene;

/* Each input's transaction is rolled back. */
static Crawl *start_crawl(void)
{
    static CrawlSetup setup;
    if (setup.db) {
        db_script(setup.db, "ROLLBACK");
        return features_start_crawl(&(FeatureSetup){.core = setup}, clock_now()).crawl;
    }
    static TypedUrl seed = {.url = SITE "/"};
    g_autoptr(GPtrArray) list = setting_list_new();
    setting_list_add(list, "render", "always");
    setting_list_add(list, "delay", "0");
    setting_list_add(list, "max-depth", "0");
    setting_list_add(list, "header", SECRET);
    GPtrArray *seeds = g_ptr_array_new();
    g_ptr_array_add(seeds, &seed);
    setup = (CrawlSetup){.db = db_open(":memory:", DB_CREATE, NULL),
                         .settings = settings_new(list, NULL),
                         .typed_seeds = seeds,
                         .cookies = cookie_jar_new()};
    return features_start_crawl(&(FeatureSetup){.core = setup}, clock_now()).crawl;
}

static void check_request(const Request *request)
{
    const bool is_at_site = span_equal(request->url.origin, SPAN(SITE));
    fuzz_assert_canonical(request->url.text);
    g_assert_false(span_has_prefix(request->url.path, SPAN("/no")));
    for (size_t i = 0; i < request->addresses.count; i++)
        g_assert_true(
            is_at_site || !address_is_private(&request->addresses.items[i]) ||
            (span_equal(request->url.host, SPAN("127.0.0.1")) && request->url.port == 80));
    for (char **line = request->headers; line && *line; line++) {
        g_assert_true(g_regex_match_simple("^(?!host:|cookie:)[!-9;-~]+: [^\r\n]*\\z", *line,
                                           G_REGEX_CASELESS | G_REGEX_RAW, 0));
        g_assert_true(!g_str_equal(*line, SECRET) || (is_at_site && !request->form));
    }
}

/* Every server forbids /no, and has the same page everywhere else. */
static void serve_requests(Crawl *crawl)
{
    static const char robots[128 + RESPONSE_PADDING] = "User-agent: *\nDisallow: /no";
    static const char page[128 + RESPONSE_PADDING] = "<title>t</title><a href=/a></a><script>";
    const HeaderField type = {SPAN("Content-Type"), SPAN("text/html")};
    crawl_work(crawl, clock_now());
    for (const Request *request; (request = crawl_next(crawl, clock_now()));) {
        check_request(request);
        const bool is_robots = span_equal(request->url.path, SPAN("/robots.txt"));
        const Response response = {.status = 200,
                                   .fields = &type,
                                   .field_count = 1,
                                   .body = span_of(is_robots ? robots : page)};
        crawl_sent(crawl, clock_now(), request);
        crawl_finish(crawl, clock_now(), request, &response);
        crawl_work(crawl, clock_now());
    }
}

static void on_message(const json_t *message, void *user)
{
    const Scene *scene = user;
    tab_handle(scene->tab, message);
}

static void take_turn(Scene *scene)
{
    event_base_loop(scene->base, EVLOOP_NONBLOCK);
    serve_requests(scene->crawl);
    char bytes[16384];
    for (ssize_t length;
         (length = recv(scene->browser_end, bytes, sizeof bytes, MSG_DONTWAIT)) > 0;)
        g_string_append_len(scene->commands, bytes, length);
}

static void say(Scene *scene, Span lines)
{
    while (lines.length > 0) {
        const Span line = fuzz_take_line(&lines);
        send(scene->browser_end, line.data, line.length, MSG_DONTWAIT);
        send(scene->browser_end, "", 1, MSG_DONTWAIT);
        take_turn(scene);
    }
    take_turn(scene);
}

static void check_commands(Span commands)
{
    for (Span text = span_cut(&commands, '\0'); commands.data; text = span_cut(&commands, '\0')) {
        json_auto_t *command = json_loadb(text.data, text.length, 0, NULL);
        const char *method = devtools_text(command, "method");
        g_assert_true(json_object_get(command, "params") || g_str_has_suffix(method, ".enable") ||
                      g_str_equal(method, "Target.createBrowserContext"));
        g_assert_false(g_str_has_prefix(method, "Fetch.continue"));
    }
}

/* However the page has ended, it is recorded once. */
static void check_ending(Scene *scene)
{
    RenderTask *task = tab_free(scene->tab);
    if (task)
        rendering_finish(scene->rendering, task, &(RenderResult){.problem = "it was left"});
    Response response;
    const Request *request = rendering_take_finished(scene->rendering, &response);
    g_assert_false(rendering_has_finished(scene->rendering));
    crawl_read_ahead(scene->crawl, request, &response);
    rendering_record(scene->rendering, clock_now(), request, &response);
}

void fuzz_one(Span input)
{
    Scene scene = {.crawl = start_crawl(), .base = event_base_new(), .commands = g_string_new("")};
    int ends[2];
    g_assert_true(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    scene.browser_end = ends[1];
    scene.rendering = rendering_attach(scene.crawl);
    scene.devtools = devtools_new(scene.base, ends[0], 1 << 20, on_message, &scene);
    scene.tab = tab_new(scene.devtools, scene.rendering, scene.crawl->settings);
    serve_requests(scene.crawl);
    tab_render(scene.tab, rendering_next(scene.rendering));

    say(&scene, span_of(opening));
    say(&scene, input);
    check_commands(span_of_string(scene.commands));
    check_ending(&scene);
    g_assert_true(db_check(scene.crawl->db, NULL));

    devtools_free(scene.devtools);
    close(scene.browser_end);
    event_base_free(scene.base);
    g_string_free(scene.commands, TRUE);
    crawl_free(scene.crawl);
}
