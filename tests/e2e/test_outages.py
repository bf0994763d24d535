"""Only a whole, real response replaces a good copy, in `recrawl` and in `merge`."""

import gzip
import itertools
import json

import pytest

from harness import html, page, raw, redirect, reset, status, text

NAMES = "alder birch cedar elder hazel larch maple".split()
PATHS = [f"/{name}" for name in NAMES]
CHALLENGE = "<title>Just a moment...</title><script>window._cf_chl_opt={}</script><a href=/wall>"
REQUEST_IDS = itertools.count(10**9)


def grove(web):
    """Eight pages, an orphan in a sitemap, a redirect, a 404, and one that robots.txt forbids."""
    site = web.site("site.test")
    site.routes |= {
        "/robots.txt": text(f"User-agent: *\nDisallow: /private\nSitemap: {site.url('/map')}"),
        "/map": text(site.url("/orphan")),
        "/": page(*PATHS, "/old", "/missing", "/private", title="Home"),
        "/old": redirect("/alder", 301),
        "/missing": status(404),
        "/orphan": page(title="Orphan", body="alone"),
    }
    site.routes |= {f"/{name}": page("/", title=name, body=f"All about {name}") for name in NAMES}
    return site


def changes(evcrawl):
    return evcrawl.db.query("SELECT url, change FROM changes")


