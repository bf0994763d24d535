"""What `--warc` writes."""

import base64
import datetime
import gzip
import json
import os
import random
import subprocess
import time

import pytest

from harness import Reply, endless, hang, html, in_turn, page, raw, redirect, status, text
from harness.warc import by_url, index_lines, read_warc, replayed

NAME = "site.warc.gz"
NOISE = random.Random(1).randbytes(300_000)
ZIPPED = gzip.compress(b"<title>zipped</title><a href=/deep>deep</a>")
CHUNKED = (
    b"HTTP/1.1 103 Early Hints\r\nLink: </x>\r\n\r\n"
    b"HTTP/1.1 200 Fine\r\ncontent-TYPE:text/html\r\nX-Folded: a\r\n b\r\n"
    b"Transfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
    b"3\r\nabc\r\n2\r\nde\r\n0\r\nX-Trailer: t\r\n\r\n"
)


def with_etag(body, etag):
    whole = html(body, headers={"ETag": etag})
    return lambda request: status(304) if request.headers.get("if-none-match") == etag else whole


def varied_site(web):
    routes = {
        "/image": Reply(NOISE, type="image/png"),
        "/zipped": html(ZIPPED, headers={"Content-Encoding": "gzip"}),
        "/missing": html("<a href=/not-followed>sorry</a>", status=404),
        "/moved": Reply("see there", status=301, headers={"Location": "/empty"}),
        "/chunked": raw(CHUNKED),
        "/same": with_etag("unchanging", '"1"'),
    }
    robots = text("User-agent: *\nDisallow: /private\n")
    return web.site("site.test", {"/": page(*routes, "/private"), "/robots.txt": robots, **routes})


@pytest.mark.parametrize("name", [NAME, "site.warc"])
def test_every_answer_is_kept_as_it_was_sent(web, evcrawl, name):
    site = varied_site(web)
    began = time.time()
    evcrawl.crawl(site.url(), "--warc", name)
    answers = by_url(read_warc(evcrawl.folder / name))
    assert set(answers) == site.urls(*site.asked(), "/sitemap.xml")
    kept = {path: answers[site.url(path)] for path in ("/image", "/zipped", "/missing", "/moved")}
    assert {path: (record.status, record.body) for path, record in kept.items()} == {
        "/image": (200, NOISE),
        "/zipped": (200, ZIPPED),
        "/missing": (404, b"<a href=/not-followed>sorry</a>"),
        "/moved": (301, b"see there"),
    }
    # Newer libcurl joins a folded line before the program sees it.
    assert answers[site.url("/chunked")].block.replace(b"Folded: a b", b"Folded: a\r\n b") == (
        b"HTTP/1.1 200 Fine\r\ncontent-TYPE:text/html\r\nX-Folded: a\r\n b\r\n"
        b"X-Crawler-Transfer-Encoding: chunked\r\nConnection: close\r\nContent-Length: 5\r\n\r\n"
        b"abcde"
    )
    for record in answers.values():
        date = datetime.datetime.fromisoformat(record.fields["WARC-Date"])
        assert began <= date.timestamp() <= time.time()
        assert record.fields["WARC-IP-Address"] == "127.0.0.1"
        assert "WARC-Truncated" not in record.fields


def test_the_crawl_is_the_same_with_an_archive(web, evcrawl):
    site = varied_site(web)
    site.routes["/image"] = endless(type="audio/mpeg")
    evcrawl.crawl(site.url(), "--max-size", "100K", "--warc", NAME)
    evcrawl.crawl(site.url(), "--max-size", "100K", "--db", "plain.db")
    assert evcrawl.db.snapshot() == evcrawl.views("plain.db").snapshot()


