"""A Redis server of the test's own."""

from __future__ import annotations

import subprocess
from pathlib import Path

from .process import Daemon, find_program, free_port


class Redis:
    """Keeps nothing on disk unless `options` or a SAVE say so. `password` locks it."""

    def __init__(self, folder: Path, *options: str, password: str | None = None) -> None:
        self.port = free_port()
        self._folder = folder
        self._password = password
        self._options = [*options, *(["--requirepass", password] if password else [])]
        self.start()

    def start(self) -> None:
        place = ["--bind", "127.0.0.1", "--port", str(self.port), "--dir", str(self._folder)]
        command = ["redis-server", *place, "--save", "", *self._options]
        self._daemon = Daemon(command, self.port, self._folder / "redis.log")

    def stop(self) -> None:
        self._daemon.stop()

    def url(self, name: str = "web") -> str:
        return f"redis://127.0.0.1:{self.port}/{name}"

    def call(self, *words: object) -> str:
        login = ["--no-auth-warning", "-a", self._password] if self._password else []
        command = [find_program("redis-cli"), "-p", str(self.port), *login, *map(str, words)]
        return subprocess.check_output(command, text=True)

    def info(self, field: str) -> str:
        fields = dict(line.split(":", 1) for line in self.call("INFO").splitlines() if ":" in line)
        return fields[field]
