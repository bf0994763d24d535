"""What a query finds, and how results are shown."""

import random
import sqlite3
import unicodedata
from contextlib import closing

import pytest
from search_sites import crawl_site, filler, found, highlighted, hits

from harness import page, redirect, status

SCRIPTS = {
    "/ko": "이 크롤러는 빠릅니다",
    "/ko-apart": "크롤 러시아 각자",
    "/ko-decomposed": unicodedata.normalize("NFD", "문서를 가져옵니다"),
    "/ja": "全文検索エンジンをPythonで作る",
    "/ja-apart": "点検。索引 ｶﾞｲﾄﾞ",
    "/th": "ภาษาไทยไม่มีช่องว่าง",
    "/fr": "Le RÉFÉRENCEMENT, c'est l'œuvre",
    "/de": "Die Straße nach Łódź, Silben&shy;trennung",
    "/el": "ΟΔΌΣ Москва",
    "/hi": "हिन्दी किताब",
    "/ar": "كِتَاب",
    "/cpp": "C++ and ＳＱＬ with os.path.join",
    "/cs": "C# alone, join a path",
    "/c": "plain C here",
}
QUERIES = [
    ("크롤러", ["/ko"], "크롤러"),
    ('"이 크롤러"', ["/ko"], "이 크롤러"),
    ("가", ["/ko-decomposed"], unicodedata.normalize("NFD", "가")),
    ("문서", ["/ko-decomposed"], unicodedata.normalize("NFD", "문서")),
    ("検索", ["/ja"], "検索"),
    ("索", ["/ja", "/ja-apart"], "索"),
    ("をpythonで", ["/ja"], "をPythonで"),
    ("ガイド", ["/ja-apart"], "ｶﾞｲﾄﾞ"),
    ("カイト", [], ""),
    ("ไทย", ["/th"], "ไทย"),
    ("referencement", ["/fr"], "RÉFÉRENCEMENT"),
    ("oeuvre", ["/fr"], "œuvre"),
    ("strasse", ["/de"], "Straße"),
    ("lodz", ["/de"], "Łódź"),
    ("silbentrennung", ["/de"], "Silben\xadtrennung"),
    ("οδος", ["/el"], "ΟΔΌΣ"),
    ("москва", ["/el"], "Москва"),
    ("किताब", ["/hi"], "किताब"),
    ("कताब", [], ""),
    ("كتاب", ["/ar"], "كِتَاب"),
    ("c++", ["/cpp"], "C++"),
    ("c#", ["/cs"], "C#"),
    ("c", ["/c", "/cpp", "/cs", "/fr"], None),
    ("sql", ["/cpp"], "ＳＱＬ"),
    ("path.join()", ["/cpp"], "path.join"),
]


def test_words_in_any_script(web, evcrawl):
    crawl_site(web, evcrawl, SCRIPTS)
    for query, paths, highlight in QUERIES:
        results = hits(evcrawl, query)
        assert sorted(hit["url"].rsplit("/", 1)[1] for hit in results) == [p[1:] for p in paths]
        assert highlight is None or all(highlighted(hit) == [highlight] for hit in results), query


def test_random_queries_find_what_a_plain_scan_does(web, evcrawl):
    chance = random.Random(1)
    words = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"]
    texts = {f"/{filler(i, 1)}": chance.choices(words, k=6) for i in range(40)}
    crawl_site(web, evcrawl, {path: " ".join(text) for path, text in texts.items()})
    for _ in range(25):
        phrases = [" ".join(chance.choices(words, k=chance.choice([1, 1, 2]))) for _ in range(3)]
        first, second, unwanted = phrases
        expected = {
            path
            for path, text in texts.items()
            if [phrase in " ".join(text) for phrase in phrases] == [True, True, False]
        }
        assert set(found(evcrawl, f'"{first}" “{second}” -"{unwanted}"', "-n", 99)) == expected


