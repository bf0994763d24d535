"""Three nodes against a lone crawl, where a tenth of the links leave their host; and merge."""

from __future__ import annotations

import random
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness.redis import Redis

from ..context import Bench
from ..crawlers import unpaced, write_list
from ..measure import Command, Sample, measure
from ..pages import article, children, host_name, page_path
from ..servers import WebServer, serve_names
from ..table import number, print_samples

HOSTS = 600
PAGES = 100
LINKS = 20
NODES = 3
CPU_A_PAGE = "CPU µs a page"
REDIS_CPU = "Redis CPU µs a URL"
REDIS_BYTES = "Redis bytes a URL"


def write_web(root: Path, hosts: list[str]) -> None:
    """Pages of some 5 KB. Links that leave lead to any page of any host."""
    chance = random.Random(len(hosts))
    for host in hosts:
        (root / host).mkdir(parents=True)
        for page in range(PAGES):
            numbers = [*children(page, PAGES), *chance.choices(range(PAGES), k=LINKS)][:LINKS]
            targets = [page_path(target) for target in numbers]
            for i in range(LINKS - LINKS // 10, LINKS):
                targets[i] = f"http://{chance.choice(hosts)}{targets[i]}"
            text = f"<!DOCTYPE html><title>{host}</title>\n{article(chance, targets, 20)}"
            (root / host / page_path(page)[1:]).write_text(text)


def redis_cpu(redis: Redis) -> float:
    return float(redis.info("used_cpu_user")) + float(redis.info("used_cpu_sys"))


def crawl(command: Command, folder: Path, core: int) -> Sample:
    folder.mkdir(exist_ok=True)
    for path in folder.glob("crawl.db*"):
        path.unlink()
    return measure(command, folder, core)


class Race:
    def __init__(self, bench: Bench) -> None:
        hosts = [host_name(host) for host in range(bench.scaled(HOSTS, least=NODES))]
        write_web(bench.folder / "web", hosts)
        serve_names(bench, hosts)
        self._bench = bench
        self._server = WebServer(bench, bench.folder / "web/$host")
        seeds = write_list(bench, (f"http://{host}{page_path(0)}" for host in hosts))
        options: Command = ["--quiet", "--allow-private", *unpaced(1), "-i", seeds]
        self._command: Command = [bench.evcrawl, "crawl", *options]
        self._pages = len(hosts) * PAGES
        self._folders = [bench.folder / f"node{node}" for node in range(NODES)]

    def _checked(self, sample: Sample) -> Sample:
        fetched = [hit.url for hit in self._server.hits() if hit.is_page]
        if not len(fetched) == len(set(fetched)) == self._pages:
            raise RuntimeError(f"{len(fetched)} requests for {len(set(fetched))} of {self._pages}")
        self._server.forget()
        sample.extra[CPU_A_PAGE] = sample.cpu / self._pages * 1e6
        return sample

    def alone(self) -> Sample:
        return self._checked(crawl(self._command, self._bench.folder / "alone", self._bench.core))

    def together(self) -> Sample:
        """The nodes share the one measured core: their CPU adds up, and wall time says nothing."""
        redis = Redis(self._bench.folder)
        try:
            cpu, memory = redis_cpu(redis), int(redis.info("used_memory"))
            command: Command = [*self._command, "--cluster", redis.url()]
            # Not threads: measure() sets an alarm.
            with ProcessPoolExecutor(NODES) as pool:
                runs = [pool.submit(crawl, command, f, self._bench.core) for f in self._folders]
            nodes = [node.result() for node in runs]
            # The streams are trimmed when the crawl ends, so only the peak shows their size.
            costs = {
                REDIS_CPU: (redis_cpu(redis) - cpu) / self._pages * 1e6,
                REDIS_BYTES: (int(redis.info("used_memory_peak")) - memory) / self._pages,
            }
        finally:
            redis.stop()
        cpu, wall = sum(node.cpu for node in nodes), max(node.wall for node in nodes)
        return self._checked(Sample(cpu, wall, max(node.megabytes for node in nodes), costs))

    def merge(self) -> Sample:
        files = [folder / "crawl.db" for folder in self._folders]
        sample = self._bench.measure(
            [self._bench.evcrawl, "merge", "--quiet", "-o", "all.db", *files]
        )
        sample.extra[CPU_A_PAGE] = sample.cpu / self._pages * 1e6
        return sample


def run(bench: Bench) -> None:
    race = Race(bench)
    alone, together, merged = bench.in_turn(race.alone, race.together, race.merge)
    print_samples({"alone": alone, f"{NODES} nodes": together, "merge": merged})
    bench.at_most("a node's CPU a page against a lone crawl's", together.cpu / alone.cpu, 1.25)
    print(
        "  projection: one core of Redis carries",
        number(together.extra[CPU_A_PAGE] / together.extra[REDIS_CPU]),
        "busy nodes, and a billion pages take",
        number(together.extra[REDIS_BYTES]),
        "GB of its memory and",
        number(together.extra[CPU_A_PAGE] * 1000 / 3600),
        "core-hours of nodes",
    )
