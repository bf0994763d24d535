"""What a scripted site can answer."""

from __future__ import annotations

import asyncio
import itertools
from dataclasses import dataclass
from html import escape
from typing import Any, Awaitable, Callable, Mapping, Protocol, Sequence, Union

HTML = "text/html; charset=utf-8"

Headers = Union[Mapping[str, str], Sequence[tuple[str, str]]]


@dataclass(slots=True)
class Request:
    """One line of a server's log."""

    method: str
    target: str  # the path and query, byte for byte
    host: str  # without the port
    headers: dict[str, str]  # names in lower case
    time: float  # of arrival, on the clock of time.time()
    address: str  # the server's
    port: int
    tls: bool
    proxied: bool  # sent to the server as to a proxy
    status: int | None = None  # of the Reply; None for a Script

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def query(self) -> str:
        return self.target.partition("?")[2]


@dataclass(frozen=True)
class Reply:
    """A well-formed answer. Text is sent as UTF-8; header values as Latin-1, so byte for byte."""

    body: str | bytes = b""
    status: int = 200
    type: str | None = HTML
    headers: Headers = ()
    delay: float = 0

    def head(self, length: int | None) -> bytes:
        """Without a length, the body ends with the connection."""
        fields = list(self.headers.items() if isinstance(self.headers, Mapping) else self.headers)
        if self.type is not None:
            fields.append(("Content-Type", self.type))
        if length is None:
            fields.append(("Connection", "close"))
        else:
            fields.append(("Content-Length", str(length)))
        lines = "".join(f"{name}: {value}\r\n" for name, value in fields)
        return f"HTTP/1.1 {self.status} Scripted\r\n{lines}\r\n".encode("latin-1")


class Wire(Protocol):
    """A connection, as a Script sees it."""

    async def send(self, data: bytes) -> None:
        ...

    def reset(self) -> None:
        ...


@dataclass(frozen=True)
class Script:
    """A response that drives the connection itself. It is cancelled when the client hangs up, and
    the connection is closed after it."""

    play: Callable[[Wire], Awaitable[None]]


# Text or bytes are an HTML page, and None is an empty one. A function, plain or async, takes the
# Request and returns a Route. It runs on the server's thread, so it must not block.
Route = Union[Reply, Script, str, bytes, None, Callable[[Request], Any]]


def html(markup: str | bytes, **reply: Any) -> Reply:
    return Reply(markup, **reply)


def page(*links: str, title: str = "", head: str = "", body: str = "", **reply: Any) -> Reply:
    """A tidy page with these links, after any markup in `head` and `body`."""
    anchors = "".join(f'<a href="{escape(link)}">link</a>\n' for link in links)
    return Reply(
        f"<!DOCTYPE html><html><head><title>{escape(title)}</title>{head}</head>"
        f"<body>{body}\n{anchors}</body></html>",
        **reply,
    )


def text(body: str | bytes, **reply: Any) -> Reply:
    return Reply(body, type="text/plain", **reply)


def status(code: int, headers: Headers = (), **reply: Any) -> Reply:
    return Reply(status=code, headers=headers, **reply)


def redirect(location: str, code: int = 302, headers: Mapping[str, str] | None = None) -> Reply:
    return Reply(status=code, headers={"Location": location, **(headers or {})})


def in_turn(*routes: Route) -> Route:
    """Each route answers one request, and the last all the rest."""
    turns = itertools.chain(routes, itertools.repeat(routes[-1]))
    return lambda _request: next(turns)


def raw(data: bytes = b"") -> Script:
    """Exactly these bytes, then an orderly close."""
    return Script(lambda wire: wire.send(data))


def reset(after: bytes = b"") -> Script:
    """These bytes, then a TCP reset."""

    async def play(wire: Wire) -> None:
        await wire.send(after)
        wire.reset()

    return Script(play)


def hang(after: bytes = b"") -> Script:
    """These bytes, then silence."""

    async def play(wire: Wire) -> None:
        await wire.send(after)
        await asyncio.Event().wait()

    return Script(play)


def drip(piece: bytes = b"0123456789", every: float = 1, first: bytes = b"", **head: Any) -> Script:
    """A body of `first`, then `piece` again and again. `head` takes the fields of a Reply."""

    async def play(wire: Wire) -> None:
        await wire.send(Reply(**head).head(None) + first)
        while True:
            await wire.send(piece)
            await asyncio.sleep(every)

    return Script(play)


def endless(piece: bytes = b"on and on " * 6000, first: bytes = b"", **head: Any) -> Script:
    """As drip(), as fast as the client reads."""
    return drip(piece, 0, first, **head)
