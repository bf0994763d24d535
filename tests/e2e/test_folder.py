"""A folder of built HTML is crawled from disk, as a static server would serve it."""

import os
import re
import time

import pytest

from harness import page

BASE = "https://example.org/docs/"


def build(evcrawl, files):
    for name, text in files.items():
        path = evcrawl.folder / "public" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return evcrawl.folder / "public"


def links(*hrefs):
    return "".join(f'<a href="{href}">{href}</a>\n' for href in hrefs)


def statuses(evcrawl):
    rows = evcrawl.db.query("SELECT url, status FROM pages WHERE status IS NOT NULL")
    return {url.removeprefix(BASE): status for url, status in rows}


def crawl(evcrawl, *more, **run):
    return evcrawl.run("crawl", "./public", "--base-url", BASE, *more, **run)


def places(result, rule):
    found = [f for f in result.json()["findings"] if f["rule"] == rule]
    return sorted((f["file"], f.get("line"), f["target"].removeprefix(BASE)) for f in found)


def test_urls_map_to_files_as_on_a_static_server(evcrawl):
    hrefs = ["a b.html", "café.html?x=1", "sub", "old/", "empty/", "A B.html", "a b.html/"]
    hrefs += ["sub%2Findex.html", "a b.html%00", "100%.html", "/docs", "file.pdf"]
    files = ["a b.html", "café.html", "sub/index.html", "old/index.htm", "empty/x.txt", "100%.html"]
    home = '<meta charset="utf-8">' + links(*hrefs)
    build(evcrawl, {"index.html": home, "file.pdf": "%PDF"} | {f: f for f in files})
    crawl(evcrawl)
    assert statuses(evcrawl) == {
        "": 200,
        "a%20b.html": 200,
        "caf%C3%A9.html?x=1": 200,
        "sub": 301,
        "sub/": 200,
        "old/": 200,
        "empty/": 404,
        "A%20B.html": 404,
        "a%20b.html/": 404,
        "sub%2Findex.html": 404,
        "a%20b.html%00": 404,
        "100%.html": 200,
        "https://example.org/docs": 301,
        "file.pdf": 200,
    }


def test_every_file_is_read_once_without_pacing_or_robots_rules(evcrawl):
    files = {f"p{n}/index.html": links(f"../gone{n}") for n in range(30)}
    files["index.html"] = '<meta name="robots" content="nofollow">' + links("p0/index.html", "no")
    files["robots.txt"] = "User-agent: *\nDisallow: /\nCrawl-delay: 100"
    build(evcrawl, files | {"what?#.html": "odd"})
    started = time.monotonic()
    crawl(evcrawl, "--delay", "60s")
    assert time.monotonic() - started < 30
    found = statuses(evcrawl)
    assert sum(status == 200 for status in found.values()) == 32
    assert sum(status == 404 for status in found.values()) == 31
    assert "p0/" not in found and found["what%3F%23.html"] == 200
    assert evcrawl.db.query("SELECT count(*) FROM orphans") == [(30,)]


REDIRECTS = """# Moved
/docs/old            /docs/new.html
/docs/old            /docs/never.html
/docs/news/:year/*   /docs/:splat?y=:year  302   # a comment
/docs/news/2020/new.html  /docs/never.html
/docs/café/\t/docs/new.html
/docs/kept.html      /docs/never.html
/docs/forced.html    /docs/new.html  307!
/docs/app/*          /docs/new.html  200
/docs/api/*          https://api.example:8443/:splat  200
/docs/shut           /docs/new.html  410
/docs/french         /docs/new.html  302  Language=fr
/docs/alone
https://other.example/*  /docs/never.html  301!
"""


def test_a_file_of_redirects_is_obeyed(evcrawl):
    expected = {
        "old": (301, "new.html"),
        "old/?a=1": (301, "new.html?a=1"),
        "older": (404, None),
        "news/2020/new.html": (302, "new.html?y=2020"),
        "news/2020": (302, "?y=2020"),
        "news/": (404, None),
        "caf%C3%A9": (301, "new.html"),
        "kept.html": (200, None),
        "forced.html": (307, "new.html"),
        "app/a/b": (200, None),
        "api/v1/": (302, "https://api.example:8443/v1/"),
        "shut": (410, None),
        "french": (404, None),
    }
    files = {name: name for name in ("new.html", "kept.html", "forced.html")}
    build(evcrawl, files | {"index.html": links(*expected), "_redirects": REDIRECTS})
    said = crawl(evcrawl).stderr
    rows = evcrawl.db.query(
        "SELECT url, status, target FROM pages"
        " LEFT JOIN links ON source = url AND kind = 'redirect'"
    )
    found = {url: (status, to and to.removeprefix(BASE)) for url, status, to in rows}
    assert {href: found[BASE + href] for href in expected} == expected
    assert re.findall(r"line (\d+) is not applied", said) == ["12", "13"]


def test_a_rule_for_every_path_hides_no_missing_page(evcrawl):
    files = {"index.html": links("/docs/lost", "/docs/a.html"), "a.html": "a"}
    build(evcrawl, files | {"_redirects": "/* /docs/index.html 200"})
    crawl(evcrawl, "--check", "seo")
    assert evcrawl.db.column("SELECT url FROM findings WHERE rule = 'soft-404'") == [BASE + "lost"]


def test_too_many_patterns_of_redirects_are_refused(evcrawl):
    build(evcrawl, {"index.html": "a", "_redirects": "/a/* /\n" * 10_000})
    crawl(evcrawl)
    build(evcrawl, {"_redirects": "/a/* /\n" * 10_001})
    assert "line 10001" in crawl(evcrawl, "--fresh", status=2).stderr


