"""--extract against Chromium's querySelectorAll. EVCRAWL_TEST_FULL compares on all saved pages."""

import os
import tarfile
from itertools import islice

from harness import html

SELECTORS = [
    *"* a DIV svg path lineargradient .a .md\\:flex #main #\\31 x :root body>* :empty".split(),
    *"[href] [HREF^=http] [href$='/'] [class*=nav] [class~=active] [lang|=en] [alt='']".split(),
    *"[type=SUBMIT] [id=MAIN] [class^=''] [viewbox] h2+p h2~p li:first-child".split(),
    *"p:last-child a:only-child p:first-of-type div:last-of-type img:only-of-type".split(),
    *"li:nth-child(odd) li:nth-child(3) li:nth-last-child(-n+2) p:nth-of-type(2n)".split(),
    *"div:nth-last-of-type(3n-1) :not(div,span) div:has(>img) h2:has(+p) li:has(~li>a)".split(),
    "[href*='ABOUT' i]",
    "h1, h2 , .title",
    "nav ul > li a",
    "div div div > p ~ p",
    "li:nth-child( 2n + 1 of :not(.a) )",
    "a:not(nav a, footer *)",
    ":is(main, article) :where(h2, h3) + *",
    "section:has(h2 ~ div a):not(:has(img))",
    "div:has(> div + div, > p) > :not(:first-child)",
]
PAGE = """<html lang=en-GB><body><div id=Main class="A md:flex"><h2>a</h2>x<p id=1x>b
<p class=a><!----><p> </p>
<ul><li class=a>1<li><a href=/About/>2</a><li><a href=http://b.test/ lang=EN>3</a><li></ul>
<input type=submit><img alt="">
<svg viewBox="0 0 1 1"><linearGradient/><path/><a type=submit /></svg>
<table><td><my-tag></my-tag><div></div><my-tag>c</my-tag></table><template><p>d</template></div>"""

KNOWN_DIFFERENCES = {
    "web-pages/0349.html",  # Chromium keeps a label inside a select, and gumbo does not
    "web-pages/0598.html",  # likewise, spans inside an option
    "web-pages/0551.html",  # a challenge, which is not read as a page
}

# DOMParser makes the tree of a browser that runs no scripts, and loads nothing.
ASK_CHROMIUM = """
const page = new DOMParser().parseFromString(arguments[0], 'text/html');
return arguments[1].map(s => [...page.querySelectorAll(s)].map(e => e.getAttribute('class')));
"""


def disagreements(web, evcrawl, browser, pages):
    """Matches are told apart by their number, order and class."""
    utf8 = {"Content-Type": "text/html; charset=utf-8"}
    routes = {f"/{name}": html(text, headers=utf8) for name, text in pages.items()}
    site = web.site("site.test", routes)
    seeds = evcrawl.file("seeds.txt", "".join(site.url(f"{path}\n") for path in routes))
    fields = [f"--extract=s{n}={selector}@class" for n, selector in enumerate(SELECTORS)]
    evcrawl.crawl("-i", seeds, "--max-depth", 0, *fields, timeout=900)
    browser.driver.get("about:blank")
    faults = []
    for name, text in pages.items():
        found = {f"s{n}": [] for n in range(len(SELECTORS))}
        query = "SELECT name, value FROM extracts WHERE url = ? ORDER BY name, ordinal"
        for field, value in evcrawl.db.query(query, site.url(f"/{name}")):
            found[field].append(value)
        expected = browser.run(ASK_CHROMIUM, text, SELECTORS)
        faults += [(name, s) for s, a, b in zip(SELECTORS, found.values(), expected) if a != b]
    return faults


def test_selectors_agree_with_chromium_with_and_without_quirks(web, evcrawl, browser):
    pages = {"quirks": PAGE, "standard": "<!doctype html>" + PAGE}
    assert disagreements(web, evcrawl, browser, pages) == []


def test_selectors_agree_with_chromium_on_real_pages(web, evcrawl, browser, test_data):
    count = None if os.environ.get("EVCRAWL_TEST_FULL") else 6
    with tarfile.open(test_data / "web-pages.tar.xz", "r|xz") as tar:
        members = islice((member for member in tar if member.name.endswith(".html")), count)
        pages = {m.name: tar.extractfile(m).read().decode("utf-8-sig") for m in members}
    differing = {name for name, _ in disagreements(web, evcrawl, browser, pages)}
    assert differing == KNOWN_DIFFERENCES & set(pages)
