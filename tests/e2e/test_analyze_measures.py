"""Every measure against an independent answer, on edge lists."""

import random
from collections import Counter

import igraph
import networkx as nx
import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.special import zeta

import graph_oracle as oracle


def analyze(evcrawl, graph, *options, order=None):
    """A loop names a node without adding an edge, so the loops set the order of the crawl."""
    pairs = [(node, node) for node in order or graph] + list(graph.edges)
    evcrawl.file("edges.txt", "".join(f"{source} {target}\n" for source, target in pairs))
    return evcrawl.run("analyze", "--edges", "edges.txt", "--json", *options).json()


def named(graph):
    graph = nx.relabel_nodes(nx.DiGraph(graph), str)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    return graph


def skewed(seed, nodes, most_links):
    """A few nodes get most of the links."""
    draw = random.Random(seed)
    graph = nx.empty_graph(nodes, nx.DiGraph)
    for source in range(nodes):
        for _ in range(draw.randint(0, most_links)):
            graph.add_edge(source, int(nodes * draw.random() ** 3))
    return named(graph)


def bipartite(fans, centres):
    return nx.DiGraph((fan, centre) for fan in fans for centre in centres)


SHAPES = {
    "empty": nx.DiGraph(),
    "one node": nx.empty_graph(1),
    "no edges": nx.empty_graph(3),
    "one edge": nx.DiGraph([(0, 1)]),
    "chain": nx.path_graph(300, nx.DiGraph),
    "chain both ways": nx.path_graph(150),
    "cycle": nx.cycle_graph(129, nx.DiGraph),
    "star": nx.star_graph(70),
    "seven that all link": nx.complete_graph(7),
    "eight that all link": nx.complete_graph(8),
    "equal communities": nx.compose(bipartite("ab", "cde"), bipartite("fgh", "ij")),
    "close communities": nx.compose(
        bipartite(range(143), range(150, 157)), bipartite(range(200, 450), range(160, 164))
    ),
    "a biclique less one edge": nx.DiGraph(list(bipartite("abcd", "efgh").edges)[1:]),
    "every part of a bow-tie": nx.DiGraph(
        map(tuple, "ab ba ia bo it to iu vo wu xy".split()),
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_plain_shapes(evcrawl, name):
    graph = named(SHAPES[name])
    oracle.check_everything(analyze(evcrawl, graph), evcrawl.db, graph)
    assert evcrawl.run("analyze").stdout.startswith(f"Graph: {len(graph)} node")


@pytest.mark.parametrize("seed", range(24))
def test_random_graphs(evcrawl, seed):
    draw = random.Random(seed)
    if seed % 3 == 0:
        graph = skewed(seed, draw.randint(30, 200), 12)
    elif seed % 3 == 1:
        graph = named(nx.gnm_random_graph(200, draw.randint(200, 400), seed, directed=True))
    else:
        graph = named(nx.gnm_random_graph(30, draw.randint(200, 280), seed, directed=True))
    oracle.check_everything(analyze(evcrawl, graph), evcrawl.db, graph)


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")
def test_scores_have_the_scale_and_direction_of_networkx(evcrawl):
    graph = skewed(1, 80, 6)
    analyze(evcrawl, graph)
    hubs, authorities = nx.hits(graph, tol=1e-12)
    for column, expected in {
        "pagerank": nx.pagerank(graph, tol=1e-14, max_iter=1000),
        "hub": hubs,
        "authority": authorities,
        "harmonic": nx.harmonic_centrality(graph),
    }.items():
        assert oracle.error_in_sum(evcrawl.db, column, expected) < 1e-8, column


@pytest.mark.parametrize("host_count", [1, 2, 9, 120])
def test_pagerank_by_host_blocks(evcrawl, host_count):
    graph = nx.relabel_nodes(skewed(5, 120, 5), lambda n: f"http://h{int(n) % host_count}.test/{n}")
    assert analyze(evcrawl, graph)["hosts"] == host_count
    expected = oracle.block_rank(graph, {node: node.split("/")[2] for node in graph})
    assert oracle.error_in_sum(evcrawl.db, "block_rank", expected) < 1e-8


def test_a_long_chain_overflows_no_stack_and_says_what_did_not_converge(evcrawl):
    evcrawl.file("deep.txt", "".join(f"{n} {(n + 1) % 150_000}\n" for n in range(150_000)))
    found = evcrawl.run("analyze", "--edges", "deep.txt", "--sources", 1, "--json").json()
    assert found["strong_components"] == {"count": 1, "largest": 150_000}
    assert found["distances"]["diameter"] == oracle.exactly(149_999)

    evcrawl.file("slow.txt", "".join(f"{n} {n + 1}\n{n + 1} {n}\n" for n in range(4000)))
    text = evcrawl.run("analyze", "--edges", "slow.txt", "--db", "slow.db", "--sources", 1).stdout
    assert "Highest authority (not converged; residual" in text


def brute_force_fit(values):
    fits = []
    for least in sorted(set(values) - {0}):
        tail = np.array([value for value in values if value >= least])
        if len(tail) < 50 or len(set(tail)) < 3:
            continue
        exponent = minimize_scalar(
            lambda s: s * np.log(tail).mean() + np.log(zeta(s, least)),
            bounds=(1.001, 20),
            options={"xatol": 1e-9},
        ).x
        grid = np.arange(least, tail.max() + 2)
        observed = (tail[:, None] >= grid).mean(axis=0)
        distance = abs(zeta(exponent, grid) / zeta(exponent, least) - observed).max()
        fits.append((distance, least, exponent, len(tail)))
    return min(fits)


def test_fitted_exponents(evcrawl):
    degrees = np.minimum(np.random.default_rng(3).zipf(2.1, 3000), 2000).tolist()
    draw = random.Random(3)
    graph = named(
        (source, target)
        for target, degree in enumerate(degrees)
        for source in draw.sample(range(3000), degree)
    )
    found = analyze(evcrawl, graph, "--sources", 64)
    law = found["indegree"]["power_law"]
    values = [degree for _, degree in graph.in_degree]
    fit = (law["ks_distance"], law["from"], law["exponent"], law["nodes"])
    assert fit == approx(brute_force_fit(values), abs=1e-5)
    peer = igraph.power_law_fit(values, xmin=law["from"], method="discrete", p_precision=0.3)
    assert law["exponent"] == approx(peer.alpha, abs=1e-3)
    assert abs(law["exponent"] - 2.1) < law["margin"] < 0.1

    multiples = [round(rank * len(graph)) for rank in oracle.pagerank(graph).values()]
    assert dict(found["pagerank"]["histogram"]) == Counter(multiples)
    assert found["pagerank"]["power_law"]["exponent"] == approx(brute_force_fit(multiples)[2], 1e-5)


def test_sampled_distances_lie_within_their_stated_errors(evcrawl):
    covered = []
    for seed in range(10):
        graph = skewed(seed, 700, 3 + seed % 4)
        found = analyze(evcrawl, graph, "--sources", 200, "--db", f"{seed}.db")
        distances, counts = found["distances"], oracle.distance_counts(graph)
        assert (distances["exact"], distances["sources"]) == (False, 256)
        assert distances["diameter"]["low"] <= max(counts) <= distances["diameter"]["high"]
        pairs = sum(counts.values())
        mean = sum(distance * count for distance, count in counts.items()) / pairs
        for estimate, truth in ((distances["pairs"], pairs), (distances["mean"], mean)):
            assert not estimate["exact"] and estimate["high"] - estimate["low"] < 0.2 * truth
            covered.append(estimate["low"] <= truth <= estimate["high"])

        harmonic = oracle.harmonic(graph)
        error = oracle.error_in_sum(evcrawl.views(f"{seed}.db"), "harmonic", harmonic)
        margin = found["harmonic"]["relative_margin"]
        assert error > 0 and margin < 0.2
        covered.append(error / sum(harmonic.values()) <= margin)
    assert sum(covered) >= 26  # true 95 % intervals do this well on 98 draws in 100

    text = evcrawl.run("analyze", "--db", "0.db", "--sources", 200).stdout
    assert "mean about " in text and "estimated from 256 sources" in text
    assert "Highest harmonic centrality (estimated; on average +/- " in text


def test_a_kind_of_source_that_the_sample_misses_is_allowed_for(evcrawl):
    graph = named(nx.disjoint_union(nx.star_graph(2000), nx.path_graph(2)))
    pairs = analyze(evcrawl, graph, "--sources", 64)["distances"]["pairs"]
    assert pairs["low"] < 2001 * 2000 + 2 < pairs["value"]


def test_sampled_bicliques_lie_within_their_stated_error(evcrawl):
    """The exact search, which other tests hold to brute force, gives the truth."""
    random.seed(4)
    igraph.Graph.Static_Power_Law(15_000, 200_000, 2.3, 2.1, False, False, False).write_edgelist(
        str(evcrawl.folder / "edges.txt")
    )
    found = evcrawl.run("analyze", "--edges", "edges.txt", "--sources", 1, "--json").json()
    share = found["bicliques"]["share"]
    assert not share["exact"] and 500 <= found["bicliques"]["examined"] < 15_000
    truth = evcrawl.run("analyze", "--exact", "--json").json()["bicliques"]["share"]
    assert truth["exact"] and share["low"] < truth["value"] < share["high"] < share["low"] + 0.06


def test_series_over_time(evcrawl):
    graph = skewed(8, 90, 10)
    order = random.Random(8).sample(list(graph), len(graph))
    series = analyze(evcrawl, graph, "--over-time", "--points", 4, order=order)["over_time"]
    assert [point["crawled"] for point in series] == [22, 45, 67, 90]
    ranks, before = oracle.pagerank(graph), 0
    for point in series:
        crawled = order[: point["crawled"]]
        oracle.check_shape(point, graph.subgraph(crawled).copy())
        assert point["pagerank_share"] == approx(sum(ranks[node] for node in crawled))
        edges = graph.out_edges(crawled[before:])
        known = sum(order.index(target) < order.index(source) for source, target in edges)
        assert point["known_share"] == approx(known / len(edges))
        before = point["crawled"]

    table = evcrawl.run("analyze", "--over-time").stdout.split("Over time")[1].splitlines()
    assert len(table) == 22 and table[-1].split()[:3] == ["90", str(len(graph.edges)), "100.0"]


def test_top_lists_are_the_highest_scores_in_order(evcrawl):
    top = analyze(evcrawl, skewed(2, 100, 6), "--top", 7)["top"]
    assert len(top) == 5
    for score, entries in top.items():
        expected = evcrawl.db.column(f"SELECT url FROM scores ORDER BY {score} DESC, url LIMIT 7")
        assert [entry["url"] for entry in entries] == expected