def test_any_stretch_of_unspaced_text_is_found_where_a_plain_scan_finds_it(web, evcrawl):
    """Han, Hangul and kana are indexed in different ways, and here they stand in any order."""
    chance = random.Random(2)
    letters = "検索각のカ"
    texts = {f"/{filler(i, 1)}": "".join(chance.choices(letters + "。", k=30)) for i in range(30)}
    crawl_site(web, evcrawl, texts)
    for _ in range(30):
        stretch = "".join(chance.choices(letters, k=chance.randint(1, 4)))
        results = hits(evcrawl, stretch, "-n", 99)
        expected = {path for path, text in texts.items() if stretch in text}
        assert {"/" + hit["url"].rsplit("/", 1)[1] for hit in results} == expected, stretch
        assert all(highlighted(hit)[0].startswith(stretch) for hit in results), stretch


def test_nothing_else_is_syntax(web, evcrawl):
    crawl_site(web, evcrawl, {"/a": "near not and or title x --force", "/b": "title x"})
    for query in [
        "NEAR( x NOT )",
        "title:x AND",
        "x* ^OR",
        "{x} + 'and' ;",
        '"near not',
        "x --force",
    ]:
        assert found(evcrawl, query) == ["/a"], query
    assert found(evcrawl, "--", "title", "-near") == ["/b"]


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "nothing to look for"),
        (["?! -word"], "nothing to look for"),
        (["a" * 2049], "at most 2048 bytes"),
        (["a " * 33], "at most 32 words"),
        (["a-" * 65], "at most 64 words"),
        (["字" * 65], "at most 64 words"),
        (["\udcff"], "not UTF-8"),
        (["site: example.org"], "site: needs a host"),
        (["site:ftp://example.org"], "site: "),
        (["age:decade"], "day, week, month or year, not 'decade'"),
        (["a -age:day"], "cannot be negated"),
        (["a", "--weight", "beauty=1"], "--weight: 'beauty=1'"),
        (["a", "--weight", "links=-1"], "--weight"),
        (["a", "--limit", "0"], "--limit"),
        (["a", "--near-duplicates"], "takes no query"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_usage_names_its_cause(evcrawl, arguments, message):
    assert message in evcrawl.run("search", *arguments, status=2).stderr


def test_the_longest_query_and_word_are_found(web, evcrawl):
    long_word = "x" * 1000
    crawl_site(web, evcrawl, {"/a": f"{filler(1, 64)} {long_word} {'字' * 64}"})
    for query in [filler(1, 32), f'"{filler(1, 64)}"', long_word, "字" * 64]:
        assert found(evcrawl, query) == ["/a"]


def test_site_takes_a_host_or_a_prefix(web, evcrawl):
    hosts = ["shop.test", "www.shop.test", "workshop.test"]
    routes = {
        "/": lambda request: page("/docs/é", body=f"apple {request.host}"),
        "/docs/%C3%A9": lambda request: page(body=f"apple pie {request.host}"),
    }
    shop, www, workshop = (web.site(host, routes) for host in hosts)
    evcrawl.crawl(shop.url(), www.url(), workshop.url(), "--text")

    def urls(query):
        return {hit["url"] for hit in hits(evcrawl, query)}

    both = ("/", "/docs/%C3%A9")
    assert urls("apple site:SHOP.test") == shop.urls(*both) | www.urls(*both)
    assert urls("site:shop.test -site:www.shop.test") == shop.urls(*both)
    assert urls("site:shop.test/docs/é") == shop.urls(both[1]) | www.urls(both[1])
    assert urls(f"apple site:{shop.url('/docs')}") == shop.urls(both[1])
    assert urls("pie site:www.shop.test site:workshop.test") == {
        www.url(both[1]),
        workshop.url(both[1]),
    }
    assert urls("site:shop.test:1") == set()


def test_age_counts_from_the_fetch(web, evcrawl):
    days = {"/today": 0.9, "/monday": 6.9, "/lately": 30, "/spring": 365, "/once": 367}
    site = crawl_site(web, evcrawl, {path: f"apple {path}" for path in days})
    with closing(sqlite3.connect(evcrawl.db.path)) as db, db:
        db.executemany(
            "UPDATE response SET fetched_at = fetched_at - ?"
            " WHERE id = (SELECT id FROM url WHERE url = ?)",
            [(int(age * 86400e6), site.url(path)) for path, age in days.items()],
        )
    for count, age in enumerate(["day", "week", "month", "year"], 1):
        assert set(found(evcrawl, f"apple age:{age}")) == set(list(days)[:count])
    assert set(found(evcrawl, "--age", "week")) == {"/", "/today", "/monday"}


def test_noindex_pages_errors_and_copies_are_left_out(web, evcrawl):
    pages = {
        "/copy-of-a": "apple",
        "/a": "apple",
        "/meta": page(head='<meta name="robots" content="noindex">', body="apple"),
        "/p": page(body="apple pie", headers={"X-Robots-Tag": "noindex"}),
        "/pie-in-public": "apple pie",
        "/gone": status(404, body="apple"),
    }
    crawl_site(web, evcrawl, pages)
    assert sorted(found(evcrawl, "apple")) == ["/a", "/pie-in-public"]


def test_without_text_it_searches_the_rest_and_says_so(web, evcrawl):
    links = (
        '<a href="/old">golden retriever</a> <a href="/copy-of-b">poodle</a>'
        '<a href="/b">terrier</a> <a href="/b" rel="nofollow">spam</a> <a href="/links">self</a>'
    )
    pages = {
        "/links": links,
        "/old": redirect("/caf%C3%A9-100%"),
        "/caf%C3%A9-100%": page(title="Menu", body="soup"),
        "/b": "same",
        "/copy-of-b": "same",
    }
    crawl_site(web, evcrawl, pages, text=False)
    for query in ["menu", "cafe", "retriever", "menu golden café"]:
        assert found(evcrawl, query) == ["/caf%C3%A9-100%"]
    assert found(evcrawl, "poodle terrier") == ["/b"]
    for query in ["soup", "spam", "self", '"poodle terrier"', '"terrier poodle"']:
        assert found(evcrawl, query) == []
    assert highlighted(hits(evcrawl, "retriever")[0]) == ["retriever"]
    assert "titles, URLs and anchors" in evcrawl.run("search", "soup").stderr


def test_a_snippet_is_where_the_words_meet(web, evcrawl):
    text = f"apple {filler(1, 200)} an Apple and a pear {filler(2, 200)} pear"
    crawl_site(
        web, evcrawl, {"/a": page(title="🍏 Pears, a pear", body=text), "/b": "語" * 500 + "梨"}
    )
    (hit,) = hits(evcrawl, "apple pear")
    assert highlighted(hit) == ["Apple", "pear"]
    assert hit["snippet"][0] == hit["snippet"][-1] == "…" and len(hit["snippet"]) < 250
    assert f" {hit['snippet'][1:-1]} " in text
    assert hit["title_highlights"] == [[11, 15]]
    assert "an [Apple] and a [pear] " in evcrawl.run("search", "apple pear").stdout
    assert hits(evcrawl, "梨")[0]["snippet"].endswith("語語梨")


def test_pages_of_results_follow_each_other(web, evcrawl):
    crawl_site(
        web, evcrawl, {f"/{filler(i, 1)}": "ant " * (i % 7 + 1) + filler(i, 5) for i in range(30)}
    )
    everything = hits(evcrawl, "ant", "--limit", 99)
    assert len(everything) == 30
    assert everything == sorted(everything, key=lambda hit: (-hit["score"], hit["url"]))
    paged = [hits(evcrawl, "ant", "-n", 4, "--offset", start) for start in range(0, 36, 4)]
    assert sum(paged, []) == everything
    assert "30 of 31. For the next, add --offset 10" in evcrawl.run("search", "ant").stderr


def test_crawled_text_cannot_drive_the_terminal(web, evcrawl):
    nasty = "apple &#27;[2J\x1b]0;owned\x07 \u202e\x9b <b>"
    crawl_site(web, evcrawl, {"/a": page(title=nasty, body=nasty)})
    shown = evcrawl.run("search", "apple owned").stdout
    assert "[apple]" in shown and "<b>" in shown
    assert not set(shown) & set("\x1b\x07\x9b\u202e")
