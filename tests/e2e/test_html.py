"""Which links a page has, and what is recorded about them. `read` runs both parsers."""

import csv
import io

import pytest

from harness import html, page


def test_links_in_noscript_are_found(read):
    assert read('<body><noscript><a href="/plain">x</a></noscript>').followed == {"/plain"}


def test_a_tracking_pixel_in_the_head_loses_nothing(read):
    found = read(
        '<head><noscript><img src="/px.gif"></noscript><base href="/v2/"><title>T</title></head>'
        '<body><a href="n">'
    )
    assert (found.page.title, found.targets) == ("T", ["/v2/n"])


def test_a_refresh_in_noscript_is_one_more_link(read):
    refresh = '<noscript><meta http-equiv="refresh" content="0; url=/nojs"></noscript>'
    found = read(page("/real", head=refresh))
    assert [link.kind for link in found.links] == ["refresh", "a"]
    assert found.followed == {"/nojs", "/real"}


INERT = '<meta name="robots" content="nofollow"><base href="/t/"><a href="/u/{{id}}">x</a>'


@pytest.mark.parametrize(
    "markup",
    [
        f"<template>{INERT}</template>",
        f"<template><template></template>{INERT}</template>",
        f"<!-- {INERT} -->",
        f"<!-- -- > {INERT} --!>",
        f"<!--[if IE]>{INERT}<![endif]-->",
        "<!-->",
        "<script>s='<a href=\"/js/'+i+'\">'</script>",
        f"<script><!--<script></script>{INERT}--></script>",
        f"<SCRIPT>'</scriptx>{INERT}'</SCRIPT >",
        f"<style>{INERT}</style>",
        f"<textarea>{INERT}</textarea>",
        f"<title>{INERT}</title>",
        f"<xmp>{INERT}</xmp>",
        f"<iframe>{INERT}</iframe>",
        f"<svg><![CDATA[ > {INERT}]]></svg>",
        f"<div title='{INERT}'></div>",
    ],
    ids=lambda markup: markup.replace(INERT, "..."),
)
def test_markup_that_is_not_part_of_the_document(read, markup):
    found = read(f'{markup}<a href="real">')
    assert (found.targets, found.followed) == (["/real"], {"/real"})


REFRESHES = {
    "0; URL=/a": ["/a"],
    "0;url='/b'": ["/b"],
    "2;URL=/c": ["/c"],
    "0; /d": ["/d"],
    " 1.5 , Url = /e?x=1;y=2": ["/e?x=1;y=2"],
    "0; url='/f' ignored": ["/f"],
    "30": [],
    "url=/no-time": [],
}


@pytest.mark.parametrize("content", REFRESHES)
def test_spellings_of_meta_refresh(read, content):
    found = read(f'<META HTTP-EQUIV=REFRESH CONTENT="{content}">')
    assert (found.targets, found.followed) == (REFRESHES[content], set(REFRESHES[content]))
    assert all(link.kind == "refresh" for link in found.links)


@pytest.mark.parametrize(
    "srcset, targets",
    [
        (
            "/img/w=640,q=80/a.jpg 640w,/b.jpg 2x, data:image/gif;base64,AAAA 3x",
            ["/img/w=640,q=80/a.jpg", "/b.jpg"],
        ),
        (",\n/a.jpg,, /b.jpg\t1.5x ,", ["/a.jpg", "/b.jpg"]),
        ("/a.jpg,/b.jpg", ["/a.jpg,/b.jpg"]),
    ],
)
def test_commas_in_srcset(read, srcset, targets):
    found = read(f'<img srcset="{srcset}">', "--check", "assets")
    assert found.targets == targets
    assert {link.kind for link in found.links} == {"asset"}


def test_kinds_of_link(read):
    found = read(
        '<link rel="Canonical" href="/canonical"><link rel="alternate" hreflang="de" href="/de">'
        '<link rel="stylesheet" href="/s.css"><script src="/s.js"></script><img src="/i.png">'
        '<a name="no-href">x</a><map><area href="/area"></map><iframe src="/iframe"></iframe>'
        '<svg><a xlink:href="/svg"><title>not the title</title></a></svg><form action="/form">'
    )
    assert list(zip(found.targets, (link.kind for link in found.links))) == [
        ("/canonical", "canonical"),
        ("/de", "alternate"),
        ("/area", "a"),
        ("/iframe", "frame"),
        ("/svg", "a"),
    ]
    assert found.page.title is None


def test_frames_are_followed(read):
    assert read('<frameset><frame src="/l"><frame src="/r"></frameset>').followed == {"/l", "/r"}


def test_link_and_refresh_headers(read):
    headers = [
        ("Link", '</c,1>; rel="canonical", </s.css>; rel=preload'),
        ("link", '</de>; title="a, b"; rel=alternate'),
        ("Refresh", "5; url=/next"),
    ]
    found = read(page(headers=headers))
    kinds = dict(zip(found.targets, (link.kind for link in found.links)))
    assert kinds == {"/c,1": "canonical", "/de": "alternate", "/next": "refresh"}
    assert "/next" in found.followed


