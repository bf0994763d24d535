#include "unit.h"
#include "wire.h"

#include "base/error.h"

#include <event2/bufferevent.h>
#include <event2/event.h>
#include <sys/resource.h>
#include <unistd.h>

#define OK "HTTP/1.1 200 OK\r\n"

static const WireReply hello = {.bytes = OK "Content-Length: 5\r\n\r\nhello"};

static Outcome *run(Wire *wire, Outcome *outcome, WireReply reply)
{
    wire_reply(wire, reply);
    wire_start(wire, outcome);
    wire_finish(wire);
    return outcome;
}

static const char *last_request(const Wire *wire)
{
    return wire->requests->pdata[wire->requests->len - 1];
}

static void assert_outcome(const Outcome *outcome, int status, Reason failure, size_t length)
{
    g_assert_cmpstr(reason_name(outcome->failure), ==, reason_name(failure));
    g_assert_cmpint(outcome->status, ==, status);
    g_assert_cmpuint(outcome->body->len, ==, length);
    g_assert_false(outcome->our_fault);
}

TEST(fetch, sends_the_target_as_it_is)
{
    g_autoptr(Wire) wire = wire_new();
    const char *target = "/a/%2e%2e/../100%/{x}|?q=a\\b&%2f?";
    const Outcome *outcome = run(wire, wire_prepare(wire, "site.test.", target), hello);
    g_autofree char *expected = g_strdup_printf(
        "GET %s HTTP/1.1\r\nHost: site.test.:%u\r\nUser-Agent: agent/1\r\n"
        "Accept-Language: *\r\nAccept: text/html,application/xhtml+xml,*/*;q=0.8\r\n"
        "Accept-Encoding: gzip, deflate, br, zstd\r\n\r\n",
        target, wire->port);
    g_assert_cmpstr(last_request(wire), ==, expected);
    g_assert_cmpstr(outcome->body->str, ==, "hello");
    g_assert_cmpint(outcome->sent, ==, 1);
}

TEST(fetch, headers_and_method_are_for_one_request)
{
    g_autoptr(Wire) wire = wire_new();
    Outcome *head = wire_prepare(wire, "site.test", "/");
    head->request.head = true;
    head->request.headers = (char *[]){"accept: a/b", "User-Agent: other", "Cookie: k=v", NULL};
    run(wire, head, (WireReply){.bytes = OK "Content-Length: 99999\r\n\r\n"});
    assert_outcome(head, 200, REASON_NONE, 0);
    g_assert_true(g_str_has_prefix(last_request(wire), "HEAD / "));
    g_assert_true(g_str_has_suffix(
        last_request(wire), "zstd\r\naccept: a/b\r\nUser-Agent: other\r\nCookie: k=v\r\n\r\n"));
    g_assert_null(strstr(last_request(wire), "Accept:"));
    g_assert_null(strstr(last_request(wire), "agent/1"));

    assert_outcome(wire_fetch(wire, hello), 200, REASON_NONE, 5);
    g_assert_null(strstr(last_request(wire), "Cookie"));
    g_assert_cmpuint(wire->accepted, ==, 1);
}

TEST(fetch, takes_literals_and_falls_back_over_addresses)
{
    g_autoptr(Wire) wire = wire_new();
    assert_outcome(run(wire, wire_prepare(wire, "127.0.0.1", "/"), hello), 200, REASON_NONE, 5);

    Outcome *second = wire_prepare(wire, "site.test", "/");
    address_parse(SPAN("127.0.0.3"), &second->request.addresses.items[0]);
    address_parse(SPAN("127.0.0.2"), &second->request.addresses.items[1]);
    second->request.addresses.count = 2;
    assert_outcome(run(wire, second, hello), 200, REASON_NONE, 5);

    if (wire->has_ipv6) {
        Outcome *literal = wire_prepare(wire, "[::1]", "/");
        address_parse(SPAN("::1"), &literal->request.addresses.items[0]);
        assert_outcome(run(wire, literal, hello), 200, REASON_NONE, 5);
        g_assert_nonnull(strstr(last_request(wire), "Host: [::1]:"));
    }
}

