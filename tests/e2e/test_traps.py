"""Endless sites end by themselves, and real content is never the price."""

import hashlib
import itertools
from contextlib import closing

import pytest
from hard_sites import ROBOTS, TRAPS, words

from harness import Evcrawl, Reply, page, released

TRAP_BUDGET = 1000


def tree(size, prefix="/doc/"):
    """Real pages, two children each: seven levels hold 100."""
    return {
        f"{prefix}{n}": page(
            *(f"{prefix}{child}" for child in (2 * n, 2 * n + 1) if child <= size), body=words(n)
        )
        for n in range(1, size + 1)
    }


def blog(length):
    routes = {}
    for n in range(1, length + 1):
        article = "/article/" + words(n).replace(" ", "-")
        following = [f"/blog?page={n + 1}"] if n < length else []
        routes[f"/blog?page={n}"] = page(article, *following, body=f"Page {n}")
        routes[article] = page(body=words(n))
    return routes


@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_is_cut_and_its_neighbours_are_whole(web, evcrawl, name):
    trap = TRAPS[name]
    real = {**blog(60), "/img/img/img/x.html": page(body="Real.")}
    home = page(trap.entry, "/blog?page=1", "/img/img/img/x.html")
    site = web.site("site.test", {"/": home, "/robots.txt": ROBOTS, **real}, default=trap.route)
    result = evcrawl.crawl(site.url(), "--max-pages", 2 * TRAP_BUDGET)
    assert set(real) <= set(site.asked())
    assert len(site.asked()) - len(site.routes) <= TRAP_BUDGET
    assert evcrawl.db.urls("state = 'queued'") == set()
    reasons = evcrawl.db.column(
        "SELECT DISTINCT reason FROM pages WHERE state = 'skipped' AND reason != 'robots'"
    )
    assert reasons and set(reasons) <= {"trap", "sampled", "long-url"}
    assert all(reason in result.stderr for reason in reasons)


def test_facets_do_not_use_up_the_page_budget(web, evcrawl):
    trap, real = TRAPS["facets"], tree(100)
    site = web.site("site.test", {"/": page(trap.entry, "/doc/1"), **real}, default=trap.route)
    evcrawl.crawl(site.url(), "--max-pages", 1000)
    assert set(real) <= set(site.asked())


def test_endless_subdomains(web, evcrawl):
    def next_two(request):
        n = int(request.host.partition(".")[0][1:])
        return page(*(f"//h{child}.site.test:{web.port}/" for child in (2 * n, 2 * n + 1)))

    web.site("*.site.test", next_two)
    evcrawl.crawl(f"http://h1.site.test:{web.port}/", "--scope", "domain")
    assert len(web.requests) <= 2 * TRAP_BUDGET  # each host has a robots.txt too
    assert evcrawl.db.urls("reason = 'trap'")


def test_what_is_cut_is_listed_by_pattern_and_not_trap_releases_it(web, evcrawl):
    def numbers(request):
        n = int(request.query.removeprefix("n="))
        return page(*[f"/readings?n={n + 1}"][: 1500 - n], body=f"Reading {n}")

    site = web.site("site.test", numbers)
    result = evcrawl.crawl(site.url("/readings?n=1"))
    assert "/readings" in result.stderr and "--not-trap" in result.stderr
    (held,) = evcrawl.db.urls("reason = 'trap'")
    assert "trap" in evcrawl.run("why", held).stdout

    evcrawl.crawl("--not-trap", "/readings")
    assert site.pages_asked() == [f"/readings?n={n}" for n in range(1, 1501)]


def test_a_trap_gets_no_new_allowance_from_a_restart(web, evcrawl):
    trap = TRAPS["years"]
    site = web.site("site.test", {"/": page(trap.entry)}, default=trap.route)
    evcrawl.crawl(site.url(), "--db", "unbroken.db")
    allowance = len(site.requests)
    site.requests.clear()
    evcrawl.crawl(site.url(), "--max-pages", allowance // 2)
    evcrawl.crawl("--max-pages", 10 * allowance)
    evcrawl.crawl()
    assert len(site.requests) == allowance


def test_long_pagination_is_crawled_whole(web, evcrawl):
    routes = blog(2500)
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url("/blog?page=1"))
    assert sorted(site.pages_asked()) == sorted(routes)


