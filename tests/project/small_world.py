"""Runs a shell script where the documentation's names and paths are real.

The script gets namespaces of its own, with no way out to any network, and whatever it leaves
running ends with it. In there, a staged installation is /usr/local, and the example domains are
served over http and https by a trusted authority.
"""

from __future__ import annotations

import json
import os
import socket
import ssl
import subprocess
import sys
import threading
from dataclasses import asdict, dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from harness import Authority
from harness.process import find_program
from harness.program import TOP

DOMAINS = ["example.org", "example.net", "example.com"]
REDIS_HOST = "queue.example"
# The ranges reserved for documentation count as private, which lists may not lead to. So the
# namespace's loopback device also gets an address that counts as public.
ADDRESS = "93.184.216.34"
LOCAL_PORT = 8000
UNSHARE = "unshare --map-root-user --net --mount --pid --fork --kill-child --mount-proc".split()


@dataclass(frozen=True)
class World:
    prefix: str  # becomes /usr/local
    site: str  # served under each of DOMAINS
    local_site: str  # served on LOCAL_PORT of 127.0.0.1
    scratch: str
    hide_source: bool

    def run(self, script: str, folder: Path) -> subprocess.CompletedProcess[str]:
        """Stops at the first command that fails. Both of its streams come back as stdout."""
        environment = {
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "PYTHONPATH": str(TOP / "tests"),
            "HOME": self.scratch,
            "LANG": "C.UTF-8",
        }
        command = [*UNSHARE, sys.executable, __file__, json.dumps(asdict(self)), script]
        return subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
        )


def is_possible() -> bool:
    return subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0


class Handler(SimpleHTTPRequestHandler):
    extensions_map = {"": "text/html"}

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "max-age=0")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _serve(root: str, address: str, port: int, certificate: Path | None = None) -> None:
    server = ThreadingHTTPServer((address, port), partial(Handler, directory=root))
    if certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()


def _mount(*arguments: str | Path) -> None:
    subprocess.run(["mount", *arguments], check=True)


def _make_network(scratch: Path) -> None:
    assert os.getpid() == 1, "this must only ever run in namespaces of its own"
    ip = find_program("ip")
    subprocess.run([ip, "link", "set", "lo", "up"], check=True)
    subprocess.run([ip, "address", "add", ADDRESS, "dev", "lo"], check=True)
    hosts = scratch / "hosts"
    names = " ".join([*DOMAINS, REDIS_HOST])
    hosts.write_text(f"127.0.0.1 localhost {socket.gethostname()}\n{ADDRESS} {names}\n")
    _mount("--bind", hosts, "/etc/hosts")


def _enter(world: World, script: str) -> int:
    _make_network(Path(world.scratch))
    authority = Authority(Path(world.scratch))
    _mount("--bind", authority.certificate, "/etc/ssl/certs/ca-certificates.crt")
    _mount("--bind", world.prefix, "/usr/local")
    _serve(world.site, ADDRESS, 80)
    _serve(world.site, ADDRESS, 443, authority.issue(*DOMAINS))
    _serve(world.local_site, "127.0.0.1", LOCAL_PORT)
    if world.hide_source:
        _mount("--types", "tmpfs", "none", TOP)
    return subprocess.run(["bash", "-e", "-o", "pipefail", "-c", script]).returncode


if __name__ == "__main__":
    sys.exit(_enter(World(**json.loads(sys.argv[1])), sys.argv[2]))