def test_error_pages_and_forwarding_stubs_are_no_orphans(evcrawl):
    stub = '<meta http-equiv="refresh" content="0; url=/docs/">'
    files = {"index.html": "a", "404.html": "b", "old.html": stub, "error-404.html": "c"}
    build(evcrawl, files | {"sitemap.xml": f"<urlset><url><loc>{BASE}</loc></url></urlset>"})
    crawl(evcrawl, "--check", "seo")
    for rule in ("orphan-page", "not-in-sitemap"):
        query = "SELECT url FROM findings WHERE rule = ?"
        assert evcrawl.db.column(query, rule) == [BASE + "error-404.html"]


def test_nothing_outside_the_folder_is_read(evcrawl):
    hrefs = ["../secret.html", "%2e%2e/secret.html", "..%2fsecret.html", "out.html", "pipe.html"]
    hrefs += ["up/secret.html", "beside/", "in.html", "latest/"]
    folder = build(evcrawl, {"index.html": links(*hrefs), "v2/index.html": "<title>Two</title>"})
    secret = evcrawl.file("secret.html", "<title>Secret</title>")
    (evcrawl.folder / "public-not").mkdir()
    evcrawl.file("public-not/index.html", "<title>Secret</title>")
    targets = {"out.html": secret, "up": "..", "beside": "../public-not", "latest": "v2"}
    for name, target in (targets | {"in.html": folder / "v2/index.html"}).items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.html")
    result = crawl(evcrawl)
    live = {url for url, status in statuses(evcrawl).items() if status != 404}
    assert live == {"", "in.html", "latest/", "v2/"}
    assert "out.html: a symbolic link leads out of the folder" in result.stderr


def test_a_circle_of_symbolic_links_ends(evcrawl):
    folder = build(evcrawl, {"index.html": links("a/", "b/")})
    (folder / "a").symlink_to(".")
    (folder / "b").symlink_to(".")
    assert "ever more paths" in crawl(evcrawl).stderr
    assert len(statuses(evcrawl)) < 300


def test_the_network_is_used_only_for_external_checks(web, evcrawl):
    site = web.site("site.test", {"/blog": page("/more"), "/logo.png": page()})
    sitemap = f"<sitemapindex><sitemap><loc>{site.url('/map.xml')}</loc></sitemap></sitemapindex>"
    home = links("/blog", "a.html") + '<img src="/logo.png">'
    build(evcrawl, {"index.html": home, "a.html": "a", "sitemap.xml": sitemap})
    seed = ["./public", "--base-url", site.url("/docs"), "--allow-private", "--delay", "0"]
    evcrawl.run("check", *seed, "--db", "crawl.db")
    assert site.requests == []
    states = dict(evcrawl.db.query("SELECT rule, state FROM checks"))
    assert states["broken-asset"] == "partial"
    evcrawl.run("check", *seed, "--check", "external")
    assert sorted(site.asked()) == ["/blog", "/logo.png", "/map.xml", "/robots.txt"]


def test_findings_have_their_file_and_line(evcrawl):
    home = '<title>Home</title>\n<a href="gone">one</a>\n\n'
    home += '<a href="./gone?utm_source=a"><b>two</b> </a>\n'
    home += '<img alt="" srcset="big.png 2x">\n<a href="http://">x</a><a href="index.html">y</a>'
    build(evcrawl, {"index.html": home, "sub/alone.html": "\n\n" + links("../lost.html")})
    seed = ["./public", "--base-url", BASE]
    result = evcrawl.run("check", *seed, "--json", "--db", "crawl.db", status=3)
    assert places(result, "broken-link") == [
        ("public/index.html", 2, "gone"),
        ("public/index.html", 4, "gone"),
        ("public/sub/alone.html", 3, "lost.html"),
    ]
    assert places(result, "broken-asset") == [("public/index.html", 5, "big.png")]
    assert places(result, "malformed-link") == [("public/index.html", 6, "http://")]
    annotations = evcrawl.run("audit", "--format", "github").stdout
    assert "::error file=public/sub/alone.html,line=3,title=broken-link::" in annotations

    build(evcrawl, {"sub/alone.html": links("../lost.html")})
    edited = places(evcrawl.run("audit", "--json"), "broken-link")[-1]
    assert edited == ("public/sub/alone.html", None, "lost.html")


def test_a_folder_needs_neither_a_base_url_nor_an_index(evcrawl):
    build(evcrawl, {"a.html": links("/b.html"), "b.html": links("a.html")})
    evcrawl.run("check", "public")


def test_a_stopped_crawl_resumes_from_the_folder(evcrawl):
    build(evcrawl, {"index.html": links("a.html"), "a.html": "a", "b.html": "b"})
    crawl(evcrawl, "--max-pages", "1")
    evcrawl.run("crawl", "--forget", "max-pages")
    assert statuses(evcrawl) == {"": 200, "a.html": 200, "b.html": 200}
    assert (
        "another folder or address" in evcrawl.run("crawl", "--forget", "folder", status=2).stderr
    )


@pytest.mark.parametrize(
    "words, message",
    [
        (["./absent"], "cannot read the folder ./absent"),
        (["./public/empty"], "holds no HTML file"),
        (["./public", "./public"], "only one folder"),
        (["./public", "http://site.test/"], "other seeds"),
        (["http://site.test/", "--base-url", BASE], "goes with a folder"),
        (["./public", "--base-url", "https://example.org/?a"], "no query"),
        (["./public", "--base-url", "/docs/"], "--base-url"),
        (["./public", "--warc", "a.warc"], "--warc does not work on a folder"),
    ],
)
def test_bad_usage_is_refused(evcrawl, words, message):
    build(evcrawl, {"index.html": "home", "empty/a.txt": ""})
    assert message in evcrawl.run("crawl", *words, status=2).stderr
    assert not (evcrawl.folder / "crawl.db").exists()