def test_a_site_of_opaque_urls_is_crawled_whole(web, evcrawl):
    def url(n):
        return "/" + hashlib.sha256(b"%d" % n).hexdigest()[:32]

    routes = {url(n): page(url(n // 2), url((n + 1) % 3000), body=words(n)) for n in range(3000)}
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url(url(0)))
    assert sorted(site.pages_asked()) == sorted(routes)


def test_a_diary_in_a_script_without_spaces_is_crawled_whole(web, evcrawl):
    def entry(n):
        sight = "".join("山川海空花鳥風月雨雪"[int(digit)] for digit in str(n))
        body = f"今日は3時に{sight}を見た。"
        return page(*urls[n + 1 : n + 2], head="<meta charset=utf-8>", body=body)

    urls = [f"/diary/2015/{n // 25 + 1}/{n % 25 + 1}" for n in range(300)]
    site = web.site("site.test", {url: entry(n) for n, url in enumerate(urls)})
    evcrawl.crawl(site.url(urls[0]))
    assert site.pages_asked() == urls


def test_pages_that_differ_only_in_a_picture_are_no_copies(web, evcrawl):
    def strip(n):
        return page(*urls[n + 1 : n + 2], title="A comic", body=f'<img src="/strips/{n}.png">')

    urls = ["/comic/" + words(n).replace(" ", "-") for n in range(400)]
    site = web.site("site.test", {url: strip(n) for n, url in enumerate(urls)})
    evcrawl.crawl(site.url(urls[0]))
    assert site.pages_asked() == urls


@pytest.mark.parametrize("image", ["/{}/logo.png", "/logo.png?v={}", "/logo.png;v={}"])
def test_a_token_in_an_images_address_does_not_hide_a_copy(web, evcrawl, image):
    tokens = map("".join, itertools.product("ghjkmnpq", repeat=5))

    def route(_):
        token = next(tokens)
        return page(f"/{token}/shop", body=f'Welcome. <img src="{image.format(token)}">')

    site = web.site("site.test", route)
    evcrawl.crawl(site.url(), "--max-pages", TRAP_BUDGET)
    assert evcrawl.db.urls("reason = 'trap'") and not evcrawl.db.urls("state = 'queued'")


def test_a_forums_permalinks_do_not_cost_its_topics_their_later_pages(web, evcrawl):
    routes, real = {}, set()
    for n in range(80):
        topic = f"/viewtopic.php?f=1&t={n}"
        routes[f"/viewforum.php?start={n}"] = page(topic, f"/viewforum.php?start={n + 1}")
        parts = [topic, f"{topic}&start=10", f"{topic}&start=20"]
        for place, url in enumerate(parts):
            permalinks = [f"{topic}&p={10 * place + post}" for post in range(10)]
            post = f"<p>Hello, {words(3 * n + place).replace(' ', '')}, and goodbye.</p>"
            reply = page(*permalinks, *parts[: place + 2], body=post)
            routes |= dict.fromkeys([url, *permalinks], reply)
        real.update(parts)
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url("/viewforum.php?start=0"))
    assert evcrawl.db.urls("reason = 'sampled'")
    assert real <= set(site.asked())


def test_a_deep_tree_of_folders_is_crawled_whole(web, evcrawl):
    folders = "src main java org example app core src test java org example util".split()
    paths = ["/" + "".join(f"{name}/" for name in folders[:n]) for n in range(len(folders) + 1)]
    site = web.site("site.test", {a: page(b, body=a) for a, b in zip(paths, paths[1:])})
    evcrawl.crawl(site.url())
    assert site.pages_asked() == paths


def test_a_catalogue_of_100000_ids_is_crawled_whole(web, evcrawl):
    size = 100_000

    def item(request):
        n = int(request.query.removeprefix("id="))
        related = (f"/item?id={other}" for other in (2 * n, 2 * n + 1) if other <= size)
        return page(*related, body=words(n))

    site = web.site("site.test", item)
    evcrawl.crawl(site.url("/item?id=1"), "--host-connections", 16, plain=True, timeout=400)
    assert evcrawl.db.query("SELECT status, count(*) FROM pages GROUP BY 1") == [(200, size)]
    assert len(site.pages_asked()) == size


def test_articles_that_share_a_script_with_a_calendar_are_whole(web, evcrawl):
    def calendar(request):
        day = int(request.query.rpartition("=")[2])
        near = (f"/index.php?view=events&day={day + step}" for step in (-7, -1, 1, 7))
        return page(*near, body="No events.")

    urls = [f"/index.php?view=article&id={n}" for n in range(200)]
    articles = {url: page(*urls[n + 1 : n + 2], body=words(n)) for n, url in enumerate(urls)}
    home = page("/index.php?view=events&day=5000", urls[0])
    site = web.site("site.test", {"/": home, **articles}, default=calendar)
    evcrawl.crawl(site.url(), "--max-pages", 2 * TRAP_BUDGET)
    assert set(articles) <= set(site.asked())
    assert len(site.pages_asked()) - len(site.routes) <= TRAP_BUDGET


def test_a_long_list_of_links_under_two_parameters_is_whole(web, evcrawl):
    urls = [f"/index.php?view=list&page={n}" for n in range(700)]
    routes = {
        url: page(*urls[n + 1 : n + 2], body=f'<a href="http://h{n}.test/">{words(n)}</a>')
        for n, url in enumerate(urls)
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url(urls[0]))
    assert site.pages_asked() == urls


def test_noindex_forms_are_left_after_a_sample_and_not_trap_releases_them(web, evcrawl):
    noindex = "<meta name=robots content=noindex>"
    routes = {"/": page(*(f"/doc/{n}" for n in range(100)))}
    for n in range(100):
        routes[f"/doc/{n}"] = page(f"/edit?doc={n}", body=words(n))
        routes[f"/edit?doc={n}"] = page(head=noindex, body="Editing " + words(n))
    site = web.site("site.test", routes)
    result = evcrawl.crawl(site.url())
    left = evcrawl.db.urls("reason = 'sampled'")
    assert len(left) >= 70 and all("/edit?" in url for url in left)
    assert evcrawl.db.query("SELECT pattern, cut, reason FROM traps") == [
        ("site.test/edit?doc", len(left), "sampled")
    ]
    assert "site.test/edit?doc" in result.stderr
    assert "site.test/edit?doc" in evcrawl.run("why", min(left)).stdout

    evcrawl.run("recrawl", "--all")
    assert evcrawl.db.urls("reason = 'sampled'") == left

    evcrawl.crawl("--not-trap", "/edit")
    assert set(site.pages_asked()) == set(routes)
    assert evcrawl.db.query("SELECT * FROM traps") == []


def test_feeds_and_api_documents_are_no_pages(web, evcrawl):
    head = (
        '<link rel=alternate type="application/rss+xml" href=/feed>'
        '<link rel=alternate type="text/plain" href=/source>'
        '<link rel=alternate type="text/html" hreflang=de href=/de>'
    )
    api = {"Link": '</api>; rel=alternate; type="application/json"'}
    routes = {
        "/": page(head=head, headers=api),
        "/feed": Reply("<rss/>", type="application/rss+xml"),
        "/api": Reply("{}", type="application/json"),
    }
    site = web.site("site.test", {**routes, "/de": page()})
    evcrawl.crawl(site.url())
    assert site.pages_asked() == ["/", "/de"]
    assert evcrawl.db.urls("reason = 'resource'") == site.urls("/feed", "/source", "/api")

    evcrawl.crawl("--check", "assets")
    assert site.urls("/feed", "/api") <= evcrawl.db.urls("status = 200")


def test_rel_next_alone_leads_on(web, evcrawl):
    routes = {
        "/": page(head="<link rel=next href=/2>"),
        "/2": page(headers={"Link": "</3>; rel=next"}),
        "/3": page(),
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url())
    assert site.pages_asked() == list(routes)


def test_a_crawl_that_the_first_release_left_inside_a_trap_ends(web, evcrawl, tmp_path, dns):
    if not released.is_in_history(1):
        pytest.skip("the project's history is absent")
    trap, real = TRAPS["years"], blog(150)
    routes = {"/": page(trap.entry, "/blog?page=1"), **real}
    site = web.site("site.test", routes, default=trap.route)
    with closing(Evcrawl(tmp_path, dns.server, released.released_program(1))) as old:
        old.crawl(site.url(), "--max-pages", 300)
    evcrawl.crawl("--max-pages", 2 * TRAP_BUDGET)
    assert set(real) <= set(site.asked())
    assert len(site.asked()) - len(routes) <= TRAP_BUDGET
    assert evcrawl.db.query("SELECT sum(cut) FROM traps") == [(2,)]
