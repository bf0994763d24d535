"""Each limit on what is read from a server, at its value and just past it, in capped memory."""

import gzip

import pytest

from harness import html, page, redirect, text

KIB = 1 << 10
MIB = 1 << 20

at_and_past = pytest.mark.parametrize("excess", [0, 1])


@pytest.fixture
def site(web):
    return web.site("site.test")


@pytest.fixture
def crawl(site, evcrawl):
    def run(routes):
        site.routes.update({"/": page(), **routes})
        evcrawl.crawl(site.url(), plain=True, under=["prlimit", f"--as={10**9}"])

    return run


@pytest.fixture
def read_sitemap(site, evcrawl, crawl):
    """Gives whether it is marked as truncated."""

    def run(body):
        robots = text(f"Sitemap: {site.url('/map')}")
        crawl({"/robots.txt": robots, "/map": html(body, type="application/xml")})
        reason = evcrawl.db.value("SELECT reason FROM sitemaps WHERE url = ?", site.url("/map"))
        assert reason in (None, "truncated")
        return reason is not None

    return run


@at_and_past
def test_links_in_a_page(site, evcrawl, crawl, excess):
    crawl({"/": "<a href=a></a>" * (250_000 + excess)})
    assert evcrawl.db.page(site.url()).reason == ("truncated" if excess else None)
    assert evcrawl.db.value("SELECT count(*) FROM links") == 250_000


@at_and_past
def test_links_under_a_long_base(site, evcrawl, crawl, excess):
    base = "http://other.test/".ljust(8 * KIB - 1, "x") + "/"
    most = 64 * MIB // len(base)
    crawl({"/": f"<base href={base}>" + "<a href=/a></a>" * (most + excess)})
    assert evcrawl.db.page(site.url()).reason == ("truncated" if excess else None)
    assert evcrawl.db.value("SELECT count(*) FROM links") == most


@at_and_past
def test_title_and_anchor(site, evcrawl, crawl, excess):
    kept = "z".rjust(4 * KIB, "x")
    phrase = kept + "y" * excess
    crawl({"/": f"<title>{phrase}</title><a href=a>{phrase}</a>"})
    assert evcrawl.db.page(site.url()).title == evcrawl.db.links(site.url())[0].anchor == kept


@at_and_past
def test_url(site, evcrawl, crawl, excess):
    url = site.url("/").ljust(8 * KIB + excess, "x")
    crawl({"/": page(url)})
    assert len(site.pages_asked()) == 2 - excess
    assert evcrawl.db.column("SELECT reason FROM pages WHERE state = 'skipped'") == (
        ["long-url"] if excess else []
    )


@at_and_past
def test_robots_txt(site, crawl, excess):
    first, last = "User-agent: *\nDisallow: /first\n", "\nDisallow: /last\n"
    robots = first.ljust(512 * KIB + excess - len(last), "#") + last
    crawl({"/robots.txt": text(robots), "/": page("/first", "/last")})
    assert site.pages_asked() == (["/", "/last"] if excess else ["/"])


@at_and_past
def test_content_codings(site, evcrawl, crawl, excess):
    body = b"<a href=a></a>"
    for _ in range(4 + excess):
        body = gzip.compress(body)
    crawl({"/": html(body, headers={"Content-Encoding": ",".join(["gzip"] * (4 + excess))})})
    assert evcrawl.db.page(site.url()).reason == ("coding" if excess else None)
    assert ("/a" in site.asked()) != bool(excess)


@at_and_past
def test_sitemap_size(site, read_sitemap, excess):
    first, last = (f"{site.url(path)}\n".encode() for path in ("/first", "/last"))
    body = first.ljust(50 * MIB + excess - len(last) - 1) + b"\n" + last
    assert read_sitemap(gzip.compress(body, 1)) == bool(excess)
    assert set(site.pages_asked()) - {"/", "/map"} == {"/first", *([] if excess else ["/last"])}


@at_and_past
def test_sitemap_element_depth(site, read_sitemap, excess):
    nest = "<a>" * (63 + excess) + "</a>" * (63 + excess)
    first, last = (f"<url><loc>{site.url(path)}</loc></url>" for path in ("/first", "/last"))
    assert read_sitemap(f"<urlset>{first}{nest}{last}</urlset>") == bool(excess)
    assert set(site.pages_asked()) - {"/", "/map"} == {"/first", *([] if excess else ["/last"])}


@at_and_past
@pytest.mark.parametrize("form", ["{}", "<urlset><url><loc>{}</loc></url></urlset>"])
def test_sitemap_entry(site, read_sitemap, form, excess):
    """An entry may be longer than a URL, since its fragment and its dot segments go."""
    entry = site.url("/a#").ljust(16 * KIB + excess, "x")
    assert read_sitemap(form.format(entry)) == bool(excess)
    assert ("/a" in site.asked()) != bool(excess)


@at_and_past
def test_cookie(site, crawl, excess):
    cookie = "k=" + "v" * (4 * KIB - 1 + excess)
    crawl({"/": redirect("/a", headers={"Set-Cookie": cookie})})
    assert site.requests[-1].headers.get("cookie") == (None if excess else cookie)
