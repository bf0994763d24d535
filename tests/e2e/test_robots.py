"""robots.txt by RFC 9309, judged by what the server was asked for."""

import gzip
from urllib.parse import quote

import pytest

from harness import assert_spaced, endless, html, in_turn, page, raw, redirect, reset, status, text

NO = "User-agent: *\nDisallow: /no\n"

# Each case: the response to /robots.txt, the paths it blocks, and the paths it allows.
CASES = {
    "bom": (text("\ufeff" + NO), "/no", "/yes"),
    "carriage returns": (text(NO.replace("\n", "\r")), "/no", "/yes"),
    "spaces, case and comments": (text("USER-AGENT\t: * # all\r\n disallow:/no#x"), "/no", "/yes"),
    "bytes that are not utf-8": (text(b"# caf\xe9\x00\n" + NO.encode()), "/no", "/yes"),
    "an empty rule": (text("User-agent: *\nDisallow:\n"), "", "/yes"),
    "a rule outside any group": (text("Disallow: /yes\n" + NO), "/no", "/yes"),
    "groups": (
        text(
            "User-agent: EvCrawl\n\nUser-agent: other\nDisallow: /one\nUser-agent: *\n"
            "Disallow: /all\nUser-agent: ev\nDisallow: /prefix\n"
            "user-agent: evcrawl\nDisallow: /two\n"
        ),
        "/one /two",
        "/all /prefix",
    ),
    "a token with a version": (text("User-agent: evcrawl/1.0\nDisallow: /no"), "/no", "/yes"),
    "a longer token": (text("User-agent: evcrawler\nDisallow: /\n" + NO), "/no", "/yes"),
    "our empty group": (text("User-agent: *\nDisallow: /\n\nUser-agent: evcrawl\n"), "", "/yes"),
    "wildcards and longest match": (
        text(
            "User-agent: *\nAllow: /\nDisallow: /en/\nAllow: /en/$\nAllow: /en/geo/\n"
            "Disallow: /*?sort=\nDisallow: /*.pdf$\nDisallow: /tie\nAllow: /tie\n"
        ),
        "/en/x /l?sort=up /a.pdf",
        "/en/ /en/geo/a /EN/x /a.pdf?v=1 /tie",
    ),
    "many wildcards": (text("User-agent: *\nDisallow: /" + "*a" * 60 + "b"), "", "/" + "a" * 999),
    "percent-encoding": (
        text(
            "User-agent: *\nDisallow: /bücher/\nDisallow: /%D0%A8/\nDisallow: /*%2F\n"
            "Disallow: /~old/\n"
        ),
        "/b%C3%BCcher/1 /Ш/1 /%d0%a8/2 /a%2Fb /%7Eold/x",
        "/a/b",
    ),
    "a home page": (html("<html>" + "<p>Disallow: /yes</p>" * 10_000), "", "/yes"),
    "rules in html": (html(f"<html><pre>\n{NO}</pre></html>"), "/no", "/yes"),
    "a type that is no page": (html(NO, type="application/octet-stream"), "/no", "/yes"),
    "gzip": (text(gzip.compress(NO.encode()), headers={"Content-Encoding": "gzip"}), "/no", "/yes"),
    "a rule just under 500 KiB": (text("#" * 511_000 + "\n" + NO), "/no", "/yes"),
    "endless": (endless(b"# more\n" * 999, first=NO.encode(), type="text/plain"), "/no", "/yes"),
    **{f"status {code}": (text(NO, status=code), "", "/no") for code in (400, 401, 403, 404, 410)},
}


@pytest.mark.parametrize("case", CASES)
def test_rules(web, evcrawl, case):
    robots, blocked, allowed = CASES[case]
    home = page(*blocked.split(), *allowed.split())
    site = web.site("site.test", {"/robots.txt": robots, "/": home})
    evcrawl.crawl(site.url())
    assert site.asked() == ["/robots.txt", "/", *allowed.split()]
    expected = site.urls(*(quote(path, safe="/%?=") for path in blocked.split()))
    assert evcrawl.db.urls("state = 'skipped' AND reason = 'robots'") == expected


def test_a_robots_txt_that_cannot_be_had_closes_the_host(web, evcrawl):
    cut = raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nUser-agent: *\n")
    refusing = [
        web.site(f"s{code}.test", {"/robots.txt": status(code)}) for code in (429, 500, 503)
    ]
    broken = [
        web.site(f"{name}.test", {"/robots.txt": answer})
        for name, answer in {"closed": raw(), "reset": reset(), "cut": cut}.items()
    ]
    fine = web.site("fine.test")
    result = evcrawl.crawl(*(site.url() for site in [*refusing, *broken, fine]))
    assert fine.pages_asked() == ["/"]
    for site in refusing + broken:
        assert set(site.asked()) == {"/robots.txt"} and len(site.asked()) > 1, site.host
        assert evcrawl.db.page(site.url()).reason, site.host
    for site in refusing:
        assert evcrawl.db.outcome(site.url()) == ("skipped", "robots")
    assert "robots" in result.stderr


