"""Exporting the graph: against the sqlite3 shell, and every format at two sizes."""

import csv
import subprocess
from functools import partial
from pathlib import Path

from ..context import Bench
from ..crawlers import Crawlers, unpaced
from ..measure import Command, Sample
from ..servers import WebServer
from ..table import print_samples

MANUAL = Path("/usr/share/doc/openjdk-17-doc/api")
MODEL_PAGES = 1_000_000
FORMATS = "csv tsv jsonl gexf graphml dot snap mtx neo4j commoncrawl".split()

# The edges as plain SQL over the views. It is spared redirects, which these inputs do not have.
EDGES = """
WITH live AS MATERIALIZED (SELECT url FROM pages WHERE status BETWEEN 200 AND 299)
SELECT source, target, count(*) AS weight FROM links
WHERE kind IN ('a', 'frame', 'refresh') AND NOT nofollow AND source != target AND +target IN live
GROUP BY 1, 2 ORDER BY 1, 2"""

RACES: dict[str, tuple[list[str], str]] = {
    "graph": ([], EDGES),
    "links": (["--table", "links"], "SELECT * FROM links"),
    "pages": (["--table", "pages"], "SELECT * FROM pages ORDER BY url"),
}


def digest(path: Path) -> tuple[int, int]:
    """Of the rows in any order. The shell leaves formulas unguarded, so apostrophes are ignored."""
    with path.open(newline="") as file:
        hashes = [hash(tuple(cell.lstrip("'") for cell in row)) for row in csv.reader(file)]
    return len(hashes), sum(hashes)


def race(bench: Bench, database: str) -> None:
    ours, theirs = bench.folder / "ours.csv", bench.folder / "theirs.csv"
    samples = {}
    for name, (options, sql) in RACES.items():
        export: Command = [bench.evcrawl, "export", "--db", database, *options]
        shell = ["sqlite3", "-readonly", "-csv", "-header", database, sql]
        samples[f"export {name}"], samples[f"sqlite3 {name}"] = bench.in_turn(
            partial(bench.measure, export, ours), partial(bench.measure, shell, theirs)
        )
        if digest(ours) != digest(theirs):
            raise RuntimeError(f"evcrawl and sqlite3 printed different rows of {name}")
    print(database)
    print_samples(samples)
    for name in RACES:
        ratio = samples[f"export {name}"].cpu / samples[f"sqlite3 {name}"].cpu
        bench.at_most(f"{name} of {database}, CPU against sqlite3", ratio, 0.5)


def simulate(bench: Bench, pages: int) -> str:
    database = f"model-{pages}.db"
    options = ["--quiet", "--db", database, "--pages", str(pages), "--min-out-degree", "3"]
    subprocess.run([str(bench.evcrawl), "simulate", *options], cwd=bench.folder, check=True)
    return database


def count_links(bench: Bench, database: str) -> int:
    shell = ["sqlite3", "-readonly", database, "SELECT count(*) FROM links"]
    return int(subprocess.check_output(shell, cwd=bench.folder))


def every_format(bench: Bench, database: str) -> dict[str, Sample]:
    runs = {name: ["--format", name, "-o", f"graph.{name}"] for name in FORMATS}
    runs["csv.gz"] = ["-o", "graph.csv.gz"]
    export: Command = [bench.evcrawl, "export", "--db", database]
    timed = (partial(bench.measure, [*export, *options]) for options in runs.values())
    samples = dict(zip(runs, bench.in_turn(*timed)))
    print(database)
    print_samples(samples)
    return samples


def run(bench: Bench) -> None:
    server = WebServer(bench, MANUAL)
    Crawlers(bench, server).evcrawl(*unpaced(8), "http://127.0.0.1/")
    server.stop()
    race(bench, "crawl.db")

    pages = bench.scaled(MODEL_PAGES, least=50_000)
    smaller, larger = simulate(bench, pages // 10), simulate(bench, pages)
    race(bench, larger)
    small, large = every_format(bench, smaller), every_format(bench, larger)
    growth = count_links(bench, larger) / count_links(bench, smaller)
    worst = max(large[name].cpu / small[name].cpu for name in large) / growth
    bench.at_most("CPU a link against a tenth of the pages, at worst", worst, 1.5)
    bench.at_most("peak MB, at worst", max(sample.megabytes for sample in large.values()), 64)
