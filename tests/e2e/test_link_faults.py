"""Links that fail without an error status: malformed ones, local ones, and soft 404s."""

import pytest

from harness import assert_spaced, html, page, redirect, status, text


def targets(evcrawl, rule):
    return {row[0] for row in evcrawl.db.query("SELECT target FROM findings WHERE rule = ?", rule)}


def soft_404s(evcrawl, site):
    rows = evcrawl.db.query("SELECT url FROM findings WHERE rule = 'soft-404'")
    return {url.removeprefix(site.url("")) for (url,) in rows}


def state(evcrawl):
    return evcrawl.db.query("SELECT state FROM checks WHERE rule = 'soft-404'")[0][0]


def test_a_plain_crawl_finds_malformed_and_local_links(web, evcrawl):
    malformed = {"http://", "https://exa mple.org/", "//host:port/", "HTTP://[::1"}
    local = {"file:///home/a.html", "C:\\a.doc", "http://localhost:1313/", "http://127.0.0.1/a"}
    fine = ["mailto:a@b.test", "javascript:go()", "ja\tvascript:go()", "tel:1", "", "#", "a b"]
    fine += ["http://localhost.test/", "http://127.example.test/", "data:,x", "ftp://a.test/"]
    site = web.site("site.test", {"/": page(*malformed, *local, *fine)})
    evcrawl.crawl(site.url())
    assert targets(evcrawl, "malformed-link") == malformed
    assert targets(evcrawl, "local-link") == local

    site.routes["/"] = page("/a b")
    evcrawl.run("recrawl", "--all")
    assert targets(evcrawl, "malformed-link") == targets(evcrawl, "local-link") == set()


def test_a_site_on_localhost_may_link_to_itself(evcrawl):
    (evcrawl.folder / "public").mkdir()
    evcrawl.file("public/index.html", '<a href="http://localhost:8000/">home</a>')
    evcrawl.run("crawl", "./public", "--base-url", "http://localhost:8000/")
    assert targets(evcrawl, "local-link") == set()


HOME = page("/real", "/moved", "/lost", "/a/lost-too", "/?from=menu", title="Home")


def quoting(request):
    return html(f"<title>Not found</title><p>We have no page {request.target}.")


@pytest.mark.parametrize(
    "otherwise",
    [page(title="Sorry", body="No such page"), quoting, HOME, redirect("/"), redirect("/sorry")],
)
def test_soft_404s_are_told_by_a_url_that_cannot_exist(web, evcrawl, otherwise):
    routes = {
        "/": HOME,
        "/?from=menu": HOME,
        "/real": page(title="Home", body="Not found, says this real page"),
        "/moved": redirect("/real"),
        "/sorry": page(title="Sorry"),
        "/robots.txt": status(404),
    }
    site = web.site("site.test", routes, default=otherwise)
    evcrawl.crawl(site.url(), "--check", "seo")
    assert soft_404s(evcrawl, site) == {"/lost", "/a/lost-too"}


def made_up(site):
    return [target for target in site.asked() if "no-such-page" in target]


def test_a_host_is_asked_once_at_its_pace_and_never_by_a_plain_crawl(web, evcrawl):
    site = web.site("site.test", {"/": page("/a"), "/a": page("/b"), "/b": page(body="b")})
    evcrawl.crawl(site.url(), "--check", "assets,external")
    assert (made_up(site), state(evcrawl)) == ([], "not-run")
    site.requests.clear()
    evcrawl.crawl(site.url(), "--fresh", "--check", "seo", "--delay", "200ms", "--max-pages", "2")
    evcrawl.run("crawl", "--forget", "max-pages")
    assert (len(made_up(site)), state(evcrawl)) == (1, "passed")
    assert_spaced(site.requests, 0.2)


def test_the_question_obeys_robots_txt(web, evcrawl):
    rules = text("User-agent: *\nAllow: /$\nDisallow: /")
    site = web.site("site.test", {"/": page(), "/robots.txt": rules})
    evcrawl.crawl(site.url(), "--check", "seo")
    assert (made_up(site), state(evcrawl)) == ([], "partial")
