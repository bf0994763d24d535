"""A WebSub hub on loopback. It notes subscription requests, and calls back only when told to."""

from __future__ import annotations

import hmac
import http.client
import ssl
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Callable, Mapping
from urllib.parse import parse_qsl, urlencode, urlsplit


@dataclass(frozen=True)
class Subscription:
    path: str
    headers: dict[str, str]  # names in lower case
    form: dict[str, str]
    time: float

    def _call(
        self, query: Mapping[str, str], body: bytes | None, headers: Mapping[str, str]
    ) -> tuple[int, bytes]:
        url = urlsplit(self.form["hub.callback"])
        connection = http.client.HTTPConnection(url.netloc, timeout=60)
        try:
            method = "GET" if body is None else "POST"
            connection.request(method, f"{url.path}?{urlencode(query)}", body, headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def verify(self, **changed: str) -> tuple[int, bytes]:
        """`changed` replaces parameters, named without their "hub."."""
        usual = {"mode": "subscribe", "challenge": "<a> &+1", "lease_seconds": "600"}
        query = {**usual, "topic": self.form["hub.topic"], **changed}
        return self._call({f"hub.{name}": value for name, value in query.items()}, None, {})

    def sign(self, body: bytes, method: str = "sha256") -> str:
        return f"{method}={hmac.new(self.form['hub.secret'].encode(), body, method).hexdigest()}"

    def post(self, body: bytes, signature: str | None) -> int:
        return self._call({}, body, {"X-Hub-Signature": signature} if signature else {})[0]

    def notify(self, body: bytes = b"news", method: str = "sha256") -> int:
        return self.post(body, self.sign(body, method) if "hub.secret" in self.form else None)


class Hub:
    """`answer` gives the status and the headers for each request."""

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        self._scheme = "https" if tls else "http"
        self.requests: list[Subscription] = []
        self.answer: Callable[[Subscription], tuple[int, dict[str, str]]] = lambda _: (202, {})
        hub = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                form = self.rfile.read(int(self.headers["Content-Length"])).decode()
                headers = {name.lower(): value for name, value in self.headers.items()}
                request = Subscription(self.path, headers, dict(parse_qsl(form)), time.time())
                status, fields = hub.answer(request)
                hub.requests.append(request)
                self.send_response(status)
                for name, value in {**fields, "Content-Length": "0"}.items():
                    self.send_header(name, value)
                self.end_headers()

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def url(self, path: str = "/hub", host: str = "127.0.0.1") -> str:
        return f"{self._scheme}://{host}:{self._server.server_port}{path}"

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()
