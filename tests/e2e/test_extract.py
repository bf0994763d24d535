"""--extract keeps what CSS selectors match."""

import pytest

from harness import page

SHOP = """<div class="product"><h1>Tea <b>pot</b></h1><span class=price> 12
    &euro;</span><img class=main SRC="/pot.jpg?a&amp;b"><img class=main></div>
    <span class=price>0</span><a href="mailto:x@site.test">Write</a>
    <script type="application/ld+json"> {"name": "a  <b>"} </script>"""


def extracts(evcrawl):
    return evcrawl.db.query("SELECT name, ordinal, value FROM extracts ORDER BY url, name, ordinal")


def test_texts_and_attributes_are_kept_in_order(web, evcrawl):
    site = web.site("site.test", {"/": page(body=SHOP)})
    fields = [
        "price=.product .price",
        "photo = img.main @ Src",
        "all=.price, h1",
        'mail=a[href$="@site.test"]@href',
        "data=script[type='application/ld+json']",
        "none=table",
    ]
    evcrawl.crawl(site.url(), *(f"--extract={field}" for field in fields))
    assert extracts(evcrawl) == [
        ("all", 1, "Tea pot"),
        ("all", 2, "12 €"),
        ("all", 3, "0"),
        ("data", 1, '{"name": "a  <b>"}'),
        ("mail", 1, "mailto:x@site.test"),
        ("photo", 1, "/pot.jpg?a&b"),
        ("photo", 2, None),
        ("price", 1, "12 €"),
    ]


@pytest.mark.parametrize(
    "field, message",
    [
        ("x=a:hover", "':hover' is not supported"),
        ("x=p:contains('tea')", "':contains' is not supported"),
        ("x=p::text", "'::text' is not supported"),
        ("x=svg|a", "'|' is not supported"),
        ("x=//div", "expected a CSS selector at '//div'"),
        ("x=a >", "expected a CSS selector at the end"),
        ("x=a[href", "expected ']'"),
        ("x=a[href=/b]", "a value in quotes"),
        ("x=a)", "has no '('"),
        ("x=li:nth-child(first)", "a position such as"),
        ("x=a@href, img@src", "one attribute"),
        (".price", "expected NAME=SELECTOR"),
        ("a[rel=next]", "expected NAME=SELECTOR"),
        ("first=b", "'first' is named twice"),
        ("x=" + ":not(" * 9 + "a" + ")" * 9, "more than 8 deep"),
        ("x=" + "a " * 101, "more than 100 parts"),
        ("x=" + "a" * 4097, "longer than 4096 bytes"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_selector_is_refused_before_the_crawl(web, evcrawl, field, message):
    site = web.site("site.test", {"/": page()})
    result = evcrawl.crawl(site.url(), "--extract", "first=a", "--extract", field, status=2)
    assert message in result.stderr
    assert site.requests == []


def test_nested_matches_are_bounded_and_the_page_is_marked(web, evcrawl):
    body = "<div>" * 400 + "<i></i>" * 200_000
    site = web.site("site.test", {"/": page(body=body)})
    backtracking = "none=" + "div " * 30 + ":has(div div :has(div ~ p))"
    evcrawl.crawl(site.url(), "--extract", backtracking, "--extract", "all=div")
    [(name, count)] = evcrawl.db.query("SELECT name, count(*) FROM extracts GROUP BY name")
    assert name == "all" and 300 < count < 400
    assert evcrawl.db.outcome(site.url()) == ("fetched", "truncated")
