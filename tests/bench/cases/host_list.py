"""5,000 hosts of five 60 KB pages, each response 200 ms late, against wget2 at its best.

With thousands of threads wget2 takes many minutes, so its best count is found by doubling until it
grows slower, in one run each. The rounds are then run at that count.
"""

from functools import partial
from typing import Callable

from ..context import Bench
from ..crawlers import TURN, TURN_TARGET, Crawlers, unpaced, write_list
from ..measure import Sample
from ..pages import HostList
from ..table import print_samples

HOSTS = 5000
FEWEST_THREADS = 100


def try_thread_counts(wget2: Callable[[int], Sample], most: int) -> dict[int, Sample]:
    threads = min(FEWEST_THREADS, most)
    trials = {threads: wget2(threads)}
    while threads < most:
        fewer, threads = threads, min(2 * threads, most)
        trials[threads] = wget2(threads)
        if trials[threads].wall > trials[fewer].wall:
            break
    return trials


def run(bench: Bench) -> None:
    hosts = HostList(bench, bench.scaled(HOSTS), pages=5, size=60_000)
    crawlers = Crawlers(bench, hosts.serve(late=0.2), hosts.page_count)
    seeds = write_list(bench, hosts.seeds())
    most = len(hosts.names)
    evcrawl = partial(crawlers.evcrawl, *unpaced(1), "--connections", str(most), "-i", seeds)

    def wget2(threads: int) -> Sample:
        return crawlers.wget2(threads, "-i", seeds)

    evcrawl()  # sets the pages that wget2 must fetch, and lets --serve begin at once
    peers = try_thread_counts(wget2, most)
    best = min(peers, key=lambda threads: peers[threads].wall)
    ours, peers[best] = bench.in_turn(evcrawl, partial(wget2, best))

    print_samples({"evcrawl": ours} | {f"wget2, {n} threads": peer for n, peer in peers.items()})
    least_cpu = min(peer.cpu for peer in peers.values())
    bench.at_most("CPU against wget2's least", ours.cpu / least_cpu, 0.5)
    bench.at_most("wall time against its best", ours.wall / peers[best].wall, 0.5)
    bench.at_most(TURN, ours.extra[TURN], TURN_TARGET)
