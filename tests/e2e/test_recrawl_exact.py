"""After `recrawl --all`, the results are those of a fresh crawl."""

import random

import pytest

from harness import html, page, redirect, status, text

VIEWS = "broken_links redirect_chains orphans title_faults sitemap_faults sitemaps".split()


def results(evcrawl, db):
    views = evcrawl.views(db)
    totals = evcrawl.run("status", "--json", "--db", db).json()
    hits = evcrawl.run("search", "heron", "--json", "--limit", 99, "--db", db, status=None).stdout
    return {
        "snapshot": views.snapshot(),
        "totals": [
            totals[key] for key in "fetched failed skipped statuses reasons links hosts".split()
        ],
        "hits": len(hits.splitlines()),
        **{view: sorted(views.query(f"SELECT * FROM {view}"), key=repr) for view in VIEWS},
    }


def assert_like_a_fresh_crawl(evcrawl, site, *options):
    evcrawl.run("recrawl", "--all")
    evcrawl.crawl(site.url(), "--db", "fresh.db", "--fresh", *options)
    recrawled, fresh = results(evcrawl, "crawl.db"), results(evcrawl, "fresh.db")
    assert recrawled["snapshot"] ^ fresh["snapshot"] == set()
    assert recrawled == fresh


def test_an_unlinked_section_leaves_the_results_and_the_plan(web, evcrawl):
    routes = {
        "/": page("/kept", "/section/", "/hop1"),
        "/section/": page("/section/a", "/dead", "http://outside.test/", body="heron"),
        "/section/a": page("/section/", title="A"),
        "/dead": status(404),
        "/hop1": redirect("/hop2"),
        "/hop2": redirect("/end"),
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url(), "--text")
    site.routes["/"] = page("/kept", "/end")
    assert_like_a_fresh_crawl(evcrawl, site, "--text")
    gone = evcrawl.db.column("SELECT url FROM changes WHERE change = 'gone'")
    assert set(gone) == site.urls("/section/", "/section/a")
    assert "nothing leads there" in evcrawl.run("why", site.url("/dead")).stdout

    site.requests.clear()
    evcrawl.run("recrawl", "--all", "--delay", "1ms")
    assert sorted(site.pages_asked()) == ["/", "/end", "/kept"]

    site.routes["/"] = routes["/"]
    assert_like_a_fresh_crawl(evcrawl, site, "--text")
    added = evcrawl.db.column("SELECT url FROM changes WHERE change = 'added'")
    assert set(added) == set(gone)


@pytest.mark.parametrize("options", [(), ("--follow-nofollow",), ("--max-depth", 3)], ids=str)
def test_random_edits_give_the_results_of_a_fresh_crawl(web, evcrawl, options):
    rng = random.Random(len(options))
    paths = [f"/{first}{second}" for first in "bcdfg" for second in "aeiou"]
    site = web.site("site.test")

    def rewrite(path):
        draw = rng.random() if path != "/" else 1
        shy = f"<a rel=nofollow href={rng.choice(paths)}>heron</a>"
        links = rng.sample(paths, 3 if path == "/" else 2)
        kinds = [(0.1, status(404)), (0.25, redirect(rng.choice(paths), 301))]
        whole = page(*links, title=path, body=shy)
        site.routes[path] = next((reply for share, reply in kinds if draw < share), whole)

    def relist():
        name = rng.choice(["/map1", "/map2"])
        site.routes["/robots.txt"] = text(f"Sitemap: {site.url(name)}")
        site.routes[name] = text("\n".join(map(site.url, rng.sample(paths, 2))))

    for path in ["/", *paths]:
        rewrite(path)
    relist()
    evcrawl.crawl(site.url(), "--text", *options)
    for _ in range(5):
        for path in rng.sample(["/", *paths], 7):
            rewrite(path)
        relist()
        assert_like_a_fresh_crawl(evcrawl, site, "--text", *options)


