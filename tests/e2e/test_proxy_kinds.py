"""Crawling through SOCKS 4, SOCKS 5 (RFC 1928) and HTTPS proxies, which are given by name."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress

import pytest

from harness import page

BY_ADDRESS = 1


class Relay(socketserver.BaseRequestHandler):
    """Notes where it is asked to connect, and connects to that port of 127.0.0.1."""

    def read(self, count):
        return b"".join(self.request.recv(1) for _ in range(count))

    def read_until(self, end):
        data = b""
        while not data.endswith(end):
            byte = self.request.recv(1)
            if not byte:
                raise ConnectionError
            data += byte
        return data

    def relay(self, host, port, to_client=b"", to_server=b""):
        self.server.asked.add(host)
        with socket.create_connection(("127.0.0.1", port)) as far:
            self.request.sendall(to_client)
            far.sendall(to_server)
            other = {far: self.request, self.request: far}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    def socks4(self):
        port, address = int.from_bytes(self.read(3)[1:], "big"), socket.inet_ntoa(self.read(4))
        self.read_until(b"\0")
        host = self.read_until(b"\0")[:-1].decode() if address.startswith("0.0.0.") else address
        self.relay(host, port, b"\0\x5a" + bytes(6))

    def socks5(self):
        self.read(self.read(1)[0])
        self.request.sendall(b"\5\0")
        by_address = self.read(4)[3] == BY_ADDRESS
        host = socket.inet_ntoa(self.read(4)) if by_address else self.read(self.read(1)[0]).decode()
        self.relay(host, int.from_bytes(self.read(2), "big"), b"\5\0\0\1" + bytes(6))

    def https(self):
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        method, target, rest = self.read_until(b"\r\n\r\n").decode().split(" ", 2)
        place, _, path = target.removeprefix("http://").partition("/")
        host, port = place.split(":")
        if method == "CONNECT":
            self.relay(host, int(port), to_client=b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            self.relay(host, int(port), to_server=f"{method} /{path} {rest}".encode())

    def handle(self):
        with suppress(ConnectionError, ssl.SSLError):
            version = self.request.recv(1, socket.MSG_PEEK)
            if version in b"\4\5":
                self.socks4() if self.read(1) == b"\4" else self.socks5()
            else:
                self.https()


@pytest.fixture
def proxy(dns, authority):
    dns.add("proxy.test")
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.asked = set()
        server.tls = authority.server_context()
        server.url = lambda scheme: f"{scheme}://proxy.test:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


BY_NAME = {"plain.test", "secure.test"}
ASKED = {"socks4": {"127.0.0.1"}, "socks5": {"127.0.0.1"}}
ASKED |= {"socks4a": BY_NAME, "socks5h": BY_NAME, "https": BY_NAME}


@pytest.mark.parametrize("scheme", ASKED)
def test_the_scheme_says_who_resolves(web, evcrawl, authority, proxy, scheme):
    routes = {"/": page("/100%?a=b\\c", body="x" * 300_000)}
    sites = [web.site("plain.test", routes), web.site("secure.test", routes, tls=True)]
    seeds = [site.url() for site in sites]
    evcrawl.crawl(*seeds, "--proxy", proxy.url(scheme), "--cacert", authority.certificate)
    assert [site.asked() for site in sites] == [["/robots.txt", "/", "/100%?a=b\\c"]] * 2
    assert len(evcrawl.db.urls("status = 200 AND reason IS NULL")) == 4
    assert proxy.asked == ASKED[scheme]


@pytest.mark.parametrize("scheme", ["socks4", "socks5"])
def test_a_name_that_we_cannot_resolve_goes_to_the_proxy(web, dns, evcrawl, proxy, scheme):
    site = web.site("intranet.test")
    dns.fail("intranet.test", code=3)
    evcrawl.crawl(site.url(), "--proxy", proxy.url(scheme))
    assert proxy.asked == {"intranet.test"}


def test_a_proxys_bad_certificate_is_not_blamed_on_a_site(web, evcrawl, proxy):
    seeds = [web.site("plain.test").url(), web.site("secure.test", tls=True).url()]
    evcrawl.crawl(*seeds, "--proxy", proxy.url("https"), status=1)
    assert [evcrawl.db.outcome(seed) for seed in seeds] == [("failed", "proxy")] * 2
    assert web.requests == []


def test_a_sites_bad_certificate_is_not_blamed_on_the_proxy(web, evcrawl, authority, nginx, proxy):
    server = nginx(evcrawl.folder, certificate=authority.issue("127.0.0.1", expired=True))
    options = ["--proxy", proxy.url("https"), "--cacert", authority.certificate]
    evcrawl.crawl(server.url(), *options, status=1)
    assert evcrawl.db.outcome(server.url()) == ("failed", "tls")
    assert evcrawl.db.column("SELECT cause FROM doubt") == []


def test_a_missing_intermediate_is_seen_through_a_proxy(evcrawl, authority, nginx, proxy):
    server = nginx(evcrawl.folder, certificate=authority.intermediate().issue("127.0.0.1"))
    options = ["--proxy", proxy.url("https"), "--cacert", authority.certificate]
    evcrawl.crawl(server.url(), *options, status=1)
    assert "intermediate" in "".join(evcrawl.db.column("SELECT cause FROM doubt"))