@pytest.mark.parametrize("tls, proxied", [(False, False), (True, True), (False, True)])
def test_requests_are_those_sent_without_their_secrets(web, evcrawl, authority, tls, proxied):
    home = page("/next", headers={"Set-Cookie": "id=hush-cookie;\r\n note=hush-folded"})
    site = web.site("site.test", {"/": home}, tls=tls)
    proxy = web.proxy.replace("//", "//me:hush-proxy@")
    evcrawl.crawl(
        *(site.url(), "--warc", "site.warc", "--cacert", authority.certificate),
        *("--user", "me:hush-user"),
        *("--header", "X-Key: hush-header", "--header", "accept: hush/accept"),
        *(("--proxy", proxy) if proxied else ()),
    )
    request = by_url(read_warc(evcrawl.folder / "site.warc"), "request")[site.url("/next")]
    sent = dict(site.requests[-1].headers)
    for secret in ("cookie", "authorization", "x-key", "accept"):
        del sent[secret]
    sent.pop("proxy-authorization", None)
    target = site.url("/next") if proxied and not tls else "/next"
    assert request.head[0] == f"GET {target} HTTP/1.1"
    fields = (line.split(": ", 1) for line in request.head[1:])
    assert {name.lower(): value for name, value in fields} == sent
    assert ("WARC-IP-Address" in request.fields) == (not proxied)
    for file in evcrawl.folder.iterdir():
        for secret in (b"hush", *map(base64.b64encode, (b"me:hush-user", b"me:hush-proxy"))):
            assert secret not in file.read_bytes()


def test_a_body_that_is_cut_says_why(web, evcrawl):
    short = b"HTTP/1.1 200 OK\r\nContent-Type: image/png\r\nContent-Length: 99\r\n\r\nhalf"
    routes = {
        "/long": Reply(NOISE, type="image/png"),
        "/endless": endless(b"x" * 5000),
        "/exact": Reply(NOISE[:2048], type="image/png"),
        "/closed": raw(short),
        "/stalled": hang(short),
    }
    site = web.site("site.test", {"/": page(*routes), **routes})
    evcrawl.crawl(site.url(), "--warc", NAME, "--max-size", "2K", "--timeout", "5s")
    answers = by_url(read_warc(evcrawl.folder / NAME))
    cuts = {path: answers[site.url(path)] for path in routes}
    assert {path: (r.fields.get("WARC-Truncated"), r.body) for path, r in cuts.items()} == {
        "/long": ("length", NOISE[:2048]),
        "/endless": ("length", b"x" * 2048),
        "/exact": (None, NOISE[:2048]),
        "/closed": ("disconnect", b"half"),
        "/stalled": ("time", b"half"),
    }
    assert cuts["/closed"].head[-2:] == ["X-Crawler-Content-Length: 99", "Content-Length: 4"]


def test_links_that_are_only_checked_are_left_out(web, evcrawl):
    other = web.site("other.test", {"/": in_turn(status(405), html("theirs"))})
    site = web.site("site.test", {"/": page(other.url())})
    evcrawl.crawl(site.url(), "--warc", NAME, "--check", "external")
    assert [request.method for request in other.requests if request.path == "/"] == ["HEAD", "GET"]
    assert other.url() not in by_url(read_warc(evcrawl.folder / NAME))


def test_a_304_refers_to_the_record_that_holds_the_page(web, evcrawl, tmp_path):
    site = web.site("site.test", {"/": with_etag("one", '"1"')})
    evcrawl.crawl(site.url(), "--warc", NAME)
    site.routes["/"] = with_etag("two", '"2"')
    for _ in range(3):
        evcrawl.run("recrawl", "--all")
    records = [r for r in read_warc(tmp_path / NAME)[1:] if r.url == site.url()]
    first, second, *revisits = records[::2]
    assert (first.body, second.body) == (b"one", b"two")
    assert [(record.type, record.block) for record in revisits] == [("revisit", b"")] * 2
    assert 'If-None-Match: "2"' in records[-1].head
    for fields in (record.fields for record in revisits):
        assert fields["WARC-Profile"].endswith("/warc/1.1/revisits/server-not-modified")
        assert fields["WARC-Refers-To"] == second.fields["WARC-Record-ID"]
        assert fields["WARC-Refers-To-Date"] == second.fields["WARC-Date"]
        assert fields["WARC-Refers-To-Target-URI"] == site.url()
        assert fields["WARC-Payload-Digest"] == second.fields["WARC-Payload-Digest"]


