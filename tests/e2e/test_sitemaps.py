"""Pages that no link reaches: sitemaps in every form, and lists of known URLs."""

import gzip

import pytest

from harness import html, page, redirect, status, text

NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
GZIPPED = {"Content-Encoding": "gzip"}


def urlset(*locations):
    entries = "".join(f"<url><loc>{location}</loc></url>" for location in locations)
    return f'<?xml version="1.0" encoding="UTF-8"?><urlset {NAMESPACE}>{entries}</urlset>'


def index(*locations):
    entries = "".join(f"<sitemap><loc>{location}</loc></sitemap>" for location in locations)
    return f"<sitemapindex {NAMESPACE}>{entries}</sitemapindex>"


def xml(body, **reply):
    return html(body, type="application/xml", **reply)


@pytest.fixture
def site(web):
    return web.site("site.test")


@pytest.fixture
def listed(site, evcrawl):
    """Crawls with these sitemaps named in robots.txt; gives the listed pages that were fetched."""

    def crawl(sitemaps, *args):
        site.routes.update(sitemaps)
        lines = (f"Sitemap: {site.url(target)}\n" for target in sitemaps)
        site.routes["/robots.txt"] = text("".join(lines) + "User-agent: *\nDisallow: /no\n")
        evcrawl.crawl(site.url(), *args)
        assert len(site.asked()) == len(set(site.asked()))
        return sorted(site.relative(evcrawl.db.urls("in_sitemap AND status = 200")))

    return crawl


def test_gzip_labelled_every_way(site, listed):
    def packed(target):
        return gzip.compress(urlset(site.url(target)).encode())

    sitemaps = {
        "/1.xml.gz": html(packed("/a"), type="application/octet-stream"),
        "/2.xml.gz": xml(packed("/b"), headers=GZIPPED),
        "/3.xml.gz": xml(gzip.compress(packed("/c")), headers=GZIPPED),
        "/4": html(packed("/d"), type="gzip"),
        "/5.xml.gz": html(urlset(site.url("/e")), type="application/gzip"),
        "/6.txt.gz": html(gzip.compress(site.url("/f").encode()), type=None),
    }
    assert listed(sitemaps) == ["/a", "/b", "/c", "/d", "/e", "/f"]


def test_an_index_that_lists_itself(site, listed, evcrawl):
    site.routes["/j.xml"] = xml(index(site.url("/s.php?p=1"), site.url("/i.xml")))
    site.routes["/s.php?p=1"] = xml(urlset(site.url("/a"), site.url("/b")))
    first = xml(index(*site.urls("/i.xml", "/robots.txt", "/j.xml")))
    assert listed({"/i.xml": first}) == ["/a", "/b"]
    assert evcrawl.db.urls() == site.urls("/", "/a", "/b")


def test_indexes_nested_without_end(site, listed):
    site.default = lambda request: xml(index(site.url(request.target + "x")))
    site.routes["/"] = page()
    assert listed({"/i": site.default}) == []
    assert len(site.asked()) < 30


def test_white_space_and_cdata(site, listed):
    body = "\n" + urlset(
        f"\n  {site.url('/a')}\n",
        f"\n<![CDATA[ {site.url('/b?x=1&y=2')} ]]>\n",
        site.url("/c?x=1&amp;y=2"),
        site.url("/d&#233;"),
    )
    assert listed({"/map.xml": xml(body)}) == ["/a", "/b?x=1&y=2", "/c?x=1&y=2", "/d%C3%A9"]


