"""What is fetched: scope, patterns, limits and depth."""

import asyncio
import random
import signal

import networkx
import pytest
from hard_sites import words

from harness import hang, page, redirect

# Each name stands for a link from the seed, http://site.test/docs/start.
IN_SCOPE = {
    "prefix": {"inside", "www"},
    "host": {"inside", "www", "outside", "lookalike path"},
    "domain": {"inside", "www", "outside", "lookalike path", "subdomain", "port"},
    "any": {"inside", "www", "outside", "lookalike path", "subdomain", "port", "suffix", "other"},
}


@pytest.mark.parametrize("scope", IN_SCOPE)
def test_scopes(web, evcrawl, scope):
    site = web.site("site.test")
    links = {
        "inside": site.url("/docs/deep/er"),
        "outside": site.url("/blog"),
        "lookalike path": site.url("/docs-old"),
        "www": web.site("www.site.test").url("/docs/w"),
        "subdomain": web.site("shop.site.test").url("/docs/"),
        "port": web.site("site.test", port=web.new_port()).url("/docs/"),
        "suffix": web.site("notsite.test").url("/docs/"),
        "other": web.site("site.test.other.test").url("/docs/"),
    }
    site.routes["/docs/start"] = page(*links.values())
    evcrawl.crawl(site.url("/docs/start"), *([] if scope == "host" else ["--scope", scope]))
    outcomes = {name: evcrawl.db.outcome(url) for name, url in links.items()}
    assert outcomes == {
        name: ("fetched", 200) if name in IN_SCOPE[scope] else ("skipped", "scope")
        for name in links
    }


def test_a_host_is_in_scope_over_http_and_https(web, evcrawl, authority):
    secure = web.site("site.test", tls=True)
    web.site("www.site.test", {"/": page("https://site.test/a")})
    evcrawl.crawl("http://www.site.test/", "--proxy", web.proxy, "--cacert", authority.certificate)
    assert secure.pages_asked() == ["/a"]


def test_a_public_suffix_is_not_one_domain(web, evcrawl):
    neighbour, own = web.site("bob.github.io"), web.site("docs.ann.github.io")
    site = web.site("ann.github.io", {"/": page(neighbour.url(), own.url())})
    evcrawl.crawl(site.url(), "--scope", "domain")
    assert (neighbour.asked(), own.pages_asked()) == ([], ["/"])


def test_a_host_out_of_scope_is_not_even_looked_up(web, dns, evcrawl):
    evcrawl.crawl(web.site("site.test", {"/": page("http://other.test/")}).url())
    assert {query.name for query in dns.queries} == {"site.test"}


def test_a_wider_scope_on_resume_releases_what_was_outside(web, evcrawl):
    shop = web.site("shop.site.test")
    evcrawl.crawl(web.site("site.test", {"/": page(shop.url())}).url())
    evcrawl.crawl("--scope", "domain")
    assert shop.pages_asked() == ["/"]


def test_include_and_exclude(web, evcrawl):
    wanted = ["/docs/a", "/v12/b"]
    unwanted = ["/blog", "/docs/a.PDF", "/docs/x?print", "/vx/b"]
    site = web.site("site.test", {"/": page(*wanted, *unwanted)})
    includes = ["--include", "/docs/", "--include", r"/v\d+/"]
    evcrawl.crawl(site.url(), *includes, "--exclude", r"(?i)\.pdf$", "--exclude", r"\?print")
    assert site.pages_asked() == ["/", *wanted]
    assert evcrawl.db.urls("state = 'skipped' AND reason = 'exclude'") == site.urls(*unwanted)


def test_a_pattern_that_backtracks_without_end_hangs_nothing(web, evcrawl):
    site = web.site("site.test", {"/": page("/" + "a" * 200 + "b", "/ok")})
    evcrawl.crawl(site.url(), "--exclude", "/(a+)+$")
    assert "/ok" in site.asked()


def wide_site(web, host):
    return web.site(host, lambda request: page(*(f"/{n}" for n in range(20)), body=request.target))


def test_max_pages_is_exact_with_transfers_in_parallel(web, evcrawl):
    sites = [wide_site(web, f"h{n}.test") for n in range(4)]
    options = ["--max-pages", 10, "--host-connections", 8]
    result = evcrawl.crawl(*(site.url() for site in sites), *options)
    assert sum(len(site.pages_asked()) for site in sites) == 10
    assert len(evcrawl.db.urls("state = 'fetched'")) == 10
    assert "--max-pages" in result.stderr


def test_max_pages_per_host(web, evcrawl):
    sites = [wide_site(web, f"h{n}.test") for n in range(3)]
    options = ["--max-pages-per-host", 5, "--host-connections", 8]
    result = evcrawl.crawl(*(site.url() for site in sites), *options)
    assert [len(site.pages_asked()) for site in sites] == [5, 5, 5]
    assert len(evcrawl.db.urls("state = 'skipped' AND reason = 'budget'")) == 3 * 16
    assert "--max-pages-per-host" in result.stderr