def test_attribute_syntax_and_character_references(read):
    found = read(
        "<a href=/bare/>1</a><A\nHREF = '/single'>2</A><a href='/first' href='/second'>3</a>"
        '<a data-href="/no"href="/q?a=1&amp;b=2&copy=3&#38;&eacute;">4</a><a href="/unfinished'
    )
    assert found.targets == ["/bare/", "/single", "/first", "/q?a=1&b=2&copy=3&%C3%A9"]


def test_repeated_links_are_kept_in_order(read):
    found = read(page("/a", "/b", "/a"))
    assert found.targets == ["/a", "/b", "/a"]
    assert len({link.ordinal for link in found.links}) == 3


def test_anchors_and_titles(read):
    found = read(
        "<title>\n Fish &amp;\tchips </title><title>second</title>"
        '<a href="/1"> one\n<b>two</b>&nbsp;&hearts; </a><a href="/2"><img alt=" a  logo "></a>'
        '<a href="/3"><img alt="unused">text</a><a href="/4">unclosed<a href="/5"></a>'
    )
    assert found.page.title == "Fish & chips"
    anchors = [link.anchor for link in found.links]
    assert anchors == ["one two\u00a0♥", "a logo", "text", "unclosed", ""]


def test_regions(read):
    regions = ["header", "nav", "aside", "footer"]
    markup = "".join(f'<{name}><p><a href="/{name}">x</a></{name}>' for name in regions)
    found = read(markup + '<a href="/content">x</a>')
    assert [link.region for link in found.links] == [*regions, "content"]


def test_misnested_markup_is_read_in_tree_order(read):
    found = read('<table><tr><td><a href="/cell">x</a></td></tr><a href="/fostered">x</a></table>')
    assert found.targets == ["/fostered", "/cell"]


def test_rel_nofollow_is_recorded_and_not_followed(read, evcrawl):
    found = read(
        '<a href="/no" rel="external NoFollow">x</a><a href="/yes" rel="nofollowing">x</a>'
        '<a href="/both" rel="nofollow">x</a><a href="/both">x</a>'
    )
    assert [link.nofollow for link in found.links] == [1, 0, 1, 0]
    assert found.followed == {"/yes", "/both"}
    assert evcrawl.db.outcome(found.links[0].target) == ("skipped", "nofollow")


@pytest.mark.parametrize(
    "head, header, noindex, nofollow",
    [
        ('<meta name="robots" content="noindex">', None, 1, 0),
        ('<META NAME="ROBOTS" CONTENT="INDEX,NOFOLLOW">', None, 0, 1),
        ('<meta name="evcrawl" content="none">', None, 1, 1),
        ('<meta name="otherbot" content="none">', None, 0, 0),
        ("", "noindex, nofollow", 1, 1),
        ("", "EvCrawl: nofollow", 0, 1),
        ("", "otherbot: noindex, nofollow", 0, 0),
        ("", "max-image-preview: none", 0, 0),
        ('<meta name="robots" content="all">', "nofollow", 0, 1),
    ],
)
def test_robots_meta_and_header(read, head, header, noindex, nofollow):
    found = read(page("/next", head=head, headers={"X-Robots-Tag": header} if header else {}))
    assert (found.page.noindex, found.links[0].nofollow) == (noindex, nofollow)
    assert found.followed == (set() if nofollow else {"/next"})


def test_exact_duplicates_name_one_original(web, evcrawl):
    same = page(body="The same words.")
    routes = {"/a/index.html": same, "/a/": same, "/a/?ref=x": same, "/b": page(body="Others.")}
    site = web.site("site.test", {"/": page(*routes), **routes})
    evcrawl.crawl(site.url())
    duplicates = evcrawl.db.query("SELECT url, duplicate_of FROM pages WHERE duplicate_of NOTNULL")
    assert dict(duplicates) == dict.fromkeys(
        site.urls("/a/index.html", "/a/?ref=x"), site.url("/a/")
    )


def test_the_links_of_a_duplicate_are_resolved_against_its_own_url(web, evcrawl):
    same = page("leaf")
    site = web.site("site.test", {"/": page("/a/", "/b/"), "/a/": same, "/b/": same})
    evcrawl.crawl(site.url())
    assert {"/a/leaf", "/b/leaf"} <= set(site.asked())


def test_commas_and_quotes_reach_a_csv_reader(web, evcrawl):
    site = web.site("site.test", {"/": html('<a href="/l?o=100,400">\n\t say "hi",\n ok </a>')})
    evcrawl.crawl(site.url())
    header, row = csv.reader(io.StringIO(evcrawl.run("export", "--table", "links").stdout))
    link = dict(zip(header, row, strict=True))
    assert (link["target"], link["anchor"]) == (site.url("/l?o=100,400"), 'say "hi", ok')