@pytest.mark.parametrize(
    "failure", [status(503), status(429), reset()], ids=["503", "429", "reset"]
)
def test_a_passing_failure_of_robots_txt_is_retried(web, evcrawl, failure):
    site = web.site("site.test", {"/robots.txt": in_turn(failure, text(NO)), "/": page("/no")})
    evcrawl.crawl(site.url())
    assert site.asked() == ["/robots.txt", "/robots.txt", "/"]


def test_a_host_closed_by_a_failing_robots_txt_is_tried_again_on_resume(web, evcrawl):
    site = web.site("site.test", {"/robots.txt": status(500)})
    evcrawl.crawl(site.url(), status=1)
    site.routes["/robots.txt"] = text(NO)
    evcrawl.crawl()
    assert site.pages_asked() == ["/"]


def test_five_redirects_are_followed_even_to_another_host(web, evcrawl):
    hops = {f"/{n}": redirect(f"/{n + 1}") for n in range(1, 5)}
    cdn = web.site("cdn.test", {**hops, "/5": text(NO)})
    site = web.site("site.test", {"/robots.txt": redirect(cdn.url("/1")), "/": page("/no", "/yes")})
    evcrawl.crawl(site.url())
    assert site.pages_asked() == ["/", "/yes"]


def test_a_robots_txt_that_redirects_for_ever_ends(web, evcrawl):
    site = web.site("site.test", {"/robots.txt": redirect("/robots.txt")})
    evcrawl.crawl(site.url(), status=None)
    assert site.asked().count("/robots.txt") <= 21
    assert evcrawl.db.page(site.url()).state != "queued"


def test_each_origin_has_its_own_rules(web, evcrawl, authority):
    def origin(path, **where):
        rules = text(f"User-agent: *\nDisallow: {path}")
        return web.site("site.test", {"/robots.txt": rules, "/": page("/a", "/b", "/c")}, **where)

    sites = [origin("/a"), origin("/b", tls=True), origin("/c", port=web.new_port())]
    evcrawl.crawl(*(site.url() for site in sites), "--cacert", authority.certificate)
    assert [site.asked()[2:] for site in sites] == [["/b", "/c"], ["/a", "/c"], ["/a", "/b"]]


def test_no_page_overtakes_a_slow_robots_txt(web, evcrawl):
    site = web.site("site.test", {"/robots.txt": text(NO, delay=0.5)})
    evcrawl.crawl(site.url("/no"), site.url("/no2"), site.url("/yes"), "--host-connections", 8)
    assert site.asked() == ["/robots.txt", "/yes"]


def test_the_token_stays_with_another_user_agent(web, evcrawl):
    rules = text("User-agent: evcrawl\nDisallow: /no")
    site = web.site("site.test", {"/robots.txt": rules, "/": page("/no")})
    evcrawl.crawl(site.url(), "--user-agent", "Other/2")
    assert site.pages_asked() == ["/"]
    assert {request.headers["user-agent"] for request in site.requests} == {"Other/2"}


def test_crawl_delay(web, evcrawl):
    def with_delay(host, seconds):
        rules = text(f"User-agent: *\nCrawl-delay: {seconds}\n")
        return web.site(host, {"/robots.txt": rules, "/": page("/1", "/2", "/3")})

    paced, slow = with_delay("site.test", 1.5), with_delay("slow.test", 86400)
    fast = web.site("fast.test", {"/": page(*(f"/{n}" for n in range(20)))})
    result = evcrawl.crawl(paced.url(), slow.url(), fast.url(), "--host-connections", 8)
    assert len(paced.pages_asked()) == 4
    assert_spaced(paced.requests, 1.5)
    assert len(fast.pages_asked()) == 21 and fast.requests[-1].time < paced.requests[-1].time
    assert slow.pages_asked() == []
    assert evcrawl.db.outcome(slow.url()) == ("queued", "crawl-delay")
    assert "slow.test" in result.stderr

    evcrawl.crawl()
    assert slow.asked() == ["/robots.txt"]


def test_a_smaller_crawl_delay_does_not_speed_us_up(web, evcrawl):
    rules = text("User-agent: *\nCrawl-delay: 0.01\nUser-agent: other\nCrawl-delay: 9999")
    site = web.site("site.test", {"/robots.txt": rules, "/": page("/1")})
    evcrawl.crawl(site.url(), "--delay", "400ms")
    assert site.pages_asked() == ["/", "/1"]
    assert_spaced(site.requests, 0.4)


def test_ignore_robots_is_for_typed_seeds_only(web, evcrawl):
    def closed(host):
        home = page("/a", head='<meta name="robots" content="nofollow">')
        return web.site(host, {"/robots.txt": text("User-agent: *\nDisallow: /"), "/": home})

    own, listed, linked = closed("own.test"), closed("listed.test"), closed("linked.test")
    own.routes["/a"] = page(linked.url())
    options = ["--ignore-robots", "--scope", "any", "--delay", "300ms"]
    evcrawl.crawl(own.url(), "-i", evcrawl.file("list", listed.url()), *options)
    assert own.pages_asked() == ["/", "/a"]
    assert listed.asked() == linked.asked() == ["/robots.txt"]
    assert_spaced(own.requests, 0.3)
