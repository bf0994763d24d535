"""The ready queries of contrib/queries, as installed, in the sqlite3 shell."""

import json
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from harness import html, page, redirect, status, text
from harness.program import TOP


@pytest.fixture
def ask(installed, evcrawl):
    def rows(name):
        with (installed / f"share/evcrawl/queries/{name}.sql").open() as query:
            command = ["sqlite3", "-init", "/dev/null", "-json", evcrawl.folder / "crawl.db"]
            found = subprocess.check_output(command, stdin=query)
        return [tuple(row.values()) for row in json.loads(found or "[]")]

    return rows


def test_every_query_is_installed_documented_and_tested(installed):
    manual = (installed / "share/man/man5/evcrawl-db.5").read_text().replace("\\-", "-")
    queries = sorted((TOP / "contrib/queries").iterdir())
    assert queries
    for query in queries:
        assert (installed / "share/evcrawl/queries" / query.name).exists()
        assert query.name in manual
        assert f"test_{query.stem.replace('-', '_')}" in globals()


def test_heavy_pages(web, evcrawl, ask):
    routes = {
        "/": page("/big", "/bigger", "/notes.txt"),
        "/big": html("<title>Big</title>" + "x" * 3072),
        "/bigger": html("<title>Bigger</title>" + "x" * 20480),
        "/notes.txt": text("x" * 50000),
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url())
    assert [row[:2] for row in ask("heavy-pages")] == [
        (site.url("/bigger"), 20),
        (site.url("/big"), 3),
        (site.url(), 0),
    ]


def test_slow_pages(web, evcrawl, ask):
    def slowly(request):
        time.sleep(2)
        return status(404)

    site = web.site(
        "site.test", {"/": page("/slow", "/quick", "http://out.test/"), "/slow": slowly}
    )
    evcrawl.crawl(site.url())
    (url, duration, code), *others = ask("slow-pages")
    assert (url, code) == (site.url("/slow"), 404) and duration >= 2000
    assert {row[0] for row in others} == site.urls("/", "/quick")


def test_links_to_redirects(web, evcrawl, ask):
    routes = {
        "/": page("/older", "/older", "/new", "/to-nothing", "/loop"),
        "/older": redirect("/old"),
        "/old": redirect("/new"),
        "/to-nothing": redirect("/nothing"),
        "/nothing": status(404),
        "/loop": redirect("/loop"),
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url())
    assert ask("links-to-redirects") == [(site.url(), site.url("/older"), site.url("/new"), 2)]


def test_missing_from_sitemap(web, evcrawl, ask):
    outside = web.site("out.test", {"/": html("<title>Outside</title>")})
    site = web.site("site.test")
    site.routes = {
        "/": page("/a", "/a-copy", "/self", "/hidden", "/variant", "/gone", outside.url()),
        "/a": html("<title>A</title>"),
        "/a-copy": html("<title>A</title>"),
        "/self": html('<title>Self</title><link rel=canonical href="/self">'),
        "/hidden": html("<meta name=robots content=noindex>"),
        "/variant": html('<link rel=canonical href="/a">'),
        "/gone": status(404),
        "/sitemap.txt": text(site.url()),
    }
    evcrawl.crawl(site.url(), "--sitemap", site.url("/sitemap.txt"), "--check", "external")
    assert ask("missing-from-sitemap") == [(site.url("/a"), "A"), (site.url("/self"), "Self")]


def test_most_linked_broken(web, evcrawl, ask):
    routes = {
        "/": page("/a", "/gone", "/loop", "/loop", "/loop"),
        "/a": page("/gone"),
        "/gone": status(410),
        "/loop": redirect("/loop"),
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url())
    assert ask("most-linked-broken") == [
        (site.url("/gone"), 410, 2, site.url()),
        (site.url("/loop"), "loop", 1, site.url()),
    ]


def test_outside_hosts(web, evcrawl, ask):
    second = web.site("second.test", {"/": page("http://z.test/1")})
    links = page("http://z.test/1", "http://z.test/2", "http://a.test/", second.url())
    site = web.site("site.test", {"/": links})
    evcrawl.crawl(site.url(), second.url())
    assert ask("outside-hosts") == [("z.test", 3, 2), ("a.test", 1, 1)]


def test_plain_http_links(web, evcrawl, authority, ask):
    plain = web.site("plain.test", {"/": page("/next")})
    image, link = plain.url("/z.png"), plain.url("/a")
    markup = f'<a href="{link}">1</a><a href="{link}">2</a><a href="/safe">3</a><img src="{image}">'
    site = web.site("site.test", {"/": html(markup)}, tls=True)
    evcrawl.crawl(site.url(), plain.url(), "--check", "assets", "--cacert", authority.certificate)
    assert ask("plain-http-links") == [(site.url(), image, "asset"), (site.url(), link, "a")]


def steps_of(query, database):
    steps = []
    with closing(sqlite3.connect(database)) as connection:
        connection.set_progress_handler(lambda: steps.append(1), 100)
        connection.execute(query.read_text()).fetchall()
    return len(steps)


def test_no_query_is_quadratic(web, evcrawl):
    for size in (50, 200):
        routes = {"/": page(*(f"/page/{n}" for n in range(size)))}
        for n in range(size):
            routes[f"/page/{n}"] = page(f"/old/{n}", f"/gone/{n}", f"http://out{n}.test/")
            routes[f"/old/{n}"] = redirect(f"/page/{n}")
        site = web.site("site.test", routes, default=status(404))
        evcrawl.crawl(site.url(), "--db", f"{size}.db")
    for query in (TOP / "contrib/queries").iterdir():
        small, large = (steps_of(query, evcrawl.folder / f"{size}.db") for size in (50, 200))
        assert 0 < large < 6 * small, query.name
