"""evcrawl diff."""

import csv
import json

import pytest

from harness import page, redirect, status, text

NOINDEX = '<meta name="robots" content="noindex">'


def canonical(target):
    return f'<link rel="canonical" href="{target}">'


def rows_of(evcrawl, *options, **run):
    lines = evcrawl.run("diff", "old.db", "new.db", "--json", *options, **run).stdout.splitlines()
    return [json.loads(line) for line in lines]


def changes(evcrawl, site, *options):
    def brief(value):
        return value and value.removeprefix(site.url(""))

    rows = rows_of(evcrawl, *options)
    return {(r["change"], brief(r["url"]), brief(r["old"]), brief(r["new"])) for r in rows}


def serve(site, routes):
    """The home page links to all, by links without text, so its own text never changes."""
    links = "".join(f'<a href="{path}"></a>' for path in routes if not path.startswith("/deep"))
    site.routes = {"/": page(title="Home", body=links), **routes}


def test_each_kind_of_change_is_told_and_nothing_else(web, evcrawl):
    same = {
        "/same": page(title="Same", body="a b"),
        "/dead": status(404),
        "/way": redirect("/same"),
    }
    changing = {
        "/breaks": (page(), status(410)),
        "/mended": (status(404), page()),
        "/moves": (page(), redirect("/same", 301)),
        "/turns": (redirect("/same"), redirect("/title")),
        "/title": (page(title="One", body="x"), page(title="=Two", body="x")),
        "/text": (page(title="T", body="one"), page(title="T", body="two")),
        "/both": (page(title="A", body="one"), page(title="B", body="two")),
        "/spaces": (page(body="<p>a b"), page(body="<p class=x>a\n   b")),
        "/hidden": (page(), page(head=NOINDEX)),
        "/variant": (page(), page(head=canonical("/same"))),
        "/refuses": (page(), status(403)),
        "/hub": (page(body='<a href="/deep"></a>'), page(body='<a href="/deep-hub"></a>')),
    }
    deep = {"/deep": page(), "/deep-hub": page("/deep")}
    site = web.site("site.test")
    for side, (name, only) in enumerate(
        [("old.db", {"/lost": page()}), ("new.db", {"/typo": status(404)})]
    ):
        serve(site, {**same, **deep, **only, **{path: two[side] for path, two in changing.items()}})
        evcrawl.crawl(site.url(), "--db", name)
    assert changes(evcrawl, site) == {
        ("broken", "/breaks", "200", "410"),
        ("broken", "/typo", None, "404"),
        ("lost", "/lost", "200", None),
        ("unchecked", "/refuses", "200", "403"),
        ("added", "/mended", "404", "200"),
        ("added", "/deep-hub", None, "200"),
        ("redirected", "/moves", "200", "/same"),
        ("redirected", "/turns", "/same", "/title"),
        ("title", "/title", "One", "=Two"),
        ("title", "/both", "A", "B"),
        ("text", "/text", None, None),
        ("text", "/both", None, None),
        ("indexability", "/hidden", "indexable", "noindex"),
        ("indexability", "/variant", "indexable", "canonicalised"),
        ("canonical", "/variant", None, "/same"),
        ("depth", "/deep", "2", "3"),
    }
    said = evcrawl.run("diff", "old.db", "new.db", "--fail-on", "lost", status=3).stdout
    assert said.startswith("Newly broken") and f"{site.url('/breaks')}: 200 -> 410" in said
    table = csv.DictReader(
        evcrawl.run("diff", "old.db", "new.db", "--format=csv").stdout.splitlines()
    )
    assert "'=Two" in [row["new"] for row in table]
    assert "No differences" in evcrawl.run("diff", "new.db", "new.db", "--fail-on", "text").stdout


