"""One connection to the scripted web server: HTTP/1.1 without request bodies."""

from __future__ import annotations

import asyncio
import inspect
import socket
import ssl
import struct
import time
from typing import Any, Protocol, cast
from urllib.parse import urlsplit

from .replies import Reply, Request, Script

SO_TIMESTAMPNS = 35  # asm-generic/socket.h; Python has no name for it
TIMESPEC = struct.Struct("@ll")


class Server(Protocol):
    connections: set[Connection]
    tls_context: ssl.SSLContext

    def route(self, request: Request) -> Any:
        ...


class Connection(asyncio.BufferedProtocol):
    # All connections are read on one thread, and each copies its bytes out at once.
    _scratch = bytearray(1 << 16)

    def __init__(self, server: Server, sock: socket.socket, tls: bool) -> None:
        self._server = server
        self._socket = sock
        self._address, self._port = sock.getsockname()[:2]
        self._tls = tls
        self._tunnel = False
        self._securing = False
        self._input = b""
        self._arrival = 0.0
        self._task: asyncio.Task[None] | None = None
        self._writable = asyncio.Event()
        self._writable.set()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._server.connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._server.connections.discard(self)
        if self._task:
            self._task.cancel()

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    def get_buffer(self, sizehint: int) -> memoryview:
        self._arrival = self._kernel_arrival() or time.time()
        return memoryview(self._scratch)

    def _kernel_arrival(self) -> float | None:
        """A busy machine runs this thread late, which would make the next gap look short. The
        kernel knows when the waiting bytes really came; under TLS they are already consumed."""
        if self._tls:
            return None
        try:
            messages = self._socket.recvmsg(1, socket.CMSG_SPACE(TIMESPEC.size), socket.MSG_PEEK)[1]
        except OSError:
            return None
        if not messages:
            return None
        seconds, nanoseconds = TIMESPEC.unpack(messages[0][2])
        return float(seconds + nanoseconds / 1e9)

    def buffer_updated(self, nbytes: int) -> None:
        self._input += self._scratch[:nbytes]
        if not self._securing:
            self._take_request()

    def _take_request(self) -> None:
        if not self._input[:1].isalpha():  # a TLS handshake, on a plain port
            self._transport.write(Reply(status=400).head(None))
            self._transport.close()
        elif b"\r\n\r\n" in self._input:
            head, _, self._input = self._input.partition(b"\r\n\r\n")
            self._answer(self._parse(head.decode("latin-1")))

    def _parse(self, head: str) -> Request:
        first, *lines = head.split("\r\n")
        method, target, _version = first.split(" ")
        fields = (line.partition(":") for line in lines)
        headers = {name.lower(): value.strip() for name, _, value in fields}
        absolute = target.startswith("http://")
        if absolute:
            target = "/" + target.split("/", 3)[3]
        host = urlsplit("//" + headers.get("host", "")).hostname or ""
        where = (self._address, self._port, self._tls, absolute or self._tunnel)
        return Request(method, target, host, headers, self._arrival, *where)

    def _answer(self, request: Request) -> None:
        if request.method == "CONNECT":
            self._transport.pause_reading()
            self._task = asyncio.create_task(self._open_tunnel())
            return
        answer = _resolve(self._server.route(request), request)
        if isinstance(answer, Reply) and not answer.delay:
            self._write(request, answer)  # the common case costs no task
        else:
            self._task = asyncio.create_task(self._answer_slowly(request, answer))

    async def _open_tunnel(self) -> None:
        """As a proxy, the server is also the far end of every tunnel."""
        self._transport.write(b"HTTP/1.1 200 Connected\r\n\r\n")
        self._tls = self._tunnel = True
        # The first request can be delivered before start_tls() returns the transport to answer on.
        self._securing = True
        self._transport = await asyncio.get_running_loop().start_tls(
            self._transport, self, self._server.tls_context, server_side=True
        )
        self._securing = False
        if self._input:
            self._take_request()

    async def _answer_slowly(self, request: Request, answer: Any) -> None:
        while inspect.isawaitable(answer):
            answer = _resolve(await answer, request)
        if isinstance(answer, Script):
            await answer.play(self)
            self._transport.close()
        else:
            await asyncio.sleep(answer.delay)
            self._write(request, answer)

    def _write(self, request: Request, reply: Reply) -> None:
        request.status = reply.status
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self._transport.write(reply.head(len(body)) + (b"" if request.method == "HEAD" else body))

    async def send(self, data: bytes) -> None:
        self._transport.write(data)
        await self._writable.wait()

    def reset(self) -> None:
        if self._socket.fileno() >= 0:
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self._transport.abort()


def _resolve(route: Any, request: Request) -> Any:
    """A Reply, a Script, or an awaitable that gives another route."""
    while callable(route):
        route = route(request)
    return Reply(route or b"") if route is None or isinstance(route, (str, bytes)) else route
