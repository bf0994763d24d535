"""10,000 hosts at the default delay: how much of the permitted rate is used."""

import collections
import itertools

from ..context import Bench
from ..crawlers import TURN, TURN_TARGET, Crawlers, write_list
from ..measure import Sample
from ..pages import HostList
from ..servers import Hit
from ..table import print_samples

HOSTS = 10_000
PAGES_A_HOST = 15
DELAY = 1.0

RATE = "% of permitted rate"
LEAST_GAP = "least gap s"


def starts_by_host(hits: list[Hit]) -> list[list[float]]:
    starts = collections.defaultdict(list)
    for hit in hits:
        starts[hit.url.partition("/")[0]].append(hit.start)
    return [sorted(times) for times in starts.values()]


def steady_rate(starts: list[list[float]]) -> float:
    """Requests a second to a host, while every host is at work."""
    begin, end = max(times[0] for times in starts), min(times[-1] for times in starts)
    spans = [[time for time in times if begin <= time <= end] for times in starts]
    if min(map(len, spans)) < 2:
        raise RuntimeError("the hosts were never all at work together")
    return sum(len(span) - 1 for span in spans) / sum(span[-1] - span[0] for span in spans)


def run(bench: Bench) -> None:
    hosts = HostList(bench, bench.scaled(HOSTS), PAGES_A_HOST, size=5000)
    server = hosts.serve(late=0)
    crawlers = Crawlers(bench, server, hosts.page_count)
    seeds = write_list(bench, hosts.seeds())

    def crawl() -> Sample:
        sample = crawlers.evcrawl("-i", seeds)
        starts = starts_by_host(server.hits())
        gaps = (later - earlier for times in starts for earlier, later in itertools.pairwise(times))
        sample.extra |= {RATE: 100 * DELAY * steady_rate(starts), LEAST_GAP: min(gaps)}
        return sample

    (ours,) = bench.in_turn(crawl)
    print_samples({"evcrawl": ours})
    bench.at_least(RATE, ours.extra[RATE], 95)
    bench.at_most(TURN, ours.extra[TURN], TURN_TARGET)
