"""Each format, read back by a program that people use it with."""

import csv
import gzip
import json
import sqlite3
import subprocess
from contextlib import closing
from xml.etree import ElementTree

import igraph
import networkx
import pytest
import scipy.io

from harness import html, page, redirect, status, text

ODD_PATH = "/q?a=1,2&b=%22;c&copy;=\\N"
ODD_TITLE = '=1+1 "q" <b> & &amp; \\N 한글 \x01 \\'
SITEMAP = "{http://www.sitemaps.org/schemas/sitemap/0.9}"


class Crawled:
    """Three pages whose text is awkward for every syntax, one of them linking to a 404."""

    def __init__(self, web, evcrawl):
        title = ODD_TITLE.replace("&", "&amp;").replace("\x01", "&#1;")
        routes = {
            "/": page(ODD_PATH, ODD_PATH, "/z", title="Home"),
            ODD_PATH: html(f"<title>{title}</title><a href=/z>z</a><a href=/gone>gone</a>"),
            "/z": page("/", title="é" * 300),
            "/gone": status(404),
        }
        site = web.site(routes=routes)
        evcrawl.crawl(site.url())
        self.nodes = self.home, self.odd, self.last = [site.url(p) for p in ("/", ODD_PATH, "/z")]
        self.edges = {
            (self.home, self.odd): 2,
            (self.home, self.last): 1,
            (self.odd, self.last): 1,
            (self.last, self.home): 1,
        }
        assert evcrawl.db.page(self.odd).title == ODD_TITLE


@pytest.fixture
def crawled(web, evcrawl):
    return Crawled(web, evcrawl)


def export(evcrawl, name, *options):
    evcrawl.run("export", "-o", name, *options)
    return evcrawl.folder / name


def table(path, delimiter=","):
    with open(path, newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter, strict=True))


def labelled_edges(graph):
    label = graph.nodes(data="label")
    return {(label[s], label[t]): weight for s, t, weight in graph.edges(data="weight")}


@pytest.mark.parametrize("extension, delimiter", [("csv", ","), ("TSV", "\t")])
def test_csv_and_tsv(crawled, evcrawl, extension, delimiter):
    rows = table(export(evcrawl, f"graph.{extension}", "--node-file", "nodes"), delimiter)
    assert {(row["source"], row["target"]): int(row["weight"]) for row in rows} == crawled.edges
    nodes = table(evcrawl.folder / "nodes", delimiter)
    assert [node["id"] for node in nodes] == [node["label"] for node in nodes] == crawled.nodes
    assert nodes[1]["title"] == "'" + ODD_TITLE


def test_json_lines_hold_the_exact_values(crawled, evcrawl):
    lines = evcrawl.run("export", "--json", "--node-file", "nodes").output.splitlines()
    rows = [json.loads(line) for line in lines]
    assert {(row["source"], row["target"]): row["weight"] for row in rows} == crawled.edges
    assert json.loads((evcrawl.folder / "nodes").read_bytes().splitlines()[1]) == {
        "id": crawled.odd,
        "label": crawled.odd,
        "host": "site.test",
        "title": ODD_TITLE,
        "status": 200,
        "depth": 1,
        "content_type": "text/html",
        "bytes": evcrawl.db.page(crawled.odd).size,
    }


@pytest.mark.parametrize("extension", ["gexf", "graphml"])
def test_networkx_reads_xml(crawled, evcrawl, extension):
    path = export(evcrawl, f"graph.{extension}.gz")
    subprocess.run(["xmllint", "--noout", path], check=True)
    graph = getattr(networkx, f"read_{extension}")(path)
    assert type(graph) is networkx.DiGraph
    assert labelled_edges(graph) == crawled.edges
    odd = next(node for node in graph.nodes.values() if node["label"] == crawled.odd)
    assert odd["title"] == ODD_TITLE.replace("\x01", "\ufffd")
    assert (odd["status"], odd["depth"]) == (200, 1)