def test_pages_that_a_crawl_did_not_read_are_not_lost(web, evcrawl):
    site = web.site("site.test", {"/": page("/a"), "/a": page()})
    evcrawl.crawl(site.url(), "--db", "old.db")
    site.routes["/robots.txt"] = text("User-agent: *\nDisallow: /a")
    evcrawl.crawl(site.url(), "--db", "new.db")
    assert changes(evcrawl, site) == {("unchecked", "/a", "200", "robots")}
    said = evcrawl.run("diff", "old.db", "new.db").stderr
    assert "new.db is not the whole site" in said and "robots.txt" in said


def test_after_a_move_every_old_url_has_a_verdict(web, evcrawl):
    paths = ["/good", "/slash", "/to-home", "/dead", "/stays", "/no-successor", "/forgotten"]
    pages = {path: page(title=path, head=canonical(path)) for path in paths}
    old, new = web.site("old.test"), web.site("new.test", default=status(404))
    serve(old, {**pages, "/variant": page(head=canonical("/good")), "/alias": redirect("/good")})
    evcrawl.crawl(old.url(), "--db", "old.db")

    kept = {path: pages[path] for path in paths if path != "/no-successor"}
    kept |= {"/slash": redirect("/slash/"), "/slash/": page(), "/variant": old.routes["/variant"]}
    serve(new, kept)
    moved = ["/", "/good", "/slash", "/no-successor", "/variant"]
    old.routes = {path: redirect(new.url(path), 301) for path in moved}
    old.routes |= {"/to-home": redirect(new.url()), "/alias": redirect(new.url("/good"), 301)}
    old.routes |= {"/dead": status(404), "/stays": pages["/stays"]}
    listed = evcrawl.file("old.txt", "\n".join(old.url(path) for path in old.routes))
    evcrawl.crawl(new.url(), old.url(), "--known-urls", listed, "--db", "new.db")

    pair = ["--map", f"{old.url('')}={new.url()}"]
    rows = rows_of(evcrawl, *pair, "--fail-on", "misses", status=3)
    assert {(row["change"], row["url"].removeprefix(old.url(""))) for row in rows} == {
        *(("reaches", path) for path in ["/", "/good", "/slash", "/alias", "/variant"]),
        *(("misses", path) for path in ["/to-home", "/dead", "/stays", "/no-successor"]),
        ("untried", "/forgotten"),
        ("broken", "/no-successor"),
        ("redirected", "/slash"),
        ("added", new.url("/slash/")),
    }
    miss = next(row for row in rows if row["url"] == old.url("/to-home"))
    assert (miss["new"], miss["successor"]) == (f"302 to {new.url()}", new.url("/to-home"))


@pytest.mark.parametrize("pair", ["{0}/blog={0}/news", "{0}/blog/={0}/news", "{0}/blog={0}/news/"])
def test_a_prefix_covers_whole_names_with_or_without_its_slash(web, evcrawl, pair):
    site = web.site("site.test")
    for name, folder in [("old.db", "/blog"), ("new.db", "/news")]:
        serve(site, {f"{folder}/a": page(), "/blogroll": page()})
        evcrawl.crawl(site.url(), "--db", name)
    rows = rows_of(evcrawl, "--map", pair.format(site.url("")))
    assert [(row["change"], row["successor"]) for row in rows] == [("untried", site.url("/news/a"))]


def test_mistakes_name_their_cause(web, evcrawl):
    evcrawl.crawl(web.site().url())
    for arguments, exit_status, cause in [
        ([], 2, "two crawls"),
        (["absent.db"], 1, "does not exist"),
        (["crawl.db", "--map", "http://a.test/"], 2, "OLD=NEW"),
        (["crawl.db", "--map", "a.test=b.test"], 2, "https://"),
        (["crawl.db", "--map", "http://typo.test/=http://b.test/"], 2, "no URL of crawl.db"),
        (["crawl.db", "--fail-on", "gone"], 2, "lost"),
    ]:
        assert cause in evcrawl.run("diff", "crawl.db", *arguments, status=exit_status).stderr