def test_max_depth_does_not_count_redirects(web, evcrawl):
    site = web.site("site.test", {"/": page("/1"), "/1": redirect("/one"), "/one": page("/2")})
    result = evcrawl.crawl(site.url(), "--max-depth", 1)
    assert site.pages_asked() == ["/", "/1", "/one"]
    assert evcrawl.db.outcome(site.url("/2")) == ("skipped", "depth")
    assert "--max-depth" in result.stderr


def test_max_time_ends_even_a_stuck_transfer(web, evcrawl):
    site = web.site("site.test", {"/": page("/stuck"), "/stuck": hang()})
    result = evcrawl.crawl(site.url(), "--max-time", "3s", "--timeout", "1h")
    assert evcrawl.db.page(site.url("/stuck")).state == "queued"
    assert "--max-time" in result.stderr


def test_a_short_path_found_late_corrects_depths_and_releases_pages(web, evcrawl):
    chain = {f"/{n}": page(f"/{n + 1}") for n in range(9)}
    site = web.site("site.test", chain)
    late = web.site("late.test", {"/": page(site.url("/3"), delay=1.5)})
    evcrawl.crawl(site.url("/0"), late.url(), "--max-depth", 4)
    depths = [evcrawl.db.page(site.url(f"/{n}")).depth for n in range(8)]
    assert depths == [0, 1, 2, 1, 2, 3, 4, 5]
    assert site.pages_asked() == [f"/{n}" for n in range(7)]


@pytest.mark.parametrize("strategy", ["bfs", "dfs", "indegree", "random", "opic"])
def test_every_strategy_finds_every_page_at_its_exact_depth(web, evcrawl, strategy):
    rng = random.Random(7)
    graph = {n: rng.sample(range(300), 2) for n in range(300)}
    routes = {f"/{n}": page(*(f"/{m}" for m in graph[n]), body=words(n)) for n in graph}
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url("/0"), "--strategy", strategy, "--host-connections", 4)

    depths, queue = {0: 0}, [0]
    for n in queue:
        for target in graph[n]:
            if target not in depths:
                depths[target] = depths[n] + 1
                queue.append(target)
    found = evcrawl.db.query("SELECT url, depth FROM pages WHERE status = 200")
    assert dict(found) == {site.url(f"/{n}"): depth for n, depth in depths.items()}
    assert len(site.pages_asked()) == len(depths)


def random_links(request):
    rng = random.Random(request.path)
    links = [f"/{rng.randrange(20_000)}" for _ in range(60)]
    return page(*links, body=words(rng.getrandbits(40)))


@pytest.mark.parametrize("strategy", ["dfs", "random"])
def test_depths_are_exact_when_the_time_runs_out(web, evcrawl, strategy):
    seed = web.site("site.test", random_links).url("/0")
    evcrawl.crawl(seed, "--strategy", strategy, "--host-connections", 8, "--max-time", 2)
    graph = networkx.DiGraph(evcrawl.db.query("SELECT source, target FROM links"))
    found = dict(evcrawl.db.query("SELECT url, depth FROM pages"))
    assert found == networkx.single_source_shortest_path_length(graph, seed)


def test_depths_are_exact_after_a_signal(web, evcrawl):
    outside = [f"http://other.test/{n}" for n in range(100)]
    chain = {f"/{n}": page(f"/{n + 1}", *outside, body=words(n)) for n in range(300)}
    chain_is_done = asyncio.Event()

    async def shortcut(_request):
        await chain_is_done.wait()
        return page(site.url("/3"), "/stuck")

    site = web.site("site.test", chain, default=lambda _request: chain_is_done.set() or page())
    late = web.site("late.test", {"/": shortcut, "/stuck": hang()})
    running = evcrawl.start_crawl(site.url("/0"), late.url(), "--strategy", "dfs", plain=True)
    running.wait_until(lambda: "/stuck" in late.pages_asked())
    running.process.send_signal(signal.SIGINT)
    running.wait(130)
    assert evcrawl.db.page(site.url("/299")).depth == 297


def test_a_followed_link_releases_a_page_first_seen_as_nofollow(web, evcrawl):
    home = '<a href="/x" rel="nofollow">x</a><a href="/a">a</a>'
    site = web.site("site.test", {"/": home, "/a": page("/x")})
    evcrawl.crawl(site.url())
    assert site.pages_asked() == ["/", "/a", "/x"]


def test_prefixes_of_any_depth_and_beside_their_neighbours(web, evcrawl):
    deep = "/" + "".join(f"d{n}/" for n in range(40))
    seeds = [deep, "/a/", "/a/b/c/", "/docs", "/docs-old/x/"]
    inside = [deep + "in", "/a/c", "/a/b/d", "/docs/in", "/docs-old/x/in"]
    outside = [deep[:-4] + "out", "/b", "/docs2", "/docs-old/y", "/docs.html", "/"]
    site = web.site("site.test", {deep: page(*inside, *outside)})
    evcrawl.crawl(*map(site.url, seeds), "--scope", "prefix")
    assert sorted(site.pages_asked()) == sorted(seeds + inside)
