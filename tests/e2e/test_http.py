"""Content types, content codings, broken servers, and the limits on a response."""

import gzip
import zlib
from datetime import datetime

import brotli
import pytest

from harness import drip, endless, hang, html, in_turn, page, raw, reset, status

BODY = b'<!DOCTYPE html><html><head><title>T</title></head><body><a href="/in">x</a></body></html>'
OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


@pytest.mark.parametrize(
    "content_type",
    [
        None,
        "",
        "text/html;;charset=UTF-8",
        "TEXT/HTML",
        "application/xhtml+xml",
        "text/html ; charset",
        "text/plain, text/html",
        "unknown/unknown",
        "*/*",
        "html",
    ],
)
def test_types_that_a_browser_takes_for_html(read, content_type):
    assert read(html(BODY, type=content_type)).followed == {"/in"}


@pytest.mark.parametrize(
    "body, content_type",
    [
        (BODY, "text/plain"),
        (BODY, "application/json"),
        (BODY, "application/octet-stream"),
        (PNG, "text/html"),
        (PNG + BODY, None),
        (b"", "text/html"),
    ],
    ids=["plain", "json", "octets", "png as html", "untyped png", "empty"],
)
def test_bodies_without_links(read, body, content_type):
    found = read(html(body, type=content_type))
    assert (found.page.status, found.page.reason, found.targets) == (200, None, [])


def test_what_is_recorded_of_a_page(web, evcrawl):
    packed = html(gzip.compress(BODY), headers={"Content-Encoding": "gzip"})
    site = web.site("site.test", {"/": packed})
    evcrawl.crawl(site.url())
    row = evcrawl.db.page(site.url())
    assert (row.host, row.state, row.reason, row.status) == ("site.test", "fetched", None, 200)
    assert (row.depth, row.content_type, row.size, row.title) == (0, "text/html", len(BODY), "T")
    assert abs(datetime.fromisoformat(row.fetched_at).timestamp() - site.requests[-1].time) < 60
    headers = site.requests[-1].headers
    assert headers["user-agent"].startswith("evcrawl/")
    assert set(headers["accept-encoding"].split(", ")) == {"gzip", "deflate", "br", "zstd"}


