"""The commands, formats, views and web pages, on sites of six odd shapes at three sizes.

The sizes are a hundredth of the usual, the usual, and ten times that. Each step runs once, whatever
--rounds says. EVCRAWL_BENCH_SHAPES, a list with commas, chooses among the shapes.
"""

from __future__ import annotations

import os
import shutil
import sqlite3
import time
import urllib.request
from contextlib import closing
from pathlib import Path
from typing import Iterator, NamedTuple
from urllib.parse import urlencode

from harness.process import Daemon

from ..context import Bench
from ..crawlers import TURN, Crawlers, unpaced, write_list
from ..measure import Command, Sample
from ..pages import host_name
from ..servers import WebServer, serve_names
from ..shapes import SHAPES, Shape, Site
from ..table import number, print_rows

FACTORS = (0.01, 1, 10)
PORT = 8080
FORMATS = "csv tsv jsonl gexf graphml dot snap mtx neo4j commoncrawl".split()
# Against ten times less. Sorting and the caches of a processor allow somewhat over ten.
LINEAR = 20
# Below this many seconds, a ratio says more about the machine than about the step.
NOTICEABLE = 0.25
SLOWEST = 15
READERS = ["--text", "--content", "--check=fragments,seo", "--extract=link=a@href"]

Steps = Iterator[tuple[str, Sample]]


class Landmarks(NamedTuple):
    """What the steps ask about."""

    last_url: str
    word: str
    views: list[str]


def find_landmarks(database: Path) -> Landmarks:
    with closing(sqlite3.connect(database)) as db:
        last = "SELECT url, title FROM pages WHERE status = 200 ORDER BY id DESC LIMIT 1"
        url, title = db.execute(last).fetchone()
        public = "SELECT name FROM sqlite_schema WHERE type = 'view' AND name LIKE '%s'"
        return Landmarks(url, title.strip("/").split("/")[0], [n for n, in db.execute(public)])


def commands(marks: Landmarks) -> dict[str, list[str]]:
    """In an order in which analyze has filled scores before that view is read."""
    return {
        "status": ["status"],
        "why": ["why", marks.last_url],
        "search, first": ["search", marks.word],
        "search": ["search", marks.word],
        "search --near-duplicates": ["search", "--near-duplicates"],
        "report": ["report", "-o", "out/report.html"],
        "audit": ["audit"],
        "audit, SARIF": ["audit", "--format", "sarif"],
        "diff": ["diff", "plain.db", "crawl.db"],
        "export markdown": ["export", "--format", "markdown", "-o", "out/text"],
        "analyze": ["analyze"],
        "analyze --over-time": ["analyze", "--over-time"],
        "merge": ["merge", "-o", "out/merged.db", "crawl.db"],
        "export --level host": ["export", "--level", "host"],
        "export --nodes all": ["export", "--nodes", "all"],
        **{f"export {name}": ["export", "--format", name, "-o", f"out/{name}"] for name in FORMATS},
        **{f"export --table {view}": ["export", "--table", view] for view in marks.views},
    }


def queries(marks: Landmarks) -> dict[str, str]:
    url = marks.last_url
    return {
        **{f"SQL {view}": f"SELECT * FROM {view}" for view in marks.views},
        "SQL links of a page": f"SELECT * FROM links WHERE source = '{url}'",
        "SQL links to a page": f"SELECT * FROM links WHERE target = '{url}'",
    }


def web_pages(marks: Landmarks) -> dict[str, str]:
    return {
        "serve /progress": "/progress",
        "serve /pages": "/pages",
        "serve /findings": "/findings",
        "serve /report": "/report",
        "serve /page": "/page?" + urlencode({"url": marks.last_url}),
        "serve /search": "/search?" + urlencode({"q": marks.word}),
    }


