"""5,000 hosts of five 60 KB pages, each answer 200 ms late, against wget2 at its best."""

from functools import partial

from ..context import Bench
from ..crawlers import TURN, TURN_TARGET, Crawlers, unpaced, write_list
from ..pages import HostList
from ..table import print_samples

HOSTS = 5000
WGET2_THREADS = (250, 500, 1000, 2000, 5000)


def run(bench: Bench) -> None:
    hosts = HostList(bench, bench.scaled(HOSTS), pages=5, size=60_000)
    crawlers = Crawlers(bench, hosts.serve(late=0.2), hosts.page_count)
    seeds = write_list(bench, hosts.seeds())
    threads = [bench.scaled(count) for count in WGET2_THREADS]
    connections = str(max(threads))

    ours, *peers = bench.in_turn(
        partial(crawlers.evcrawl, *unpaced(1), "--connections", connections, "-i", seeds),
        *(partial(crawlers.wget2, count, "-i", seeds) for count in threads),
    )
    print_samples({"evcrawl": ours} | {f"wget2, {n} threads": s for n, s in zip(threads, peers)})
    bench.at_most("CPU against wget2's least", ours.cpu / min(peer.cpu for peer in peers), 0.5)
    bench.at_most("wall time against its least", ours.wall / min(peer.wall for peer in peers), 0.5)
    bench.at_most(TURN, ours.extra[TURN], TURN_TARGET)
