"""`recrawl` keeps a crawl up to date, and says what has changed."""

import dataclasses
import email.utils
import random
import time

import pytest
from hard_sites import words

from harness import html, page, raw, redirect, reset, status, text


def changes(evcrawl, site):
    rows = evcrawl.db.query("SELECT url, change FROM changes")
    return sorted((site.relative([url])[0], change) for url, change in rows)


def validated(reply, field, value):
    """Answers 304 to a request that holds the validator."""
    condition = {"ETag": "if-none-match", "Last-Modified": "if-modified-since"}[field]
    whole = dataclasses.replace(reply, headers={field: value})
    return lambda request: status(304) if request.headers.get(condition) == value else whole


@pytest.mark.parametrize(
    "field, value", [("ETag", 'W/"1"'), ("Last-Modified", "Fri, 01 Jan 2021 00:00:00 GMT")]
)
def test_a_304_keeps_the_page_and_its_links(web, evcrawl, field, value):
    """Web case 38."""
    site = web.site("site.test", {"/": validated(page("/a", title="Home"), field, value)})
    evcrawl.crawl(site.url())
    site.routes["/a"] = page("/b")
    site.requests.clear()
    evcrawl.run("recrawl", "--all")
    answers = {request.target: request.status for request in site.requests}
    assert answers == {"/robots.txt": 404, "/": 304, "/a": 200, "/b": 200}
    home = evcrawl.db.page(site.url())
    assert (home.status, home.title) == (200, "Home")
    assert evcrawl.db.targets(site.url()) == [site.url("/a")]
    assert evcrawl.db.page(site.url("/b")).depth == 2
    assert changes(evcrawl, site) == [("/a", "modified"), ("/b", "added")]


BEFORE = "<title>T</title><script>a=1</script><p data-t=1>Words <a href=/>home</a>"
AFTERS = {
    "token": (html(BEFORE.replace("=1", "=2")), None),
    "white space": (html(BEFORE.replace("Words ", "\n Words\n")), None),
    "text": (html(BEFORE.replace("Words", "Other")), "modified"),
    "a digit": (html(BEFORE.replace("Words", "Words 2")), "modified"),
    "title": (html(BEFORE.replace(">T<", ">U<")), "modified"),
    "link": (html(BEFORE.replace("href=/", "href=/p")), "modified"),
    "noindex": (html(BEFORE, headers={"X-Robots-Tag": "noindex"}), "modified"),
    "nofollow": (html("<meta name=robots content=nofollow>" + BEFORE), "modified"),
    "redirect": (redirect("/", 301), "modified"),
    "404": (status(404), "gone"),
    "410": (status(410), "gone"),
    "500": (status(500), None),
    "reset": (reset(), None),
}


@pytest.mark.parametrize("case", AFTERS)
def test_what_counts_as_a_change(web, evcrawl, case):
    after, expected = AFTERS[case]
    site = web.site("site.test", {"/": page("/p"), "/p": html(BEFORE)})
    evcrawl.crawl(site.url())
    before = evcrawl.db.snapshot()
    site.routes["/p"] = after
    evcrawl.run("recrawl", "--all")
    assert changes(evcrawl, site) == ([("/p", expected)] if expected else [])
    if case in ("500", "reset"):
        assert evcrawl.db.snapshot() == before


def test_a_page_that_comes_back_is_added_again(web, evcrawl):
    site = web.site("site.test", {"/": page("/p")})
    evcrawl.crawl(site.url())
    for route in (status(404), status(404), page()):
        site.routes["/p"] = route
        evcrawl.run("recrawl", "--all")
    assert evcrawl.db.column("SELECT change FROM changes ORDER BY at") == ["gone", "added"]


def test_depths_stay_exact_as_links_come_and_go(web, evcrawl):
    rng = random.Random(3)
    paths = ["/", *(f"/p/{n}" for n in range(60))]
    site = web.site("site.test")
    links = {}

    def rewrite(path):
        moved = path != "/" and rng.random() < 0.15
        links[path] = (0 if moved else 1, rng.sample(paths, 1 if moved else 2))
        targets = links[path][1]
        site.routes[path] = redirect(*targets) if moved else page(*targets, body=words(len(path)))

    for path in paths:
        rewrite(path)
    evcrawl.crawl(site.url())
    for _ in range(6):
        for path in rng.sample(paths, 15):
            rewrite(path)
        evcrawl.run("recrawl", "--all")
        depths = {"/": 0}
        for _ in paths:
            for source, depth in list(depths.items()):
                cost, targets = links[source]
                for target in targets:
                    depths[target] = min(depths.get(target, 99), depth + cost)
        stored = evcrawl.db.query("SELECT url, depth FROM pages WHERE depth IS NOT NULL")
        assert dict(stored) == {site.url(path): depth for path, depth in depths.items()}


