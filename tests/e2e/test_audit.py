"""The audit views, and --fail-on."""

import random
from pathlib import Path

import pytest
from report_data import tables_of

from harness import html, in_turn, page, redirect, status, text

NOINDEX = '<meta name="robots" content="noindex">'


def canonical(target):
    return f'<link rel="canonical" href="{target}">'


def rows(evcrawl, site, sql):
    """Sorted, and with the site's URLs as paths."""
    found = evcrawl.db.query(sql)
    paths = [
        tuple(c.removeprefix(site.url("")) if isinstance(c, str) else c for c in r) for r in found
    ]
    return sorted(paths, key=str)


def test_broken_links_have_their_sources_anchors_and_ends(web, evcrawl):
    down = f"http://127.0.0.1:{web.dead_port()}/"
    body = '<a href="/gone">once</a><a href="/gone">twice</a><img src="/img.png">'
    routes = {
        "/": page("/moved", "/loop", "/fine", "http://nowhere.test/", down, body=body),
        "/gone": status(410),
        "/img.png": status(404),
        "/moved": redirect("/missing"),
        "/missing": status(404),
        "/loop": redirect("/loop"),
        "/fine": redirect("/"),
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url(), "--check", "external,assets")
    columns = "source, target, anchor, kind, final, final_status, reason"
    assert rows(evcrawl, site, f"SELECT {columns} FROM broken_links") == [
        ("/", "/gone", "once", "a", "/gone", 410, None),
        ("/", "/gone", "twice", "a", "/gone", 410, None),
        ("/", "/img.png", "", "asset", "/img.png", 404, None),
        ("/", "/loop", "link", "a", None, None, "loop"),
        ("/", "/moved", "link", "a", "/missing", 404, None),
        ("/", down, "link", "a", down, None, "connect"),
        ("/", "http://nowhere.test/", "link", "a", "http://nowhere.test/", None, "dns"),
    ]


def test_throttled_blocked_and_untried_pages_are_not_broken(web, evcrawl):
    routes = {
        "/robots.txt": text("User-agent: *\nDisallow: /secret"),
        "/busy": status(503, {"Retry-After": "0"}),
        "/login": status(401),
        "/denied": status(403),
        "/to-secret": redirect("/secret"),
    }
    untried = ["/secret", "/excluded", "http://elsewhere.test/"]
    site = web.site("site.test", routes, default=status(404))
    site.routes["/"] = page("/login", "/denied", "/to-secret", "/busy", *untried)
    evcrawl.crawl(site.url(), "--exclude", "excluded", "--fail-on", "broken")
    assert evcrawl.db.outcome(site.url("/busy")) == ("fetched", "throttled")
    assert evcrawl.db.outcome(site.url("/denied")) == ("fetched", 403)
    assert evcrawl.db.query("SELECT * FROM broken_links") == []


def follow(redirects, start):
    """The end of the chain, or None for a loop, and its hops."""
    seen = []
    while start in redirects and start not in seen:
        seen.append(start)
        start = redirects[start]
    return (None if start in seen else start), len(seen)


@pytest.mark.parametrize("seed", range(3))
def test_random_redirects_end_where_following_them_does(web, evcrawl, seed):
    chance = random.Random(seed)
    paths = [f"/p{number}" for number in range(60)]
    redirects = {path: chance.choice(paths) for path in paths[:50]}
    ends = {path: chance.choice([200, 404]) for path in paths[50:]}
    linked = chance.sample(paths, 25)
    routes = {path: redirect(target) for path, target in redirects.items()}
    routes |= {path: status(code) for path, code in ends.items()}
    site = web.site("site.test", {"/": page(*linked), **routes})
    evcrawl.crawl(site.url(), "--not-trap", ".")

    chains = {start: follow(redirects, start) for start in linked}
    expected = [(s, end, ends.get(end), hops, int(not end)) for s, (end, hops) in chains.items()]
    found = rows(
        evcrawl, site, "SELECT start, final, final_status, hops, is_loop FROM redirect_chains"
    )
    assert found == sorted((row for row in expected if row[3] > 0), key=str)
    broken = {start for start, (end, _) in chains.items() if ends.get(end) != 200}
    assert set(evcrawl.db.column("SELECT target FROM broken_links")) == site.urls(*broken)


def test_more_than_twenty_redirects_are_broken_wherever_they_end(web, evcrawl):
    routes = {f"/{number}": redirect(f"/{number + 1}") for number in range(21)}
    site = web.site("site.test", {"/": page("/1", "/0"), **routes})
    evcrawl.crawl(site.url(), "--not-trap", ".")
    chains = rows(evcrawl, site, "SELECT start, hops, final_status FROM redirect_chains")
    assert chains == [("/0", 21, 200), ("/1", 20, 200)]
    assert rows(evcrawl, site, "SELECT target, reason FROM broken_links") == [("/0", "redirects")]


