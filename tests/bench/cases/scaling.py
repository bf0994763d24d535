"""Time against pages (100 to 100,000) and against concurrency (1 to 10,000).

The experiment of Park, Kim, Lee and Jeon, whose crawler grew slower past 50 threads.
"""

import itertools
from functools import partial

from ..context import Bench
from ..crawlers import PAGES, Crawlers, unpaced, write_list
from ..measure import Sample
from ..pages import HostList, write_site
from ..servers import WebServer
from ..table import print_samples

MOST_PAGES = 100_000
MOST_CONNECTIONS = 10_000
SECONDS_LATE = 0.005
# Two runs of the same work differ by this much.
NOISE = 1.15

CPU_A_PAGE = "CPU µs a page"


def powers_of_ten(least: int, most: int) -> list[int]:
    powers = (least * 10**exponent for exponent in itertools.count())
    return [*itertools.takewhile(lambda power: power < most, powers), most]


def worst_rise(values: list[float]) -> float:
    """The most that a value exceeds the least before it, as a factor."""
    return max(value / min(values[:at]) for at, value in enumerate(values) if at > 0)


def print_series(sizes: list[int], unit: str, samples: list[Sample]) -> None:
    for sample in samples:
        sample.extra[CPU_A_PAGE] = 1e6 * sample.cpu / sample.extra[PAGES]
    print_samples({f"{size:,} {unit}": sample for size, sample in zip(sizes, samples)})


def crawl_site(bench: Bench, pages: int) -> Sample:
    server = WebServer(bench, write_site(bench.folder / f"site-{pages}", pages))
    crawl = Crawlers(bench, server, pages).evcrawl
    (sample,) = bench.in_turn(partial(crawl, *unpaced(8), "http://127.0.0.1/index.html"))
    server.stop()
    return sample


def against_pages(bench: Bench) -> None:
    sizes = powers_of_ten(100, bench.scaled(MOST_PAGES, least=1000))
    samples = [crawl_site(bench, pages) for pages in sizes]
    print_series(sizes, "pages", samples)
    rise = worst_rise([sample.wall / pages for sample, pages in zip(samples, sizes)])
    bench.at_most("worst rise in time a page", rise, NOISE)


def against_concurrency(bench: Bench) -> None:
    hosts = HostList(bench, bench.scaled(MOST_CONNECTIONS, least=10), pages=1, size=5000)
    crawlers = Crawlers(bench, hosts.serve(SECONDS_LATE), hosts.page_count)
    crawl = partial(crawlers.evcrawl, *unpaced(1), "-i", write_list(bench, hosts.seeds()))
    counts = powers_of_ten(1, len(hosts.names))
    samples = bench.in_turn(*(partial(crawl, "--connections", str(count)) for count in counts))
    print_series(counts, "connections", samples)
    bench.at_most("worst rise in time", worst_rise([sample.wall for sample in samples]), NOISE)


def run(bench: Bench) -> None:
    against_pages(bench)
    against_concurrency(bench)
