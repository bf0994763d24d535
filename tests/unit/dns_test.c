/* The resolver against a server on its own loop, which answers by a name's first label. */
#include "unit.h"

#include "base/error.h"
#include "net/dns.h"
#include "net/hosts_file.h"

#include <arpa/nameser.h>
#include <event2/event.h>
#include <netinet/in.h>
#include <unistd.h>

enum {
    QUESTION_TAIL = 4,
    FLAGS_AT = 2,
    CODE_AT = 3,
    ANSWER_COUNT_AT = 7,
    ADDITIONAL_COUNT_AT = 11
};

typedef struct {
    struct event_base *base;
    int fd;
    struct event *readable;
    char *server;
    Resolver *resolver;
    size_t questions;
    GHashTable *results; /* name to Resolution */
} Names;

static void add_record(GByteArray *packet, uint8_t type, uint8_t ttl, Span data)
{
    const uint8_t head[] = {0xc0, NS_HFIXEDSZ, 0, type, 0, ns_c_in, 0, 0, 0, ttl, 0, data.length};
    g_byte_array_append(packet, head, sizeof head);
    g_byte_array_append(packet, (const uint8_t *)data.data, data.length);
    packet->data[ANSWER_COUNT_AT]++;
}

/* False for no answer at all. */
static bool fill_answer(GByteArray *packet, const char *label, bool v4)
{
    if (g_str_equal(label, "silent") || (g_str_equal(label, "mute6") && !v4))
        return false;
    if (g_str_equal(label, "gone") || (g_str_equal(label, "deny6") && !v4))
        packet->data[CODE_AT] = ns_r_nxdomain;
    else if (g_str_equal(label, "broken"))
        packet->data[CODE_AT] = ns_r_servfail;
    else if (g_str_equal(label, "empty"))
        return true;
    else if (!v4)
        add_record(packet, ns_t_aaaa, 50, SPAN("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1"));
    else
        for (char last = 5; last > 0; last--)
            add_record(packet, ns_t_a, 60 + last, (Span){(char[]){127, 0, 0, last}, 4});
    return true;
}

static void on_question(evutil_socket_t fd, short events G_GNUC_UNUSED, void *user)
{
    Names *names = user;
    uint8_t query[NS_PACKETSZ];
    struct sockaddr_in client;
    socklen_t size = sizeof client;
    while (recvfrom(fd, query, sizeof query, 0, (struct sockaddr *)&client, &size) > 0) {
        names->questions++;
        /* The answer leaves out what follows the question: newer c-ares adds an EDNS record. */
        const size_t length = NS_HFIXEDSZ + strlen((char *)query + NS_HFIXEDSZ) + 1 + QUESTION_TAIL;
        query[ADDITIONAL_COUNT_AT] = 0;
        g_autofree char *label = g_strndup((char *)query + NS_HFIXEDSZ + 1, query[NS_HFIXEDSZ]);
        g_autoptr(GByteArray) packet = g_byte_array_append(g_byte_array_new(), query, length);
        packet->data[FLAGS_AT] |= 0x80;
        if (fill_answer(packet, label, query[length - QUESTION_TAIL + 1] == ns_t_a))
            sendto(fd, packet->data, packet->len, 0, (struct sockaddr *)&client, size);
    }
}

static void on_resolved(const char *name, const Resolution *resolution, void *user)
{
    const Names *names = user;
    g_assert_true(g_hash_table_insert(names->results, g_strdup(name),
                                      g_memdup2(resolution, sizeof *resolution)));
}

static Names *names_new(void)
{
    Names *names = g_new0(Names, 1);
    names->base = event_base_new();
    names->fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    struct sockaddr_in where = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof where;
    g_assert_no_errno(bind(names->fd, (struct sockaddr *)&where, size));
    g_assert_no_errno(getsockname(names->fd, (struct sockaddr *)&where, &size));
    names->readable = event_new(names->base, names->fd, EV_READ | EV_PERSIST, on_question, names);
    event_add(names->readable, NULL);
    names->server = g_strdup_printf("127.0.0.1:%u", ntohs(where.sin_port));
    names->resolver = resolver_new(names->base, names->server, on_resolved, names, NULL);
    names->results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return names;
}

