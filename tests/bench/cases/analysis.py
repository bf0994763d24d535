"""`analyze --edges` against igraph on 100 thousand and 10 million edges; memory on 50 million.

Both run on one thread and take distances from the same number of sources. The graphs have ten edges
a node and the web's degree exponents. In "sites" nine links in ten stay within a site of 200 pages,
so PageRank settles slowly, as on the web; "random" has no such structure.
"""

import json
import math
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from ..context import Bench
from ..measure import Sample
from ..table import print_samples

SMALL, LARGE, LARGEST = 100_000, 10_000_000, 50_000_000
EDGES_A_NODE = 10
SITE_SIZE = 200
LINES_A_WRITE = 1_000_000
SHARES_WITHIN_SITES = {"random": 0.0, "sites": 0.9}

PEER = Path(__file__).parents[1] / "igraph_peer.py"
ONE_THREAD = ["env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"]
MEASURES = ("pagerank", "components", "distances", "clustering", "hits")
PATH = "path"  # from the edge list to stored scores
TIME_TARGET = 0.5
MEGABYTES_TARGET = 1000


def draw_nodes(draw: Any, nodes: int, exponent: float, count: int) -> Any:
    """Each node occurs about as often as a power law with that exponent has it."""
    weights = np.arange(1.0, nodes + 1) ** (-1 / (exponent - 1))
    times = draw.multinomial(count, weights / weights.sum())
    return draw.permutation(np.repeat(draw.permutation(nodes), times))


def write_graph(path: Path, edges: int, share_within_sites: float) -> None:
    """Exactly that many different edges, without loops, between nodes numbered without gaps."""
    draw = np.random.default_rng(1)
    nodes, drawn = edges // EDGES_A_NODE, edges * 3 // 2
    sources, targets = draw_nodes(draw, nodes, 2.72, drawn), draw_nodes(draw, nodes, 2.1, drawn)
    neighbours = sources - sources % SITE_SIZE + (SITE_SIZE * draw.random(drawn) ** 3).astype(int)
    targets = np.where(draw.random(drawn) < share_within_sites, neighbours % nodes, targets)
    pairs = np.unique((sources * nodes + targets)[sources != targets])
    ends = np.stack(np.divmod(pairs[draw.permutation(len(pairs)) < edges], nodes), axis=1)
    ends = (np.cumsum(np.bincount(ends.ravel()) > 0) - 1)[ends]
    with path.open("w") as file:
        for first in range(0, len(ends), LINES_A_WRITE):
            numbers = ends[first:][:LINES_A_WRITE].ravel().tolist()
            file.write("%d\t%d\n" * (len(numbers) // 2) % tuple(numbers))


class Pair:
    """The two tools on one edge list."""

    def __init__(self, bench: Bench, edges: int, kind: str) -> None:
        self.bench = bench
        self.edges = bench.folder / "edges.txt"
        self.db = bench.folder / "crawl.db"
        self.output = bench.folder / "output.json"
        self.found: Any = None
        write_graph(self.edges, edges, SHARES_WITHIN_SITES[kind])

    def evcrawl(self) -> Sample:
        self.db.unlink(missing_ok=True)
        options = ["--edges", str(self.edges), "--json", "--timings", "--quiet"]
        sample = self.bench.measure([self.bench.evcrawl, "analyze", *options], self.output)
        self.found = json.loads(self.output.read_text())
        said = (self.bench.folder / "stderr.txt").read_text()
        seconds = {step: float(time) for step, time in re.findall(r"(\w+) took (\S+) s", said)}
        seconds["distances"] += seconds["diameter"]
        sample.extra = {step: seconds[step] for step in MEASURES} | {PATH: sample.cpu}
        return sample

    def igraph(self) -> Sample:
        """Its path leaves out Python's start and clustering. Ours leaves out nothing."""
        distances = self.found["distances"]
        sources = 0 if distances["exact"] else distances["sources"]
        command = [sys.executable, str(PEER), str(self.edges), str(sources), "scores.csv"]
        sample = self.bench.measure([*ONE_THREAD, *command], self.output)
        theirs = json.loads(self.output.read_text())
        self.check_agreement(theirs)
        seconds = theirs["seconds"]
        sample.extra = {step: seconds[step] for step in MEASURES}
        sample.extra[PATH] = sum(seconds.values()) - seconds["clustering"]
        return sample

    def check_agreement(self, theirs: Any) -> None:
        query = "SELECT pagerank, harmonic FROM scores ORDER BY CAST(url AS INTEGER)"
        with closing(sqlite3.connect(self.db)) as connection:
            ours = np.array(connection.execute(query).fetchall())
        scores = np.loadtxt(self.bench.folder / "scores.csv", delimiter=",", usecols=(0, 3))
        assert abs(ours[:, 0] - scores[:, 0]).sum() < 1e-9
        assert not self.found["harmonic"]["exact"] or np.allclose(ours[:, 1], scores[:, 1])
        assert self.found["strong_components"]["count"] == theirs["strong"]
        assert self.found["weak_components"]["count"] == theirs["weak"]
        assert math.isclose(self.found["clustering"]["mean"], theirs["clustering"])

    def describe(self, kind: str) -> None:
        found = self.found
        print(f"\n{kind}: {found['edges']:,} edges, {found['nodes']:,} nodes,", end=" ")
        print(f"distances from {found['distances']['sources']:,}")


def compare(bench: Bench, edges: int, kind: str) -> None:
    pair = Pair(bench, edges, kind)
    # igraph takes minutes on a large graph, so that gets one round.
    if edges > SMALL:
        ours, peer = pair.evcrawl(), pair.igraph()
    else:
        ours, peer = bench.in_turn(pair.evcrawl, pair.igraph)
    pair.describe(kind)
    print_samples({"evcrawl": ours, "igraph": peer})
    for step, seconds in ours.extra.items():
        bench.at_most(f"{kind}, {edges:,}: {step}", seconds / peer.extra[step], TIME_TARGET)
    ours_rest, peer_rest = (s.extra[PATH] - s.extra["distances"] for s in (ours, peer))
    print(f"         the path without distances: {ours_rest / peer_rest:.2f}")


def run(bench: Bench) -> None:
    for edges in (SMALL, bench.scaled(LARGE, SMALL * 2)):
        for kind in SHARES_WITHIN_SITES:
            compare(bench, edges, kind)

    pair = Pair(bench, bench.scaled(LARGEST, SMALL), "sites")
    sample = pair.evcrawl()
    pair.describe("sites")
    print_samples({"evcrawl": sample})
    bench.at_most("peak MB", sample.megabytes, MEGABYTES_TARGET)