def test_nothing_is_due_at_once_and_why_says_when(web, evcrawl):
    site = web.site("site.test", {"/": page("/a")})
    evcrawl.crawl(site.url())
    site.requests.clear()
    assert "Nothing is due" in evcrawl.run("recrawl").stderr
    assert site.requests == []
    assert "layer" in evcrawl.run("why", site.url("/a"), "--json").json()["due"]
    plan = evcrawl.run("status", "--json").json()["recrawl"]
    assert sum(plan["layers"].values()) == plan["budget"] == 2
    assert 0.5 < plan["freshness"] < 1


def test_the_budget_holds_across_runs(web, evcrawl):
    site = web.site("site.test", {"/": page(*(f"/{n}" for n in range(30)))})
    evcrawl.crawl(site.url())
    site.requests.clear()
    for _ in range(2):
        evcrawl.run("recrawl", "--budget", 7, "--max-interval", "1ms")
    assert len(site.pages_asked()) == 7


def test_new_robots_rules_are_obeyed(web, evcrawl):
    rules = "User-agent: *\nDisallow: {}\n"
    site = web.site("site.test", {"/": page("/a", "/b"), "/robots.txt": text(rules.format("/b"))})
    evcrawl.crawl(site.url())
    site.routes["/robots.txt"] = text(rules.format("/a"))
    site.requests.clear()
    evcrawl.run("recrawl", "--all")
    assert sorted(site.pages_asked()) == ["/", "/b"]
    assert evcrawl.db.outcome(site.url("/a")) == ("fetched", 200)


def test_a_killed_pass_is_finished_by_the_next(web, evcrawl):
    paths = [f"/{n}" for n in range(40)]
    site = web.site("site.test", {"/": page(*paths)})
    evcrawl.crawl(site.url())
    site.default = page(body="New words.", delay=0.05)
    run = evcrawl.start("recrawl", "--all")
    run.wait_until(lambda: evcrawl.db.value("SELECT count(*) FROM changes") > 0)
    run.kill()
    assert evcrawl.db.urls("status = 200") == site.urls("/", *paths)
    evcrawl.run("recrawl")
    assert changes(evcrawl, site) == sorted((path, "modified") for path in paths)


def test_forever_sees_a_change_and_a_sitemaps_new_page(web, evcrawl):
    site = web.site("site.test")
    site.routes["/robots.txt"] = text(f"Sitemap: {site.url('/map')}")
    site.routes["/map"] = text(site.url())
    evcrawl.crawl(site.url())
    run = evcrawl.start("recrawl", "--forever", "--budget", 9999999, "--max-interval", "300ms")
    site.routes["/"] = page(body="News.")
    site.routes["/map"] = text(site.url("/new"))
    run.wait_until(lambda: changes(evcrawl, site) == [("/", "modified"), ("/new", "added")])
    assert run.stop().status == 130


def test_a_sitemaps_lastmod_makes_a_page_due(web, evcrawl):
    def sitemap(date):
        entries = {"/old": "2020-01-01", "/news": date}.items()
        urls = (f"<url><loc>{site.url(p)}</loc><lastmod>{d}</lastmod></url>" for p, d in entries)
        return text(f"<urlset>{''.join(urls)}</urlset>")

    site = web.site("site.test")
    site.routes["/1.xml"] = sitemap("2020-01-01")
    evcrawl.crawl(site.url(), "--sitemap", site.url("/1.xml"))
    evcrawl.run("recrawl")
    soon = email.utils.parsedate_to_datetime(email.utils.formatdate(time.time() + 2, usegmt=True))
    site.routes["/2.xml"] = sitemap(soon.isoformat())
    site.requests.clear()
    evcrawl.run("recrawl", "--budget", 100, "--sitemap", site.url("/2.xml"))
    assert site.pages_asked() == ["/2.xml", "/news"]


def test_a_changed_page_is_found_by_its_new_words_only(web, evcrawl):
    site = web.site("site.test", {"/": page(body="aardvark")})
    evcrawl.crawl(site.url(), "--text")
    site.routes["/"] = page(body="zebra")
    evcrawl.run("recrawl", "--all")
    assert site.url() in evcrawl.run("search", "zebra", "--json").stdout
    assert evcrawl.run("search", "aardvark", "--json", status=None).stdout == ""


def test_there_must_be_a_crawl_first(evcrawl):
    assert "evcrawl crawl" in evcrawl.run("recrawl", status=2).stderr
    assert not evcrawl.db.path.exists()


def behind_a_cookie():
    """Web case 20. Cookies are not stored, so every run goes through the gate anew."""
    document = page("/next")
    return {
        "/": page("/doc"),
        "/doc": lambda request: document if "cookie" in request.headers else redirect("/set"),
        "/set": redirect("/doc", headers={"Set-Cookie": "ok=1; Path=/"}),
    }