@pytest.mark.parametrize(
    "before, after", [("all", "noindex"), ("noindex", "all"), ("all", "nofollow"), ("none", "all")]
)
def test_the_robots_tag_of_a_304_counts(web, evcrawl, before, after):
    def tagged(value):
        headers = {"ETag": '"1"', "X-Robots-Tag": value}
        whole = html("<a href=/next>heron</a>", headers=headers)
        return lambda request: status(304, headers) if "if-none-match" in request.headers else whole

    site = web.site("site.test", {"/": tagged(before)})
    evcrawl.crawl(site.url(), "--text")
    site.routes["/"] = tagged(after)
    assert_like_a_fresh_crawl(evcrawl, site, "--text")
    assert evcrawl.db.column("SELECT change FROM changes WHERE url = ?", site.url()) == ["modified"]


def test_a_trail_of_pages_last_seen_is_no_change(web, evcrawl):
    def with_trail(request):
        trail = request.headers.get("cookie", "trail=").removeprefix("trail=")
        cookie = {"Set-Cookie": f"trail={trail[-8:]}{request.target}; Path=/"}
        return page("/a", "/b", "/c", body=f"{request.target} after {trail}", headers=cookie)

    site = web.site("site.test", with_trail)
    evcrawl.crawl(site.url("/c"), "--scope", "host")
    evcrawl.run("recrawl", "--all")
    assert evcrawl.db.query("SELECT * FROM changes") == []


@pytest.mark.parametrize("named", ["never", "first", "last"])
def test_a_sitemap_speaks_for_another_host_only_if_that_names_it(web, evcrawl, named):
    a, b = web.site("a.test"), web.site("b.test", {"/dead": status(404)})
    index = f"<sitemapindex><sitemap><loc>{a.url('/map')}</loc></sitemap></sitemapindex>"
    naming = f"Sitemap: {a.url('/index')}"
    a.routes |= {
        "/robots.txt": text(naming, delay=0.3 if named == "first" else 0),
        "/index": text(index),
        "/map": text("\n".join([a.url("/own"), b.url("/lone"), b.url("/dead")])),
    }
    if named != "never":
        b.routes["/robots.txt"] = text(naming, delay=0.5 if named == "last" else 0)
    evcrawl.crawl(a.url(), b.url())
    is_named = named != "never"
    orphans = [a.url("/own"), *[b.url("/lone")] * is_named]
    assert evcrawl.db.column("SELECT url FROM orphans ORDER BY url") == orphans
    assert evcrawl.db.column("SELECT url FROM sitemap_faults") == [b.url("/dead")] * is_named


def test_a_stray_entry_is_no_link_to_check(web, evcrawl):
    a, b = web.site("a.test"), web.site("b.test")
    a.routes |= {"/robots.txt": text(f"Sitemap: {a.url('/map')}"), "/map": text(b.url("/x"))}
    evcrawl.crawl(a.url(), "--check", "external")
    assert b.requests == []


def test_what_differs_with_every_request_is_no_change(web, evcrawl):
    def routes(minute, pick, release):
        once = {"Cache-Control": "no-cache, no-store"}
        tool = once | {"X-Robots-Tag": "noindex"}
        return {
            "/": page("/clock", "/log", "/article", "/random", "/latest", "/a", "/b"),
            "/clock": page(f"/since/{minute}", body=f"It is 10:{minute}", headers=tool),
            "/log": page(*["/a"] * minute, headers=tool),
            "/article": page(body=f"It costs {minute}", headers=once),
            "/random": redirect(pick, headers=once),
            "/latest": redirect(release, headers=once),
        }

    site = web.site("site.test", routes(11, "/a", "/v1"))
    evcrawl.crawl(site.url())
    site.routes = routes(12, "/b", "/v2")
    evcrawl.run("recrawl", "--all")
    modified = evcrawl.db.column("SELECT url FROM changes WHERE change = 'modified'")
    assert set(modified) == site.urls("/log", "/article", "/latest")
