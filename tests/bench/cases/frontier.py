"""A frontier of 10 million URLs against one of a million: memory, CPU, first request, status.

On one host the URLs are links in hub pages, in alphabetical order or spelled backwards, which
scatters them over the index. Over many they are lines of a list, ten a host. Each crawl is
interrupted once it knows them all, and then resumed.
"""

import time
from pathlib import Path
from typing import Callable

from ..context import Bench
from ..crawlers import TURN, TURN_TARGET, Crawlers, status_of, unpaced, write_list
from ..measure import Sample
from ..pages import host_name, page_path, word
from ..servers import WebServer, serve_names
from ..table import print_samples

URLS = 10_000_000
DOMAINS = 1_000_000
LINKS_A_HUB = 2000
URLS_A_HOST = 10
STATES = ("queued", "fetched", "failed", "skipped")

FIRST = "first request s"
FIRST_AGAIN = "first on resume s"
STATUS = "status ms"
# Loading a million lines, or the frontier, takes several times as long.
FIRST_TARGET = 0.5


class Rig:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.root = bench.folder / "site"
        self.root.mkdir()
        serve_names(bench)
        leaves = 'location /leaf/ { echo "<title>$host$uri</title>$host$uri"; }'
        self.server = WebServer(bench, self.root, leaves)
        self.crawlers = Crawlers(bench, self.server)

    def hubs(self, urls: int, name: Callable[[int], str] = word) -> list[str | Path]:
        """Writes a site of that many URLs, and returns the arguments that crawl it."""
        firsts = range(0, urls, LINKS_A_HUB)
        for first in firsts:
            leaves = map(name, range(first, min(first + LINKS_A_HUB, urls)))
            links = (f'<a href="/leaf/{leaf}">{leaf}</a>\n' for leaf in leaves)
            (self.root / page_path(first + 1)[1:]).write_text("".join(links))
        hubs = (f'<a href="{page_path(first + 1)}">{word(first)}</a>\n' for first in firsts)
        (self.root / "index.html").write_text("".join(hubs))
        return [*unpaced(1), "http://127.0.0.1/index.html"]

    def url_list(self, urls: int) -> list[str | Path]:
        lines = (f"http://{host_name(n // URLS_A_HOST)}/leaf/{word(n)}" for n in range(urls))
        return ["-i", write_list(self.bench, lines)]

    def knows(self, urls: int) -> Callable[[int], bool]:
        def has_them_all(_pid: int) -> bool:
            if not self.has_asked(_pid):
                return False
            status = status_of(self.bench)
            return bool(sum(status[state] for state in STATES) >= urls)

        return has_them_all

    def has_asked(self, _pid: int) -> bool:
        return not self.server.is_unused()

    def crawl(
        self, arguments: list[str | Path], until: Callable[[int], bool], resume: bool = False
    ) -> Sample:
        sample = self.crawlers.evcrawl_in_part(*arguments, stop_when=until, resume=resume)
        sample.extra[FIRST] = min(hit.start for hit in self.server.hits()) - sample.started
        return sample

    def fill(self, arguments: list[str | Path], urls: int) -> Sample:
        sample = self.crawl(arguments, self.knows(urls))
        queued = status_of(self.bench)["queued"]
        if queued < 0.5 * urls:
            raise RuntimeError(f"only {queued} of {urls} URLs were left in the frontier")
        sample.extra["queued"] = queued
        sample.extra[STATUS] = 1000 * self.bench.measure([self.bench.evcrawl, "status"]).cpu
        time.sleep(1)  # the delay holds across a restart
        resumed = self.crawl([], self.has_asked, resume=True)
        sample.extra[FIRST_AGAIN] = resumed.extra[FIRST]
        return sample


def compare_sizes(rig: Rig, prepare: Callable[[int], list[str | Path]]) -> None:
    bench = rig.bench

    def measure(urls: int) -> Sample:
        arguments = prepare(urls)
        return bench.in_turn(lambda: rig.fill(arguments, urls))[0]

    urls = bench.scaled(URLS, least=1_000_000)
    small, large = measure(urls // 10), measure(urls)
    print_samples({f"{urls // 10:,} URLs": small, f"{urls:,} URLs": large})
    bench.at_most("peak MB", large.megabytes, 256)
    bench.at_most("CPU against a tenth of the URLs", large.cpu / small.cpu, 12)
    bench.at_most("status against a tenth", large.extra[STATUS] / small.extra[STATUS], 2)
    bench.at_most(FIRST_AGAIN, large.extra[FIRST_AGAIN], FIRST_TARGET)
    bench.at_most(TURN, large.extra[TURN], TURN_TARGET)


def start_on_domains(rig: Rig) -> None:
    domains = rig.bench.scaled(DOMAINS)
    seeds = write_list(rig.bench, (f"http://{host_name(n)}/leaf/" for n in range(domains)))
    (sample,) = rig.bench.in_turn(lambda: rig.crawl(["-i", seeds], rig.has_asked))
    rig.bench.at_most(f"{FIRST}, with a list of {domains:,}", sample.extra[FIRST], FIRST_TARGET)


def run(bench: Bench) -> None:
    rig = Rig(bench)
    print("On one host")
    compare_sizes(rig, rig.hubs)
    print("On one host, in no order")
    compare_sizes(rig, lambda urls: rig.hubs(urls, lambda number: word(number)[::-1]))
    print("Over many hosts")
    compare_sizes(rig, rig.url_list)
    start_on_domains(rig)