def test_a_cookie_gate_is_no_change(web, evcrawl):
    site = web.site("site.test", behind_a_cookie())
    evcrawl.crawl(site.url())
    evcrawl.run("recrawl", "--all")
    assert changes(evcrawl, site) == []


def test_a_page_behind_a_cookie_gate_survives_being_due_alone(web, evcrawl):
    site = web.site("site.test", behind_a_cookie())
    evcrawl.crawl(site.url())
    evcrawl.run("recrawl")
    soon = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 60))
    entry = f"<url><loc>{site.url('/doc')}</loc><lastmod>{soon}</lastmod></url>"
    site.routes["/map"] = text(f"<urlset>{entry}</urlset>")
    site.requests.clear()
    evcrawl.run("recrawl", "--sitemap", site.url("/map"))
    assert "/doc" in site.asked()
    assert evcrawl.db.outcome(site.url("/doc")) == ("fetched", 200)
    assert evcrawl.db.targets(site.url("/doc")) == [site.url("/next")]


def test_a_304_that_was_not_asked_for_erases_nothing(web, evcrawl):
    site = web.site("site.test", {"/": page("/a")})
    evcrawl.crawl(site.url())
    site.routes["/"] = status(304)
    evcrawl.run("recrawl", "--all", status=None)
    assert evcrawl.db.outcome(site.url()) == ("fetched", 200)
    assert evcrawl.db.targets(site.url()) == [site.url("/a")]


def test_what_no_sitemap_lists_any_more_is_no_orphan(web, evcrawl):
    site = web.site("site.test")

    def urls(*paths):
        return text("\n".join(map(site.url, paths)))

    def index(*paths):
        entries = "".join(f"<sitemap><loc>{site.url(path)}</loc></sitemap>" for path in paths)
        return text(f"<sitemapindex>{entries}</sitemapindex>")

    def check(*paths):
        assert evcrawl.db.urls("in_sitemap") == site.urls(*paths)
        assert set(evcrawl.db.column("SELECT url FROM orphans")) == site.urls(*paths)

    site.routes |= {
        "/robots.txt": text(f"Sitemap: {site.url('/index')}"),
        "/index": index("/index", "/a", "/b", "/c", "/d", "/e", "/f"),
        "/a": urls("/kept", "/dropped", "/moved", "/twice"),
        "/b": urls("/twice"),
        "/c": urls("/in-a-dropped-map"),
        "/d": urls("/in-a-deleted-map"),
        "/e": urls("/in-a-refused-map"),
        "/f": urls("/in-a-moved-map"),
    }
    evcrawl.crawl(site.url())
    site.routes |= {
        "/index": index("/index", "/a", "/b", "/d", "/e", "/f"),
        "/a": urls("/kept"),
        "/b": urls("/twice", "/moved"),
        "/d": status(404),
        "/e": status(403),
        "/f": redirect("/g"),
        "/g": urls("/in-a-moved-map"),
    }
    evcrawl.run("recrawl", "--all")
    listed = ["/kept", "/moved", "/twice", "/in-a-refused-map", "/in-a-moved-map"]
    check(*listed)

    evcrawl.run("merge", "-o", "merged.db", "crawl.db")
    site.routes["/a"] = urls("/dropped")
    evcrawl.run("recrawl", "--all")
    check("/dropped", *listed[1:])
    evcrawl.run("recrawl", "--all", "--db", "merged.db")
    orphans = evcrawl.run("export", "--db", "merged.db", "--table", "orphans").stdout
    assert "/kept" not in orphans and "/in-a-refused-map" in orphans


def test_a_moved_sitemap_that_is_named_anew_outlives_its_redirect(web, evcrawl):
    site = web.site("site.test", {"/old": redirect("/new")})
    site.routes["/new"] = text(site.url("/listed"))
    evcrawl.crawl(site.url(), "--sitemap", site.url("/old"))
    site.routes["/old"] = status(404)
    evcrawl.run("recrawl", "--all", "--sitemap", site.url("/new"))
    assert evcrawl.db.urls("in_sitemap") == site.urls("/listed")


def test_half_a_page_is_not_confirmed_by_a_304(web, evcrawl):
    head = b'HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nETag: "1"\r\nContent-Length: 99\r\n\r\n'
    site = web.site("site.test", {"/": raw(head + b"<a href=/a>a</a>")})
    evcrawl.crawl(site.url())
    assert evcrawl.db.page(site.url()).reason == "truncated"
    site.routes["/"] = validated(page("/a", "/b"), "ETag", '"1"')
    evcrawl.run("recrawl", "--all")
    assert evcrawl.db.page(site.url()).reason is None
    assert evcrawl.db.targets(site.url()) == [site.url("/a"), site.url("/b")]
