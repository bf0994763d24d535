"""Nofollow links are recorded, checked like any other, and followed only on request."""

import pytest

from harness import page, redirect, status, text

NOFOLLOW_PAGE = '<meta name="robots" content="index, nofollow">'


def nofollow(*urls):
    return "".join(f'<a rel="nofollow" href="{url}">x</a>' for url in urls)


@pytest.mark.parametrize("at_first", [True, False])
def test_follow_nofollow_follows_and_still_obeys_robots(web, evcrawl, at_first):
    routes = {
        "/robots.txt": text("User-agent: *\nDisallow: /no"),
        "/": page("/a", "/no", head=NOFOLLOW_PAGE),
        "/a": page(body=nofollow("/b")),
        "/b": page("/c", headers={"X-Robots-Tag": "nofollow"}),
    }
    site = web.site("site.test", routes)
    if not at_first:
        evcrawl.crawl(site.url())
        assert site.pages_asked() == ["/"]
    evcrawl.crawl(site.url(), "--follow-nofollow")
    assert site.pages_asked() == ["/", "/a", "/b", "/c"]
    assert evcrawl.db.outcome(site.url("/no")) == ("skipped", "robots")
    assert evcrawl.db.query("SELECT DISTINCT nofollow FROM links") == [(1,)]


@pytest.mark.parametrize("whole_page", [False, True])
def test_outside_nofollow_links_are_checked(web, evcrawl, whole_page):
    other = web.site("other.test", {"/old": redirect("/gone"), "/gone": status(404)})
    links = [other.url("/old"), "/inside"]
    start = page(*links, head=NOFOLLOW_PAGE) if whole_page else page(body=nofollow(*links))
    site = web.site("site.test", {"/": start})
    evcrawl.crawl(site.url(), "--check", "external")
    assert evcrawl.db.query("SELECT target FROM broken_links") == [(other.url("/old"),)]
    assert site.pages_asked() == ["/"]
