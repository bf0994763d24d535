"""The limits that the manual states for search, the report and a page's own view: at each and just
past it, with little memory and time. Those of a query's length are in test_search.py, and those of
requests in test_serve.py."""

import json

import pytest
from report_data import tables_of
from search_sites import crawl_site, filler, found, hits

from harness import page, redirect, status

CAPPED = {"plain": True, "under": ["prlimit", f"--as={400 << 20}", "--cpu=10"]}


def report_of(evcrawl):
    return evcrawl.run("report", "--json", **CAPPED).json()


def test_the_largest_query_is_answered(web, evcrawl):
    run = "字" * 20
    crawl_site(web, evcrawl, {"/a": "字" * 100_000})
    query = " ".join([run] * 32).ljust(2048 - 2 * 32 * len(run))
    assert len(query.encode()) == 2048
    assert found(evcrawl, query, **CAPPED) == ["/a"]


def test_a_word_is_known_by_96_bytes(web, evcrawl):
    crawl_site(web, evcrawl, {"/a": "x" * 95 + "ab"})
    assert found(evcrawl, "x" * 95 + "az", **CAPPED) == ["/a"]
    assert found(evcrawl, "x" * 95 + "zb", **CAPPED) == []


@pytest.mark.parametrize(
    "option, most", [("--limit=", 2**28 - 1), ("--offset=", 2**28 - 1), ("--weight=url=", 1000)]
)
def test_numbers_have_a_greatest_value(web, evcrawl, option, most):
    crawl_site(web, evcrawl, {"/a": "apple"})
    said = evcrawl.run("search", "apple", f"{option}{most}", **CAPPED).stderr
    assert "Matching pages: 1 of 2." in said
    said = evcrawl.run("search", "apple", f"{option}{most + 1}", status=2, **CAPPED).stderr
    assert option.split("=")[0] in said


@pytest.mark.parametrize("more, pages", [("", ["/a"]), ("s", [])])
def test_32_kib_of_a_pages_anchors_are_searched(web, evcrawl, more, pages):
    anchors = [letter * 4096 for letter in "abcdefg"] + ["h" * (4096 - 4 - 5), "zebra" + more]
    links = "".join(f'<a href="/a">{anchor}</a>' for anchor in anchors)
    crawl_site(web, evcrawl, {"/a": "", "/b": links}, text=False)  # and "link", from the home page
    assert found(evcrawl, "zebra" + more, **CAPPED) == pages


def test_an_anchor_is_one_however_many_others_come_between(web, evcrawl):
    """The votes that are remembered while links are read are fewer than these."""

    def anchors(others):
        crowd = "".join(f'<a href="/c">w{n}</a>' for n in range(others))
        pages = {f"/{name}": f'{name} <a href="/a">heron</a>{crowd}' for name in "wxyz"}
        site = web.site(f"site{others}.test", {"/": page(*pages), "/c": page(title="Other")})
        site.routes |= {path: page(body=body) for path, body in pages.items()}
        evcrawl.crawl(site.url(), "--fresh")
        (hit,) = hits(evcrawl, "heron", **CAPPED)
        return hit["snippet"]

    assert anchors(9000) == anchors(1) == "heron"


@pytest.mark.parametrize("shared, clusters", [(1 << 18, 1), ((1 << 18) - 3000, 0)])
def test_262144_words_are_compared(web, evcrawl, shared, clusters):
    crawl_site(web, evcrawl, {f"/{name}": "a " * shared + filler(name, 3000) for name in "xy"})
    assert len(hits(evcrawl, "--near-duplicates", **CAPPED)) == clusters


@pytest.mark.parametrize("count", [1000, 1001])
def test_a_table_has_1000_rows_and_the_top_200(web, evcrawl, serve, count):
    paths = [f"/{number}" for number in range(count)]
    chain = {f"/step{n}": page(f"/step{n + 1}") for n in range(4)}
    site = web.site("site.test", {**chain, "/step4": page(*paths)})
    evcrawl.crawl(site.url("/step0"), "--not-trap", ".", "--host-connections", 8, plain=True)
    report = report_of(evcrawl)
    links_out = serve().get("/api/page", url=site.url("/step4")).json()["links_out"]
    assert (len(links_out["rows"]), links_out["total"]) == (1000, count)
    assert len(tables_of(report)["deep-page"]["rows"]) == count
    top = report["measures"]["top_pages"]
    assert (len(top["rows"]), top["total"]) == (200, count + 5)


