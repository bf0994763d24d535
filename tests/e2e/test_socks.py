"""Crawling through a SOCKS 5 proxy (RFC 1928), which is given by name."""

import select
import socket
import socketserver
import threading

import pytest

from harness import page

BY_ADDRESS = 1


class Socks(socketserver.BaseRequestHandler):
    """Notes where it is asked to connect, and connects to that port of 127.0.0.1."""

    def read(self, count):
        return self.request.recv(count, socket.MSG_WAITALL)

    def handle(self):
        self.read(self.read(2)[1])
        self.request.sendall(b"\5\0")
        if self.read(4)[3] == BY_ADDRESS:
            self.server.asked.add(socket.inet_ntoa(self.read(4)))
        else:
            self.server.asked.add(self.read(self.read(1)[0]).decode())
        with socket.create_connection(("127.0.0.1", int.from_bytes(self.read(2), "big"))) as far:
            self.request.sendall(b"\5\0\0\1" + bytes(6))
            other = {far: self.request, self.request: far}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


@pytest.fixture
def socks():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks) as server:
        server.asked = set()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("scheme, asked", [("socks5", "127.0.0.1"), ("socks5h", "site.test")])
def test_the_scheme_says_who_resolves(web, dns, evcrawl, socks, scheme, asked):
    site = web.site("site.test", {"/": page("/100%?a=b\\c")})
    dns.add("proxy.test")
    evcrawl.crawl(site.url(), "--proxy", f"{scheme}://proxy.test:{socks.server_address[1]}")
    assert site.pages_asked() == ["/", "/100%?a=b\\c"]
    assert socks.asked == {asked}
