"""What `analyze` must find, by igraph, NumPy and brute force. Graphs are NetworkX's."""

from __future__ import annotations

from collections import Counter
from typing import Any, Mapping

import igraph
import networkx as nx
import numpy as np
from pytest import approx

from harness import Views

PARTS = ("core", "in", "out", "tube", "tendril", "other", "disconnected")


def as_igraph(graph: Any) -> Any:
    """Vertices are in the order of sorted(graph)."""
    numbers = {node: number for number, node in enumerate(sorted(graph))}
    edges = [(numbers[source], numbers[target]) for source, target in graph.edges]
    return igraph.Graph(len(numbers), edges, directed=True)


def pagerank(graph: Any) -> dict[str, float]:
    return dict(zip(sorted(graph), as_igraph(graph).pagerank()))


def block_rank(graph: Any, hosts: Mapping[str, str]) -> dict[str, float]:
    names = sorted(set(hosts.values()))
    local: dict[str, float] = {}
    for name in names:
        local |= pagerank(graph.subgraph(node for node in graph if hosts[node] == name))
    flow = np.zeros((len(names), len(names)))
    for source in graph:
        row = flow[names.index(hosts[source])]
        for target in graph[source]:
            row[names.index(hosts[target])] += local[source] / len(graph[source])
        if not graph[source]:
            row += local[source] / len(names)
    jump = np.full(len(names), 0.15 / len(names))
    ranks = np.linalg.solve(np.eye(len(names)) - 0.85 * flow.T, jump)
    return {node: local[node] * ranks[names.index(hosts[node])] for node in graph}


def hits(graph: Any) -> tuple[dict[str, float], dict[str, float]]:
    """Hubs and authorities, as the limit of iteration from equal hubs."""
    nodes = sorted(graph)
    if not graph.edges:
        return dict.fromkeys(nodes, 0), dict.fromkeys(nodes, 0)
    links = nx.to_numpy_array(graph, nodes)
    values, vectors = np.linalg.eigh(links.T @ links)
    first = vectors[:, values > values[-1] * (1 - 1e-12)]
    authorities = first @ (first.T @ links.sum(axis=0))
    hubs = links @ authorities
    return dict(zip(nodes, hubs / hubs.sum())), dict(zip(nodes, authorities / authorities.sum()))


def bowtie(graph: Any) -> dict[str, str]:
    if not graph:
        return {}
    core = min(nx.strongly_connected_components(graph), key=lambda part: (-len(part), min(part)))
    into, out = nx.ancestors(graph, min(core)) - core, nx.descendants(graph, min(core)) - core
    from_in = set(nx.multi_source_dijkstra_path_length(graph, into)) if into else set()
    to_out = set(nx.multi_source_dijkstra_path_length(graph.reverse(), out)) if out else set()
    connected = nx.node_connected_component(graph.to_undirected(), min(core))
    parts = (core, into, out, from_in & to_out, from_in | to_out, connected, graph)
    return {node: next(name for name, part in zip(PARTS, parts) if node in part) for node in graph}


def _share_four(common: set[str], others: list[set[str]], needed: int) -> bool:
    """Whether `needed` of the other sets have four elements of `common` in common."""
    if needed == 0:
        return True
    others = [shared for other in others if len(shared := common & other) >= 4]
    while len(others) >= needed:
        if _share_four(others.pop(), others, needed - 1):
            return True
    return False


def biclique_members(graph: Any) -> set[str]:
    members = set()
    for direction in (graph.succ, graph.pred):
        lists = {node: set(direction[node]) for node in graph if len(direction[node]) >= 4}
        for node, own in lists.items():
            if _share_four(own, [lists[other] for other in lists if other != node], 3):
                members.add(node)
    return members


def distance_counts(graph: Any) -> dict[int, int]:
    histogram = as_igraph(graph).path_length_hist()
    return {int(start): count for start, _, count in histogram.bins() if count}


def harmonic(graph: Any) -> dict[str, float]:
    values = as_igraph(graph).harmonic_centrality(mode="in", normalized=False)
    return dict(zip(sorted(graph), values))


def exactly(value: float) -> dict[str, Any]:
    close = approx(value, rel=1e-12)
    return {"value": close, "exact": True, "low": close, "high": close}


def check_shape(found: Any, graph: Any) -> None:
    """`found` is the JSON of the whole graph, or of one point in time."""
    assert (found["nodes"], found["edges"]) == (len(graph), len(graph.edges))
    for mode in ("strong", "weak"):
        sizes = as_igraph(graph).connected_components(mode).sizes()
        assert found[f"{mode}_components"] == dict(count=len(sizes), largest=max(sizes, default=0))
    assert found["bowtie"] == dict.fromkeys(PARTS, 0) | Counter(bowtie(graph).values())

    counts = distance_counts(graph)
    pairs = sum(counts.values())
    length = sum(distance * count for distance, count in counts.items())
    assert found["distances"]["pairs"] == exactly(pairs)
    assert found["distances"]["mean"] == exactly(length / max(pairs, 1))
    assert found["distances"]["diameter"] == exactly(max(counts, default=0))

    plain = graph.to_undirected()
    assert found["clustering"] == approx(
        {
            "triangles": sum(nx.triangles(plain).values()) // 3,
            "global": nx.transitivity(plain),
            "mean": nx.average_clustering(plain) if plain else 0,
            "random": nx.density(plain),
        }
    )
    assert found["bicliques"]["share"] == exactly(len(biclique_members(graph)) / max(len(graph), 1))


def scores(db: Views, column: str) -> dict[str, Any]:
    return {url: value for url, value in db.query(f"SELECT url, {column} FROM scores")}


def error_in_sum(db: Views, column: str, expected: Mapping[str, float]) -> float:
    stored = scores(db, column)
    assert stored.keys() == expected.keys()
    return float(sum(abs(stored[node] - expected[node]) for node in expected))


def check_everything(found: Any, db: Views, graph: Any) -> None:
    check_shape(found, graph)
    assert dict(found["distances"]["histogram"]) == distance_counts(graph)
    for name, degrees in (("indegree", graph.in_degree), ("outdegree", graph.out_degree)):
        assert dict(found[name]["histogram"]) == Counter(dict(degrees).values())
        assert error_in_sum(db, name, dict(degrees)) == 0
    assert scores(db, "bowtie") == bowtie(graph)
    assert error_in_sum(db, "pagerank", pagerank(graph)) < 1e-9
    assert error_in_sum(db, "harmonic", harmonic(graph)) < 1e-7
    hubs, authorities = hits(graph)
    assert found["hits"]["converged"]
    assert error_in_sum(db, "hub", hubs) < 1e-7
    assert error_in_sum(db, "authority", authorities) < 1e-7
