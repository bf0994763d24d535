"""--content keeps each page's main content, and --text all of its text."""

import json
import random
import tarfile
from statistics import mean

import pytest

from bench.web_pages import word_f1
from harness import html, page

WORDS = "heron river reed marsh morning wing water nest spring bank light shallow patient".split()
MENU = '<header><nav><a href="/">Home</a> <a href="/">Menuword</a></nav></header>'
FOOTER = "<footer><p>Copyright {} Footword. All rights reserved.</p></footer>"
PLEDGE = (
    "The birds in this article were watched from a distance, and none of them was disturbed. "
    "We have kept the places where they nest to ourselves, as the law requires."
)


def prose(seed, sentences=5):
    draw = random.Random(seed)
    return " ".join(
        "The {} and the {} of the {} were in the {}, as it is with a {}.".format(
            *draw.sample(WORDS, 5)
        )
        for _ in range(sentences)
    )


def article(name, *paragraphs, around="", year=2020):
    body = "".join(p if p.startswith("<") else f"<p>{p}</p>" for p in paragraphs)
    return html(
        f'<!doctype html><html lang="en-GB"><title>On {name}</title>{MENU}'
        f"<main><article><h1>{name}</h1>{body}</article></main>"
        f"<aside>{around}</aside>{FOOTER.format(year)}"
    )


def contents(views):
    return views.query("SELECT url, text, markdown FROM contents ORDER BY url")


def test_the_main_content_is_kept_as_text_and_markdown(web, evcrawl):
    parts = [
        f'<p>{prose(1)} See <a href="../map#north">the <em>map</em></a>.</p>',
        '<h2>Counting<a href="#counting">¶</a></h2>',
        f"<ol start=3><li>{prose(2, 1)}<ul><li>{prose(3, 1)}</ul><li>{prose(4, 1)}</ol>",
        '<pre><code class="language-python">if heron:\n    count += 1\n</code></pre>',
        "<table><tr><th>Bird<th>Seen<tr><td>Heron | grey<td>3<tr><td colspan=2>None</table>",
        "<p hidden>Secretword that the visitor of the page does not get to see at all.</p>",
        '<img src="heron.jpg" alt="A heron">',
        prose(5),
    ]
    site = web.site("site.test", {"/birds/heron": article("Herons", *parts)})
    evcrawl.crawl(site.url("/birds/heron"), "--content", "--max-pages", 1)
    [(url, title, language, text, markdown)] = evcrawl.db.query("SELECT * FROM contents")
    assert (url, title, language) == (site.url("/birds/heron"), "On Herons", "en-GB")
    assert markdown.split("\n\n") == [
        "# Herons",
        f"{prose(1)} See [the *map*]({site.url('/map#north')}).",
        "## Counting",
        f"3. {prose(2, 1)}\n   - {prose(3, 1)}\n4. {prose(4, 1)}",
        "```python\nif heron:\n    count += 1\n```",
        "| Bird | Seen |\n| --- | --- |\n| Heron \\| grey | 3 |\n| None |",
        f"![A heron]({site.url('/birds/heron.jpg')})",
        prose(5),
    ]
    assert text.split("\n\n") == [
        "Herons",
        f"{prose(1)} See the map.",
        "Counting",
        f"{prose(2, 1)}\n{prose(3, 1)}\n{prose(4, 1)}",
        "if heron:\n    count += 1",
        "Bird\tSeen\nHeron | grey\t3\nNone",
        prose(5),
    ]
    assert evcrawl.db.query("SELECT * FROM texts") == []


@pytest.mark.parametrize("options", [[], ["--content"]])
def test_texts_has_all_the_text_with_its_line_breaks(web, evcrawl, options):
    body = """<nav><a href="/empty">Menu</a></nav> <p>One
        line<br> two</p> <table><tr><td>a <td> b <tr><td>c<td>d</table><pre>if x:\n\n  y</pre>"""
    site = web.site("site.test", {"/": html(body), "/empty": html("<p>")})
    evcrawl.crawl(site.url(), "--text", *options)
    assert evcrawl.db.query("SELECT text FROM texts ORDER BY url") == [
        ("Menu\nOne line\ntwo\na\tb\nc\td\nif x:\n\n  y",),
        ("",),
    ]


def blog(count, pledged):
    """Each post repeats a heading and an example, which are content all the same."""
    shared = [
        "<h2>Method</h2>",
        "<pre>count --birds --all --from the bank of the river --until the end of spring</pre>",
    ]
    return {
        f"/{n}": article(
            f"Post {n}", prose(n), *shared, prose(n + 1000), *[PLEDGE] * (n in pledged)
        )
        for n in range(count)
    }


def crawl_in_order(evcrawl, site, numbers, db, *options):
    seeds = evcrawl.file(f"{db}.txt", "".join(site.url(f"/{n}\n") for n in numbers))
    evcrawl.crawl("-i", seeds, "--content", "--max-depth", 0, "--db", db, *options)
    return contents(evcrawl.views(db))


def pledges(rows):
    assert all((PLEDGE in text) == (PLEDGE in markdown) for _, text, markdown in rows)
    return sum(PLEDGE in text for _, text, _ in rows)


def test_what_a_host_repeats_is_dropped_in_any_order_and_after_a_merge(web, evcrawl):
    site = web.site("site.test", blog(90, pledged=range(20, 90)))
    forwards = crawl_in_order(evcrawl, site, range(90), "forwards.db")
    assert pledges(forwards) == 0
    assert all("## Method\n\n```\ncount" in markdown for _, _, markdown in forwards)
    assert crawl_in_order(evcrawl, site, range(89, -1, -1), "backwards.db") == forwards
    assert evcrawl.run("search", "--db", "forwards.db", "disturbed", status=None).stdout == ""

    assert pledges(crawl_in_order(evcrawl, site, range(24), "first.db")) == 4
    crawl_in_order(evcrawl, site, range(24, 90), "rest.db")
    evcrawl.run("merge", "-o", "merged.db", "first.db", "rest.db")
    assert contents(evcrawl.views("merged.db")) == forwards