static void names_free(Names *names)
{
    resolver_free(names->resolver);
    event_free(names->readable);
    close(names->fd);
    event_base_free(names->base);
    g_hash_table_unref(names->results);
    g_free(names->server);
    g_free(names);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)

static const Resolution *resolve(Names *names, const char *name)
{
    resolver_start(names->resolver, name);
    g_assert_false(g_hash_table_contains(names->results, name));
    while (!g_hash_table_contains(names->results, name))
        event_base_loop(names->base, EVLOOP_ONCE);
    return g_hash_table_lookup(names->results, name);
}

static void assert_addresses(const AddressList *list, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < list->count; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", address_text(&list->items[i]).text);
    g_assert_cmpstr(text->str, ==, expected);
}

TEST(dns, keeps_both_families_in_order_with_the_least_ttl)
{
    g_autoptr(Names) names = names_new();
    const Resolution *both = resolve(names, "both.test.");
    assert_addresses(&both->addresses, "127.0.0.1 127.0.0.2 127.0.0.3 ::1");
    g_assert_cmpint(both->ttl, ==, SECONDS(50));
}

TEST(dns, a_bad_aaaa_does_not_lose_the_a)
{
    g_autoptr(Names) names = names_new();
    const char *all = "127.0.0.1 127.0.0.2 127.0.0.3 127.0.0.4";
    assert_addresses(&resolve(names, "mute6.test")->addresses, all);
    assert_addresses(&resolve(names, "deny6.test")->addresses, all);
}

TEST(dns, tells_a_missing_name_from_a_failure)
{
    g_autoptr(Names) names = names_new();
    g_assert_true(resolve(names, "gone")->no_such_name);
    g_assert_cmpuint(names->questions, ==, 2);
    g_assert_true(resolve(names, "empty.test")->no_such_name);
    g_assert_true(resolve(names, "a..test")->no_such_name);
    const Resolution *broken = resolve(names, "broken.test");
    g_assert_false(broken->no_such_name);
    assert_addresses(&broken->addresses, "");
}

TEST(dns, special_names_reach_no_server)
{
    g_autoptr(Names) names = names_new();
    assert_addresses(&resolve(names, "app.localhost.")->addresses, "127.0.0.1 ::1");
    assert_addresses(&resolve(names, "[::1]")->addresses, "::1");
    g_assert_true(resolve(names, "hidden.onion")->no_such_name);
    g_assert_cmpuint(names->questions, ==, 0);
}

TEST(dns, silent_names_do_not_hold_up_the_rest)
{
    g_autoptr(Names) names = names_new();
    for (int i = 0; i < 1150; i++) {
        g_autofree char *name = g_strdup_printf("%s.%d.test", i < 150 ? "silent" : "both", i);
        resolver_start(names->resolver, name);
    }
    while (g_hash_table_size(names->results) < 1000)
        event_base_loop(names->base, EVLOOP_ONCE);
    g_assert_false(g_hash_table_contains(names->results, "silent.0.test"));
}

TEST(dns, a_bad_server_is_a_usage_error)
{
    g_autoptr(Names) names = names_new();
    const char *const servers[] = {"", "dns.test", "127.0.0.1:", "127.0.0.1:0", "[::1]:65536"};
    for (size_t i = 0; i < G_N_ELEMENTS(servers); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(resolver_new(names->base, servers[i], on_resolved, names, &error));
        g_assert_error(error, EV_ERROR, ERROR_USAGE);
    }
}

TEST(dns, reads_a_hosts_file)
{
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    g_assert_true(g_file_set_contents(
        path, "# 127.0.0.9 a\n::1\tA b.\r\n\nnonsense c\n 127.0.0.2 a # d\n127.0.0.3", -1, NULL));
    g_autoptr(HostsFile) hosts = hosts_file_read(path);
    unlink(path);
    assert_addresses(hosts_file_find(hosts, "a"), "127.0.0.2 ::1");
    assert_addresses(hosts_file_find(hosts, "b"), "::1");
    g_assert_null(hosts_file_find(hosts, "c"));
    g_assert_null(hosts_file_find(hosts, "d"));
}