TEST(fetch, uses_only_the_given_addresses)
{
    g_autoptr(Wire) wire = wire_new();
    wire_fetch(wire, hello);
    Outcome *moved = wire_prepare(wire, "site.test", "/");
    Outcome *nowhere = wire_prepare(wire, "localhost", "/");
    address_parse(SPAN("127.0.0.3"), &moved->request.addresses.items[0]);
    nowhere->request.addresses.count = 0;
    wire_start(wire, moved);
    wire_start(wire, nowhere);
    wire_finish(wire);
    assert_outcome(moved, 0, REASON_CONNECT, 0);
    assert_outcome(nowhere, 0, REASON_DNS, 0);
    g_assert_cmpint(moved->sent, ==, 0);
    g_assert_cmpuint(wire->requests->len, ==, 1);
}

TEST(fetch, keeps_the_final_fields_only)
{
    g_autoptr(Wire) wire = wire_new();
    const Outcome *outcome = wire_fetch(
        wire,
        (WireReply){.bytes = "HTTP/1.1 103 Early Hints\r\nLink: <a>\r\n\r\n"
                             "HTTP/1.1 404\nA:  1 \r\n\t 2\r\nB:\r\nContent-Encoding: odd\r\n"
                             "Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n0\r\nC: 3\r\n\r\n"});
    assert_outcome(outcome, 404, REASON_NONE, 2);
    g_assert_cmpstr(outcome->fields->str, ==,
                    "A=1 2;B=;Content-Encoding=odd;Transfer-Encoding=chunked;");
}

TEST(fetch, names_each_failure)
{
    static const struct {
        WireReply reply;
        int status;
        Reason failure;
        size_t length;
    } cases[] = {
        {{"", 0, THEN_CLOSE}, 0, REASON_RESET, 0},
        {{OK "A: 1\r\n", 0, THEN_CLOSE}, 0, REASON_RESET, 0},
        {{"SSH-2.0-server\r\n", 0, THEN_CLOSE}, 0, REASON_PROTOCOL, 0},
        {{OK "A: ", 0, THEN_FLOOD}, 0, REASON_HEADERS, 0},
        {{OK "Content-Length: 9\r\n\r\nabc", 0, THEN_CLOSE}, 200, REASON_TRUNCATED, 3},
        {{OK "Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n", 0, THEN_CLOSE},
         200,
         REASON_TRUNCATED,
         1},
        {{OK "\r\nabc", 0, THEN_CLOSE}, 200, REASON_NONE, 3},
        {{OK "\r\n", 0, THEN_FLOOD}, 200, REASON_TRUNCATED, (size_t)16 << 20},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Wire) wire = wire_new();
        assert_outcome(wire_fetch(wire, cases[i].reply), cases[i].status, cases[i].failure,
                       cases[i].length);
    }
}

TEST(fetch, caps_many_short_header_lines)
{
    g_autoptr(Wire) wire = wire_new();
    g_autoptr(GString) head = g_string_new(NULL);
    while (head->len < 110000)
        g_string_append(head, "HTTP/1.1 102 Processing\r\nA: 1\r\n\r\n");
    assert_outcome(wire_fetch(wire, (WireReply){.bytes = head->str}), 0, REASON_HEADERS, 0);
}

TEST(fetch, times_out_with_or_without_a_response)
{
    g_autoptr(Wire) wire = wire_new();
    wire->options.timeout = MILLISECONDS(500);
    assert_outcome(wire_fetch(wire, (WireReply){.bytes = ""}), 0, REASON_TIMEOUT, 0);
    assert_outcome(wire_fetch(wire, (WireReply){.bytes = OK "\r\nab"}), 200, REASON_TIMEOUT, 2);
}

