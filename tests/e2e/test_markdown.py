"""The Markdown of --content, as cmark-gfm renders it. EVCRAWL_TEST_FULL reads the whole manual."""

import os
import random
import re
import subprocess
from html import escape
from pathlib import Path

import html5lib

from harness import html

PYTHON = Path("/usr/share/doc/python3.11/html")
SAMPLE = [
    "library/struct.html",
    "library/json.html",
    "library/colorsys.html",
    "tutorial/controlflow.html",
    "reference/lexical_analysis.html",
    "c-api/bytes.html",
    "howto/sorting.html",
    "library/text.html",
    "library/__future__.html",
    "library/graphlib.html",
]
HEADINGS = {f"h{level}" for level in range(1, 7)}


def parse(markup):
    return html5lib.parse(markup, namespaceHTMLElements=False)


def render(markdown):
    """Raw HTML is let through, so that any would show."""
    command = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough"]
    return parse(subprocess.check_output(command, input=markdown.encode()).decode())


def letters(element):
    return "".join("".join(element.itertext()).split()).replace("¶", "")


def structure(root):
    """A table of Markdown has empty cells for merged ones, and its cells hold no code blocks."""
    in_cells = {inner for table in root.iter("table") for inner in table.iter("pre")}
    code = ("".join(pre.itertext()) for pre in root.iter("pre") if pre not in in_cells)
    rows = ([letters(cell) for cell in row if letters(cell)] for row in root.iter("tr"))
    return {
        "headings": [(e.tag, letters(e)) for e in root.iter() if e.tag in HEADINGS],
        "code": [text.rstrip().lstrip("\n") for text in code if text.strip()],
        "rows": [row for row in rows if row],
    }


def test_the_python_manual_gives_back_its_headings_code_and_tables(evcrawl, nginx):
    names = SAMPLE
    if os.environ.get("EVCRAWL_TEST_FULL"):
        names = [str(path.relative_to(PYTHON)) for path in PYTHON.rglob("*.html")]
        # Their tables only lay out links in columns.
        names = [name for name in names if not re.match(r"(gen)?index|py-modindex", name)]
    server = nginx(PYTHON, "charset utf-8;", log=False)
    seeds = evcrawl.file("seeds.txt", "".join(server.url(f"/{name}\n") for name in names))
    evcrawl.crawl("-i", seeds, "--content", "--max-depth", 0, timeout=900)
    markdown = dict(evcrawl.db.query("SELECT url, markdown FROM contents"))
    faults = []
    for name in names:
        expected = structure(parse((PYTHON / name).read_text()).find(".//*[@role='main']"))
        found = structure(render(markdown[server.url(f"/{name}")]))
        faults += [(name, kind) for kind in expected if found[kind] != expected[kind]]
    assert faults == []
    assert "```pycon\n>>> sorted([5, 2" in markdown[server.url("/howto/sorting.html")]
    assert not any("Report a Bug" in markdown[server.url(f"/{name}")] for name in SAMPLE)


MARKS = [
    *"\\ ` `` ``` * ** _ __ # - --- + = === > | ~ ~~ ! [ ] ( ) : ]: ^ . 1 1. 2) a b é “ &".split(),
    *"<b> <!-- &amp; &#35; &copy <http://a.test> [x](y) :-".split(),
    *[" ", " ", "    ", "\t", "\n", "\n\n", "\u00a0", "\u3000"],
]
TAGS = "p br b i code em blockquote h2 pre a a span div".split()
WRAPPERS = ["<ul><li>{}</li><li>{}</li></ul>", "<ol start=7><li>{}</li></ol>{}", "{}<hr>{}"]
WRAPPERS += ["<ol><li>{}</li>{}<li>{}</li></ol>"]
TABLE = "<table><tr><th>{}</th></tr><tr><td>{}</td><td>x</td></tr></table>"
WRITTEN = {*HEADINGS, *"html head body p br strong em code pre a ul ol li blockquote hr".split()}


def soup(draw, depth):
    if depth == 0 or draw.random() < 0.3:
        text = "".join(draw.choices(MARKS, k=draw.randint(1, 4)))
        return escape(text) + "&#13;" * (draw.random() < 0.1)
    parts = [soup(draw, depth - 1) for _ in range(3)]
    if draw.random() < 0.25:
        return draw.choice([*WRAPPERS, TABLE]).format(*parts)
    tag = draw.choice(TAGS)
    return f'<{tag} href="/{escape(draw.choice(MARKS))}">{"".join(parts)}</{tag}>'


def test_page_text_stays_text(web, evcrawl):
    """Whatever marks the page's text holds, the renderer gives back that text and no other."""
    draw = random.Random(1)
    count = 2000 if os.environ.get("EVCRAWL_TEST_FULL") else 100
    routes = {f"/{n}": html("<meta charset=utf-8><main>" + soup(draw, 4)) for n in range(count)}
    site = web.site("site.test", routes)
    seeds = evcrawl.file("seeds.txt", "".join(site.url(f"{path}\n") for path in routes))
    evcrawl.crawl("-i", seeds, "--content", "--max-depth", 0)
    rows = evcrawl.db.query("SELECT text, markdown FROM contents")
    assert sum(len(text) for text, _ in rows) > 50 * count
    for text, markdown in rows:
        rendered = render(markdown)
        assert letters(rendered) == "".join(text.split()), markdown
        assert {e.tag for e in rendered.iter()} <= WRITTEN | {*"table thead tbody tr th td".split()}
        assert all(a.get("href").startswith(site.url()) for a in rendered.iter("a")), markdown


def test_text_between_the_items_of_a_list_takes_in_no_item(web, evcrawl):
    site = web.site("site.test", {"/": html("<ol><li>a</li>stray<li>b</li><li>c</li></ol>")})
    evcrawl.crawl(site.url(), "--content")
    assert evcrawl.db.value("SELECT markdown FROM contents") == "1. a\n\nstray\n\n2. b\n3. c"
