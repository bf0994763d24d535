"""Every way in which a page names a resource, for `--check assets` and for `--warc`."""

import gzip
import json

from harness import Reply, in_turn, page, raw, redirect, status, text
from harness.warc import read_warc, replayed

NAME = "site.warc.gz"
HEAD = """<link rel=stylesheet href=/css/main.css><link rel=stylesheet href=/load?m=site>
<link rel=manifest href=/app.webmanifest><link rel=mask-icon href=/mask.svg>
<meta property=og:image content=/og.png><meta name=twitter:image content=/card.png>
<style>@import "/inline.css"; /* url(/comment.png) */ p { background: url(/style.png) }</style>
<style type=text/less>p { background: url(/less.png) }</style>"""
BODY = """<p style="background: url('/attribute.png')" data-bg=dark data-src=/not-media.png>
<img src="data:," data-src=/lazy.png data-srcset="/lazy1.png 1x, /lazy2.png 2x">
<img data-src="/photo_{width}.png"><svg><use href="/icons.svg#a"/><use href="#b"/></svg>"""
NAMED_BY_THE_PAGE = """/mask.svg /og.png /card.png /inline.css /style.png /attribute.png /lazy.png
/lazy1.png /lazy2.png /icons.svg""".split()


def css(body, **reply):
    return Reply(body, type="text/css", **reply)


def image(name, **reply):
    return Reply(name, type="image/png", **reply)


def broken_assets(evcrawl):
    return set(evcrawl.db.query("SELECT url, target FROM findings WHERE rule = 'broken-asset'"))


def test_each_way_to_name_a_resource_is_checked_and_blamed_on_its_file(web, evcrawl):
    manifest = {"icons": [{"src": "icon.png"}], "shortcuts": [{"icons": [{"src": "/short.png"}]}]}
    routes = {
        "/": page(head=HEAD, body=BODY),
        "/css/main.css": css("@import 'moved.css'; a { b: url(bg.png), url(fine.png) }"),
        "/css/fine.png": image("fine"),
        "/css/moved.css": redirect("/theme/sheet"),
        "/theme/sheet": css("@import '/css/main.css'; @font-face { src: url(font.woff2?#x) }"),
        "/load?m=site": css(
            gzip.compress(b"a{b:url(z.png)}"), headers={"Content-Encoding": "gzip"}
        ),
        "/app.webmanifest": Reply(json.dumps(manifest), type="application/octet-stream"),
    }
    site = web.site("site.test", routes, default=status(404))
    evcrawl.crawl(site.url(), "--check", "assets", "--max-pages", "1")
    expected = [("/", path) for path in NAMED_BY_THE_PAGE] + [
        ("/css/main.css", "/css/bg.png"),
        ("/theme/sheet", "/theme/font.woff2?"),
        ("/load?m=site", "/z.png"),
        ("/app.webmanifest", "/icon.png"),
        ("/app.webmanifest", "/short.png"),
    ]
    assert broken_assets(evcrawl) == {(site.url(a), site.url(b)) for a, b in expected}
    for path, methods in (("/css/fine.png", ["HEAD"]), ("/css/main.css", ["GET"])):
        assert [r.method for r in site.requests if r.path == path] == methods


def test_a_recrawl_follows_a_changed_stylesheet(web, evcrawl):
    home = page(head="<link rel=stylesheet href=/a.css>")
    site = web.site("site.test", {"/": home}, default=status(404))
    site.routes["/a.css"] = css("a { b: url(old.png) }")
    evcrawl.crawl(site.url(), "--check", "assets")
    site.routes["/a.css"] = css("a { b: url(new.png) }")
    evcrawl.run("recrawl", "--all")
    assert broken_assets(evcrawl) == {(site.url("/a.css"), site.url("/new.png"))}


def test_endless_imports_end_and_are_reported(web, evcrawl):
    sheets = {f"/{n}.css": css(f"@import '{n + 1}.css';") for n in range(30)}
    site = web.site("site.test", {"/": page(head="<style>@import '0.css';</style>"), **sheets})
    evcrawl.crawl(site.url(), "--check", "assets")
    assert sum(path.endswith(".css") for path in site.asked()) == 9
    assert evcrawl.db.page(site.url("/8.css")).reason == "truncated"


