#include "unit.h"

#include "net/no_proxy.h"

TEST(no_proxy, matches_domains_addresses_and_ranges)
{
    static const struct {
        const char *list;
        const char *host;
        bool matches;
    } cases[] = {
        {"*", "a.test", true},
        {"", "a.test", false},
        {"b.test, A.test", "a.test", true},
        {"a.test", "www.a.test.", true},
        {".a.test", "a.test", true},
        {"*.a.test", "b.a.test", true},
        {"a.test", "data.test", false},
        {"0.0.1", "127.0.0.1", false},
        {"127.0.0.1", "127.0.0.1", true},
        {"127.0.0.1", "127.0.0.2", false},
        {"172.16.0.0/12", "172.31.9.9", true},
        {"172.16.0.0/12", "172.32.0.0", false},
        {"0.0.0.0/0", "[::1]", false},
        {"::1", "[::1]", true},
        {"fd00::/8", "[fd12::1]", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(NoProxy) no_proxy = no_proxy_new(cases[i].list);
        if (no_proxy_matches(no_proxy, span_of(cases[i].host)) != cases[i].matches)
            g_error("no_proxy=%s is wrong about %s", cases[i].list, cases[i].host);
    }
}