def test_a_table_stops_past_200_kib_and_a_text_at_2000_bytes(web, evcrawl, serve):
    anchors = ["x" * 2000, "x" * 1999 + "é", *["y" * 2000] * 118]
    body = "".join(f'<a href="/{n:03}">{anchor}</a>' for n, anchor in enumerate(anchors))
    site = web.site("site.test", {"/": page(body=body)}, default=status(404))
    evcrawl.crawl(site.url(), "--not-trap", ".")
    links = serve().get("/api/page", url=site.url()).json()["links_out"]
    assert [row[1] for row in links["rows"][:2]] == ["x" * 2000, "x" * 1999 + "…"]
    sizes = [
        len(json.dumps(row, separators=(",", ":"), ensure_ascii=False).encode())
        for row in links["rows"]
    ]
    assert sum(sizes[:-1]) < 200 << 10 <= sum(sizes) and links["total"] == 120


def test_fail_on_names_ten_faults(web, evcrawl):
    """Missing page m has links from m pages, which repeat their title."""
    routes = {f"/{n}": page(*(f"/gone{m}" for m in range(n, 12)), title="T") for n in range(1, 12)}
    site = web.site("site.test", {"/": page(*routes), **routes}, default=status(404))
    said = evcrawl.crawl(site.url(), "--fail-on", "broken", status=3, **CAPPED).stderr
    assert said.count("(404) on") == 10 and "/gone1 " not in said and "and more:" in said
    assert f"{site.url('/gone11')} (404) on {site.url('/1')} and 10 more" in said

    del routes["/1"]
    site.routes["/"] = page(*routes)
    site.routes["/2"] = page("/gone2")
    said = evcrawl.crawl("--fresh", site.url(), "--fail-on", "broken", status=3).stderr
    assert said.count("(404) on") == 10 and "and more:" not in said


@pytest.mark.parametrize("count", [20, 21])
def test_a_faulty_url_names_20_pages_that_link_to_it(web, evcrawl, count):
    routes = {f"/{n}": page("/loop", title=str(n)) for n in range(count)}
    site = web.site("site.test", {"/": page(*routes), "/loop": redirect("/loop"), **routes})
    evcrawl.crawl(site.url(), "--not-trap", ".")
    ((_, linkers),) = tables_of(report_of(evcrawl))["redirect-loop"]["rows"]
    assert (len(linkers["urls"]), linkers["total"]) == (20, count)


def deepest(folder):
    return max((1 + deepest(child) for child in folder["children"]), default=0)


def test_the_map_has_eight_levels_with_names_of_200_bytes(web, evcrawl):
    deep = [("/a/b/c/d/e/f", 7), ("/a/b/c/d/e/f/g", 8), ("/a/b/c/d/e/f/g/h", 8)]
    for path, levels in [*deep, ("/" + "x" * 200, 2), ("/" + "x" * 201, 1)]:
        evcrawl.crawl(web.site("site.test").url(path), "--fresh")
        assert deepest(report_of(evcrawl)["folders"]) == levels


@pytest.mark.parametrize("pages, shown", [(300, 300), (301, 0)])
def test_the_map_has_entries_of_one_page_in_300(web, evcrawl, pages, shown):
    site = web.site("site.test", {"/": page(*(f"/{n}" for n in range(1, pages)))})
    evcrawl.crawl(site.url(), "--not-trap", ".", "--host-connections", 8)
    (origin,) = report_of(evcrawl)["folders"]["children"]
    assert (origin["pages"], len(origin["children"])) == (pages, shown)


@pytest.mark.parametrize("count", [40, 41])
def test_the_map_has_40_hosts(web, evcrawl, count):
    evcrawl.crawl(*(web.site(f"host{n}.test").url() for n in range(count)))
    hosts = report_of(evcrawl)["host_map"]
    assert (len(hosts["hosts"]), hosts["total"]) == (40, count)