def test_a_body_seen_before_is_stored_once(web, evcrawl):
    routes = {"/a": with_etag("same", '"a"'), "/b": with_etag("same", '"b"'), "/c": text("same")}
    site = web.site("site.test", {"/": page(*routes), **routes})
    evcrawl.crawl(site.url(), "--warc", NAME)
    repeat = by_url(read_warc(evcrawl.folder / NAME), "revisit")[site.url("/b")]
    assert repeat.fields["WARC-Profile"].endswith("/identical-payload-digest")
    assert (repeat.status, repeat.body) == (200, b"") and 'ETag: "b"' in repeat.head

    evcrawl.run("recrawl", "--all")
    records = read_warc(evcrawl.folder / NAME)
    assert [r.url for r in records if r.body == b"same"] == [site.url("/a"), site.url("/c")]
    assert by_url(records, "revisit")[site.url("/b")].block == b""
    assert [replayed(records)[site.url(path)] for path in routes] == [(200, b"same")] * 3


def test_a_page_that_the_archive_lacks_is_fetched_in_full(web, evcrawl, tmp_path):
    site = web.site("site.test", {"/": with_etag("one", '"1"')})
    evcrawl.crawl(site.url())
    evcrawl.run("recrawl", "--all", "--warc", NAME)
    assert by_url(read_warc(tmp_path / NAME))[site.url()].body == b"one"
    site.routes["/"] = with_etag("two", '"2"')
    evcrawl.run("recrawl", "--all", "--forget", "warc")
    for name in (NAME, "other.warc.gz"):
        evcrawl.run("recrawl", "--all", "--warc", name)
        assert by_url(read_warc(tmp_path / name))[site.url()].body == b"two"


def test_index_keys(web, evcrawl):
    keys = {
        "/": "/",
        "/Dir//Page/": "/dir/page",
        "/q?b=2&A=1&a-b=0&a": "/q?a&a=1&a-b=0&b=2",
        "/%7Ea%20b/%C3%A9/%2541/100%": "/~a%20b/%c3%a9/a/100%25",
    }
    site = web.site("www2.a.site.test", {"/": page(*keys, "/moved"), "/moved": redirect("/")})
    evcrawl.crawl(site.url(), "--warc", NAME)
    found = {line.split()[0] for line in index_lines(evcrawl.folder / NAME)}
    paths = [*keys.values(), "/moved", "/robots.txt", "/sitemap.xml"]
    assert found == {f"test,site,a:{site.port}){path}" for path in paths}


def test_warcio_finds_the_same_records(web, evcrawl):
    warcio = os.environ.get("EVCRAWL_WARCIO")
    if not warcio:
        pytest.skip("Debian lacks Webrecorder's warcio: set $EVCRAWL_WARCIO to npm's command")
    site = varied_site(web)
    site.routes["/image"] = endless(type="audio/mpeg")
    evcrawl.crawl(site.url(), "--warc", NAME, "--max-size", "10K")
    evcrawl.run("recrawl", "--all")

    def entries(lines):
        found = {}
        for line in lines:
            key, timestamp, text = line.split(" ", 2)
            entry = {name: str(value) for name, value in json.loads(text).items()}
            digest = entry["digest"].removeprefix("sha1:")
            facts = (entry.get(name) for name in ("url", "status", "length", "filename"))
            found[entry["offset"]] = (key, timestamp[:14], digest, *facts)
        return found

    theirs = subprocess.check_output([warcio, "cdx-index", NAME], cwd=evcrawl.folder, text=True)
    assert "warc/revisit" in theirs
    assert entries(theirs.splitlines()) == entries(index_lines(evcrawl.folder / NAME))