def read_crawl(bench: Bench, marks: Landmarks) -> Steps:
    output = bench.folder / "out"
    for name, arguments in commands(marks).items():
        output.mkdir()
        command: Command = [bench.evcrawl, *arguments]
        yield name, bench.measure(command)
        shutil.rmtree(output)
    for name, query in queries(marks).items():
        yield name, bench.measure(["sqlite3", "-readonly", "crawl.db", query])


def browse(bench: Bench, marks: Landmarks) -> Steps:
    """The wait for an idle server stands for the CPU time of its workers."""
    options: Command = ["--db", bench.folder / "crawl.db", "--listen", f"127.0.0.1:{PORT}"]
    options = [*options, "--timeout", "10m"]
    server = Daemon([str(bench.evcrawl), "serve", *options], PORT, bench.folder / "serve.log")
    bench.cleanup.callback(server.stop)
    for name, path in web_pages(marks).items():
        start = time.perf_counter()
        with urllib.request.urlopen(f"http://127.0.0.1:{PORT}{path}") as response:
            response.read()
        wait = time.perf_counter() - start
        yield name, Sample(cpu=wait, wall=wait, megabytes=0)
    server.stop()


def crawl_and_read(bench: Bench, server: WebServer, site: Site) -> Steps:
    crawlers = Crawlers(bench, server, site.pages)
    arguments: Command = [*unpaced(8), *site.options, "-i", write_list(bench, site.seeds)]
    yield "crawl", crawlers.evcrawl(*arguments)
    (bench.folder / "crawl.db").replace(bench.folder / "plain.db")
    yield "crawl, all readers", crawlers.evcrawl(*arguments, *READERS)
    marks = find_landmarks(bench.folder / "crawl.db")
    yield from read_crawl(bench, marks)
    yield from browse(bench, marks)
    yield "recrawl --all", bench.measure([bench.evcrawl, "recrawl", "--all", "--allow-private"])


def time_steps(bench: Bench, shape: Shape, size: int) -> dict[str, Sample]:
    root = bench.folder / "site"
    root.mkdir()
    site = shape.write(root, size)
    server = WebServer(bench, root, site.directives)
    samples = dict(crawl_and_read(bench, server, site))
    server.stop()
    shutil.rmtree(root)
    return samples


def time_shape(bench: Bench, name: str) -> dict[str, Sample]:
    """Returns the steps at the largest size."""
    shape = SHAPES[name]
    sizes = [bench.scaled(round(shape.usual_size * factor), least=20) for factor in FACTORS]
    tiny, usual, large = (time_steps(bench, shape, size) for size in sizes)
    rows = [[f"{name}, CPU s", *(f"{size:,} {shape.unit}" for size in sizes), "peak MB", TURN]]
    for step, sample in large.items():
        figures = [tiny[step].cpu, usual[step].cpu, sample.cpu, sample.megabytes]
        figures.append(sample.extra.get(TURN, 0))
        rows.append([step, *(number(figure) if figure else "" for figure in figures)])
    print_rows(rows)
    growth = {s: large[s].cpu / usual[s].cpu for s in large if large[s].cpu > NOTICEABLE}
    for step, factor in growth.items():
        if factor > LINEAR or factor == max(growth.values()):
            bench.at_most(f"{name}, {step}: CPU against a tenth the size", factor, LINEAR)
    return large


def run(bench: Bench) -> None:
    most_hosts = bench.scaled(round(SHAPES["many_hosts"].usual_size * FACTORS[-1]), least=20)
    serve_names(bench, [host_name(number) for number in range(most_hosts)])
    names = os.environ.get("EVCRAWL_BENCH_SHAPES", ",".join(SHAPES)).split(",")
    costs = [
        (sample.cpu, name, step)
        for name in names
        for step, sample in time_shape(bench, name).items()
    ]
    slowest = sorted(costs, reverse=True)[:SLOWEST]
    print_rows([["The slowest", "CPU s"], *([f"{n}, {s}", number(cpu)] for cpu, n, s in slowest)])