def test_an_archive_holds_what_its_pages_need_from_any_host(web, evcrawl):
    cdn_routes = {
        "/robots.txt": text("User-agent: *\nDisallow: /private"),
        "/a.css": css("a { b: url(font), url(private.png) }", headers={"Link": "</x>; rel=next"}),
        "/font": redirect("/font.woff"),
        "/font.woff": image("font"),
        "/embed": page("/elsewhere"),
    }
    cdn = web.site("cdn.test", cdn_routes)
    head = f"<link rel=stylesheet href={cdn.url('/a.css')}>"
    head += "<link rel=alternate type=application/rss+xml href=/feed>"
    body = f"<img src=/big.png><iframe src={cdn.url('/embed')}></iframe>"
    home = page("/big.png", cdn.url("/linked"), head=head, body=body)
    site = web.site("site.test", {"/": home, "/big.png": image("big")})
    evcrawl.crawl(site.url(), "--warc", NAME, "--max-depth", "0", "--header", "X-Key: secret")
    shown = replayed(read_warc(evcrawl.folder / NAME))
    assert shown[site.url("/big.png")] == (200, b"big")
    assert shown[cdn.url("/font.woff")] == (200, b"font")
    assert sorted(r.path for r in cdn.requests) == sorted(cdn_routes)
    assert all(r.method == "GET" and "x-key" not in r.headers for r in cdn.requests)
    assert "/feed" not in site.asked()
    assert evcrawl.db.value("SELECT sum(pages) FROM hosts") == 1
    assert evcrawl.run("export").stdout.count("\n") == 1


def test_a_requisite_at_a_private_address_is_refused(web, evcrawl):
    inner = web.site("inner.test", {"/a.png": image("a")}, address="127.0.0.2")
    site = web.site("site.test", {"/": page(body=f"<img src={inner.url('/a.png')}>")})
    evcrawl.run("crawl", "--delay", "0", site.url(), "--warc", NAME)
    assert evcrawl.db.outcome(inner.url("/a.png")) == ("skipped", "private")
    assert not inner.requests


def test_a_checked_link_is_fetched_when_a_later_page_shows_it(web, evcrawl):
    cdn = web.site("cdn.test", {"/a.png": image("a")})
    routes = {"/": page(cdn.url("/a.png"), "/b"), "/b": page(body=f"<img src={cdn.url('/a.png')}>")}
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url(), "--warc", NAME, "--check", "external", "--max-pages", "1")
    evcrawl.crawl("--forget", "max-pages")
    assert [r.method for r in cdn.requests if r.path == "/a.png"] == ["HEAD", "GET"]
    assert replayed(read_warc(evcrawl.folder / NAME))[cdn.url("/a.png")] == (200, b"a")


def test_an_archive_that_is_added_later_gets_the_requisites(web, evcrawl):
    home = page(body="<img src=/a.png>", headers={"ETag": '"1"'})
    routes = {"/": lambda r: status(304) if "if-none-match" in r.headers else home}
    site = web.site("site.test", {**routes, "/a.png": image("a")})
    evcrawl.crawl(site.url(), "--check", "assets")
    evcrawl.run("recrawl", "--all", "--warc", NAME)
    assert replayed(read_warc(evcrawl.folder / NAME))[site.url("/a.png")] == (200, b"a")


def test_an_archive_holds_the_sites_own_code_that_inline_scripts_name(web, evcrawl):
    site = web.site("site.test", default=Reply("code", type="text/javascript"))
    other = web.site("other.test")
    escaped = site.url("/emoji.js?ver=6").replace("/", "\\/")
    unwanted = ["/relative.js", site.url("/page"), site.url("/{name}.js"), other.url("/a.js")]
    script = f"""settings = {{"source": "{escaped}", "more": {json.dumps(unwanted)}}};
        load('{site.url("/late.css")}', "{site.url("/unclosed.js")}"""
    site.routes["/"] = page(body=f"<script>{script}</script>'{site.url('/text.js')}'")
    evcrawl.crawl(site.url(), "--check", "assets")
    assert site.pages_asked() == ["/"]
    evcrawl.run("recrawl", "--all", "--warc", NAME)
    assert set(site.pages_asked()) == {"/", "/emoji.js?ver=6", "/late.css"} and not other.requests


def test_a_resource_that_breaks_off_is_tried_again_and_one_that_is_cut_is_marked(web, evcrawl):
    half = raw(b"HTTP/1.1 200 OK\r\nContent-Type: image/png\r\nContent-Length: 5\r\n\r\nwh")
    routes = {"/a.png": in_turn(half, image("whole")), "/big.png": image("x" * 2049)}
    site = web.site("site.test", {"/": page(body="<img src=a.png><img src=big.png>"), **routes})
    evcrawl.crawl(site.url(), "--warc", NAME, "--max-size", "2K")
    assert replayed(read_warc(evcrawl.folder / NAME))[site.url("/a.png")] == (200, b"whole")
    assert evcrawl.db.outcome(site.url("/a.png")) == ("fetched", 200)
    assert evcrawl.db.outcome(site.url("/big.png")) == ("fetched", "truncated")
    assert evcrawl.db.value("SELECT state FROM checks WHERE rule = 'broken-asset'") == "passed"


def test_an_archived_resource_keeps_its_tracking_parameters_but_no_session_id(web, evcrawl):
    body = "<img src='/a.png?_gl=1&PHPSESSID=7'>"
    site = web.site("site.test", {"/": page("/b?_gl=1", body=body)}, default=image("a"))
    evcrawl.crawl(site.url(), "--warc", NAME)
    assert set(site.pages_asked()) == {"/", "/a.png?_gl=1", "/b"}
