"""A link that a browser opens is never broken, though we stay too strict to fetch it."""

import socket
import socketserver
import struct
import threading
from contextlib import contextmanager

import pytest

from harness import page, raw, status

# TLS 1.2, a random of zeros, no session, ECDHE-RSA-AES128-GCM-SHA256, and no extensions.
OLD_HELLO = b"\x03\x03" + bytes(32) + b"\x00\xc0\x2f\x00"
OLD_SERVER_HELLO = b"\x16\x03\x03\x00\x2a\x02\x00\x00\x26" + OLD_HELLO


@contextmanager
def tcp_server(handle):
    """Gives the port. `handle` gets each connection's socket."""
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), lambda sock, *_: handle(sock))
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=(0.02,)).start()
    with server:
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


@pytest.fixture
def check(web, evcrawl, authority):
    """Checks a link to that URL, and gives its outcome and the doubt about it."""

    def run(url):
        site = web.site("site.test", {"/": page(url)})
        evcrawl.crawl(site.url(), "--check", "external", "--cacert", authority.certificate)
        evcrawl.run("merge", "-o", "all.db", "crawl.db")
        causes = evcrawl.db.column("SELECT cause FROM doubt")
        assert evcrawl.views("all.db").column("SELECT cause FROM doubt") == causes
        return evcrawl.db.outcome(url), "".join(causes)

    return run


def test_an_omitted_intermediate_certificate_is_in_doubt(check, nginx, authority, tmp_path):
    server = nginx(tmp_path, certificate=authority.intermediate().issue("127.0.0.1"))
    outcome, cause = check(server.url())
    assert outcome == ("failed", "tls") and "intermediate" in cause
    assert server.requests() == []


@pytest.mark.parametrize("fault", ["expired", "other name"])
def test_a_certificate_that_browsers_refuse_is_beyond_doubt(
    check, nginx, authority, tmp_path, fault
):
    name = "other.test" if fault == "other name" else "127.0.0.1"
    server = nginx(tmp_path, certificate=authority.issue(name, expired=fault == "expired"))
    assert check(server.url()) == (("failed", "tls"), "")


def test_a_server_without_secure_renegotiation_is_in_doubt(check):
    def greet(sock):
        sock.recv(4096)
        sock.sendall(OLD_SERVER_HELLO)
        sock.recv(4096)

    with tcp_server(greet) as port:
        outcome, cause = check(f"https://127.0.0.1:{port}/")
    assert outcome == ("failed", "tls") and "RFC 5746" in cause


@pytest.mark.parametrize("where", ["/robots.txt", "/"])
@pytest.mark.parametrize("line", [b"no colon here", b"Content-Length: many"])
def test_a_malformed_header_line_is_in_doubt(web, check, where, line):
    outside = web.site("outside.test", {where: raw(b"HTTP/1.1 200 OK\r\n" + line + b"\r\n\r\n")})
    outcome, cause = check(outside.url())
    assert outcome == ("failed", "protocol") and "header line" in cause


def test_a_service_that_is_not_http_is_beyond_doubt(web, check):
    outside = web.site("outside.test", {"/": raw(b"SSH-2.0-server\r\n")})
    assert check(outside.url()) == (("failed", "protocol"), "")


def test_a_page_that_demands_a_language_gets_one(web, check):
    def in_english(request):
        return page() if "en" in request.headers.get("accept-language", "") else status(404)

    assert check(web.site("outside.test", in_english).url()) == (("fetched", 200), "")
    crawled = [request for request in web.requests if request.host == "site.test"]
    assert {request.headers["accept-language"] for request in crawled} == {"*"}


@pytest.mark.parametrize("how", ["reset", "close"])
def test_a_handshake_that_is_cut_off_is_tried_again(web, evcrawl, authority, how):
    def cut_the_first(sock):
        if not cut:
            cut.append(sock.recv(4096))
            if how == "reset":
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            sock.close()
            return
        with context.wrap_socket(sock, server_side=True) as secure:
            secure.recv(4096)
            secure.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")

    cut, context = [], authority.server_context()
    with tcp_server(cut_the_first) as port:
        url = f"https://127.0.0.1:{port}/"
        evcrawl.crawl(url, "--cacert", authority.certificate)
    assert cut and evcrawl.db.outcome(url) == ("fetched", 200)
