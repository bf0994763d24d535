"""The limits of selectors, Markdown and stylesheets, each at its value and just past it."""

import json

import pytest

from harness import Reply, html, page

at_and_past = pytest.mark.parametrize("excess", [0, 1])


@pytest.fixture
def site(web):
    return web.site("site.test")


def reason_if(excess):
    return "truncated" if excess else None


# For each limit: its value, the fields that reach a given size, and the refusal.
FIELDS = {
    "fields": (100, lambda n: [f"f{i}=p" for i in range(n)], "100 times at most"),
    "name": (64, lambda n: ["n" * n + "=p"], "64"),
    "length": (4096, lambda n: ["x=p," + "a" * (n - 2)], "longer than 4096 bytes"),
    "parts": (100, lambda n: ["x=p" + ".a" * (n - 1)], "more than 100 parts"),
    "nesting": (8, lambda n: ["x=" + ":is(" * n + "p" + ")" * n], "more than 8 deep"),
}


@pytest.mark.parametrize("limit, fields_of, refusal", FIELDS.values(), ids=FIELDS)
def test_extract_options(site, evcrawl, limit, fields_of, refusal):
    site.routes["/"] = page(body="<p class=a>heron")
    past, at = ([f"--extract={field}" for field in fields_of(n)] for n in (limit + 1, limit))
    assert refusal in evcrawl.crawl(site.url(), *past, status=2).stderr
    assert site.requests == []
    evcrawl.crawl(site.url(), *at)
    assert evcrawl.db.column("SELECT value FROM extracts") == ["heron"] * len(at)


@at_and_past
def test_matches_in_a_page(site, evcrawl, excess):
    site.routes["/"] = page(body="<br>" * 1000 + "<hr>" * excess)
    evcrawl.crawl(site.url(), *(f"--extract=f{i}=br" + ",hr" * (i == 0) for i in range(100)))
    assert evcrawl.db.value("SELECT count(*) FROM extracts") == 100_000
    assert evcrawl.db.page(site.url()).reason == reason_if(excess)


@at_and_past
def test_quotations_and_columns(site, evcrawl, excess):
    cells = [f"c{n}" for n in range(256 + excess)]
    site.routes["/quote"] = html("<blockquote>" * (16 + excess) + "heron")
    site.routes["/table"] = html("<table>" + ("<tr><th>" + "<th>".join(cells)) * 2)
    evcrawl.crawl(*map(site.url, site.routes), "--content")
    found = dict(evcrawl.db.query("SELECT url, markdown FROM contents"))
    assert found[site.url("/quote")] == "> " * 16 + "heron"
    header = [cell.strip() for cell in found[site.url("/table")].split("\n")[0].split("|")[1:-1]]
    assert header == [*cells[:255], " ".join(cells[255:])]


@at_and_past
@pytest.mark.parametrize("place", ["/", "/a.css"])
def test_resources_in_css(site, evcrawl, place, excess):
    css = "a{b:url(i)}" * (20_000 + excess)
    site.routes["/a.css"] = Reply(css, type="text/css")
    head = f"<style>{css}</style>" if place == "/" else "<link rel=stylesheet href=a.css>"
    site.routes["/"] = page(head=head)
    evcrawl.crawl(site.url(), "--check", "assets")
    assert (
        evcrawl.db.value("SELECT count(*) FROM links WHERE source = ?", site.url(place)) == 20_000
    )
    assert evcrawl.db.page(site.url(place)).reason == reason_if(excess)


@at_and_past
def test_the_size_of_a_manifest(site, evcrawl, excess):
    manifest = json.dumps({"icons": [{"src": "icon.png"}]}).ljust((1 << 20) + excess)
    site.routes["/manifest.json"] = Reply(manifest, type="application/json")
    site.routes["/"] = page(head="<link rel=manifest href=manifest.json>")
    evcrawl.crawl(site.url(), "--check", "assets")
    assert ("/icon.png" in site.asked()) == (not excess)
    assert evcrawl.db.page(site.url("/manifest.json")).reason == reason_if(excess)


@at_and_past
def test_the_size_of_a_stylesheet(site, evcrawl, excess):
    """What is cut may name missing files, so the check is not passed."""
    site.routes["/a.css"] = Reply("a{b:url(i)}".ljust(2048 + excess), type="text/css")
    site.routes["/i"] = Reply("image", type="image/png")
    site.routes["/"] = page(head="<link rel=stylesheet href=a.css>")
    evcrawl.crawl(site.url(), "--check", "assets", "--max-size", "2K")
    assert "/i" in site.asked()
    assert evcrawl.db.page(site.url("/a.css")).reason == reason_if(excess)
    state = evcrawl.db.value("SELECT state FROM checks WHERE rule = 'broken-asset'")
    assert state == ("partial" if excess else "passed")