FORMS = {
    "text": "\ufeff{a}\r\n\r\n{b}",
    "text with stray lines": "not a url\n {a} \n{b}\n",
    "a bom": "\ufeff" + urlset("{a}", "{b}"),
    "no namespace": "<urlset><url><loc>{a}</loc></url><url><loc>{b}</loc></url></urlset>",
    "a prefix": '<s:urlset xmlns:s="http://www.sitemaps.org/schemas/sitemap/0.9">'
    "<s:url><s:loc>{a}</s:loc></s:url><s:url><s:loc>{b}</s:loc></s:url></s:urlset>",
    "images": f'<urlset {NAMESPACE} xmlns:i="http://www.google.com/schemas/sitemap-image/1.1">'
    "<url><i:image><i:loc>{a}.png</i:loc></i:image><loc>{a}</loc></url>"
    "<url><loc>{b}</loc></url></urlset>",
    "cut short": urlset("{a}", "{b}", "{a}-cut").partition("-cut")[0],
    "rss": '<rss version="2.0"><channel><item><link>{a}</link></item>'
    "<item><title>T</title><link>{b}</link></item></channel></rss>",
    "atom": '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="{a}"/></entry><entry>'
    '<link rel="enclosure" href="{b}.mp3"/><link rel="alternate" href="{b}"/></entry></feed>',
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(site, listed, form):
    body = FORMS[form].format(a=site.url("/a"), b=site.url("/b?x=1"))
    assert listed({"/map": text(body)}) == ["/a", "/b?x=1"]


def test_an_ampersand_in_a_text_sitemap_is_plain(site, listed):
    assert listed({"/map.txt": text(site.url("/b?x=1&y=2"))}) == ["/b?x=1&y=2"]


def test_a_sitemap_behind_a_redirect(site, listed):
    site.routes["/new.xml"] = xml(urlset(site.url("/a")))
    assert listed({"/old.xml": redirect("/new.xml", 301)}) == ["/a"]


def test_broken_sitemaps_cost_only_themselves(site, listed):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    sitemaps = {
        "/gone.xml": status(404),
        "/page.xml": page("/link-in-an-error-page"),
        "/laughs.xml": xml(f'<!DOCTYPE x [<!ENTITY e0 "ha">{laughs}]><urlset><url><loc>&e12;'),
        "/deep.xml": xml("<urlset>" + "<url>" * 200_000),
        "/bomb.xml.gz": xml(gzip.compress(b"<urlset>" + b" " * (80 << 20), 1)),
        "/good.xml": xml(urlset(site.url("/a"))),
    }
    assert listed(sitemaps) == ["/a"]
    assert set(site.pages_asked()) == {"/", "/a", *sitemaps}


def test_a_sitemap_may_be_larger_than_a_page(site, listed):
    body = urlset(site.url("/a")).replace("<url>", " " * 100_000 + "<url>")
    assert listed({"/map.xml": xml(body)}, "--max-size", "10K") == ["/a"]


def test_entries_obey_scope_and_robots(web, site, listed, evcrawl):
    other = web.site("other.test")
    assert listed({"/map.xml": xml(urlset(site.url("/no"), other.url()))}) == []
    assert evcrawl.db.outcome(site.url("/no")) == ("skipped", "robots")
    assert evcrawl.db.outcome(other.url()) == ("skipped", "scope")
    assert other.asked() == []


def test_depth_counts_clicks_even_for_listed_pages(site, listed, evcrawl):
    site.routes.update({"/": page("/a"), "/a": page("/b"), "/orphan": page("/its-child")})
    assert listed({"/map": text(f"{site.url('/b')}\n{site.url('/orphan')}")}) == ["/b", "/orphan"]
    depths = [evcrawl.db.page(site.url(target)).depth for target in ("/b", "/orphan")]
    assert depths == [2, None]
    assert "/its-child" in site.asked()


def test_sitemap_and_known_urls_options(site, evcrawl):
    site.routes["/hidden.xml"] = xml(urlset(site.url("/a")))
    known = evcrawl.file("known.txt", f"{site.url('/b')}\nhttp://other.test/\n")
    evcrawl.crawl(site.url(), "--sitemap", site.url("/hidden.xml"), "--known-urls", known)
    assert evcrawl.db.urls("status = 200") == site.urls("/", "/a", "/b")
    assert evcrawl.db.outcome("http://other.test/") == ("skipped", "scope")


def test_the_summary_names_a_sitemap_that_could_not_be_read(web, evcrawl):
    site = web.site("site.test", {"/gone.xml": status(404)})
    result = evcrawl.crawl(site.url(), "--sitemap", site.url("/gone.xml"))
    assert f"{site.url('/gone.xml')}: status 404" in result.stderr
    assert evcrawl.db.query("SELECT url, status FROM sitemaps") == [(site.url("/gone.xml"), 404)]


def test_a_host_that_was_first_probed_still_has_its_sitemaps_read(web, evcrawl):
    other = web.site("other.test")
    other.routes["/robots.txt"] = text(f"Sitemap: {other.url('/map')}")
    other.routes["/map"] = text(other.url("/orphan"))
    site = web.site("site.test", {"/": page(other.url())})
    evcrawl.crawl(site.url(), "--check", "external")
    evcrawl.crawl("--add", other.url())
    assert "/orphan" in other.asked()


def test_a_host_first_met_through_an_image_still_has_its_sitemaps_read(web, evcrawl):
    shop = web.site("shop.site.test")
    shop.routes["/robots.txt"] = text(f"Sitemap: {shop.url('/map')}")
    shop.routes["/map"] = text(shop.url("/orphan"))
    home = page(shop.url(), body=f'<img src="{shop.url("/logo.png")}">')
    site = web.site("site.test", {"/": home})
    evcrawl.crawl(site.url(), "--scope", "domain", "--check", "assets")
    assert "/orphan" in shop.asked()