def cut_gzip():
    packed = gzip.compress(page(*(f"/{n}" for n in range(999)), title="New").body.encode())
    head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: gzip\r\n\r\n"
    return raw(head + packed[: len(packed) // 2])


OUTAGES = {
    "403": (status(403), "403", "answer 403"),
    "404": (status(404), "404", "answer 404"),
    "redirect": (redirect("/maintenance"), "redirect", "/maintenance"),
    "login": (lambda request: redirect(f"/login?next={request.target}"), "redirect", "/login"),
    "notice": (page(title="Back soon"), "same-page", "Back soon"),
    "notice with an id": (
        lambda request: page(title="Down", body=f"No {request.target} now. {next(REQUEST_IDS)}"),
        "same-page",
        "Down",
    ),
    "plain notice": (text("Down for maintenance"), "same-page", "text/plain"),
    "challenge": (html(CHALLENGE), "challenge", "bot wall"),
}


@pytest.mark.parametrize("case", OUTAGES)
def test_an_outage_of_the_whole_host_erases_nothing(web, evcrawl, case):
    reply, reason, cause = OUTAGES[case]
    site = grove(web)
    evcrawl.crawl(site.url(), "--text")
    before, routes = evcrawl.db.snapshot(), site.routes
    site.routes, site.default = {"/robots.txt": reply}, reply
    message = evcrawl.run("recrawl", "--all", "--quiet", status=1).stderr
    assert "outage" in message and cause in message
    assert cause in evcrawl.run("status").stdout
    assert evcrawl.db.snapshot() == before
    assert evcrawl.db.urls("failing_reason = ?", reason) >= site.urls("/", "/orphan", *PATHS)
    assert site.url("/hazel") in evcrawl.run("search", "hazel", "--json").stdout
    assert evcrawl.db.column("SELECT target FROM broken_links") == [site.url("/missing")]

    site.routes = routes
    evcrawl.run("recrawl", "--budget", 100)
    assert evcrawl.db.urls("failing_since IS NOT NULL") == set()
    assert evcrawl.db.snapshot() == before
    assert changes(evcrawl) == []
    assert "/private" not in site.asked()


def test_a_host_that_asks_for_a_long_pause_is_in_an_outage(web, evcrawl):
    site = grove(web)
    evcrawl.crawl(site.url())
    down = status(503, {"Retry-After": "3600"})
    site.routes, site.default = {"/robots.txt": site.routes["/robots.txt"]}, down
    assert "come back later" in evcrawl.run("recrawl", "--all", "--quiet", status=1).stderr
    assert evcrawl.db.page(site.url()).title == "Home"


def test_an_outage_is_seen_behind_a_cached_start_page(web, evcrawl):
    site = grove(web)
    evcrawl.crawl(site.url())
    site.routes |= {path: status(404) for path in PATHS}
    evcrawl.run("recrawl", "--all", status=1)
    assert evcrawl.db.urls("failing_reason = '404'") == site.urls(*PATHS)
    evcrawl.run("recrawl", "--all", "--accept-outage")
    assert sorted(changes(evcrawl)) == [(site.url(path), "gone") for path in PATHS]


@pytest.mark.parametrize("change", ["retitled", "moved"])
def test_a_change_to_every_page_is_no_outage_and_costs_no_extra_request(web, evcrawl, change):
    site = grove(web)
    evcrawl.crawl(site.url())
    for name in NAMES:
        renewed = page(title="The grove", body=f"News of {name}")
        site.routes[f"/{name}"] = renewed if change == "retitled" else redirect(f"/{name}/", 301)
    site.requests.clear()
    evcrawl.run("recrawl", "--all")
    assert {(site.url(path), "modified") for path in PATHS} <= set(changes(evcrawl))
    assert len(site.asked()) == len(set(site.asked()))


FAILURES = {
    "500": (status(500), "500", True),
    "400": (status(400), "400", True),
    "reset": (reset(), "reset", True),
    "403": (status(403), "403", False),
    "cut gzip": (cut_gzip(), "truncated", False),
    "challenge": (status(202, {"x-amzn-waf-action": "challenge"}), "challenge", False),
}


@pytest.mark.parametrize("case", FAILURES)
def test_a_failing_page_shows_as_such_beside_its_copy(web, evcrawl, case):
    reply, reason, is_broken = FAILURES[case]
    site = grove(web)
    evcrawl.crawl(site.url())
    before, good = evcrawl.db.snapshot(), site.routes["/alder"]
    site.routes["/alder"] = reply
    assert f"{reason}: 1" in evcrawl.run("recrawl", "--all").stderr
    assert evcrawl.db.snapshot() == before
    alder = evcrawl.db.page(site.url("/alder"))
    assert (alder.failing_reason, alder.failing_since > alder.fetched_at) == (reason, True)
    broken = site.urls("/missing", *(["/alder", "/old"] if is_broken else []))
    assert set(evcrawl.db.column("SELECT target FROM broken_links")) == broken

    site.routes["/alder"] = good
    evcrawl.run("recrawl")
    assert evcrawl.db.urls("failing_since IS NOT NULL") == set()
    assert changes(evcrawl) == []


def test_a_page_that_outgrows_the_size_limit_is_still_updated(web, evcrawl):
    site = web.site("site.test", {"/": page(title="Old")})
    evcrawl.crawl(site.url(), "--max-size", 1000)
    site.routes["/"] = page(title="New", body="word " * 999)
    evcrawl.run("recrawl", "--all")
    assert evcrawl.db.query("SELECT title, reason FROM pages") == [("New", "truncated")]


@pytest.mark.parametrize("case", ["400", "403", "cut gzip", "challenge"])
def test_in_a_merge_a_good_copy_beats_a_later_failure(web, evcrawl, case):
    reply, reason, _ = FAILURES[case]
    site = grove(web)
    evcrawl.crawl(site.url())
    site.routes["/"] = reply
    evcrawl.crawl(site.url(), "--db", "later.db", "--max-depth", 0, status=None)
    copies = "SELECT url, status, depth, title FROM pages WHERE state = 'fetched' ORDER BY url"
    for name, inputs in {
        "a.db": ["crawl.db", "later.db"],
        "b.db": ["later.db", "crawl.db"],
    }.items():
        evcrawl.run("merge", "-o", name, *inputs)
        merged = evcrawl.views(name)
        assert merged.query(copies) == evcrawl.db.query(copies)
        assert merged.page(site.url()).failing_reason == reason


@pytest.mark.parametrize("asked", [["/"], ["/", *PATHS]], ids=["start page", "list"])
@pytest.mark.parametrize("case", OUTAGES)
def test_in_a_merge_an_outage_erases_nothing(web, evcrawl, case, asked):
    reply, reason, _ = OUTAGES[case]
    site = grove(web)
    evcrawl.crawl(site.url())
    site.routes, site.default = {"/robots.txt": status(404)}, reply
    evcrawl.crawl(*site.urls(*asked), "--db", "later.db", "--max-depth", 0, status=None)
    copies = "SELECT url, status, title FROM pages WHERE title IN (SELECT value FROM json_each(?))"
    titles = json.dumps(["Home", "Orphan", *NAMES])
    for inputs in ["crawl.db", "later.db"], ["later.db", "crawl.db"]:
        evcrawl.run("merge", "-o", "both.db", *inputs)
        merged = evcrawl.views("both.db")
        assert set(merged.query(copies, titles)) == set(evcrawl.db.query(copies, titles))
        assert merged.urls("failing_reason = ?", reason) == site.urls(*asked)
        assert merged.page(site.url("/old")).depth == 1


def test_a_merge_takes_an_outage_that_the_user_or_a_recrawl_accepted(web, evcrawl):
    site = grove(web)
    evcrawl.crawl(site.url(), "--db", "early.db")
    evcrawl.crawl(site.url())
    site.routes |= {path: status(404) for path in PATHS}
    evcrawl.crawl(site.url(), "--db", "later.db")
    assert "outage" in evcrawl.run("merge", "-o", "kept.db", "early.db", "later.db").stderr
    evcrawl.run("merge", "-o", "told.db", "early.db", "later.db", "--accept-outage")
    evcrawl.run("recrawl", "--all", "--accept-outage")
    evcrawl.run("merge", "-o", "recrawled.db", "early.db", "crawl.db")
    for name in "told.db", "recrawled.db":
        assert evcrawl.views(name).urls("status = 404") == site.urls("/missing", *PATHS)


@pytest.mark.parametrize("change", ["retitled", "moved", "two deleted"])
def test_in_a_merge_a_change_to_the_site_is_no_outage(web, evcrawl, change):
    site = grove(web)
    evcrawl.crawl(site.url())
    site.routes |= {
        "retitled": {path: page("/", title="The grove", body=f"News {path}") for path in PATHS},
        "moved": {path: redirect(f"{path}/", 301) for path in PATHS},
        "two deleted": {path: status(404) for path in PATHS[:2]},
    }[change]
    evcrawl.crawl(site.url(), "--db", "later.db")
    evcrawl.run("merge", "-o", "both.db", "crawl.db", "later.db")
    pages = "SELECT url, status, title, failing_reason FROM pages ORDER BY url"
    assert evcrawl.views("both.db").query(pages) == evcrawl.views("later.db").query(pages)


@pytest.mark.parametrize("code", [200, 202, 403, 404])
def test_a_challenge_is_no_page_and_no_broken_link(web, evcrawl, code):
    wall = html(
        gzip.compress(CHALLENGE.encode()), status=code, headers={"Content-Encoding": "gzip"}
    )
    site = web.site("site.test", {"/": page("/walled"), "/walled": wall})
    evcrawl.crawl(site.url(), "--text")
    walled = evcrawl.db.page(site.url("/walled"))
    assert (walled.status, walled.reason, walled.title) == (code, "challenge", None)
    assert evcrawl.db.urls() == site.urls("/", "/walled")
    assert evcrawl.db.query("SELECT * FROM broken_links") == []
    assert evcrawl.run("search", "walled", "--json", status=None).stdout == ""

    site.routes["/walled"] = page(title="Open")
    evcrawl.run("recrawl", "--all")
    assert changes(evcrawl) == [(site.url("/walled"), "added")]


NO_SITEMAPS = {
    "page": page(title="Maintenance"),
    "words": text("Back soon"),
    "nothing": text(""),
    "redirect": redirect("/alder"),
}


@pytest.mark.parametrize("case", NO_SITEMAPS)
def test_what_is_no_sitemap_drops_no_entry(web, evcrawl, case):
    site = grove(web)
    evcrawl.crawl(site.url())
    site.routes["/map"] = NO_SITEMAPS[case]
    for _ in range(2):
        assert "no-sitemap" in evcrawl.run("recrawl", "--all").stderr
        assert evcrawl.db.urls("in_sitemap") == site.urls("/orphan")
    site.routes["/map"] = text("<urlset/>")
    assert "no-sitemap" not in evcrawl.run("recrawl", "--all").stderr
    assert evcrawl.db.urls("in_sitemap") == set()
