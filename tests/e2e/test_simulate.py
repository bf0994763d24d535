"""`simulate`, checked from the database that it writes."""

import math
import random
from collections import Counter, defaultdict

import networkx
import pytest

STRATEGIES = ["bfs", "dfs", "indegree", "random", "opic"]


class Run:
    """Pages are named by their number, which is the order they were found in."""

    def __init__(self, evcrawl, *options, db="crawl.db"):
        self.summary = evcrawl.run("simulate", "--json", "--db", db, *options).json()
        views = evcrawl.views(db)
        self.pages = {number(page.url): page for page in views.rows("SELECT * FROM pages")}
        by_time = "SELECT url FROM pages WHERE status = 200 ORDER BY fetched_at"
        self.order = [number(url) for url in views.column(by_time)]
        self.links = defaultdict(list)
        for source, target in views.query("SELECT source, target FROM links ORDER BY 1, ordinal"):
            self.links[number(source)].append(number(target))

    def frontiers(self):
        """Each crawled page, after the frontier that it was taken from: by page in the order found,
        the cash that each link to it brought."""
        frontier, seen = {0: [1.0]}, {0}
        for page in self.order:
            yield frontier, page
            cash = sum(frontier.pop(page))
            for target in self.links[page]:
                if target not in seen or target in frontier:
                    seen.add(target)
                    frontier.setdefault(target, []).append(cash / len(self.links[page]))


def number(url):
    return int(url.rpartition("/")[2])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_database_is_that_of_a_crawl(evcrawl, strategy):
    run = Run(evcrawl, "--pages", 2000, "--strategy", strategy, "--max-pages", 600)
    assert run.summary == {
        "pages": 2000,
        "strategy": strategy,
        "seed": 1,
        "known": len(run.pages),
        "crawled": 600,
        "links": sum(map(len, run.links.values())),
        "ended_by": "max-pages",
    }
    assert len({run.pages[page].fetched_at for page in run.order}) == 600 < len(run.pages)
    assert set(run.links) <= set(run.order)
    for source, targets in run.links.items():
        assert len({source, *targets}) == 1 + len(targets)
    distances = networkx.shortest_path_length(networkx.DiGraph(run.links), 0)
    assert {page: row.depth for page, row in run.pages.items()} == distances


@pytest.mark.parametrize(
    "strategy, choose",
    [
        ("bfs", min),
        ("dfs", max),
        ("indegree", lambda frontier: max(frontier, key=lambda page: len(frontier[page]))),
        ("opic", lambda frontier: max(frontier, key=lambda page: sum(frontier[page]))),
    ],
)
def test_each_page_is_the_one_that_the_strategy_names(evcrawl, strategy, choose):
    run = Run(evcrawl, "--pages", 1500, "--strategy", strategy)
    assert len(run.order) > 500
    for frontier, page in run.frontiers():
        assert page == choose(frontier)


def test_random_draws_evenly_from_the_frontier(evcrawl):
    run = Run(evcrawl, "--pages", 5000, "--strategy", "random")
    places = [
        (list(frontier).index(page) + 0.5) / len(frontier) for frontier, page in run.frontiers()
    ]
    quarters = Counter(int(place * 4) for place in places)
    spread = 4 * math.sqrt(len(places) * 0.25 * 0.75)
    assert all(abs(quarters[quarter] - len(places) / 4) < spread for quarter in range(4))


def assert_power_law(degrees, exponent, least, most):
    counts = Counter(degrees)
    assert (min(counts), max(counts)) == (least, most)
    total = sum(degree**-exponent for degree in range(least, most + 1))
    for degree, count in counts.items():
        expected = len(degrees) * degree**-exponent / total
        assert abs(count - expected) < 4 * math.sqrt(expected), degree