def test_igraph_reads_graphml(crawled, evcrawl):
    graph = igraph.Graph.Read_GraphML(str(export(evcrawl, "graph.graphml")))
    label = graph.vs["label"]
    assert graph.is_directed() and graph.vs["depth"] == [0, 1, 1]
    assert {(label[e.source], label[e.target]): e["weight"] for e in graph.es} == crawled.edges


@pytest.mark.parametrize("extension", ["gexf", "graphml"])
def test_missing_values_are_left_out(web, evcrawl, extension):
    evcrawl.crawl(web.site(routes={"/": page("http://far.example.org/")}).url())
    graph = getattr(networkx, f"read_{extension}")(export(evcrawl, f"g.{extension}", "--nodes=all"))
    far = next(iter(graph.nodes.values()))
    assert far["host"] == "far.example.org" and not {"status", "title", "bytes"} & set(far)


def drawn_text(drawing):
    return "".join(step["text"] for step in drawing["_ldraw_"] if step["op"] == "T")


def graphviz(*command):
    result = subprocess.run(command, capture_output=True, check=True)
    assert result.stderr == b""
    return result.stdout.decode()


def test_graphviz_draws_the_urls_as_they_are(crawled, evcrawl):
    path = export(evcrawl, "graph.gv")
    drawn = json.loads(graphviz("dot", "-Tjson", path), strict=False)
    label = [drawn_text(node) for node in drawn["objects"]]
    found = {(label[e["tail"]], label[e["head"]]): int(e["weight"]) for e in drawn["edges"]}
    assert drawn["directed"] and found == crawled.edges


def test_graphviz_reads_a_string_longer_than_its_buffer(crawled, evcrawl):
    with closing(sqlite3.connect(evcrawl.db.path)) as database, database:
        database.execute(
            "REPLACE INTO page_title (id, title) SELECT id, ? FROM response", ["é" * 20_000]
        )
    titles = graphviz("gvpr", "N { print($.title) }", export(evcrawl, "graph.dot"))
    assert titles.split() == ["é" * 20_000] * 3


def test_snap(crawled, evcrawl):
    path = export(evcrawl, "graph.txt", "--format", "snap")
    head = path.read_text().splitlines()[:2]
    assert head[0].startswith("# Directed graph") and head[1] == "# Nodes: 3 Edges: 4"
    graph = networkx.read_edgelist(path, delimiter="\t", create_using=networkx.DiGraph)
    label = {node["id"]: node["label"] for node in table(evcrawl.folder / "graph.nodes.tsv", "\t")}
    assert list(label) == ["0", "1", "2"]
    assert {(label[s], label[t]) for s, t in graph.edges} == set(crawled.edges)


def test_scipy_reads_matrix_market(crawled, evcrawl):
    matrix = scipy.io.mmread(export(evcrawl, "graph.mtx"))
    assert matrix.toarray().tolist() == [[0, 2, 1], [0, 0, 1], [1, 0, 0]]
    nodes = table(evcrawl.folder / "graph.nodes.tsv", "\t")
    assert [(int(node["id"]), node["label"]) for node in nodes] == list(enumerate(crawled.nodes, 1))


def test_neo4j(crawled, evcrawl):
    rows = table(export(evcrawl, "links.csv", "--format", "neo4j"))
    nodes = {node["id:ID"]: node for node in table(evcrawl.folder / "links.nodes.csv")}
    found = {
        (nodes[row[":START_ID"]]["label"], nodes[row[":END_ID"]]["label"]): int(row["weight:int"])
        for row in rows
    }
    assert found == crawled.edges and {row[":TYPE"] for row in rows} == {"LINKS_TO"}
    odd = nodes["1"]
    assert (odd["title"], odd["status:int"], odd[":LABEL"]) == (ODD_TITLE, "200", "Page")