def test_what_proves_rare_is_put_back(web, evcrawl):
    site = web.site("site.test", blog(30, pledged=range(9)))
    assert pledges(crawl_in_order(evcrawl, site, range(9), "grown.db")) == 0
    grown = crawl_in_order(evcrawl, site, range(30), "grown.db", "--add")
    assert pledges(grown) == 9
    assert grown == crawl_in_order(evcrawl, site, range(29, -1, -1), "backwards.db")
    assert evcrawl.run("search", "--db", "grown.db", "disturbed").stdout.count("Post ") >= 9


def test_what_other_pages_have_in_their_margins_is_dropped(web, evcrawl):
    routes = {f"/{n}": article(f"Post {n}", prose(n), around=f"<p>{PLEDGE}") for n in range(6)}
    routes["/0"] = article("Post 0", prose(0), PLEDGE)
    site = web.site("site.test", routes)
    assert pledges(crawl_in_order(evcrawl, site, range(4), "few.db")) == 1
    assert pledges(crawl_in_order(evcrawl, site, range(6), "all.db")) == 0


def test_copies_of_one_page_make_no_template(web, evcrawl):
    routes = {f"/{n}": article("One post", prose(n), PLEDGE) for n in range(10)}
    site = web.site("site.test", routes)
    assert pledges(crawl_in_order(evcrawl, site, range(10), "crawl.db")) == 10


def test_search_and_near_duplicates_use_the_main_content(web, evcrawl):
    def copy(seed):
        sidebar = "".join(f"<p>{word}{seed} Sideword{seed}{word}</p>" for word in WORDS * 3)
        return article("Herons", prose(1), "Plumage", prose(2), around=sidebar)

    site = web.site("site.test", {"/1": copy(1), "/2": copy(2)})
    crawl_in_order(evcrawl, site, [1, 2], "crawl.db", "--text")
    assert evcrawl.run("search", "footword", status=None).stdout == ""
    assert ". Plumage The " in evcrawl.run("search", "--json", "plumage").stdout
    pairs = evcrawl.run("search", "--near-duplicates").stdout
    assert site.url("/1") in pairs and site.url("/2") in pairs


def test_only_a_change_of_the_main_content_is_a_modification(web, evcrawl):
    def version(n, link="/", **rest):
        return article(f"Post {n}", f'<p>{prose(n)} <a href="{link}">More</a></p>', **rest)

    site = web.site("site.test", {f"/{n}": version(n) for n in range(4)})
    seeds = [site.url(f"/{n}") for n in range(4)]
    evcrawl.crawl(*seeds, "--max-depth", 0)
    evcrawl.run("recrawl", "--all", "--content")
    assert len(contents(evcrawl.db)) == 4
    site.routes["/1"] = version(1, year=2021, around='<a href="/0">Latest</a>')
    site.routes["/2"] = article("Post 2", prose(7))
    site.routes["/3"] = version(3, link="/0")
    evcrawl.run("recrawl", "--all")
    changes = evcrawl.db.query("SELECT url FROM changes WHERE change = 'modified' ORDER BY url")
    assert changes == [(site.url("/2"),), (site.url("/3"),)]


def test_the_model_still_fits_the_features_on_real_pages(web, evcrawl, test_data):
    """This fails if the features are changed and the model is not fitted again."""
    pages = {}
    with tarfile.open(test_data / "web-pages.tar.xz", "r|xz") as tar:
        for member in tar:
            if member.name.endswith(".jsonl"):
                rows = map(json.loads, tar.extractfile(member).read().splitlines())
                truth = {f"/web-pages/{row['file']}": row["main_content"] for row in rows}
            elif member.name.endswith(".html") and len(pages) < 30:
                pages[f"/{member.name}"] = tar.extractfile(member).read()
    utf8 = {"Content-Type": "text/html; charset=utf-8"}
    site = web.site("site.test", {path: html(body, headers=utf8) for path, body in pages.items()})
    evcrawl.crawl(*map(site.url, pages), "--content", "--max-depth", 0)
    found = dict(evcrawl.db.query("SELECT url, text FROM contents"))
    assert mean(word_f1(found[site.url(path)], truth[path]) for path in pages) > 0.85


def test_hostile_pages_stay_within_bounds(web, evcrawl):
    routes = {
        "/deep": html("<blockquote><ul><li>" * 3000 + prose(1)),
        "/wide": html("<table><tr><th>a" + "<tr><td colspan=9999 rowspan=9999>b<td>c" * 2000),
        "/many": html("<p>a" * 110_000),
        "/links": page(
            head=f'<base href="/{"x" * 8000}/">', body="<pre>a</pre>" + "<p><img src=a>b" * 5000
        ),
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(*map(site.url, routes), "--content", "--max-depth", 0)
    found = dict(evcrawl.db.query("SELECT url, markdown FROM contents"))
    assert found[site.url("/deep")] == "> - " * 8 + prose(1)
    assert found[site.url("/wide")].split("\n")[1].count("---") == 256
    assert found[site.url("/many")].count("a") == 110_000
    assert len(found[site.url("/links")]) < 33 << 20
    assert evcrawl.db.outcome(site.url("/links")) == ("fetched", "truncated")