TEST(fetch, a_body_at_the_limit_is_whole)
{
    g_autoptr(Wire) wire = wire_new();
    for (size_t limit = 4; limit <= 5; limit++) {
        Outcome *outcome = wire_prepare(wire, "site.test", "/");
        outcome->limit = limit;
        run(wire, outcome, hello);
        assert_outcome(outcome, 200, limit == 5 ? REASON_NONE : REASON_TRUNCATED, limit);
    }
}

TEST(fetch, drains_only_a_small_declined_body)
{
    static const struct {
        WireReply reply;
        size_t connections;
    } cases[] = {
        {{OK "Content-Length: 1000\r\n\r\n", 1000, THEN_KEEP}, 1},
        {{OK "Content-Length: 1000\r\n\r\n", 10, THEN_KEEP}, 2},
        {{OK "Content-Length: 100000\r\n\r\n", 100000, THEN_KEEP}, 2},
        {{OK "\r\n", 0, THEN_FLOOD}, 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Wire) wire = wire_new();
        Outcome *declined = wire_prepare(wire, "site.test", "/");
        declined->limit = 0;
        assert_outcome(run(wire, declined, cases[i].reply), 200, REASON_NONE, 0);
        assert_outcome(wire_fetch(wire, hello), 200, REASON_NONE, 5);
        g_assert_cmpuint(wire->accepted, ==, cases[i].connections);
    }
}

TEST(fetch, asks_again_at_once_only_if_unpaced)
{
    for (int unpaced = 0; unpaced <= 1; unpaced++) {
        g_autoptr(Wire) wire = wire_new();
        wire_fetch(wire, hello);
        wire_reply(wire, (WireReply){"", 0, THEN_CLOSE});
        Outcome *outcome = wire_prepare(wire, "site.test", "/");
        outcome->request.unpaced = unpaced;
        run(wire, outcome, hello);
        g_assert_cmpint(outcome->failure, ==, unpaced ? REASON_NONE : REASON_RESET);
        g_assert_cmpint(outcome->sent, ==, 1 + unpaced);
        g_assert_cmpuint(wire->accepted, ==, 1 + unpaced);
    }
}

TEST(fetch, words_on_an_idle_connection_are_no_response)
{
    g_autoptr(Wire) wire = wire_new();
    wire_fetch(wire, (WireReply){OK "Content-Length: 200000\r\n\r\n", 200000, THEN_KEEP});
    const Span stray = SPAN("HTTP/1.1 408 Timeout\r\nContent-Length: 0\r\n\r\n");
    bufferevent_write(wire->connections->pdata[0], stray.data, stray.length);
    wire_run_for(wire, MILLISECONDS(200));
    const Outcome *outcome = wire_fetch(wire, hello);
    assert_outcome(outcome, 200, REASON_NONE, 5);
    g_assert_cmpuint(wire->requests->len, ==, 2);
}

static Outcome *start_on_new_host(Wire *wire, WireReply reply)
{
    g_autofree char *host = g_strdup_printf("h%u.test", wire->outcomes->len);
    Outcome *outcome = wire_prepare(wire, host, "/");
    wire_reply(wire, reply);
    wire_start(wire, outcome);
    return outcome;
}

TEST(fetch, bodies_far_over_the_budget_all_end)
{
    g_autoptr(Wire) wire = wire_new();
    wire->options.body_budget = 100000;
    for (int i = 0; i < 60; i++)
        start_on_new_host(wire,
                          (WireReply){OK "Content-Length: 400000\r\n\r\n", 400000, THEN_KEEP});
    wire_finish(wire);
    for (guint i = 0; i < wire->outcomes->len; i++) {
        const Outcome *outcome = wire->outcomes->pdata[i];
        assert_outcome(outcome, 200, REASON_NONE, 400000);
        g_assert_cmpuint(strspn(outcome->body->str, "x"), ==, 400000);
    }
}