def test_a_file_is_recorded_from_its_headers(web, evcrawl):
    film = hang(b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\nContent-Length: 5000000000\r\n\r\n")
    site = web.site("site.test", {"/": page("/film"), "/film": film})
    evcrawl.crawl(site.url(), "--timeout", "1h")
    row = evcrawl.db.page(site.url("/film"))
    assert (row.status, row.reason, row.content_type, row.size) == (
        200,
        None,
        "video/mp4",
        5 * 10**9,
    )


def test_the_links_of_an_error_page_are_not_followed(web, evcrawl):
    site = web.site("site.test", {"/": page("/a/gone"), "/a/gone": page("more/", status=404)})
    evcrawl.crawl(site.url())
    assert site.pages_asked() == ["/", "/a/gone"]
    assert evcrawl.db.outcome(site.url("/a/gone")) == ("fetched", 404)


CODINGS = {
    "gzip": ("gzip", gzip.compress(BODY)),
    "x-gzip": ("X-GZIP", gzip.compress(BODY)),
    "br": ("br", brotli.compress(BODY)),
    "deflate": ("deflate", zlib.compress(BODY)),
    "raw deflate": ("deflate", zlib.compress(BODY, wbits=-15)),
    "none": ("none", BODY),
    "identity": ("identity", BODY),
    "a charset": ("UTF-8", BODY),
    "two codings": ("gzip, br", brotli.compress(gzip.compress(BODY))),
    "two members": ("gzip", gzip.compress(BODY[:50]) + gzip.compress(BODY[50:])),
    "junk after the end": ("gzip", gzip.compress(BODY) + b"\n<!-- 0.02 s -->"),
}


@pytest.mark.parametrize("case", CODINGS)
def test_content_codings(read, case):
    label, body = CODINGS[case]
    found = read(html(body, headers={"Content-Encoding": label}))
    assert (found.followed, found.page.reason) == ({"/in"}, None)


LENIENT = {
    "http/1.0 until close": b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n" + BODY,
    "bare line feeds": b"HTTP/1.1 200\nContent-Type:text/html\n\n" + BODY,
    "a folded header": b"HTTP/1.1 200 OK\r\nContent-Type:\r\n text/html\r\n\r\n" + BODY,
    "early hints": b"HTTP/1.1 103 Hints\r\nContent-Type: image/png\r\n\r\n" + OK + b"\r\n" + BODY,
    "chunks and a trailer": CHUNKED
    + b"".join(b"1;x\r\n%c\r\n" % byte for byte in BODY)
    + b"0\r\nX-Robots-Tag: none\r\n\r\n",
}


@pytest.mark.parametrize("case", LENIENT)
def test_unusual_framing(read, case):
    found = read(raw(LENIENT[case]))
    assert (found.followed, found.page.reason) == ({"/in"}, None)


def test_links_before_a_cut_are_kept_and_the_page_is_marked(web, evcrawl):
    long = BODY + b"<p>filler</p>" * 2000 + b'<a href="/beyond">'
    packed = gzip.compress(BODY + bytes(range(32, 127)))
    gzipped = {"Content-Encoding": "gzip"}
    routes = {
        "/short": raw(OK + b"Content-Length: 9999\r\n\r\n" + BODY),
        "/chunks": raw(CHUNKED + b"%x\r\n%s\r\n" % (len(BODY), BODY)),
        "/short-gzip": html(packed[:-20], headers=gzipped),
        "/bad-checksum": html(packed[:-8] + bytes(8), headers=gzipped),
        "/large": html(long),
        "/large-gzip": html(gzip.compress(long), headers=gzipped),
        "/large-br": html(brotli.compress(long), headers={"Content-Encoding": "br"}),
        "/endless": endless(first=BODY),
    }
    site = web.site("site.test", {"/": page(*routes), **routes})
    evcrawl.crawl(site.url(), "--max-size", "10K")
    for target in routes:
        row = evcrawl.db.page(site.url(target))
        assert row.status == 200 and row.reason in ("truncated", "coding"), target
        assert evcrawl.db.targets(row.url) == [site.url("/in")], target


def test_a_page_of_exactly_the_limit_is_whole(read):
    assert read(html(BODY.ljust(1024)), "--max-size", "1K").page.reason is None


def test_endless_streams(web, evcrawl):
    routes = {
        "/radio": endless(type="audio/mpeg"),
        "/cam": drip(every=0.05, type="multipart/x-mixed-replace; boundary=x"),
        "/drip": drip(b"x", every=0.1, first=BODY),
        "/ok": page(),
    }
    site = web.site("site.test", {"/": page(*routes), **routes})
    evcrawl.crawl(site.url(), "--timeout", "3s")
    for target in ("/radio", "/cam", "/ok", "/in"):
        assert evcrawl.db.outcome(site.url(target)) == ("fetched", 200)
    assert evcrawl.db.page(site.url("/radio")).content_type == "audio/mpeg"
    assert evcrawl.db.outcome(site.url("/drip")) == ("fetched", "timeout")


def test_each_failure_has_its_reason_and_bounded_retries(web, evcrawl):
    failures = {
        "closed": (raw(), "reset"),
        "reset": (reset(), "reset"),
        "silent": (hang(), "timeout"),
        "half-a-head": (hang(OK), "timeout"),
        "not-http": (raw(b"SSH-2.0-OpenSSH\r\n"), "protocol"),
        "bad-length": (raw(OK + b"Content-Length: many\r\n\r\n"), "protocol"),
        "one-huge-header": (raw(OK + b"X: " + b"x" * 2_000_000 + b"\r\n\r\n"), "headers"),
        "many-headers": (raw(OK + b"X: x\r\n" * 400_000 + b"\r\n"), "headers"),
    }
    sites = {
        name: web.site(f"{name}.test", {"/": page("/bad", "/good"), "/bad": answer})
        for name, (answer, _) in failures.items()
    }
    evcrawl.crawl(*(site.url() for site in sites.values()), "--timeout", "2s")
    outcomes = {name: evcrawl.db.outcome(site.url("/bad")) for name, site in sites.items()}
    assert outcomes == {name: ("failed", reason) for name, (_, reason) in failures.items()}
    for site in sites.values():
        assert evcrawl.db.outcome(site.url("/good")) == ("fetched", 200)
        assert site.asked().count("/bad") <= 8


def test_a_passing_failure_is_retried_and_a_lasting_answer_is_not(web, evcrawl):
    passing = {"500": status(500), "502": status(502), "504": status(504), "reset": reset()}
    sites = [
        web.site(f"s{name}.test", {"/": in_turn(failure, page("/gone")), "/gone": status(404)})
        for name, failure in passing.items()
    ]
    evcrawl.crawl(*(site.url() for site in sites))
    for site in sites:
        assert site.pages_asked() == ["/", "/", "/gone"]
        assert evcrawl.db.outcome(site.url()) == ("fetched", 200)


def test_links_past_the_limit_are_dropped_and_the_page_is_marked(web, evcrawl):
    site = web.site("site.test", {"/": "<a href=a></a>" * 250_000 + "<a href=beyond></a>"})
    evcrawl.crawl(site.url())
    assert evcrawl.db.outcome(site.url()) == ("fetched", "truncated")
    assert evcrawl.db.value("SELECT count(*) FROM links") == 250_000
    assert site.pages_asked() == ["/", "/a"]


def test_retry_failed_fetches_a_page_that_the_server_cut_short(web, evcrawl):
    site = web.site("site.test", {"/": reset(OK + b"Content-Length: 500\r\n\r\n<p>Half")})
    evcrawl.crawl(site.url())
    site.routes["/"] = page("/a")
    evcrawl.crawl("--retry-failed")
    assert evcrawl.db.outcome(site.url()) == ("fetched", 200)
    assert "/a" in site.asked()
