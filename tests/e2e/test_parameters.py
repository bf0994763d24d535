"""Tracking parameters are dropped from links, and an ambiguous sid only on evidence."""

import hashlib
import secrets

import pytest

from harness import page, redirect, status, text

HASHES = [hashlib.md5(bytes([number])).hexdigest() for number in range(5)]


def test_tracked_links_are_one_page(web, evcrawl):
    links = ["/a", "/a?utm_source=menu&utm_medium=web", "/a?fbclid=Zx1", "/go", "/b?x=1&gclid=2"]
    site = web.site("site.test", {"/": page(*links), "/go": redirect("/a?mc_cid=5")})
    site.routes["/sitemap.xml"] = text(site.url("/a?utm_campaign=map"))
    evcrawl.crawl(site.url("/?utm_source=mail"))
    assert site.pages_asked() == ["/", "/a", "/go", "/b?x=1", "/sitemap.xml"]
    assert evcrawl.db.urls() == site.urls("/", "/a", "/go", "/b?x=1")
    assert evcrawl.db.urls("in_sitemap") == site.urls("/a")
    evcrawl.crawl(site.url("/?utm_source=other"))
    assert "200" in evcrawl.run("why", site.url("/a?fbclid=Zx1")).stdout


def test_a_page_that_insists_on_its_tracking_parameter_is_no_loop(web, evcrawl):
    routes = {"/": page("/a"), "/a": redirect("/a?utm_id=1"), "/a?utm_id=1": page(title="A")}
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url())
    assert evcrawl.db.page(site.url("/a")).title == "A"


def test_the_user_adds_and_spares_parameters(web, evcrawl):
    links = ["/a?ref=1", "/a?from=2", "/b?utm_term=x&utm_source=y", "/c;jsessionid=1"]
    site = web.site("site.test", {"/": page(*links)})
    spared = ["--keep-param", "utm_term", "--keep-param", "jsessionid"]
    evcrawl.crawl(site.url(), "--strip-param", "ref,from", *spared)
    assert site.pages_asked() == ["/", "/a", "/b?utm_term=x", "/c;jsessionid=1"]
    assert "--strip-param" in evcrawl.crawl("--strip-param", "ref=1", status=2).stderr


def test_urls_stored_under_other_rules_are_no_change(web, evcrawl):
    site = web.site("site.test", {"/": page("/a?utm_source=x")})
    evcrawl.crawl(site.url(), "--keep-param", "utm_*")
    evcrawl.run("recrawl", "--all", "--forget", "keep-param")
    assert evcrawl.db.query("SELECT url FROM changes") == []
    assert evcrawl.db.urls() == site.urls("/", "/a?utm_source=x")


@pytest.mark.parametrize("shape", ["list", "list with comments", "chain"])
def test_stories_named_by_a_sid_stay(web, evcrawl, shape):
    stories = [f"/story?sid={value}" for value in HASHES]
    comments = [f"/comments?sid={value}" for value in HASHES]
    listed = {"list": stories, "list with comments": stories + comments, "chain": stories[:1]}
    site = web.site("site.test", {"/": page(*listed[shape])}, default=status(404))
    for number, value in enumerate(HASHES):
        links = [f"/print?sid={value}", comments[number], *stories[number + 1 :][:1]]
        cookie = {"Set-Cookie": f"last={value}"}
        site.routes[stories[number]] = page(*links, title=f"Story {number}", headers=cookie)
        site.routes[comments[number]] = site.routes[links[0]] = page(title=value)
    evcrawl.crawl(site.url())
    assert evcrawl.db.urls("status = 200") == evcrawl.db.urls() == site.urls(*site.routes)


@pytest.mark.parametrize("evidence", ["a cookie", "a redirect", "most links"])
def test_a_sid_that_names_a_session_goes(web, evcrawl, evidence):
    def forum(request):
        sid = secrets.token_hex(16)
        if evidence == "a redirect" and "sid=" not in request.target:
            return redirect(f"{request.path}?sid={sid}")
        paths = ["/a", "/b"] if evidence == "most links" else ["/a"]
        cookie = {"Set-Cookie": f"forum_sid={sid}"} if evidence == "a cookie" else {}
        return page(*(f"{path}?sid={sid}" for path in paths), "/b", headers=cookie)

    site = web.site("site.test", forum)
    evcrawl.crawl(site.url())
    evcrawl.run("recrawl", "--all")
    assert evcrawl.db.urls() == evcrawl.db.urls("status = 200") == site.urls("/", "/a", "/b")
    assert evcrawl.db.query("SELECT url FROM changes") == []


def test_one_text_under_two_sids_ends_the_chain(web, evcrawl):
    site = web.site("site.test", lambda _: page(f"/a?sid={secrets.token_hex(16)}"))
    evcrawl.crawl(site.url())
    assert len(site.pages_asked()) == 4 and site.pages_asked()[-1] == "/a"
