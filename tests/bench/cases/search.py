"""Indexing and searching the JDK's API manual, against bare FTS5; and both at ten times a size."""

from __future__ import annotations

import subprocess
from pathlib import Path

from .. import bare_fts
from ..context import Bench
from ..crawlers import TURN, TURN_TARGET, Crawlers, unpaced
from ..measure import Command, Sample
from ..pages import word, write_site
from ..servers import WebServer
from ..table import number, print_samples

MANUAL = Path("/usr/share/doc/openjdk-17-doc/api")
START = "http://127.0.0.1/index.html"
QUERIES = [
    "the",
    "hashmap",
    "ziggurat",
    "thread safe queue",
    "the ziggurat",
    '"returns the number of"',
]
PAGES = 100_000


def compare_crawls(bench: Bench) -> None:
    server = WebServer(bench, MANUAL)
    crawlers = Crawlers(bench, server)
    plain, with_text, bare, contentless = bench.in_turn(
        lambda: crawlers.evcrawl(*unpaced(8), START),
        lambda: crawlers.evcrawl(*unpaced(8), "--text", START),
        lambda: bare_fts.build(bench, bare_fts.WITH_COPY),
        lambda: bare_fts.build(bench, bare_fts.TEXT_ALONE),
    )
    server.stop()
    first = bench.measure([bench.evcrawl, "search", QUERIES[0]])
    peers = {"FTS5": bare, "contentless FTS5": contentless}
    print_samples({"crawl": plain, "crawl --text": with_text, **peers, "first search": first})
    for name, peer in peers.items():
        ratio = with_text.cpu / (plain.cpu + peer.cpu)
        bench.at_most(f"--text against crawl plus {name}", ratio, 1.25)
    bench.at_most(TURN, with_text.extra[TURN], TURN_TARGET)


def compare_query(bench: Bench, query: str) -> None:
    expression = bare_fts.expression(query)
    command: Command = [bench.build / "search-bench", "crawl.db", query, bare_fts.FILE, expression]
    ours, bare = map(float, subprocess.check_output(command, cwd=bench.folder).split())
    sql = (
        "SELECT url, title, snippet(bare, 2, '[', ']', '…', 32) FROM bare"
        f" WHERE bare MATCH '{expression}' ORDER BY rank LIMIT 10"
    )
    program, shell = bench.in_turn(
        lambda: bench.measure([bench.evcrawl, "search", query]),
        lambda: bench.measure(["sqlite3", "-readonly", bare_fts.FILE, sql]),
    )
    print(
        f"{query}: {number(ours / 1e3)} ms against {number(bare / 1e3)};"
        f" as commands, {number(program.cpu * 1e3)} against {number(shell.cpu * 1e3)}"
    )
    bench.at_most(f"{query}, against FTS5", ours / bare, 2)


def measure_site(bench: Bench, pages: int) -> dict[str, Sample]:
    server = WebServer(bench, write_site(bench.folder / f"site-{pages}", pages))
    samples = {"crawl --text": Crawlers(bench, server, pages).evcrawl(*unpaced(8), "--text", START)}
    server.stop()
    samples["first search"] = bench.measure([bench.evcrawl, "search", word(41)])
    samples["next search"] = bench.measure([bench.evcrawl, "search", word(41)])
    samples["near-duplicates"] = bench.measure([bench.evcrawl, "search", "--near-duplicates"])
    print(f"{pages:,} generated pages")
    print_samples(samples)
    return samples


def run(bench: Bench) -> None:
    compare_crawls(bench)
    bare_fts.build(bench, bare_fts.WITH_TITLES)
    for query in QUERIES:
        compare_query(bench, query)

    pages = bench.scaled(PAGES, least=1000)
    small, large = measure_site(bench, pages // 10), measure_site(bench, pages)
    for name in large:
        bench.at_most(f"{name} at ten times the pages", large[name].cpu / small[name].cpu, 15)
