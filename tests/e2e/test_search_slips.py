"""Searches that find nothing as they are typed."""

from search_sites import crawl_site, found

from harness import page


def test_a_slip_of_the_keys_gets_a_suggestion_that_finds_something(web, evcrawl):
    pages = {"/a": "asyncio runs coroutines", "/b": "asyncio streams", "/c": "цапля 2024 streaks"}
    site = crawl_site(web, evcrawl, pages)

    def suggestion(query):
        said = evcrawl.run("search", "--", query).stderr
        return said.partition("Did you mean: ")[2].partition("\n")[0]

    for slip in ["asyncoi", "asynco", "asyncioo", "Asynxio", "syncio"]:
        assert suggestion(slip) == "asyncio", slip
    assert suggestion('"asyncoi rnus" -strems') == '"asyncio runs" -strems'
    assert suggestion("цалпя") == "цапля"
    assert found(evcrawl, suggestion(site.url("/b#top"))) == ["/b"]
    for hopeless in [
        site.url("/d"),
        "asyncio",
        "asnycoi",
        "2025",
        "coroutnes streams",
        "цапля streams",
    ]:
        assert suggestion(hopeless) == "", hopeless
    assert found(evcrawl, "asyncoi") == []


def test_site_finds_a_page_that_is_a_copy_of_one_elsewhere(web, evcrawl):
    twin = page(title="Heron", body="A grey heron.")
    crawl_site(web, evcrawl, {"/da/heron": twin, "/en/heron": twin, "/en/egret": "An egret."})
    for folder in ["/da/", "/en/"]:
        assert found(evcrawl, f"heron site:site.test{folder}") == [f"{folder}heron"]
    assert sorted(found(evcrawl, "site:site.test/en/")) == ["/en/egret", "/en/heron"]
    assert found(evcrawl, "heron -site:site.test/da/") == ["/en/heron"]
    assert found(evcrawl, "heron") == ["/da/heron"]
