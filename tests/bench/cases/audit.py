"""The audit and its views, diff, the report and a page's own view, from 10,000 to a million pages.

nginx makes the site from its URLs: a tree of folders with a menu, cross links and, on fixed shares
of its pages, each kind of fault.
"""

import math
import shutil
import sqlite3
import time
import urllib.request
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from harness.process import Daemon

from ..context import Bench
from ..crawlers import Crawlers, status_of, unpaced
from ..measure import Sample
from ..servers import WebServer
from ..table import print_samples

MOST_PAGES = 1_000_000
NAMES = "abcdefghij"
SITE = "http://127.0.0.1"
PORT = 8080
VIEWS = [
    "broken_links",
    "redirect_chains",
    "orphans",
    "title_faults",
    "canonical_faults",
    "sitemap_faults",
    "findings",
    "checks",
]
COMMANDS = {
    "audit": ["audit"],
    "audit as SARIF": ["audit", "--format", "sarif"],
    "audit with a baseline": ["audit", "--baseline", "earlier.db"],
    "diff": ["diff", "earlier.db", "crawl.db", "--json"],
}
# Against ten times fewer pages. Sorting and the caches of a processor allow a little over ten.
LINEAR = 15
REQUESTS = 20

FAULTS = """
    set $title $uri;
    set $fault "";
    if ($uri ~ /a/$) { set $fault '<a href="gone">gone</a>'; }
    if ($uri ~ /b/b/$) { set $fault '<a href="old">old</a>'; }
    if ($uri ~ /c/c/$) { set $title ""; }
    if ($uri ~ /d/$) { set $title "The same"; }
    if ($uri ~ /e/e/$) { set $fault '<link rel="canonical" href="../a/gone">'; }
    location ~ /old$ { return 301 ${uri}er; }
    location ~ /older$ { return 301 /; }
    location = /orphan { echo "<title>Orphan</title>"; }
    location = /map.txt { default_type text/plain; echo "$scheme://$host/orphan";
                          echo "$scheme://$host/a/gone"; }
"""


def level_directives(level: int, is_last: bool) -> str:
    parts = [f"${number}" for number in range(1, level + 1)]
    crossings = [parts[turn:] + parts[:turn] for turn in range(1, min(level, 4))]
    targets = ["/", "../", *(f"/{name}/" for name in NAMES)]
    targets += ["/" + "/".join(crossing) + "/" for crossing in crossings]
    targets += [] if is_last else [f"{name}/" for name in NAMES]
    links = "".join(f"<a href={target}>{target}</a>" for target in targets)
    pattern = "^/" + f"([{NAMES}])/" * level + "$"
    return f'location ~ "{pattern}" {{ echo "<title>$title</title>$fault<h1>$uri</h1>{links}"; }}'


def crawl(bench: Bench, levels: int) -> None:
    pages = [level_directives(level, level == levels) for level in range(levels + 1)]
    server = WebServer(bench, bench.folder, FAULTS + "\n".join(pages))
    arguments = [*unpaced(8), "--not-trap", ".", "--sitemap", f"{SITE}/map.txt", f"{SITE}/"]
    Crawlers(bench, server).evcrawl_in_part(*arguments)
    server.stop()
    if status_of(bench)["statuses"]["2xx"] != int("1" * (levels + 1)) + 1:
        raise RuntimeError(f"the crawl is not the whole site: {status_of(bench)}")


def read_view(bench: Bench, view: str) -> Sample:
    found = bench.folder / "rows.csv"
    sample = bench.measure(["sqlite3", "-readonly", "crawl.db", f"select * from {view}"], found)
    sample.extra["rows"] = found.read_bytes().count(b"\n")
    if sample.extra["rows"] == 0:
        raise RuntimeError(f"{view} found nothing")
    return sample


def make_report(bench: Bench) -> Sample:
    sample = bench.measure([bench.evcrawl, "report", "-o", "report.html"])
    sample.extra["file MB"] = (bench.folder / "report.html").stat().st_size / 1e6
    return sample


def run_to_file(bench: Bench, *arguments: str) -> Sample:
    written = bench.folder / "written"
    sample = bench.measure([bench.evcrawl, *arguments], written)
    sample.extra["file MB"] = written.stat().st_size / 1e6
    return sample


def make_earlier_crawl(bench: Bench) -> None:
    """A copy in which a tenth of the titles differ, and every second broken URL still worked."""
    shutil.copy(bench.folder / "crawl.db", bench.folder / "earlier.db")
    with closing(sqlite3.connect(bench.folder / "earlier.db")) as db:
        db.executescript(
            """
            UPDATE page_title SET title = 'Earlier' WHERE id % 10 = 0;
            UPDATE response SET status = 200, judgement = 0 WHERE status = 404 AND id % 2 = 0;
            """
        )


def milliseconds_for_view(path: str, requests: int) -> float:
    """The quickest of the requests."""
    url = f"http://127.0.0.1:{PORT}/page?{urlencode({'url': SITE + path})}"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    times = []
    for _ in range(requests):
        start = time.perf_counter()
        with opener.open(url) as response:
            response.read()
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


def time_page_views(bench: Bench) -> dict[str, float]:
    database = bench.folder / "crawl.db"
    command: list[str | Path] = [str(bench.evcrawl), "serve", "--db", database]
    server = Daemon([*command, "--listen", f"127.0.0.1:{PORT}"], PORT, bench.folder / "serve.log")
    bench.cleanup.callback(server.stop)
    times = {"the first page, not analysed": milliseconds_for_view("/f/g/", 1)}
    times["another, not analysed"] = milliseconds_for_view("/f/g/h/", 1)
    bench.measure([bench.evcrawl, "analyze"])
    times["a page"] = milliseconds_for_view("/f/g/h/", REQUESTS)
    times["the page that all link to"] = milliseconds_for_view("/", REQUESTS)
    server.stop()
    for name, milliseconds in times.items():
        print(f"view of {name}: {milliseconds:.2f} ms")
    return times


def measure_all(bench: Bench, levels: int) -> tuple[dict[str, Sample], dict[str, float]]:
    crawl(bench, levels)
    runs = {view: partial(read_view, bench, view) for view in VIEWS}
    make_earlier_crawl(bench)
    runs |= {name: partial(run_to_file, bench, *words) for name, words in COMMANDS.items()}
    runs["report"] = partial(make_report, bench)
    samples = dict(zip(runs, bench.in_turn(*runs.values())))
    status = status_of(bench)
    print(f"{status['statuses']['2xx']:,} pages, {status['links']:,} links")
    print_samples(samples)
    return samples, time_page_views(bench)


def run(bench: Bench) -> None:
    most = round(math.log10(bench.scaled(MOST_PAGES, least=100_000)))
    results = [measure_all(bench, levels) for levels in range(4, most + 1)]
    for (small, _), (large, _) in zip(results, results[1:]):
        for name in large:
            growth = large[name].cpu / small[name].cpu
            bench.at_most(f"{name}, CPU against a tenth of the pages", growth, LINEAR)
    (_, first_views), (largest, last_views) = results[0], results[-1]
    bench.at_most("MB of the largest report", largest["report"].extra["file MB"], 4)
    growth = last_views["a page"] / first_views["a page"]
    bench.at_most("a page's view in the largest crawl against the smallest", growth, 2)
