"""A DNS server (RFC 1035, over UDP) that knows only the names it is told, all on loopback."""

from __future__ import annotations

import ipaddress
import socket
import struct
import time
from dataclasses import dataclass
from typing import Mapping, TypeVar

from .loop import ServerThread
from .namespace import is_inside

T = TypeVar("T")

TYPE_OF_VERSION = {4: 1, 6: 28}  # A and AAAA
SERVFAIL, NXDOMAIN, REFUSED = 2, 3, 5
HEADER = struct.Struct("!2sHHHHH")
RESPONSE_FLAGS = 0x8580  # an authoritative response, recursion desired and available
NAME_OF_QUESTION = 0xC00C  # a compression pointer


@dataclass(frozen=True)
class Record:
    addresses: tuple[ipaddress.IPv4Address | ipaddress.IPv6Address, ...] = ()
    ttl: int = 0
    delay: float = 0
    code: int = 0


@dataclass(frozen=True)
class Query:
    name: str
    type: int
    time: float


def lookup_by_name(table: Mapping[str, T], name: str) -> T | None:
    """The entry for `name`, or for the nearest "*.parent"."""
    name = name.lower().removesuffix(".")
    found = table.get(name)
    while found is None and "." in name:
        name = name.partition(".")[2]
        found = table.get("*." + name)
    return found


class Dns:
    """Any other name is NXDOMAIN. A name may be "*.domain"; declaring it again replaces it."""

    def __init__(self, thread: ServerThread, place: tuple[str, int] = ("127.0.0.1", 0)) -> None:
        self.queries: list[Query] = []
        self._thread = thread
        self._records: dict[str, Record] = {}
        self._outage: Record | None = None
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
        self._socket.bind(place)
        self._socket.setblocking(False)
        self.server = "%s:%d" % self._socket.getsockname()
        thread.call(lambda: thread.loop.add_reader(self._socket, self._read))

    def add(self, name: str, *addresses: str, ttl: int = 300, delay: float = 0) -> None:
        parsed = tuple(ipaddress.ip_address(address) for address in addresses or ["127.0.0.1"])
        assert is_inside() or all(each.is_loopback for each in parsed), "tests stay on loopback"
        self._records[name] = Record(parsed, ttl, delay)

    def fail(self, name: str, code: int = SERVFAIL) -> None:
        self._records[name] = Record(code=code)

    def ignore(self, name: str) -> None:
        """Queries for the name get no answer at all."""
        self._records[name] = Record(delay=float("inf"))

    def go_down(self, code: int | None) -> None:
        """Every query gets that error, or with None no answer, until come_back()."""
        self._outage = Record(delay=float("inf")) if code is None else Record(code=code)

    def come_back(self) -> None:
        self._outage = None

    def lookups(self, name: str) -> list[Query]:
        """The queries for its IPv4 address: one for each time that it was resolved."""
        return [q for q in self.queries if (q.name, q.type) == (name, TYPE_OF_VERSION[4])]

    def _read(self) -> None:
        while True:
            try:
                self._answer(*self._socket.recvfrom(4096))
            except BlockingIOError:
                return

    def _answer(self, packet: bytes, client: tuple[str, int]) -> None:
        query, question = _parse_question(packet)
        self.queries.append(query)
        record = self._outage or lookup_by_name(self._records, query.name) or Record(code=NXDOMAIN)
        answers = [
            struct.pack("!HHHIH", NAME_OF_QUESTION, query.type, 1, record.ttl, len(address.packed))
            + address.packed
            for address in record.addresses
            if TYPE_OF_VERSION[address.version] == query.type
        ]
        header = HEADER.pack(packet[:2], RESPONSE_FLAGS | record.code, 1, len(answers), 0, 0)
        response = header + question + b"".join(answers)
        self._thread.loop.call_later(record.delay, self._send, response, client)

    def _send(self, response: bytes, client: tuple[str, int]) -> None:
        if self._socket.fileno() >= 0:
            self._socket.sendto(response, client)

    def close(self) -> None:
        self._thread.call(self._close_socket)

    def _close_socket(self) -> None:
        self._thread.loop.remove_reader(self._socket)
        self._socket.close()


def _parse_question(packet: bytes) -> tuple[Query, bytes]:
    labels = []
    at = HEADER.size
    while length := packet[at]:
        labels.append(packet[at + 1 : at + 1 + length].decode("latin-1").lower())
        at += 1 + length
    (record_type,) = struct.unpack_from("!H", packet, at + 1)
    return Query(".".join(labels), record_type, time.time()), packet[HEADER.size : at + 5]
