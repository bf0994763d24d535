"""--check fragments. EVCRAWL_TEST_FULL compares with html5lib on whole manuals."""

import os
from pathlib import Path

import markup_oracle
import pytest

from harness import html, page, redirect, status, text

GUIDE = """<h2 id=fees>Fees</h2><a name=old></a><p name=para><p id="café"><p id="caf%C3%A8">
<p id="a b"><p id='q"\\'><svg><g id=icon /></svg>
<template><p id=inert></template><!-- <p id=c> -->"""
FOUND = ["fees", "old", "café", "caf%C3%A9", "cafè", "caf%C3%A8", "a b", "a%20b", 'q"\\', "icon"]
NO_FAULTS = ["", "top", "TOP", ":~:text=x", "fees:~:text=x", "/inbox", "!/inbox", "tab=2", "fees "]
LACKING = ["Fees", "para", "inert", "c", "caf%C3%A7", "%ff%00", "top2"]


def broken(evcrawl, site):
    rows = evcrawl.db.query("SELECT source, target, fragment FROM broken_fragments")
    return sorted(tuple(cell.removeprefix(site.url("")) for cell in row) for row in rows)


@pytest.mark.parametrize("parser", ["auto", "gumbo"])
def test_fragments_match_by_the_rules_of_html(web, evcrawl, parser):
    fragments = FOUND + NO_FAULTS + LACKING
    routes = {
        "/": page(*(f"/guide#{each}" for each in fragments)),
        "/guide": page(*(f"#{each}" for each in fragments), body=GUIDE),
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url(), "--check", "fragments", "--parser", parser)
    assert broken(evcrawl, site) == sorted(
        (source, "/guide", each) for source in routes for each in LACKING
    )
    assert set(evcrawl.db.column("SELECT anchor FROM broken_fragments")) == {"link"}


def test_a_fragment_is_judged_where_its_link_ends_and_only_on_a_whole_page(web, evcrawl):
    unjudged = {
        "/gone": status(404),
        "/notes.txt": text("notes"),
        "/loop": redirect("/loop"),
        "/long": page(body="word " * 2000),
        "/app": page(body='<div id="root"></div><script src="/app.js"></script>'),
        "/alias": html('<meta http-equiv=refresh content="0; url=/guide">'),
    }
    links = ["/old#fees", "/old#lost", "/guide?utm_source=x#lost", "/based"]
    routes = {
        "/": page(*links, *(f"{path}#x" for path in unjudged), "http://other.test/#x"),
        "/old": redirect("/older"),
        "/older": redirect("/guide"),
        "/guide": page(body=GUIDE),
        "/based": page("#fees", "#own", head='<base href="/guide">', body="<p id=own>"),
    }
    site = web.site("site.test", {**routes, **unjudged})
    options = ["--check", "fragments", "--max-size", "5K", "--fail-on", "broken-fragment"]
    said = evcrawl.crawl(site.url(), *options, status=3).stderr
    expected = [("/", "/guide", "lost"), ("/", "/old", "lost"), ("/based", "/guide", "own")]
    assert broken(evcrawl, site) == expected
    assert site.url("/old#lost") in said


def test_a_check_that_comes_late_is_partial_until_a_recrawl(web, evcrawl):
    def state():
        return evcrawl.db.query("SELECT state, why FROM checks WHERE rule = 'broken-fragment'")[0]

    site = web.site("site.test", {"/": page("/a#x", title="Home"), "/a": page(title="A")})
    evcrawl.crawl(site.url())
    assert state()[0] == "not-run" and "--check fragments" in state()[1]
    evcrawl.crawl("--check", "all")
    assert state()[0] == "partial" and "recrawl --all" in state()[1]
    evcrawl.run("recrawl", "--all")
    assert state() == ("failed", None)
    site.routes["/a"] = page(title="A", body="<p id=x>")
    evcrawl.run("recrawl", "--all")
    assert state() == ("passed", None)


@pytest.mark.parametrize("manual", ["sqlite3", "python3.11/html", "openjdk-17-doc/api"])
def test_broken_fragments_are_those_of_html5lib(evcrawl, nginx, manual):
    """html5lib is slow, so without EVCRAWL_TEST_FULL it reads a few pages of one manual."""
    is_full = os.environ.get("EVCRAWL_TEST_FULL")
    if not is_full and manual != "sqlite3":
        pytest.skip("$EVCRAWL_TEST_FULL is not set")
    root = Path("/usr/share/doc", manual)
    server = nginx(root, "charset utf-8;", log=False)
    files = sorted(root.rglob("*.html") if is_full else root.glob("[cfp][aorst]*.html"))
    pages = {server.url(f"/{file.relative_to(root)}"): file.read_bytes() for file in files}
    seeds = evcrawl.file("seeds.txt", "\n".join(pages))
    expected = markup_oracle.broken_fragments(pages)
    assert expected or is_full
    for parser in ("auto", "gumbo"):
        options = ["--check", "fragments", "--parser", parser, "--db", f"{parser}.db"]
        evcrawl.crawl("-i", seeds, "--max-depth", 0, *options, timeout=900)
        query = "SELECT source, target, fragment FROM broken_fragments"
        assert set(evcrawl.views(f"{parser}.db").query(query)) == expected
