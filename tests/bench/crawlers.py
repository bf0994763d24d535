"""Running evcrawl and its peer against a server, and checking what they fetched."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path
from typing import Any, Callable, Iterable

from .context import Bench
from .measure import Command, Sample
from .servers import WebServer
from .table import print_samples

TURN = "longest turn ms"
TURN_TARGET = 100
PAGES = "pages"
INTERRUPTED = 130

# wget2 keeps nothing, and is spared the images, scripts and styles that evcrawl does not fetch.
WGET2 = [
    *"wget2 --no-config --quiet --recursive --level=0 --output-document=/dev/null".split(),
    *"--no-hsts --no-hpkp --no-ocsp".split(),
    "--ignore-tags=img,script,link,source,object,embed,video,audio,form,input,style",
]
WGET2_SAW_ERROR_PAGE = 8


def status_of(bench: Bench) -> Any:
    command: Command = [bench.evcrawl, "status", "--json"]
    return json.loads(subprocess.check_output(command, cwd=bench.folder))


def write_list(bench: Bench, lines: Iterable[str]) -> Path:
    path = bench.folder / "list.txt"
    with path.open("w") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


class Crawlers:
    """Every whole crawl made through one of these must fetch the same pages, by the server's log:
    `page_count` of them, if that is known."""

    def __init__(self, bench: Bench, server: WebServer, page_count: int | None = None) -> None:
        self._bench = bench
        self._server = server
        self._page_count = page_count
        self._pages: set[str] | None = None

    def evcrawl(self, *arguments: str | Path, watch: Callable[[int], bool] | None = None) -> Sample:
        sample = self.evcrawl_in_part(*arguments, stop_when=watch)
        return self._checked("evcrawl", sample)

    def evcrawl_in_part(
        self,
        *arguments: str | Path,
        stop_when: Callable[[int], bool] | None = None,
        resume: bool = False,
    ) -> Sample:
        """A crawl that may be cut short, so its pages are not compared."""
        bench = self._bench
        command: Command = [bench.evcrawl, "crawl", "--quiet", "--allow-private", *arguments]
        if bench.serving:
            bench.hand_over([*command, "--fresh"])
        for path in [] if resume else bench.folder.glob("crawl.db*"):
            path.unlink()
        self._server.forget()
        sample = bench.measure(command, statuses=(0, INTERRUPTED), stop_when=stop_when)
        status = status_of(bench)
        sample.extra[TURN] = status["longest_turn_ms"]
        if status["links"]:
            size = sum(path.stat().st_size for path in bench.folder.glob("crawl.db*"))
            sample.extra["bytes a link"] = size / status["links"]
        return sample

    def wget2(self, threads: int, *arguments: str | Path) -> Sample:
        command: Command = [*WGET2, f"--max-threads={threads}", *arguments]
        return self.other(command, (0, WGET2_SAW_ERROR_PAGE))

    def other(self, command: Command, statuses: tuple[int, ...] = (0,)) -> Sample:
        self._server.forget()
        return self._checked(str(command[0]), self._bench.measure(command, statuses=statuses))

    def _checked(self, tool: str, sample: Sample) -> Sample:
        # A folder and its index are one file, and the tools differ on links such as href="\\".
        hits = self._server.hits()
        pages = {hit.url.removesuffix("index.html") for hit in hits if hit.is_page}
        if not pages or self._page_count not in (None, len(pages)):
            raise RuntimeError(f"{tool} fetched {len(pages)} pages of {self._page_count or 'some'}")
        if self._pages is not None and pages != self._pages:
            more, fewer = sorted(pages - self._pages), sorted(self._pages - pages)
            raise RuntimeError(
                f"{tool} fetched {len(more)} pages that the first run did not, {more[:5]},"
                f" and left out {len(fewer)}, {fewer[:5]}"
            )
        self._pages = pages
        sample.extra[PAGES] = len(pages)
        return sample


def unpaced(host_connections: int) -> list[str]:
    return ["--delay", "0", "--host-connections", str(host_connections)]


def race_on_site(bench: Bench, root: Path, target: float, page_count: int | None = None) -> None:
    """evcrawl against wget2 on one site, at 8 connections each."""
    server = WebServer(bench, root)
    crawlers = Crawlers(bench, server, page_count)
    start = "http://127.0.0.1/index.html"
    ours, peer = bench.in_turn(
        lambda: crawlers.evcrawl(*unpaced(8), start), lambda: crawlers.wget2(8, start)
    )
    server.stop()
    print_samples({"evcrawl": ours, "wget2": peer})
    bench.at_most("CPU against wget2", ours.cpu / peer.cpu, target)
    bench.at_most(TURN, ours.extra[TURN], TURN_TARGET)
