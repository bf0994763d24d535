"""A web server whose sites are declared as data."""

from __future__ import annotations

import asyncio
import socket
from dataclasses import dataclass, field
from typing import Any, Callable, Iterable, Mapping

from .connection import SO_TIMESTAMPNS, Connection
from .dns import Dns, lookup_by_name
from .loop import ServerThread
from .replies import Request, Route, status
from .tls import Authority

NOT_FOUND = status(404)

# Seconds by which a busy machine may hold a request up after its start, shortening the next gap.
SLACK = 0.05


@dataclass
class Site:
    """One origin. `routes` may be changed while it is served."""

    host: str
    port: int
    tls: bool
    routes: dict[str, Route]
    default: Route
    requests: list[Request] = field(default_factory=list)
    # Every crawl of a typed seed tries /sitemap.xml. If the site has none, that is logged here.
    sitemap_guesses: list[Request] = field(default_factory=list)

    def url(self, target: str = "/") -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'https' if self.tls else 'http'}://{host}:{self.port}{target}"

    def urls(self, *targets: str) -> set[str]:
        return {self.url(target) for target in targets}

    def relative(self, urls: Iterable[str]) -> list[str]:
        """URLs of this origin as targets; others as they are."""
        return [url.removeprefix(self.url("")) for url in urls]

    def asked(self) -> list[str]:
        """Every request target, in order of arrival."""
        return [request.target for request in self.requests]

    def pages_asked(self) -> list[str]:
        return [target for target in self.asked() if target != "/robots.txt"]

    def is_wrong_guess(self, request: Request) -> bool:
        """Whether it is for a /sitemap.xml that neither `routes` nor robots.txt mentions."""
        robots = self.routes.get("/robots.txt")
        return (
            request.target == "/sitemap.xml"
            and request.target not in self.routes
            and "/sitemap.xml" not in str(robots)
        )

    def route(self, request: Request) -> Route:
        self.requests.append(request)
        if request.target in self.routes:
            return self.routes[request.target]
        return NOT_FOUND if request.target == "/robots.txt" else self.default


class Web:
    """Serves any number of sites, told apart by port and Host header. It is also an HTTP proxy to
    its own sites on every port, which is how a test reaches URLs with a default port."""

    def __init__(self, thread: ServerThread, dns: Dns, authority: Authority) -> None:
        self.requests: list[Request] = []
        self.connections: set[Connection] = set()
        self.tls_context = authority.server_context()
        self._thread = thread
        self._dns = dns
        self._sites: dict[tuple[int, bool], dict[str, Site]] = {}
        self._listeners: dict[tuple[str, int], socket.socket] = {}
        self._idle_sockets: list[socket.socket] = []
        self._handshakes: set[asyncio.Task[Any]] = set()
        self.port = self.new_port()
        self.tls_port = self.new_port(tls=True)
        self.proxy = f"http://127.0.0.1:{self.port}"

    def site(
        self,
        host: str = "site.test",
        routes: Mapping[str, Route] | Callable[[Request], Any] | None = None,
        *,
        default: Route = None,
        address: str = "127.0.0.1",
        tls: bool = False,
        port: int | None = None,
    ) -> Site:
        """Declares a site, and its name to the DNS server. `host` may be "*.domain" or an address.

        `routes` maps exact request targets to answers, or is a function that stands for `default`.
        Of the other targets, /robots.txt and /sitemap.xml are 404 and the rest get `default`: an
        empty page.
        """
        if callable(routes):
            routes, default = None, routes
        if ":" in host or host.startswith("127."):
            address = host
        else:
            self._dns.add(host, address)
        port = port or (self.tls_port if tls else self.port)
        if (address, port) not in self._listeners:
            self._listen(address, port, tls)
        site = Site(host, port, tls, dict(routes or {}), default)
        self._sites.setdefault((port, tls), {})[host] = site
        return site

    def new_port(self, tls: bool = False) -> int:
        """Holding the port on 127.0.0.1 keeps parallel tests off it on the other addresses too."""
        return self._listen("127.0.0.1", 0, tls)

    def dead_port(self) -> int:
        """A port of 127.0.0.1 that refuses connections for as long as the test runs."""
        sock = socket.socket()
        sock.bind(("127.0.0.1", 0))
        self._idle_sockets.append(sock)
        return int(sock.getsockname()[1])

    def stop_listening(self, address: str, port: int) -> None:
        """For a route to call, since it must run on the server's thread."""
        listener = self._listeners.pop((address, port))
        self._thread.loop.remove_reader(listener)
        listener.close()

    def forget_requests(self) -> None:
        self.requests.clear()
        for sites in self._sites.values():
            for site in sites.values():
                site.requests.clear()

    def route(self, request: Request) -> Route:
        port = (self.tls_port if request.tls else self.port) if request.proxied else request.port
        site = lookup_by_name(self._sites.get((port, request.tls), {}), request.host)
        if site and site.is_wrong_guess(request):
            site.sitemap_guesses.append(request)
            return NOT_FOUND
        self.requests.append(request)
        return site.route(request) if site else status(421)

    def _listen(self, address: str, port: int, tls: bool) -> int:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        listener = socket.create_server((address, port), family=family, backlog=4096)
        listener.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        listener.setblocking(False)
        port = listener.getsockname()[1]
        self._listeners[address, port] = listener
        self._thread.call(
            lambda: self._thread.loop.add_reader(listener, self._accept, listener, tls)
        )
        return port

    def _accept(self, listener: socket.socket, tls: bool) -> None:
        sock = listener.accept()[0]
        handshake = self._thread.loop.create_task(
            self._thread.loop.connect_accepted_socket(
                lambda: Connection(self, sock, tls), sock, ssl=self.tls_context if tls else None
            )
        )
        # The loop keeps only weak references to tasks.
        self._handshakes.add(handshake)
        handshake.add_done_callback(self._handshakes.discard)

    def close(self) -> None:
        self._thread.call(self._close_sockets)

    def _close_sockets(self) -> None:
        for listener in self._listeners.values():
            self._thread.loop.remove_reader(listener)
            listener.close()
        for sock in self._idle_sockets:
            sock.close()
        for connection in list(self.connections):
            connection.reset()


def gaps(requests: Iterable[Request]) -> list[float]:
    """The seconds between one arrival and the next."""
    times = sorted(request.time for request in requests)
    return [later - earlier for earlier, later in zip(times, times[1:])]


def assert_spaced(requests: Iterable[Request], seconds: float) -> None:
    found = gaps(requests)
    assert found and min(found) >= seconds - SLACK, f"gaps of {found}, not {seconds}"
