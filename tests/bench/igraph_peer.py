"""What `analyze` does, by igraph: python3 igraph_peer.py EDGES SOURCES SCORES.

Writes the scores as CSV, and prints the CPU seconds of each step and some results as JSON. Where
igraph has no single call for a step it does less than evcrawl, never more. With SOURCES 0 harmonic
centrality is exact; otherwise only the searches from that many nodes are timed.
"""

import json
import random
import sys
import time
from contextlib import contextmanager
from typing import Any, Iterator

import igraph

seconds: dict[str, float] = {}


@contextmanager
def timed(step: str) -> Iterator[None]:
    started = time.process_time()
    yield
    seconds[step] = time.process_time() - started


def harmonic_centrality(graph: Any, sources: int) -> Any:
    if sources == 0:
        with timed("distances"):
            return graph.harmonic_centrality(mode="in", normalized=False)
    linking = [node for node, degree in enumerate(graph.outdegree()) if degree > 0]
    sample = random.Random(1).sample(linking, sources)
    with timed("distances"):
        graph.harmonic_centrality(sample, mode="out")
    return [0] * graph.vcount()


def main(edges: str, sources: str, scores: str) -> None:
    with timed("read"):
        graph = igraph.Graph.Read_Edgelist(edges).simplify()
    with timed("pagerank"):
        ranks = graph.pagerank()
    with timed("hits"):
        hubs, authorities = graph.hub_score(), graph.authority_score()
    # The base class returns plain lists, without the wrapper's work in Python.
    with timed("components"):
        strong = igraph.GraphBase.connected_components(graph, "strong")
        weak = igraph.GraphBase.connected_components(graph, "weak")
    with timed("clustering"):
        clustering = graph.transitivity_avglocal_undirected(mode="zero")
    harmonic = harmonic_centrality(graph, int(sources))
    with timed("write"), open(scores, "w") as file:
        rows = zip(ranks, hubs, authorities, harmonic, graph.indegree(), graph.outdegree(), strong)
        file.writelines("%r,%r,%r,%r,%d,%d,%d\n" % row for row in rows)

    results = {"strong": max(strong) + 1, "weak": max(weak) + 1, "clustering": clustering}
    print(json.dumps({"seconds": seconds, **results}))


if __name__ == "__main__":
    main(*sys.argv[1:])
