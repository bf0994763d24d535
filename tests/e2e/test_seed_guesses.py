"""What is tried for a seed beyond its own URL: /sitemap.xml, and the www. form of a bare domain."""

import pytest

from harness import assert_spaced, page, redirect, reset, status, text


def urlset(*urls):
    return text(f"<urlset>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</urlset>")


@pytest.mark.parametrize("way", ["directly", "by a redirect", "after the seed's redirect"])
def test_an_unnamed_sitemap_is_found(web, evcrawl, way):
    site = web.site("www.site.test")
    site.routes["/sitemap.xml"] = site.routes["/sitemap_index.xml"] = urlset(site.url("/orphan"))
    if way == "by a redirect":
        site.routes["/sitemap.xml"] = redirect("/sitemap_index.xml", 301)
    moved = web.site("old.test", {"/": redirect(site.url(), 301)})
    evcrawl.crawl(moved.url() if way == "after the seed's redirect" else site.url())
    assert evcrawl.db.urls("in_sitemap AND status = 200") == site.urls("/orphan")
    assert site.asked().count("/sitemap.xml") == 1


def test_a_missing_sitemap_is_asked_for_once_politely_and_is_no_fault(web, evcrawl):
    site = web.site("site.test")
    result = evcrawl.crawl(site.url(), "--delay", "200ms", "--fail-on", "broken")
    assert "sitemap.xml" not in result.stderr
    evcrawl.crawl()
    assert len(site.sitemap_guesses) == 1
    assert_spaced(site.requests + site.sitemap_guesses, 0.2)
    assert evcrawl.db.urls() == site.urls("/")


@pytest.mark.parametrize(
    "reply", [redirect("/"), page("/ghost"), status(500), reset()], ids=range(4)
)
def test_a_catch_all_is_no_sitemap(web, evcrawl, reply):
    site = web.site("site.test", {"/sitemap.xml": reply})
    result = evcrawl.crawl(site.url(), "--fail-on", "broken", "--delay", "1ms")
    assert site.pages_asked() == ["/", "/sitemap.xml"]
    assert "Finished" in result.stderr and "sitemap.xml" not in result.stderr


@pytest.mark.parametrize("case", ["named", "given", "disallowed", "listed", "depth 0"])
def test_no_sitemap_is_guessed(web, evcrawl, case):
    site = web.site("site.test", {"/map": urlset()})
    rules = {"named": f"Sitemap: {site.url('/map')}", "disallowed": "Disallow: /site"}
    site.routes["/robots.txt"] = text(f"User-agent: *\n{rules.get(case, '')}")
    options = {"given": ["--sitemap", site.url("/map")], "depth 0": ["--max-depth", 0]}
    seed = ["-i", evcrawl.file("list", site.url())] if case == "listed" else [site.url()]
    evcrawl.crawl(*seed, *options.get(case, []))
    assert "/" in site.asked() and site.sitemap_guesses == []


@pytest.mark.parametrize("tls", [True, False])
def test_a_bare_domain_that_resolves_only_with_www(web, evcrawl, authority, tls):
    site = web.site("www.site.test", {"/": page("/a")}, tls=tls)
    evcrawl.run("crawl", f"site.test:{site.port}", "--delay", 0, "--cacert", authority.certificate)
    assert evcrawl.db.urls("status = 200") == site.urls("/", "/a")


def test_a_whole_url_is_not_given_a_www(web, evcrawl):
    site = web.site("www.site.test")
    evcrawl.crawl(f"http://site.test:{site.port}/", status=1)
    assert site.asked() == []