def test_commoncrawl_orders_by_reversed_name(web, evcrawl):
    targets = ["http://a.zoo.org/", "http://zoo.org/", "http://z.ant.org/"]
    evcrawl.crawl(web.site("www.site.test", {"/": page(*targets)}).url())
    for level, names in [
        ([], ["org.ant.z", "org.zoo", "org.zoo.a", "test.site.www"]),
        (["--level", "domain"], ["org.ant", "org.zoo", "test.site"]),
    ]:
        pairs = export(evcrawl, "cc.txt.gz", "--format", "commoncrawl", *level)
        nodes = gzip.decompress((evcrawl.folder / "cc.nodes.txt.gz").read_bytes()).decode()
        assert nodes.splitlines() == [f"{n}\t{name}" for n, name in enumerate(names)]
        last = len(names) - 1
        expected = [f"{last}\t{n}" for n in range(last)]
        assert gzip.decompress(pairs.read_bytes()).decode().splitlines() == expected


def test_an_empty_graph_is_still_a_valid_file(web, evcrawl):
    evcrawl.crawl(web.site(default=status(404)).url(), status=1)
    assert evcrawl.run("export").stdout == "source,target,weight\n"
    assert evcrawl.run("export", "--format=mtx", "--level=host").stdout.endswith("\n0 0 0\n")
    assert len(networkx.read_gexf(export(evcrawl, "graph.gexf"))) == 0
    assert len(networkx.read_graphml(export(evcrawl, "graph.graphml"))) == 0


def test_scores_come_along_only_while_they_are_true(crawled, web, evcrawl):
    def exported(*options):
        result = evcrawl.run("export", "-o", "graph.gexf", *options)
        graph = networkx.read_gexf(evcrawl.folder / "graph.gexf")
        return {node["label"]: node for node in graph.nodes.values()}, result.stderr

    for level in ("domain", "page"):
        evcrawl.run("analyze", "--level", level)
        nodes, _ = exported("--level", level)
        scores = evcrawl.db.rows("SELECT * FROM scores")
        assert {score.url for score in scores} == set(nodes)
        for score in scores:
            for name in ("pagerank", "hub", "authority", "harmonic", "indegree", "bowtie"):
                assert nodes[score.url][name] == getattr(score, name)

    nodes, said = exported("--region", "content")
    assert "pagerank" not in nodes[crawled.home] and "of another graph" in said
    evcrawl.crawl("--add", web.site("more.test").url())
    nodes, said = exported()
    assert "pagerank" not in nodes[crawled.home] and "stale" in said


def locations(path, root):
    tree = ElementTree.parse(path).getroot()
    assert tree.tag == SITEMAP + root
    return [location.text for location in tree.iter(SITEMAP + "loc")]


def test_a_sitemap_lists_the_indexable_pages(web, evcrawl):
    routes = {
        "/own?a&b": page(head='<link rel=canonical href="/own?a&amp;b">'),
        "/copy": page(head="<link rel=canonical href=/>"),
        "/hidden": page(head="<meta name=robots content=noindex>"),
        "/moved": redirect("/new"),
        "/gone": status(404),
        "/notes.txt": text("notes"),
    }
    site = web.site(routes={"/": page(*routes), **routes})
    evcrawl.crawl(site.url())
    expected = [site.url(path) for path in ("/", "/new", "/own?a&b")]
    assert locations(export(evcrawl, "sitemap.xml"), "urlset") == expected


def test_a_large_sitemap_is_split(evcrawl):
    evcrawl.run("simulate", "--pages", 80_000, "--min-out-degree", 3, "--max-pages", 50_001)
    with closing(sqlite3.connect(evcrawl.db.path)) as database, database:
        database.execute("UPDATE response SET content_type = 'text/html'")
    assert "-o FILE" in evcrawl.run("export", "--format", "sitemap", status=2).stderr

    index = locations(export(evcrawl, "site map.xml"), "sitemapindex")
    assert index == [f"http://model.invalid/site%20map-{n}.xml" for n in (1, 2)]
    first, second = (locations(evcrawl.folder / f"site map-{n}.xml", "urlset") for n in (1, 2))
    assert len(first) == 50_000
    assert first + second == sorted(evcrawl.db.urls("status = 200"))
