"""The manual's limits on options, on users' files, on transfers and on a database: at each and just
past it, in capped memory and time. The others are in test_reading_limits.py and
test_finding_limits.py."""

import gzip
import re
import socket
import sqlite3
import time
from contextlib import closing

import pytest
from cluster_rig import AddressQueue

from harness import Reply, free_port, page, raw, redirect, status, text, wait_until
from harness.hub import Hub

KIB = 1 << 10
MIB = 1 << 20
at_and_past = pytest.mark.parametrize("excess", [0, 1])


def capped(memory=400 * MIB):
    return {"plain": True, "under": ["prlimit", f"--as={memory}", "--cpu=20"]}


def assert_verdict(result, excess, cause):
    assert (result.status, cause in result.stderr) == ((2, True) if excess else (0, False))


@pytest.fixture
def site(web):
    return web.site("site.test")


@pytest.fixture
def crawl(evcrawl):
    return lambda *args, status=None: evcrawl.crawl(*args, status=status, **capped())


@pytest.mark.parametrize(
    "option, edge, beyond",
    [
        ("--max-pages", 2**31 - 1, 2**31),
        ("--max-pages-per-host", 2**31 - 1, 2**31),
        ("--max-depth", 10**6, 10**6 + 1),
        ("--connections", 10**6, 10**6 + 1),
        ("--host-connections", 10**6, 10**6 + 1),
        ("--max-size", "512M", 512 * MIB + 1),
        ("--warc-size", "1K", KIB - 1),
        ("--timeout", "3650d", "3650d1s"),
        ("--max-time", "3650d", "3650d1s"),
        ("--user-agent", "x" * 16 * KIB, "x" * (16 * KIB + 1)),
        ("--exclude", "x" * 16 * KIB, "x" * (16 * KIB + 1)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_options_of_a_crawl(site, crawl, option, edge, beyond):
    assert option in crawl(site.url(), option, beyond, status=2).stderr
    crawl(site.url(), option, edge, status=0)
    assert site.pages_asked() == ["/"]


@at_and_past
def test_options_of_analyze_and_simulate(evcrawl, excess):
    for option in ("--in-exponent", "--out-exponent"):
        words = ["--pages", 50, option, 20 + excess / 100, "--db", option[2:]]
        assert_verdict(evcrawl.run("simulate", *words, status=None, **capped()), excess, "0 to 20")
    evcrawl.run("simulate", "--pages", 200)
    for option in ("--top", "--points"):
        words = ["--over-time", "--sources", 1, option, 1000 + excess]
        assert_verdict(evcrawl.run("analyze", *words, status=None, **capped()), excess, "to 1000")


@at_and_past
def test_typed_url(site, evcrawl, crawl, excess):
    seed = site.url("/#").ljust(32 * KIB + excess, "x")
    assert_verdict(crawl(seed), excess, "longer than 32768")


@at_and_past
def test_line_of_a_list(site, evcrawl, crawl, excess):
    lines = f"{site.url()} #".ljust(MIB + excess, "x") + "\r\n"
    assert_verdict(crawl("-i", evcrawl.file("list", lines)), excess, "longer than 1 MiB")


def test_a_list_that_unpacks_to_one_endless_line(evcrawl, crawl):
    bomb = gzip.compress(b"x" * MIB) * 2000
    assert "longer than 1 MiB" in crawl("-i", evcrawl.file("list", bomb), status=2).stderr


@at_and_past
def test_lines_before_the_first_url(site, evcrawl, crawl, excess):
    lines = "# no URL\n" * (19_999 + excess) + site.url()
    assert_verdict(crawl("-i", evcrawl.file("list", lines)), excess, "first 20000 lines")


@at_and_past
def test_columns_before_the_url(site, evcrawl, crawl, excess):
    row = "0," * (1023 + excess) + site.url()
    assert_verdict(crawl("-i", evcrawl.file("list", row)), excess, "holds no URL")


def cookie(name, value="v"):
    return f"site.test\tFALSE\t/\tFALSE\t0\t{name}\t{value}\n"


COOKIE_FILES = {
    "larger than 4096": lambda excess: cookie("k", "v" * (4095 + excess)),
    "more than 1000": lambda excess: "".join(cookie(n) for n in range(1000 + excess)),
    "larger than 16 MiB": lambda excess: cookie("k").ljust(16 * MIB + excess, "\n"),
}


@at_and_past
@pytest.mark.parametrize("cause", COOKIE_FILES)
def test_cookie_file(site, evcrawl, crawl, cause, excess):
    contents = COOKIE_FILES[cause](excess)
    assert_verdict(crawl(site.url(), "--cookies", evcrawl.file("jar", contents)), excess, cause)
    sent = [request.headers["cookie"].count("=") for request in site.requests[-1:]]
    assert sent == ([] if excess else [contents.count("site.test")])


POOLS = {
    "at most 1000": lambda excess: "".join(f"word{n}\n" for n in range(1000 + excess)),
    "larger than 1 MiB": lambda excess: "heron".ljust(MIB + excess, "\n"),
    "1 to 64 words": lambda excess: "word " * (64 + excess),
}


@at_and_past
@pytest.mark.parametrize("cause", POOLS)
def test_keyword_pool(site, evcrawl, cause, excess):
    evcrawl.crawl(site.url())
    words = ["search", "word", "--keywords", evcrawl.file("pool", POOLS[cause](excess))]
    assert_verdict(evcrawl.run(*words, status=None, **capped()), excess, cause)


EDGE_LISTS = {
    "longer than 1 MiB": lambda excess: "1 2".ljust(MIB + excess),
    "not closed within 1 MiB": lambda excess: 'a,b,"'.ljust(MIB - 1 + excess, "\n") + '"',
    "more than 256 fields": lambda excess: "1 " * (256 + excess),
    "the line has more than 256": lambda excess: "1," * (255 + excess) + "1",
    "longer than 8192": lambda excess: "a " + "b" * (8192 + excess),
    "a title needs": lambda excess: "Title\n" * (49 + excess) + "source,target\na,b",
}


@at_and_past
@pytest.mark.parametrize("cause", EDGE_LISTS)
def test_edge_list(evcrawl, cause, excess):
    edges = evcrawl.file("edges", EDGE_LISTS[cause](excess))
    assert_verdict(evcrawl.run("analyze", "--edges", edges, status=None, **capped()), excess, cause)
    assert excess or evcrawl.db.value("SELECT count(*) FROM links") == 1


@at_and_past
def test_response_headers(site, evcrawl, crawl, excess):
    start = b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n" + (b"X: ".ljust(998, b"x") + b"\r\n") * 100
    site.routes["/"] = raw((start + b"Y: ").ljust(100 * KIB - 4 + excess, b"y") + b"\r\n\r\n")
    crawl(site.url())
    assert evcrawl.db.outcome(site.url()) == (("failed", "headers") if excess else ("fetched", 200))


@at_and_past
def test_the_largest_page(site, evcrawl, excess):
    link = b"<a href=/last>"
    last = b"-->".ljust(MIB - len(link)) + link + b" " * excess
    pieces = [b"<!--".ljust(MIB), b" " * MIB, last]
    first, middle, end = (gzip.compress(piece) for piece in pieces)
    site.routes["/"] = Reply(first + middle * 510 + end, headers={"Content-Encoding": "gzip"})
    evcrawl.crawl(site.url(), "--max-size", "512M", **capped(2500 * MIB))
    assert evcrawl.db.outcome(site.url()) == ("fetched", "truncated" if excess else 200)
    assert site.pages_asked() == ["/", "/last"]


@at_and_past
def test_redirects_of_robots_txt(site, crawl, excess):
    hops = ["/robots.txt", *(f"/{n}" for n in range(10 + excess))]
    site.routes.update({here: redirect(there) for here, there in zip(hops, hops[1:])})
    site.routes.update({hops[-1]: text("User-agent: *\nDisallow: /no"), "/": page("/no")})
    crawl(site.url(), status=0)
    assert ("/no" in site.asked()) == bool(excess)


def sitemap_index(*urls):
    entries = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return Reply(f"<sitemapindex>{entries}</sitemapindex>", type="application/xml")


@at_and_past
def test_nesting_of_sitemaps(site, crawl, excess):
    maps = [f"/map{n}" for n in range(1 + 5 + excess)]
    site.routes.update({a: sitemap_index(site.url(b)) for a, b in zip(maps, maps[1:])})
    site.routes[maps[-1]] = text(site.url("/listed"))
    crawl(site.url(), "--sitemap", site.url(maps[0]), status=0)
    assert ("/listed" in site.asked()) != bool(excess)


@at_and_past
def test_the_wait_that_sets_a_host_aside(site, evcrawl, crawl, excess):
    """What is left of the wait is judged after the first pause of a retry, so a little later."""
    busy = status(429, {"Retry-After": "130" if excess else "120"})
    site.routes.update({"/": page("/a"), "/a": busy})
    result = crawl(site.url(), "--max-time", "1m" if excess else "3s", status=0)
    assert ("set aside" in result.stderr) == bool(excess) and "/a" in site.asked()


@at_and_past
def test_indexes_that_list_only_empty_sitemaps(site, evcrawl, crawl, excess):
    """The indexes, which list no page themselves, are the first two of the 500."""
    empty = [f"/empty{n}" for n in range(497 + excess)]
    site.routes.update({path: Reply("<urlset/>", type="application/xml") for path in empty})
    site.routes["/index"] = sitemap_index(*(site.url(path) for path in [*empty, "/last"]))
    site.routes["/last"] = text(site.url("/listed"))
    site.routes["/top"] = sitemap_index(site.url("/index"))
    crawl(site.url(), "--sitemap", site.url("/top"), status=0)
    assert ("/listed" in site.asked()) != bool(excess)


def test_connecting(evcrawl):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        began = time.monotonic()
        url = f"https://127.0.0.1:{server.getsockname()[1]}/"
        running = evcrawl.start_crawl(url, "--timeout", "1h", **capped())
        with server.accept()[0] as client:
            client.settimeout(40)
            while client.recv(4096):
                pass
    assert time.monotonic() - began >= 20 and running.is_alive()


@at_and_past
def test_urls_of_a_database(site, evcrawl, crawl, excess):
    """One row with a high number stands in for the 268 million before it."""
    site.routes.update({"/": page("/a"), "/a": page("/b")})
    crawl(site.url(), "--max-depth", 0, status=0)
    with closing(sqlite3.connect(evcrawl.db.path)) as database, database:
        database.execute("UPDATE url SET id = ? WHERE url LIKE '%/a'", [2**28 - 2 + excess])
    result = crawl("--max-depth", 5, status=excess)
    assert ("268 million" in result.stderr) == bool(excess)
    assert (site.url("/b") in evcrawl.db.urls()) != bool(excess)


def export_sitemap(evcrawl, urls):
    """The text of each file that holds URLs."""
    edges = "".join(f"{url} {urls[0]}\n" for url in urls)
    evcrawl.run("analyze", "--edges", "-", "--sources", 1, input=edges, plain=True)
    with closing(sqlite3.connect(evcrawl.db.path)) as database, database:
        database.execute("UPDATE response SET content_type = 'text/html'")
    evcrawl.run("export", "--format", "sitemap", "-o", "map.xml", **capped())
    files = [path.read_text() for path in sorted(evcrawl.folder.glob("map*.xml"))]
    return [file for file in files if "<urlset" in file]


def test_length_of_a_url_in_an_exported_sitemap(evcrawl):
    urls = ["http://a.test/".ljust(length, "x") for length in (2047, 2048)]
    (file,) = export_sitemap(evcrawl, urls)
    assert re.findall("<loc>(.*?)</loc>", file) == urls[:1]


@at_and_past
def test_urls_of_an_exported_sitemap(evcrawl, excess):
    files = export_sitemap(evcrawl, [f"http://a.test/{n}" for n in range(50_000 + excess)])
    assert [file.count("<loc>") for file in files] == [50_000, 1][: 1 + excess]


def test_size_of_an_exported_sitemap(evcrawl):
    """Each & takes five bytes there."""
    files = export_sitemap(evcrawl, [f"http://a.test/{n}?{'&' * 2000}" for n in range(5400)])
    assert 50 * MIB - 20 * KIB < len(files[0]) <= 50 * MIB
    assert sum(file.count("<loc>") for file in files) == 5400


@pytest.fixture
def hub():
    with closing(Hub()) as server:
        yield server


@pytest.fixture
def subscribe(site, evcrawl, hub):
    """Crawls the site, and returns a recrawl that has called the hub."""

    def start(*args, more_topics=0):
        evcrawl.crawl(site.url(), *args, **capped())
        with closing(sqlite3.connect(evcrawl.db.path)) as database, database:
            rows = [(hub.url(), site.url(f"/{n}")) for n in range(more_topics)]
            database.executemany("INSERT INTO websub_topic (hub, topic) VALUES (?, ?)", rows)
        place = f"127.0.0.1:{free_port()}"
        words = ["--websub", f"http://{place}/push", "--listen", place]
        running = evcrawl.start("recrawl", *words, **capped())
        running.wait_until(lambda: hub.requests, "a call to the hub")
        return running

    return start


def test_challenge_of_a_hub(site, hub, subscribe):
    site.routes["/"] = page(head=f'<link rel=hub href="{hub.url()}">')
    subscribe()
    assert hub.requests[0].verify(challenge="x" * 1025) == (400, b"")
    assert hub.requests[0].verify(challenge="x" * 1024) == (200, b"x" * 1024)


@at_and_past
def test_topics(site, hub, subscribe, excess):
    site.routes["/"] = page(head=f'<link rel=hub href="{hub.url()}">')
    said = subscribe(more_topics=9999 + excess).stop().stderr
    assert ("more than 10000 topics" in said) == bool(excess)


def test_redirects_of_a_hub(site, hub, subscribe):
    site.routes["/"] = page(head=f'<link rel=hub href="{hub.url("/")}">')
    hub.answer = lambda request: (307, {"Location": request.path + "x"})
    running = subscribe()
    running.wait_until(lambda: "307" in running.stderr, "the report of the trouble")
    assert [request.path for request in hub.requests] == ["/", "/x", "/xx", "/xxx"]


@at_and_past
@pytest.mark.parametrize("limit", ["entries", "bytes"])
def test_feed(site, evcrawl, hub, subscribe, limit, excess):
    count = 1000 + (excess if limit == "entries" else 0)
    entries = "".join(f'<entry><link href="/skip/{n}"/></entry>' for n in range(count))
    feed = f'<feed><link rel="hub" href="{hub.url()}"/>{entries}</feed>'
    size = 2 * MIB + excess if limit == "bytes" else 0
    site.routes["/"] = Reply(feed.ljust(size), type="application/atom+xml")
    subscribe("--exclude", "/skip/").stop()
    assert evcrawl.db.outcome(site.url()) == ("fetched", "truncated" if excess else 200)
    assert len(evcrawl.db.urls("url LIKE '%/skip/%'")) == 1000


@at_and_past
def test_name_of_a_cluster(site, redis, crawl, excess):
    result = crawl(site.url(), "--cluster", redis.url("n" * (64 + excess)))
    assert_verdict(result, excess, "64 ")


def test_nodes_of_a_cluster(web, redis, evcrawl):
    gate = AddressQueue(web)
    gate.is_open = False
    words = [gate.url, "--cluster", redis.url("full"), "--timeout", "1h"]
    nodes = [evcrawl.start_crawl(*words, "--db", f"{n}.db", **capped()) for n in range(65)]

    def ended():
        return [node for node in nodes if not node.is_alive()]

    wait_until(ended, "a refusal")
    (refused,) = ended()
    assert "it has 64 nodes" in refused.wait(None).stderr