TEST(fetch, stalled_large_bodies_do_not_hold_up_pages)
{
    g_autoptr(Wire) wire = wire_new();
    wire->options.body_budget = (size_t)2 << 20;
    for (int i = 0; i < 8; i++)
        start_on_new_host(wire, (WireReply){OK "\r\n", (size_t)1 << 20, THEN_KEEP});
    while (wire->requests->len < 8)
        event_base_loop(wire->base, EVLOOP_ONCE);
    wire_run_for(wire, MILLISECONDS(200));
    wire->unfinished = 0; /* they are abandoned, running or paused */
    const WireReply page = {OK "Content-Length: 100000\r\n\r\n", 100000, THEN_KEEP};
    assert_outcome(wire_fetch(wire, page), 200, REASON_NONE, 100000);
}

TEST(fetch, stays_within_its_descriptors)
{
    g_autoptr(Wire) wire = wire_new();
    wire->options.descriptors = 3;
    for (int i = 0; i < 40; i++)
        start_on_new_host(wire, hello);
    wire_finish(wire);
    for (guint i = 0; i < wire->outcomes->len; i++)
        assert_outcome(wire->outcomes->pdata[i], 200, REASON_NONE, 5);
    wire_run_for(wire, MILLISECONDS(200));
    g_assert_cmpuint(wire->connections->len, <=, 3);
}

TEST(fetch, no_descriptor_is_our_fault)
{
    g_autoptr(Wire) wire = wire_new();
    Outcome *outcome = wire_prepare(wire, "site.test", "/");
    wire_fetch(wire, (WireReply){OK "\r\n", 0, THEN_CLOSE});
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){STDERR_FILENO + 1, limit.rlim_max});
    wire_start(wire, outcome);
    wire_finish(wire);
    setrlimit(RLIMIT_NOFILE, &limit);
    g_assert_true(outcome->our_fault);
    g_assert_cmpint(outcome->sent, ==, 0);
}

TEST(fetch, a_proxy_gets_the_whole_url_and_its_password)
{
    g_autoptr(Wire) wire = wire_new();
    g_autofree char *proxy = g_strdup_printf("ann:s%%40cret@localhost:%u", wire->port);
    wire->options.proxy = proxy;
    Outcome *outcome = wire_prepare(wire, "inside.test", "/%2e/a%2f?");
    outcome->request.addresses.count = 0;
    assert_outcome(run(wire, outcome, hello), 200, REASON_NONE, 5);
    g_autofree char *line = g_strdup_printf("GET %s HTTP/1.1\r\n", outcome->url->str);
    g_assert_true(g_str_has_prefix(last_request(wire), line));
    g_assert_nonnull(strstr(last_request(wire), "Proxy-Authorization: Basic YW5uOnNAY3JldA==\r\n"));

    const WireReply refusal = {.bytes = "HTTP/1.1 407 No\r\nContent-Length: 1\r\n\r\nx"};
    assert_outcome(run(wire, wire_prepare(wire, "inside.test", "/"), refusal), 0, REASON_PROXY, 0);
    g_assert_cmpuint(wire->accepted, ==, 2);

    Outcome *tunnel = wire_prepare(wire, "site.test", "/");
    g_string_insert_c(tunnel->url, strlen("http"), 's');
    tunnel->request.url = url_view(span_of_string(tunnel->url));
    assert_outcome(run(wire, tunnel, refusal), 0, REASON_PROXY, 0);
    g_assert_true(g_str_has_prefix(last_request(wire), "CONNECT site.test:"));
    g_assert_null(strstr(tunnel->detail, "cret"));
}

TEST(fetch, bad_options_are_usage_errors_without_secrets)
{
    const FetchOptions cases[] = {
        {.proxy = "ftp://ann:secret@127.0.0.1"},
        {.proxy = "http://ann:secret/x@127.0.0.1"},
        {.proxy = "", .ca_file = "/dev/null"},
        {.proxy = "", .ca_file = "/nonexistent"},
    };
    g_autoptr(Wire) wire = wire_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(fetcher_new(wire->base, &cases[i], &(FetchCallbacks){0}, &error));
        g_assert_error(error, EV_ERROR, ERROR_USAGE);
        g_assert_null(strstr(error->message, "secret"));
    }
}
