"""A million pages of a broad web, 5,000 hosts at once: CPU a page as it goes, and bytes written.

--scale changes the pages but not the hosts. See broad_web.py for the model. One round is run.
"""

import os
import sys
import time
from pathlib import Path
from typing import NamedTuple

from harness.process import Daemon

from ..broad_web import Fate, make_domains
from ..context import Bench
from ..crawlers import INTERRUPTED, PAGES, TURN, TURN_TARGET, status_of, unpaced, write_list
from ..measure import Command
from ..servers import serve_names
from ..table import number, print_rows, print_samples

DOMAINS = 6500  # of which 5,000 are live
ALL_PAGES = 1_000_000
PARTS = 5
# What is left then are the retries of dead domains, which take minutes and no CPU.
ENOUGH = 0.98
NOISE = 1.25


class Reading(NamedTuple):
    pages: int
    cpu: float


class Watch:
    """Reads the crawl's pages and CPU time once a second."""

    def __init__(self, bench: Bench, pages: int) -> None:
        self._bench = bench
        self._pages = pages
        self.readings = [Reading(0, 0)]

    def has_enough(self, pid: int) -> bool:
        time.sleep(1)
        user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
        cpu = (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
        self.readings.append(Reading(status_of(self._bench)["fetched"], cpu))
        return self.readings[-1].pages >= ENOUGH * self._pages

    def microseconds_a_page(self) -> dict[int, float]:
        """For each part of the crawl, by the pages fetched at its end."""
        total = self.readings[-1].pages
        marks = [
            next(reading for reading in self.readings if reading.pages >= total * part // PARTS)
            for part in range(PARTS + 1)
        ]
        return {
            end.pages: 1e6 * (end.cpu - start.cpu) / (end.pages - start.pages)
            for start, end in zip(marks, marks[1:])
            if end.pages > start.pages
        }


def bytes_written_by_children() -> int:
    """Linux adds a child's figures to its parent's once it has been waited for."""
    fields = dict(line.split(": ") for line in Path("/proc/self/io").read_text().splitlines())
    return int(fields["wchar"])


def start_web(bench: Bench, pages: int) -> Path:
    """Returns the list of its domains."""
    domains = make_domains(DOMAINS, pages)
    named = [domain for domain in domains if domain.fate is not Fate.NO_NAME]
    serve_names(bench, [d.name for d in named], [d.address for d in named])
    Path("/proc/sys/net/core/somaxconn").write_text("16384")
    command = [sys.executable, "-m", "bench.broad_web", str(DOMAINS), str(pages)]
    bench.cleanup.callback(Daemon(command, 80, bench.folder / "web.log").stop)
    return write_list(bench, (f"http://{domain.name}/" for domain in domains))


def run(bench: Bench) -> None:
    pages = bench.scaled(ALL_PAGES, least=20_000)
    seeds = start_web(bench, pages)
    command: Command = [bench.evcrawl, "crawl", "--quiet", "--allow-private", *unpaced(1)]
    command = [*command, "--connections", "5000", "-i", seeds]
    if bench.serving:
        bench.hand_over([*command, "--fresh"])
    watch = Watch(bench, pages)
    before = bytes_written_by_children()
    sample = bench.measure(command, statuses=(0, INTERRUPTED), stop_when=watch.has_enough)
    written = bytes_written_by_children() - before
    size = (bench.folder / "crawl.db").stat().st_size
    status = status_of(bench)

    sample.extra = {PAGES: status["fetched"], "file MB": size / 1e6, "written MB": written / 1e6}
    print_samples({"evcrawl": sample})
    costs = watch.microseconds_a_page()
    print_rows(
        [["up to page", *map(number, costs)], ["CPU µs a page", *map(number, costs.values())]]
    )
    first, *_ = costs.values()
    bench.at_least("share of the pages fetched", status["fetched"] / pages, ENOUGH)
    bench.at_most("bytes written against the file's size", written / size, 10)
    bench.at_most("CPU a page against the first part's", max(costs.values()) / first, NOISE)
    bench.at_most(TURN, status["longest_turn_ms"], TURN_TARGET)
