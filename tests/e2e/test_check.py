"""--check probes outside links and assets once, for a status."""

import pytest

from harness import assert_spaced, endless, hang, page, redirect, status, text

ASSETS = '<img src="/i.png"><script src="/s.js"></script><link rel="stylesheet" href="/s.css">'


def requests_of(site):
    return [(r.method, r.target) for r in site.requests if r.target != "/robots.txt"]


def test_outside_links_are_probed_once_and_not_crawled(web, evcrawl):
    other = web.site("other.test", {"/ok": page("/more"), "/gone": status(404)})
    links = [other.url("/ok"), other.url("/gone"), "http://absent.test/"]
    site = web.site("site.test", {"/": page(*links, "/2", body=ASSETS), "/2": page(*links)})
    evcrawl.crawl(site.url(), "--check", "external")
    assert [evcrawl.db.outcome(url) for url in links] == [
        ("fetched", 200),
        ("fetched", 404),
        ("failed", "dns"),
    ]
    assert requests_of(other).count(("HEAD", "/ok")) == 1 and "/more" not in other.asked()
    assert site.pages_asked() == ["/", "/2"]


@pytest.mark.parametrize("refusal", [400, 403, 404, 405, 501])
def test_a_get_follows_where_head_is_refused(web, evcrawl, refusal):
    def no_head(request):
        return status(refusal) if request.method == "HEAD" else endless(b'<a href="/more">x</a>')

    other = web.site("other.test", no_head)
    evcrawl.crawl(web.site("site.test", {"/": page(other.url())}).url(), "--check", "external")
    assert requests_of(other) == [("HEAD", "/"), ("GET", "/")]
    assert evcrawl.db.outcome(other.url()) == ("fetched", 200)


def test_a_probe_follows_redirects_to_the_final_status(web, evcrawl):
    last = web.site("last.test", {"/": status(410)})
    other = web.site("other.test", {"/": redirect(last.url())})
    evcrawl.crawl(web.site("site.test", {"/": page(other.url())}).url(), "--check", "external")
    assert evcrawl.db.outcome(last.url()) == ("fetched", 410)


def test_probes_are_polite(web, evcrawl):
    other = web.site("other.test", {"/robots.txt": text("User-agent: *\nDisallow: /no")})
    site = web.site("site.test", {"/": page(*other.urls("/1", "/2", "/no"))})
    evcrawl.crawl(site.url(), "--check", "external", "--delay", "300ms")
    assert sorted(other.pages_asked()) == ["/1", "/2"]
    assert_spaced(other.requests, 0.3)


def test_assets_are_recorded_and_probed(web, evcrawl):
    site = web.site(
        "site.test", {"/": page("http://other.test/", body=ASSETS), "/s.js": status(404)}
    )
    evcrawl.crawl(site.url(), "--check", "assets")
    assets = evcrawl.db.query(
        "SELECT target, status FROM links JOIN pages ON url = target WHERE kind = 'asset'"
    )
    assert dict(assets) == {
        site.url("/i.png"): 200,
        site.url("/s.js"): 404,
        site.url("/s.css"): 200,
    }
    assert ("GET", "/i.png") not in requests_of(site)
    assert evcrawl.db.outcome("http://other.test/") == ("skipped", "scope")


def test_a_url_probed_as_an_asset_is_still_crawled_as_a_page(web, evcrawl):
    home = '<img src="/both"><a href="/1">x</a>'
    site = web.site("site.test", {"/": home, "/1": page("/both"), "/both": page("/behind")})
    evcrawl.crawl(site.url(), "--check", "external,assets")
    assert "/behind" in site.asked()


def test_check_on_resume_probes_the_links_already_recorded(web, evcrawl):
    other = web.site("other.test")
    evcrawl.crawl(web.site("site.test", {"/": page(other.url())}).url())
    evcrawl.crawl("--check", "external")
    assert evcrawl.db.outcome(other.url()) == ("fetched", 200)


def test_a_get_follows_where_head_gets_no_response(web, evcrawl):
    other = web.site("other.test", lambda request: hang() if request.method == "HEAD" else page())
    site = web.site("site.test", {"/": page(other.url())})
    evcrawl.crawl(site.url(), "--check", "external", "--timeout", "1s")
    assert evcrawl.db.outcome(other.url()) == ("fetched", 200)
