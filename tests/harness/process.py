"""Starting real servers, and waiting for things to happen."""

from __future__ import annotations

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path
from typing import Callable, Sequence

_reserved: list[socket.socket] = []


def free_port() -> int:
    """A port of 127.0.0.1 for a server that binds with SO_REUSEADDR, as all of ours do. It stays
    bound here without listening, so the kernel gives it to no other test."""
    sock = socket.socket()
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    sock.bind(("127.0.0.1", 0))
    _reserved.append(sock)
    return int(sock.getsockname()[1])


def wait_until(condition: Callable[[], object], what: str = "", timeout: float = 60) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, f"waited {timeout} s for {what or condition}"
        time.sleep(0.01)


def find_program(name: str) -> str:
    """Also looks in /usr/sbin, which Debian leaves out of an ordinary user's PATH."""
    path = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")
    assert path, f"{name} is not installed; contrib/check installs it"
    return path


class Daemon:
    """A server in the foreground, ready once it listens on `port`. It prints to `output`."""

    def __init__(self, command: Sequence[str | Path], port: int, output: Path) -> None:
        self.port = port
        self.output = output
        # setpriv ends it with the test process, even if that is killed.
        argv = ["setpriv", "--pdeathsig", "TERM", find_program(str(command[0])), *command[1:]]
        with output.open("ab") as file:
            self._process = subprocess.Popen(
                [str(word) for word in argv], stdin=subprocess.DEVNULL, stdout=file, stderr=file
            )
        wait_until(self._is_listening, f"{command[0]} to listen")

    def _is_listening(self) -> bool:
        assert self._process.poll() is None, self.output.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait(60)
