"""Reading a crawl: export against the sqlite3 shell, and one page's links in that shell."""

import collections
import csv
from pathlib import Path

from ..context import Bench
from ..crawlers import Crawlers, unpaced
from ..measure import Command, Sample
from ..pages import page_path, write_site
from ..servers import WebServer
from ..table import print_samples

PAGES = 100_000
SITE = "http://127.0.0.1"
SHELL = ["sqlite3", "-readonly", "-csv", "-header", "crawl.db"]


def crawl(bench: Bench, pages: int) -> None:
    server = WebServer(bench, write_site(bench.folder / f"site-{pages}", pages))
    Crawlers(bench, server, pages).evcrawl(*unpaced(8), SITE + page_path(0))
    server.stop()


def rows_of(path: Path) -> collections.Counter[int]:
    with path.open(newline="") as file:
        return collections.Counter(hash(tuple(row)) for row in csv.reader(file))


def export(bench: Bench, view: str) -> list[Sample]:
    ours, theirs = bench.folder / "ours.csv", bench.folder / "theirs.csv"
    samples = bench.in_turn(
        lambda: bench.measure([bench.evcrawl, "export", "--table", view], output=ours),
        lambda: bench.measure([*SHELL, f"select * from {view}"], output=theirs),
    )
    if rows_of(ours) != rows_of(theirs):
        raise RuntimeError(f"evcrawl and sqlite3 printed different rows of {view}")
    return samples


def query(bench: Bench, sql: str) -> Sample:
    found = bench.folder / "found.csv"
    command: Command = [*SHELL, sql]
    (sample,) = bench.in_turn(lambda: bench.measure(command, output=found))
    if found.stat().st_size == 0:
        raise RuntimeError(f"no rows for: {sql}")
    return sample


def measure_all(bench: Bench, pages: int) -> dict[str, Sample]:
    crawl(bench, pages)
    page = SITE + page_path(pages // 2)
    samples = {}
    for view in ("links", "pages"):
        samples[f"export {view}"], samples[f"sqlite3 {view}"] = export(bench, view)
    samples["outgoing"] = query(bench, f"select * from links where source = '{page}'")
    samples["incoming"] = query(bench, f"select * from links where target = '{page}'")
    samples["one pass"] = query(bench, "select max(target) from links")
    print(f"{pages:,} pages")
    print_samples(samples)
    return samples


def run(bench: Bench) -> None:
    pages = bench.scaled(PAGES, least=1000)
    small, large = measure_all(bench, pages // 10), measure_all(bench, pages)
    for view in ("links", "pages"):
        ours = f"export {view}"
        bench.at_most(
            f"{ours} against sqlite3", large[ours].cpu / large[f"sqlite3 {view}"].cpu, 0.5
        )
        growth = large[ours].megabytes / small[ours].megabytes
        bench.at_most(f"{ours}, memory against a tenth of the pages", growth, 2)
    seek = large["outgoing"].cpu / small["outgoing"].cpu
    bench.at_most("outgoing links against a tenth of the pages", seek, 2)
    bench.at_most("incoming against one pass", large["incoming"].cpu / large["one pass"].cpu, 1)
