"""10,000 transfers at once, against 100: threads, memory and CPU a page."""

import itertools
from pathlib import Path

from ..context import Bench
from ..crawlers import TURN, TURN_TARGET, Crawlers, unpaced, write_list
from ..measure import Sample
from ..pages import HostList
from ..servers import Hit
from ..table import print_samples

TRANSFERS = 10_000
FEW = 100
# Long enough for the last request of a wave to start before the first is answered.
SECONDS_LATE_A_TRANSFER = 0.0004

AT_ONCE = "most at once"
THREADS = "threads"


def most_at_once(hits: list[Hit]) -> int:
    changes = sorted([(hit.start, 1) for hit in hits] + [(hit.end, -1) for hit in hits])
    return max(itertools.accumulate(change for _, change in changes))


def crawl(bench: Bench, hosts: HostList, connections: int) -> Sample:
    threads = []

    def count_threads(pid: int) -> bool:
        try:
            threads.append(len(list(Path(f"/proc/{pid}/task").iterdir())))
        except (FileNotFoundError, ProcessLookupError):
            pass  # it has just ended
        return False

    server = hosts.serve(late=round(connections * SECONDS_LATE_A_TRANSFER, 3))
    seeds = write_list(bench, hosts.seeds())
    sample = Crawlers(bench, server, hosts.page_count).evcrawl(
        *unpaced(1), "--connections", str(connections), "-i", seeds, watch=count_threads
    )
    sample.extra |= {AT_ONCE: most_at_once(server.hits()), THREADS: max(threads)}
    server.stop()
    return sample


def run(bench: Bench) -> None:
    transfers = bench.scaled(TRANSFERS, least=2 * FEW)
    hosts = HostList(bench, transfers, pages=3, size=60_000)
    many, few = bench.in_turn(
        lambda: crawl(bench, hosts, transfers), lambda: crawl(bench, hosts, FEW)
    )
    print_samples({f"{transfers} connections": many, f"{FEW} connections": few})
    bench.at_least("transfers at once, by the server's log", many.extra[AT_ONCE], transfers)
    bench.at_most(THREADS, many.extra[THREADS], 1)
    bench.at_most("peak MB", many.megabytes, 512)
    bench.at_most(f"CPU a page against that at {FEW}", many.cpu / few.cpu, 2)
    bench.at_most(TURN, many.extra[TURN], TURN_TARGET)
