"""A model of the web as a crawl of a domain list meets it, and the server that plays it.

Sizes are heavy-tailed, paths are slugs in no order, and a fifth of the links leave their host. Of
the domains, a fifth are dead and 3 % are parked. Two in five share an address with others.

Usage: python3 -m bench.broad_web DOMAINS PAGES
"""

from __future__ import annotations

import asyncio
import enum
import ipaddress
import itertools
import random
import sys
from dataclasses import dataclass
from typing import cast

from .pages import VOCABULARY, children, prose, word
from .servers import FIRST_HOST_ADDRESS

PARKING_HOST = "parking.test"
SHARED_ADDRESSES = 100
FIRST_SHARED_ADDRESS = ipaddress.IPv4Address("127.2.0.1")
# The benchmarks' network has no route to it.
UNREACHABLE_ADDRESS = ipaddress.IPv4Address("192.0.2.1")
TAIL = 1.2  # of the Pareto distribution of sizes
LARGEST_SHARE = 0.005  # of all pages, on one host
SECTIONS = 8
INNER_LINKS = 24
OUTER_LINKS = 6


class Fate(enum.Enum):
    LIVE = enum.auto()
    PARKED = enum.auto()
    NO_NAME = enum.auto()
    UNREACHABLE = enum.auto()
    HANGS_UP = enum.auto()
    SILENT = enum.auto()
    BROKEN = enum.auto()


PERCENT = {
    Fate.LIVE: 77,
    Fate.PARKED: 3,
    Fate.NO_NAME: 10,
    Fate.UNREACHABLE: 4,
    Fate.HANGS_UP: 2,
    Fate.SILENT: 2,
    Fate.BROKEN: 2,
}


@dataclass(frozen=True)
class Domain:
    number: int
    name: str
    fate: Fate
    address: ipaddress.IPv4Address
    pages: int


def choose_address(chance: random.Random, number: int, fate: Fate) -> ipaddress.IPv4Address:
    if fate is Fate.UNREACHABLE:
        return UNREACHABLE_ADDRESS
    if chance.random() < 0.4:
        return FIRST_SHARED_ADDRESS + chance.randrange(SHARED_ADDRESSES)
    return FIRST_HOST_ADDRESS + number


def make_domains(count: int, pages: int) -> list[Domain]:
    """The live ones have about `pages` pages in all."""
    chance = random.Random(count)
    fates = chance.choices(list(PERCENT), list(PERCENT.values()), k=count)
    largest = LARGEST_SHARE * count * TAIL / (TAIL - 1)
    weights = [min(chance.paretovariate(TAIL), largest) * (f is Fate.LIVE) for f in fates]
    pages_a_weight = pages / sum(weights)
    return [
        Domain(
            number,
            f"{word(number)}.gone.test" if fate is Fate.NO_NAME else f"{word(number)}-web.test",
            fate,
            choose_address(chance, number, fate),
            max(1, round(weight * pages_a_weight)) if weight else 0,
        )
        for number, (fate, weight) in enumerate(zip(fates, weights))
    ]


def response(status: str, body: str = "", field: str = "Content-Type: text/html") -> bytes:
    return f"HTTP/1.1 {status}\r\n{field}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


class Web:
    def __init__(self, domains: list[Domain]) -> None:
        self.domains = {domain.name: domain for domain in domains}
        self._list = domains
        self._weights = list(itertools.accumulate(domain.pages + 1 for domain in domains))
        self._words = [word(number) for number in range(max(d.pages for d in domains))]
        self._numbers = {text: number for number, text in enumerate(self._words)}
        self._chance = random.Random(0)

    def path(self, domain: Domain, page: int) -> str:
        if page == 0:
            return "/"
        mixed = hash((domain.number, page))
        section, first = VOCABULARY[mixed % SECTIONS], VOCABULARY[mixed % len(VOCABULARY)]
        second = VOCABULARY[(mixed >> 20) % len(VOCABULARY)]
        return f"/{section}/{first}-{second}-{self._words[page]}"

    def _inner_links(self, domain: Domain, page: int) -> list[str]:
        targets = list(children(page, domain.pages))
        targets += self._chance.choices(range(domain.pages), k=INNER_LINKS - len(targets))
        return [self.path(domain, target) for target in targets]

    def _outer_links(self) -> list[str]:
        """Half go to listed domains, the large ones mostly, and half to the rest of the web."""
        chance = self._chance
        listed = chance.choices(self._list, cum_weights=self._weights, k=OUTER_LINKS // 2)
        return [
            f"http://{other.name}{self.path(other, chance.randrange(max(other.pages, 1)))}"
            for other in listed
        ] + [
            f"http://{word(int(chance.paretovariate(0.25)) % 10**6)}-far.test/"
            + "-".join(chance.choices(VOCABULARY, k=3))
            for _ in range(OUTER_LINKS // 2)
        ]

    def page(self, domain: Domain, path: str) -> bytes:
        page = 0 if path == "/" else self._numbers.get(path.rpartition("-")[2], domain.pages)
        if page >= domain.pages:
            return response("404 Not Found")
        self._chance.seed(hash((domain.number, page)))
        links = "".join(
            f'<li><a href="{target}">{target.rpartition("/")[2] or "Home"}</a>\n'
            for target in self._inner_links(domain, page) + self._outer_links()
        )
        title, text = prose(self._chance, 5), prose(self._chance, 60)
        return response("200 OK", f"<!DOCTYPE html><title>{title}</title><p>{text}<ul>{links}</ul>")


class Connection(asyncio.Protocol):
    def __init__(self, web: Web) -> None:
        self._web = web
        self._received = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._received += data
        if self._received.endswith(b"\r\n\r\n"):
            request, self._received = self._received.decode(), b""
            host = request.partition("\r\nHost: ")[2].partition("\r\n")[0]
            self._respond(self._web.domains.get(host), request.split(" ", 2)[1])

    def _respond(self, domain: Domain | None, path: str) -> None:
        send = self._transport.write
        if domain is None:
            found = path != "/robots.txt"
            send(response("200 OK", "<title>For sale</title>") if found else response("404 No"))
        elif domain.fate is Fate.LIVE:
            send(self._web.page(domain, path))
        elif domain.fate is Fate.PARKED:
            send(response("301 Moved", field=f"Location: http://{PARKING_HOST}{path}"))
        elif domain.fate is Fate.BROKEN:
            send(response("500 Internal Server Error"))
        elif domain.fate is Fate.HANGS_UP:
            self._transport.abort()


async def serve(web: Web) -> None:
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: Connection(web), "0.0.0.0", 80, backlog=16384)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(Web(make_domains(int(sys.argv[1]), int(sys.argv[2])))))