def test_orphans_and_the_faults_of_sitemaps_and_canonicals(web, evcrawl):
    routes = {
        "/": page("/linked", "/a", "/b", "/c", "/d", "/hidden"),
        "/a": page(head=canonical("/dead")),
        "/b": page(head=canonical("/moved")),
        "/c": page(head=canonical("/hidden")),
        "/d": page(head=canonical("/linked")),
        "/hidden": page(head=NOINDEX + canonical("/hidden")),
        "/dead": status(404),
        "/moved": redirect("/linked", 301),
        "/alone": page("/behind"),
        "/renamed": redirect("/new-name"),
        "/lost": status(404),
    }
    site = web.site("site.test", routes)
    listed = site.urls("/linked", "/alone", "/renamed", "/lost", "/hidden")
    site.routes["/map.txt"] = text("\n".join(listed))
    known = evcrawl.file("known.txt", site.url("/known"))
    evcrawl.crawl(site.url(), "--sitemap", site.url("/map.txt"), "--known-urls", known)

    assert rows(evcrawl, site, "SELECT url FROM orphans") == [
        ("/alone",),
        ("/known",),
        ("/new-name",),
    ]
    assert rows(evcrawl, site, "SELECT url, problem, status FROM sitemap_faults") == [
        ("/hidden", "noindex", 200),
        ("/lost", "broken", 404),
        ("/renamed", "redirect", 302),
    ]
    assert rows(evcrawl, site, "SELECT url, canonical, problem FROM canonical_faults") == [
        ("/a", "/dead", "broken"),
        ("/b", "/moved", "redirect"),
        ("/c", "/hidden", "noindex"),
    ]


def test_title_faults_are_of_the_pages_that_would_be_listed(web, evcrawl):
    routes = {
        "/none": html("<p>no title"),
        "/none-copy": html("<p>no title"),
        "/empty": page(title=" "),
        "/one": page(title="Twin", body="one"),
        "/two": page(title="Twin", body="two"),
        "/hidden": page(title="Twin", head=NOINDEX),
        "/variant": page(title="Home", head=canonical("/")),
        "/unique": page(title="Unique"),
        "/unique-copy": page(title="Unique"),
        "/plain": text("not HTML"),
    }
    site = web.site("site.test", {"/": page(*routes, title="Home"), **routes})
    other = web.site("other.test", {"/": page(title="Home")})
    evcrawl.crawl(site.url(), other.url())
    assert rows(evcrawl, site, "SELECT url, problem, title, pages FROM title_faults") == [
        ("/empty", "missing", "", None),
        ("/none", "missing", "", None),
        ("/none-copy", "missing", "", None),
        ("/one", "repeated", "Twin", 2),
        ("/two", "repeated", "Twin", 2),
    ]


def test_every_broken_target_of_the_sqlite_manual(evcrawl, nginx):
    root = Path("/usr/share/doc/sqlite3")
    home = nginx(root, log=False).url()
    said = evcrawl.crawl(home, "--fail-on", "broken", status=3).stderr
    links = evcrawl.db.query(
        "SELECT source, target, anchor FROM links WHERE target LIKE ?", home + "%"
    )
    absent = {url for url in {link[1] for link in links} if not (root / url[len(home) :]).exists()}
    assert len(absent) > 400
    found = evcrawl.db.query("SELECT source, target, anchor FROM broken_links")
    assert sorted(found) == sorted(link for link in links if link[1] in absent)
    rows = tables_of(evcrawl.run("report", "--json").json())["broken-link"]["rows"]
    reported = {
        (source, target)
        for pages, target, _ in rows
        for source in (pages["urls"] if isinstance(pages, dict) else [pages])
    }
    assert reported == {link[:2] for link in found}
    assert f"broken links: {len(found):,}\n" in said


@pytest.mark.parametrize(
    "link, conditions, exit_status",
    [
        ("/fine", "broken,loops", 0),
        ("/gone", "broken", 3),
        ("/gone", "loops", 0),
        ("/loop", "loops", 3),
        ("/loop", "broken", 3),
    ],
)
def test_fail_on(web, evcrawl, link, conditions, exit_status):
    site = web.site(
        "site.test", {"/": page(link), "/gone": status(404), "/loop": redirect("/loop")}
    )
    result = evcrawl.crawl(site.url(), "--quiet", "--fail-on", conditions, status=exit_status)
    assert (site.url(link) in result.stderr) == (exit_status == 3)


def test_fail_on_refuses_a_finished_crawl_but_not_one_that_goes_on(web, evcrawl):
    site = web.site(
        "site.test", {"/": page("/a"), "/a": page("/b"), "/b": in_turn(status(404), page())}
    )
    evcrawl.crawl(site.url(), "--max-depth", 1, "--fail-on", "broken")
    asked = site.asked()
    for more in ([], ["--retry-failed"]):
        assert "--fresh" in evcrawl.crawl("--fail-on", "broken", *more, status=2).stderr
    assert site.asked() == asked
    evcrawl.crawl("--max-depth", 2, "--fail-on", "broken", status=3)
    evcrawl.crawl()
    evcrawl.crawl("--fresh", "--fail-on", "broken")


def test_fail_on_names_a_bad_condition_and_yields_to_a_failed_crawl(web, evcrawl):
    site = web.site("site.test", {"/": redirect("/")})
    assert "'slow'" in evcrawl.crawl(site.url(), "--fail-on", "broken,slow", status=2).stderr
    assert not evcrawl.db.path.exists()
    evcrawl.crawl(site.url(), "--fail-on", "loops", status=1)