def test_out_degrees_follow_their_law(evcrawl):
    # With every in-degree small, hardly a link is dropped as a repeat.
    options = "--pages 12000 --min-in-degree 9 --max-in-degree 9 --max-out-degree 8"
    run = Run(evcrawl, *options.split(), "--min-out-degree", 3)
    degrees = [len(run.links[page]) for page in run.order]
    assert_power_law([degree for degree in degrees if degree >= 3], 2.72, 3, 8)
    assert sum(degree < 3 for degree in degrees) < 20


def test_in_degrees_follow_their_law_once_the_list_is_used_up(evcrawl):
    options = "--pages 12000 --max-in-degree 7 --min-out-degree 8 --max-out-degree 8"
    run = Run(evcrawl, *options.split(), "--in-exponent", 1.5)
    assert run.summary["ended_by"] == "list" and len(run.pages) > 11_990
    received = Counter(target for targets in run.links.values() for target in targets)
    assert_power_law(list(received.values()), 1.5, 1, 7)


def plain_model(chance, pages):
    """The model word for word, by BFS, with degrees up to 50. Returns how many pages it crawled."""

    def degrees(exponent, least):
        choices = range(least, 51)
        return chance.choices(choices, [degree**-exponent for degree in choices], k=pages)

    discovery = [page for page, degree in enumerate(degrees(2.1, 1)) for _ in range(degree)]
    chance.shuffle(discovery)
    out = degrees(2.72, 1)
    queue = [chance.randrange(pages)]
    seen = set(queue)
    for crawled, page in enumerate(queue):
        if not discovery:
            return crawled
        for _ in range(min(out[page], len(discovery))):
            if (target := discovery.pop()) not in seen:
                seen.add(target)
                queue.append(target)
    return len(queue)


def test_the_crawl_gets_as_far_as_the_model_written_plainly(evcrawl):
    options = "--pages 30000 --min-out-degree 1 --max-in-degree 50 --max-out-degree 50"
    crawled = evcrawl.run("simulate", "--json", *options.split()).json()["crawled"]
    assert crawled == pytest.approx(plain_model(random.Random(1), 30_000), rel=0.15)


def test_a_share_of_pages_has_no_links(evcrawl):
    run = Run(evcrawl, "--pages", 5000, "--linkless", 0.3, "--min-out-degree", 4)
    share = sum(not run.links[page] for page in run.order) / len(run.order)
    assert len(run.order) > 2000 and share == pytest.approx(0.3, abs=0.04)


def test_one_seed_gives_one_database(evcrawl):
    first, again, other = (
        Run(evcrawl, "--pages", 500, "--strategy", "random", "--seed", seed, db=name)
        for name, seed in [("first.db", 7), ("again.db", 7), ("other.db", 8)]
    )
    assert (first.pages, first.links) == (again.pages, again.links)
    assert first.links != other.links


def test_the_smallest_web(evcrawl):
    run = Run(evcrawl, "--pages", 1)
    assert run.order == [0] and not run.links


def test_a_crawl_is_never_overwritten(web, evcrawl):
    evcrawl.crawl(web.site().url())
    before = evcrawl.db.path.read_bytes()
    assert "crawl.db" in evcrawl.run("simulate", status=2).stderr
    assert evcrawl.db.path.read_bytes() == before


def test_bad_settings_are_named_and_write_nothing(evcrawl):
    for options, words in [
        ("--pages 0", "--pages"),
        ("--pages 50000001", "--pages"),
        ("--seed -1", "--seed"),
        ("--in-exponent nan", "--in-exponent"),
        ("--linkless 2", "--linkless"),
        ("--min-out-degree 0", "--min-out-degree"),
        ("--min-out-degree 9 --max-out-degree 8", "9 is more than --max-out-degree"),
        ("--min-in-degree 11 --pages 10", "11 is more than --pages"),
        ("--in-exponent 0", "the in-degrees add up to"),
    ]:
        said = evcrawl.run("simulate", *options.split(), status=2).stderr
        assert words in said and said.count("\n") == 1, options
    assert list(evcrawl.folder.iterdir()) == []
