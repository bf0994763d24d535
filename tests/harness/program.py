"""Runs the program under test."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Callable, Mapping, Sequence

from .process import wait_until
from .views import Views

TOP = Path(__file__).resolve().parents[2]
NETWORK_COMMANDS = {"crawl", "recrawl", "check"}
SANITIZER_REPORT = re.compile(r"^(==\d+==\s*ERROR|SUMMARY): \w+Sanitizer|: runtime error: ", re.M)
GLIB_COMPLAINT = re.compile(r"GLib-(CRITICAL|WARNING)")
TRUST_VARIABLES = {"CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"}
TIMEOUT = 120  # seconds; only a hang should reach it, however busy the machine


def program_path(plain: bool = False) -> Path:
    """$EVCRAWL. A `plain` one, $EVCRAWL_PLAIN, has no sanitizer, so its memory can be limited."""
    named = os.environ.get("EVCRAWL_PLAIN" if plain else "EVCRAWL")
    return Path(named or TOP / ".build/opt/evcrawl").resolve()


@dataclass(frozen=True)
class Result:
    status: int  # negative if a signal killed it
    output: bytes
    stderr: str

    @property
    def stdout(self) -> str:
        return self.output.decode()

    def json(self) -> Any:
        return json.loads(self.output)


class Running:
    """A started command. Its output goes to files, so it never blocks on a pipe."""

    def __init__(self, argv: Sequence[str], **popen: Any) -> None:
        self._argv = argv
        self._stdout = tempfile.TemporaryFile()
        self._stderr = tempfile.TemporaryFile()
        popen.setdefault("stdin", subprocess.DEVNULL)
        popen.setdefault("stdout", self._stdout)
        popen.setdefault("stderr", self._stderr)
        self.process = subprocess.Popen(argv, **popen)
        self.pid = self.process.pid

    @property
    def stdout(self) -> str:
        return _contents(self._stdout).decode()

    @property
    def stderr(self) -> str:
        return _contents(self._stderr).decode(errors="replace")

    def is_alive(self) -> bool:
        return self.process.poll() is None

    def wait_until(self, condition: Callable[[], object], what: str = "") -> None:
        """Fails at once if the command ends first."""

        def holds() -> object:
            alive = self.is_alive()
            held = condition()
            assert held or alive, f"it ended before {what or condition}:\n{self.stderr}"
            return held

        wait_until(holds, what, TIMEOUT)

    def wait(self, status: int | None = 0, timeout: float = TIMEOUT) -> Result:
        """Fails on another exit status (None takes any), on a hang and on a sanitizer's report."""
        command = " ".join(self._argv)[:500]
        try:
            self.process.wait(timeout)
        except subprocess.TimeoutExpired:
            self.close()
            raise AssertionError(f"{command} ran for {timeout} s:\n{self.stderr}") from None
        result = Result(self.process.returncode, _contents(self._stdout), self.stderr)
        assert not SANITIZER_REPORT.search(result.stderr), result.stderr
        assert not GLIB_COMPLAINT.search(result.stderr), result.stderr
        assert status in (None, result.status), f"{command} gave {result.status}:\n{result.stderr}"
        return result

    def stop(self, number: int = signal.SIGINT) -> Result:
        """Expects the orderly exit with 128 + the signal."""
        self.process.send_signal(number)
        return self.wait(128 + number)

    def kill(self) -> Result:
        self.process.kill()
        return self.wait(None)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()


class Evcrawl:
    """Runs commands in `folder`, where `db` is the default crawl.db. Names are only ever resolved
    by the mock DNS server, and no proxy is inherited."""

    def __init__(self, folder: Path, dns_server: str, program: Path | None = None) -> None:
        self._program = program
        self.folder = folder
        self.db = self.views("crawl.db")
        self.dns_server: str | None = dns_server  # None only in a test's own network
        self._started: list[Running] = []

    def views(self, name: str | Path) -> Views:
        return Views(self.folder / name)

    def file(self, name: str, contents: str | bytes) -> Path:
        path = self.folder / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def start(
        self,
        *args: object,
        plain: bool = False,
        under: Sequence[object] = (),
        env: Mapping[str, str] | None = None,
        **popen: Any,
    ) -> Running:
        """`under` is a command to run it with, such as prlimit. The rest goes to Popen."""
        words = [str(arg) for arg in args]
        if words and words[0] in NETWORK_COMMANDS and self.dns_server:
            words[1:1] = ["--dns-server", self.dns_server]
        argv = [*map(str, under), str(self._program or program_path(plain)), *words]
        running = Running(argv, cwd=self.folder, env={**_environment(), **(env or {})}, **popen)
        self._started.append(running)
        return running

    def run(
        self,
        *args: object,
        status: int | None = 0,
        timeout: float = TIMEOUT,
        input: str | bytes | None = None,
        **start: Any,
    ) -> Result:
        if input is None:
            return self.start(*args, **start).wait(status, timeout)
        with subprocess.Popen(["cat", self.file(".input", input)], stdout=subprocess.PIPE) as cat:
            return self.start(*args, stdin=cat.stdout, **start).wait(status, timeout)

    def crawl(self, *args: object, **run: Any) -> Result:
        """`crawl` with no pacing and with loopback open. To have the program's own defaults, use
        run("crawl", ...)."""
        return self.run("crawl", "--delay", "0", "--allow-private", *args, **run)

    def start_crawl(self, *args: object, **start: Any) -> Running:
        return self.start("crawl", "--delay", "0", "--allow-private", *args, **start)

    def close(self) -> None:
        for running in self._started:
            running.close()


def _environment() -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.lower().endswith("_proxy") and name not in TRUST_VARIABLES
    }
    return {**kept, "G_SLICE": "always-malloc", "UBSAN_OPTIONS": "print_stacktrace=1"}


def _contents(file: IO[bytes]) -> bytes:
    """Reads without moving the offset, which the writer shares."""
    return os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0)
