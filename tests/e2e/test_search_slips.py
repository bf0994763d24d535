"""Searches that find nothing as they are typed."""

from search_sites import crawl_site, found

from harness import page


def suggestion(evcrawl, query):
    said = evcrawl.run("search", "--", query).stderr
    return said.partition("Did you mean: ")[2].partition("\n")[0]


def test_a_slip_of_the_keys_gets_a_suggestion_that_finds_something(web, evcrawl):
    pages = {"/a": "asyncio runs coroutines", "/b": "asyncio streams", "/c": "цапля 2024 streaks"}
    site = crawl_site(web, evcrawl, pages)

    for slip in ["asyncoi", "asynco", "asyncioo", "Asynxio", "syncio"]:
        assert suggestion(evcrawl, slip) == "asyncio", slip
    assert suggestion(evcrawl, '"asyncoi rnus" -strems') == '"asyncio runs" -strems'
    assert suggestion(evcrawl, "цалпя") == "цапля"
    assert found(evcrawl, suggestion(evcrawl, site.url("/b#top"))) == ["/b"]
    for hopeless in [
        site.url("/d"),
        "asyncio",
        "asnycoi",
        "2025",
        "coroutnes streams",
        "цапля streams",
    ]:
        assert suggestion(evcrawl, hopeless) == "", hopeless
    assert found(evcrawl, "asyncoi") == []


def test_up_to_three_words_of_4_to_24_letters_are_mended(web, evcrawl):
    crawl_site(web, evcrawl, {"/a": f"eel weir reed moss fern {'a' * 24} {'b' * 25}"})
    assert suggestion(evcrawl, "wier rede msos") == "weir reed moss"
    assert suggestion(evcrawl, "a" * 23 + "x") == "a" * 24
    for past in ["ele", "b" * 24 + "x", "wier rede msos fren"]:
        assert suggestion(evcrawl, past) == "", past


def test_site_finds_a_page_that_is_a_copy_of_one_elsewhere(web, evcrawl):
    twin = page(title="Heron", body="A grey heron.")
    crawl_site(web, evcrawl, {"/da/heron": twin, "/en/heron": twin, "/en/egret": "An egret."})
    for folder in ["/da/", "/en/"]:
        assert found(evcrawl, f"heron site:site.test{folder}") == [f"{folder}heron"]
    assert sorted(found(evcrawl, "site:site.test/en/")) == ["/en/egret", "/en/heron"]
    assert found(evcrawl, "heron -site:site.test/da/") == ["/en/heron"]
    assert found(evcrawl, "heron") == ["/da/heron"]
