"""The parts of a score, and keyword pools."""

import gzip
import math

import networkx
import pytest
from search_sites import crawl_site, filler, found, hits

from harness import page

POOL = [("apple", "3", "fruit"), ("poire à cidre", "1.5", "fruit"), ("leek", "2", "greens")]
GARDEN = {
    "/orchard": "garden apple apple apple leek",
    "/patch": "garden apple leek leek leek",
    "/press": "garden poire a cidre today",
    "/shed": "garden spade and a hoe",
}


def parts(evcrawl, *arguments):
    return {hit["url"]: hit["parts"] for hit in hits(evcrawl, "--explain", "-n", 99, *arguments)}


def test_each_field_has_its_part_and_its_weight(web, evcrawl):
    pages = {
        "/in-title": page(title="apple", body='<a href="/in-anchors">pear</a>'),
        "/apple": "url",
        "/in-anchors": "anchors",
        "/in-content": '<a href="/in-anchors">apple</a>',
    }
    site = crawl_site(web, evcrawl, pages)
    fields = dict(zip(["title", "url", "anchors", "content"], pages))
    explained = parts(evcrawl, "apple")
    for field, path in fields.items():
        assert [name for name in fields if explained[site.url(path)][name] > 0] == [field]
        assert found(evcrawl, "apple", "--weight", f"{field}=100")[0] == path
    for hit in hits(evcrawl, "apple", "--explain"):
        assert hit["score"] == pytest.approx(sum(hit["parts"].values()))
    assert " = title 0." in evcrawl.run("search", "apple", "--explain").stdout


def test_rare_words_short_pages_and_whole_phrases_count_more(web, evcrawl):
    pages = {
        "/common": "tea tea tea and oolong",
        "/rare": "oolong oolong oolong and tea",
        "/long": "oolong oolong oolong and tea " + filler(1, 100),
        "/apart": "tea is green",
        "/together": "is green tea",
    }
    crawl_site(web, evcrawl, pages)
    ranking = found(evcrawl, "tea oolong")
    assert ranking[0] == "/rare" and len(ranking) == 3
    assert found(evcrawl, "green tea") == ["/together", "/apart"]


def test_link_rank_is_pagerank_without_analyze(web, evcrawl):
    links = {"/a": ["/b", "/c"], "/b": ["/c", "/c", "/b"], "/c": ["/a", "/"], "/d": []}
    pages = {path: page(*targets, title=path) for path, targets in links.items()}
    site = crawl_site(web, evcrawl, pages, text=False)
    graph = networkx.DiGraph({**links, "/": list(links)})
    graph.remove_edge("/b", "/b")
    ranks = networkx.pagerank(graph, tol=1e-12)
    explained = parts(evcrawl, "site:site.test", "--weight", "links=1")
    assert len(explained) == len(ranks)
    for path, rank in ranks.items():
        expected = math.log1p(rank * len(ranks)) / math.log1p(max(ranks.values()) * len(ranks))
        assert explained[site.url(path)]["links"] == pytest.approx(expected, abs=1e-5)


def test_type_favours_home_pages_and_institutions(evcrawl):
    types = {
        "https://example.edu/": 1,
        "https://www.example.ac.kr/a": 0.5,
        "https://example.gouv.fr/a": 0.5,
        "https://example.com/index.html": 0.5,
        "https://example.com/?page=2": 0,
        "https://example.com/index.d/a": 0,
        "https://gov.example.com/a": 0,
        "https://example.go.com/a": 0,
    }
    edges = "".join(f"{url} https://example.edu/\n" for url in types)
    evcrawl.run("analyze", "--edges", evcrawl.file("edges.txt", edges))
    explained = parts(evcrawl, "example", "--weight", "type=1")
    assert {url: part["type"] for url, part in explained.items()} == types


def table(rows, separator=",", header=("keyword", "weight", "category")):
    return "".join(separator.join(row) + "\n" for row in [header, *rows] if row)


def test_keywords_rank_by_frequency_and_give_a_category(web, evcrawl):
    crawl_site(web, evcrawl, GARDEN)
    pool = evcrawl.file("pool.csv", table([*POOL, ("spade", "-3", "tools")]))
    results = hits(evcrawl, "garden", "--keywords", pool, "--explain")
    assert found(evcrawl, "garden", "--keywords", pool) == list(GARDEN)
    assert [hit["category"] for hit in results] == ["fruit", "greens", "fruit", None]
    sums = [3 * 3 / 6 + 2 * 1 / 4, 3 * 1 / 4 + 2 * 3 / 6, 1.5 * 1 / 4, -3 * 1 / 4]
    expected = [value / (3 + abs(value)) for value in sums]
    assert [hit["parts"]["keywords"] for hit in results] == pytest.approx(expected)
    assert "category: greens" in evcrawl.run("search", "leek", "--keywords", pool).stdout


def test_a_pool_is_read_as_people_save_it(web, evcrawl):
    crawl_site(web, evcrawl, GARDEN)
    clean = table(POOL)
    forms = [
        table(POOL, header=()),
        table(POOL, "\t", header=()),
        table(POOL, ";").replace("1.5", "1,5"),
        table(POOL, ";", header=()).replace("1.5", "1,5"),
        table([(*row[::-1], "x") for row in POOL], " | ", ("Topic", "SCORE", "Term", "Note")),
        table([[f'"{cell}"' for cell in row] for row in POOL]).replace("\n", ",\r\n"),
        "\ufeffMy keywords,,\n,,\n" + clean + "\n,,\n# the end",
        table(POOL, "\t").encode("utf-16"),
        clean.replace("1.5,fruit", "1.5,Fruit"),
        gzip.compress(clean.encode()),
    ]
    expected = hits(evcrawl, "garden", "--keywords", "-", input=clean)
    assert expected != hits(evcrawl, "garden")
    for form in forms:
        assert hits(evcrawl, "garden", "--keywords", evcrawl.file("pool", form)) == expected, form
    assert found(evcrawl, "garden", "--keywords", "-", input="spade\nword\n")[0] == "/shed"


@pytest.mark.parametrize(
    "pool, message",
    [
        ("", "holds no keyword"),
        ("apple,3\nleek,much\n", "line 2: the weight 'much' is not a number"),
        ("apple,nan\n", "not a number"),
        ("apple;1,500\n", "thousands or decimals"),
        ("apple;1.200\nleek;1,5\n", "line 2: the weights have both points and commas"),
        ("apple,3\nleek,2\nTotal,5\n", "line 3: this row is the total"),
        ("My keywords\napple,3\n", "line 2: this row has a weight, unlike"),
        ("apple,3,fruit,red\n", "'red' is in no column"),
        ("keyword,importance,category\napple,3,fruit\n", "line 1: head the column of weights"),
        ("apple,3\n!!,2\n", "line 2: a keyword has from 1 to 64 words"),
        ('apple,3\n"leek,2\n', "line 2: a quote is opened"),
        ("café,3\n".encode("latin-1"), "line 1: this is not UTF-8"),
        (b"PK\3\4 xl/", "workbook"),
        ("a\n" * 1001, "at most 1000 keywords"),
        ("\n" * (1 << 20 | 1), "larger than 1 MiB"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_pool_names_its_cause(evcrawl, pool, message):
    path = evcrawl.file("pool", pool)
    assert message in evcrawl.run("search", "a", "--keywords", path, status=2).stderr
