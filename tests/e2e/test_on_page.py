"""--check seo: its rules and its views. EVCRAWL_TEST_FULL compares on all saved pages."""

import os
import random
import tarfile
from dataclasses import replace
from itertools import islice

import markup_oracle

from harness import html, page, redirect, status, text

GRAPH = {"title": "T", "type": "article", "image": "https://a.test/i", "url": "https://a.test/"}
HSTS = {"Strict-Transport-Security": "max-age=600"}
SIZE = "width=9 height=9"


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def canonical(target):
    return f'<link rel="canonical" href="{target}">'


def hreflangs(**targets):
    link = '<link rel="alternate" hreflang="{}" href="{}">'
    return "".join(link.format(code.replace("_", "-"), to) for code, to in targets.items())


def json_ld(json):
    return f'<script type="application/ld+json">{json}</script>'


def sound(path, head="", body="", headers=(), delay=0, **changes):
    """A page that trips no rule, but for what the arguments change."""
    parts = {
        "doctype": "<!doctype html>",
        "lang": "en",
        "title": f"The page at {path}",
        "description": f"What a visitor will find at {path}, told in enough words.",
        "viewport": meta("viewport", "width=device-width"),
        "graph": GRAPH,
        "h1": f"<h1>{path}</h1>",
        "text": "word " * 100,
        **changes,
    }
    graph = "".join(f'<meta property="og:{k}" content="{v}">' for k, v in parts["graph"].items())
    markup = (
        '{doctype}<html lang="{lang}"><title>{title}</title>{viewport}'
        '<meta name=description content="{description}">{0}</head><body>{h1}<p>{text}</p>{1}'
    )
    return html(markup.format(graph + head, body, **parts), headers=headers, delay=delay)


NOINDEX = meta("robots", "noindex")
SAME = "One description, long enough for the rules, that several pages share."

# For each rule, a page that trips it and a near miss. They are served at /RULE and /RULE/near.
CASES = {
    "title-several": ({"head": "<title>More</title>"}, {"body": "<svg><title>Icon</title></svg>"}),
    "title-long": ({"title": "é" * 61}, {"title": "é" * 60}),
    "title-short": ({"title": "Too short"}, {"title": "会社概要"}),
    "title-repeated": ({"title": "A twin's title"}, {"title": "A twin's title", "lang": "de"}),
    "description-missing": ({"description": " "}, {"description": "", "head": canonical("/")}),
    "description-repeated": ({"description": SAME}, {"description": SAME, "lang": "de"}),
    "description-several": (
        {"head": meta("Description", "b")},
        {"head": meta("og:description", 1)},
    ),
    "description-long": ({"description": "é" * 161}, {"description": "é" * 160}),
    "description-short": ({"description": "a" * 49}, {"description": "a" * 50}),
    "structured-data-invalid": ({"head": json_ld('{"a": 1,}')}, {"head": json_ld('[{"a": 1}]')}),
    "open-graph-missing": ({"graph": {}}, {"graph": {}, "head": canonical("/")}),
    "open-graph-incomplete": ({"graph": {**GRAPH, "image": "/i"}}, {"graph": {**GRAPH, "x": ""}}),
    "h1-missing": ({"h1": "<h2>Sub</h2>"}, {"h1": f"<h1><img alt=Logo src=/i {SIZE}></h1>"}),
    "h1-several": ({"body": "<h1>Again</h1>"}, {"body": "<template><h1>Again</h1></template>"}),
    "heading-skipped": (
        {"body": "<h3>c</h3>"},
        {"body": "<h2>b</h2><h3>c</h3><h4>d</h4><h2>b</h2>"},
    ),
    "heading-empty": ({"body": "<h2> </h2>"}, {"body": "<h2 aria-label=Menu></h2>"}),
    "alt-missing": (
        {"body": f"<img src=/i {SIZE}>"},
        {"body": f'<img src=/i alt="" {SIZE}><img src=/i width=1 height=1>'},
    ),
    "image-size-missing": (
        {"body": "<img src=/i alt=a width=9>"},
        {"body": "<img src=data:, alt>"},
    ),
    "heavy-image": (
        {"body": f"<img src=/large.png alt {SIZE}>"},
        {"body": f"<img src=/small.png alt {SIZE}>"},
    ),
    "empty-anchor": (
        {"body": '<a href="/"><i class=icon></i></a>'},
        {"body": '<a href="/"><svg><title>Home</title></svg></a><a id=x></a><a href=/ title=Up>'},
    ),
    "lang-missing": ({"lang": ""}, {"lang": "fil"}),
    "lang-invalid": ({"lang": "en_US"}, {"lang": "DE-ch-1996"}),
    "viewport-missing": ({"viewport": ""}, {"viewport": meta("Viewport", "width=500")}),
    "doctype-missing": ({"doctype": ""}, {"doctype": "<!-- c --><!DOCTYPE HTML>"}),
    "thin-content": ({"text": "word " * 98}, {"text": "語" * 400}),
    "canonical-loop": ({"head": canonical("/loop")}, {"head": canonical("/canonical-loop/near")}),
    "canonical-chain": ({"head": canonical("/canonical-chain/near")}, {"head": canonical("/")}),
    "canonical-conflict": (
        {"head": canonical("/"), "headers": {"Link": "</twin>; rel=canonical"}},
        {"head": canonical("/?utm_source=x"), "headers": {"Link": "</>; rel=canonical"}},
    ),
    "canonical-outside-head": ({"head": "<div></div>" + canonical("/")}, {"head": canonical("/")}),
    "canonical-other-host": ({"head": canonical("https://b.test/")}, {"head": canonical("/")}),
    "noindex-page": ({"head": NOINDEX}, {"head": meta("otherbot", "noindex")}),
    "noindex-conflict": (
        {"head": meta("robots", "index, follow"), "headers": {"X-Robots-Tag": "noindex"}},
        {"head": meta("robots", "index, follow")},
    ),
    "nofollow-page": ({"head": meta("robots", "nofollow")}, {"head": meta("robots", "follow")}),
    "nofollow-link": (
        {"body": "<a href=/twin rel=nofollow>a</a>"},
        {"body": "<a href=//b.test/ rel=nofollow>a</a><a href=/noindex-page rel=nofollow>b</a>"},
    ),
    "not-in-sitemap": ({}, {"head": canonical("/")}),
    "link-to-redirect": ({"body": "<a href=/moved>a</a>"}, {"body": "<a href=/login>a</a>"}),
    "hreflang-invalid": (
        {"head": hreflangs(en_UK="/hreflang-invalid")},
        {
            "head": hreflangs(
                **dict.fromkeys(["en-gb", "zh-Hant-TW", "es-419", "x-default"], "near")
            )
        },
    ),
    "hreflang-bad-target": (
        {"head": hreflangs(en="/hreflang-bad-target", de="/gone", fr="/moved", it="/noindex-page")},
        {"head": hreflangs(en="near", de="//b.test/")},
    ),
    "hreflang-no-return": (
        {"head": hreflangs(en="/hreflang-no-return", de="/")},
        {"head": hreflangs(en="near", de="/hreflang-no-self/near")},
    ),
    "hreflang-no-self": (
        {"head": hreflangs(de="//b.test/")},
        {"head": hreflangs(de="near", en="/hreflang-no-return/near")},
    ),
    "hreflang-conflict": (
        {"head": hreflangs(en="/hreflang-conflict", EN="//b.test/")},
        {"head": hreflangs(en="near", EN="near")},
    ),
    "mixed-content": (
        {"body": f"<img alt {SIZE} src=/i srcset='/i 1x, HTTP://b.test/i 2x'>"},
        {"body": "<a href=http://b.test/>a</a><script src=//b.test/a.js></script>"},
    ),
    "insecure-form": (
        {"body": "<form action=http://b.test/></form>"},
        {"body": "<form action=/send></form><form action=http://localhost/></form>"},
    ),
    "slow-page": ({"delay": 2.1}, {"delay": 0.1}),
    "heavy-page": ({"body": " " * (1 << 20)}, {"body": " " * 1_000_000}),
}


def found(evcrawl, *sites):
    """The pages of each rule, as paths."""
    pages = {}
    for rule, url in evcrawl.db.query("SELECT rule, url FROM findings"):
        for site in sites:
            url = url.removeprefix(site.url(""))
        pages.setdefault(rule, set()).add(url)
    return pages


def test_each_rule_finds_its_page_and_spares_the_near_miss(web, evcrawl, authority):
    changes = {
        "/twin": {"title": "A twin's title", "description": SAME, "headers": HSTS},
        "/loop": {"head": canonical("/canonical-loop")},
        **{f"/{rule}": trip for rule, (trip, _) in CASES.items()},
        **{f"/{rule}/near": near for rule, (_, near) in CASES.items()},
    }
    changes["/"] = {"body": "".join(f'<a href="{path}">a</a>' for path in changes)}
    listed = [path for path in changes if not path.startswith(("/not-in", "/noindex"))]
    routes = {
        **{path: sound(path, **change) for path, change in changes.items()},
        "/moved": redirect("/", 301),
        "/login": redirect("/", 302),
        "/gone": status(404),
        "/i": text(""),
        "/large.png": replace(text("x" * 513_000), type="image/png"),
        "/small.png": replace(text("x" * 512_000), type="image/png"),
    }
    site = web.site("site.test", routes, tls=True, default=status(404))
    listed += ["/noindex-page/near", "/noindex-conflict/near"]
    site.routes["/map.txt"] = text("\n".join(site.url(path) for path in listed))
    options = ["--cacert", authority.certificate, "--sitemap", site.url("/map.txt")]
    evcrawl.crawl(site.url(), "--check", "seo,assets", "--exclude", "//[ab]\\.test", *options)
    assert found(evcrawl, site) == {
        **{rule: {f"/{rule}"} for rule in CASES},
        "title-repeated": {"/title-repeated", "/twin"},
        "description-repeated": {"/description-repeated", "/twin"},
        "canonical-loop": {"/canonical-loop", "/loop"},
        "noindex-page": {"/noindex-page", "/noindex-conflict"},
        "broken-link": {"/hreflang-bad-target"},
    }
    query = "SELECT detail FROM findings WHERE rule = 'hreflang-bad-target' ORDER BY 1"
    assert evcrawl.db.column(query) == ["broken", "noindex", "redirect"]


# Rules whose page needs more than other markup: the test below trips each.
OF_THE_SITE = {
    "broken-link": {"/links"},
    "broken-asset": {"/links"},
    "broken-fragment": {"/links"},
    "malformed-link": {"/links"},
    "local-link": {"/links"},
    "unchecked-link": {"/links"},
    "redirect-loop": {"/loop"},
    "redirect-chain": {"/two-hops"},
    "broken-url": {"/listed-gone"},
    "broken-sitemap": {"/gone.xml"},
    "bad-sitemap-entry": {"/listed-moved"},
    "orphan-page": {"/orphan"},
    "bad-canonical": {"/canonical"},
    "title-missing": {"/untitled"},
    "duplicate-page": {"/copy"},
    "deep-page": {"/5"},
    "page-cut": {"/long"},
    "script-shell": {"/shell"},
}
OF_A_HOST = {"insecure-password", "hsts-missing", "noindex-start", "certificate-expiring"}
IN_OTHER_FILES = {"soft-404", "changed-by-script"}


def test_the_rules_on_links_find_their_page_and_spare_the_near_miss(web, evcrawl):
    faulty = ["/gone", "/1#lost", "http://", "file:///a", "/refuses", "/loop", "/two-hops"]
    fine = ["/one-hop", "/1#here", "mailto:a@b.test", "http://localhost.test/", "/copy/near"]
    script = "<div id=root></div><script src=/a.js></script>"
    routes = {
        "/links": page(*faulty, title="Links", body="<img src=/gone.png>"),
        "/links/near": page(*fine, title="Fine links", body="<img src=/a.js>"),
        "/canonical": page(title="C", head=canonical("/one-hop")),
        "/canonical/near": page(title="C", head=canonical("/1")),
        "/untitled": page(body="<svg><title>Icon</title></svg>"),
        "/a": page(title="Twin"),
        "/copy": page(title="Twin"),
        "/long": html("<title>Long</title>".ljust(5001)),
        "/long/near": html("<title>Less</title>".ljust(5000)),
        "/shell": page(title="Shell", body=script),
        "/shell/near": page(title="App", body=script + "<p>" + "word " * 100),
        "/1": page("/2", title="1", body="<p id=here>"),
    }
    routes["/"] = page(*routes, title="Home")
    routes |= {f"/{n}": page(f"/{min(n + 1, 5)}", title=str(n)) for n in range(2, 6)}
    routes |= {
        "/copy/near": page(title="Twin", body="and more"),
        "/orphan": page(title="Orphan"),
        "/a.js": text(""),
        "/refuses": status(403),
        "/loop": redirect("/loop"),
        "/two-hops": redirect("/one-hop"),
        "/one-hop": redirect("/1"),
        "/listed-moved": redirect("/1"),
    }
    site = web.site("site.test", routes, default=status(404))
    listed = ["/1", "/orphan", "/listed-gone", "/listed-moved"]
    site.routes["/map.txt"] = text("\n".join(map(site.url, listed)))
    sitemaps = ["--sitemap", site.url("/map.txt"), "--sitemap", site.url("/gone.xml")]
    evcrawl.crawl(site.url(), "--check", "assets,fragments", "--max-size", 5000, *sitemaps)
    twins = {"title-repeated": {"/a", "/copy/near"}}
    assert found(evcrawl, site) == OF_THE_SITE | twins

    rules = set(evcrawl.db.column("SELECT rule FROM checks"))
    assert rules == {*CASES, *OF_THE_SITE, *OF_A_HOST, *IN_OTHER_FILES}


def test_rules_on_a_whole_host(web, evcrawl, authority):
    login = "<input type=password>"
    off = {"Strict-Transport-Security": "max-age=0"}
    sites = [
        web.site("plain.test", {"/": sound("plain", body=login)}),
        web.site("127.0.0.1", {"/": sound("local", body=login)}),
        web.site("strict.test", {"/": sound("strict", body=login, headers=HSTS)}, tls=True),
        web.site("lax.test", {"/": sound("lax", headers=off)}, tls=True),
        web.site("hidden.test", {"/": sound("hidden", head=NOINDEX)}),
    ]
    for site in sites:
        site.default = status(404)
    plain, _, _, lax, hidden = urls = [site.url() for site in sites]
    evcrawl.crawl(*urls, "--check", "seo", "--cacert", authority.certificate)
    assert found(evcrawl) == {
        "insecure-password": {plain},
        "hsts-missing": {lax},
        "noindex-start": {hidden},
    }


def test_a_certificate_is_near_its_end_by_its_days_and_its_term(web, evcrawl, authority):
    hosts = ["13-days-left.test", "15-days-left.test", "short-lived.test"]
    urls = [web.site(host, {"/": page()}, tls=True).url() for host in hosts]
    options = ["--cacert", authority.certificate, "--check", "seo"]
    evcrawl.crawl(*urls, *options, "--db", "part.db")
    evcrawl.crawl(web.site("other.test").url(), "--db", "other.db")
    evcrawl.run("merge", "other.db", "part.db", "--db", "crawl.db")
    assert found(evcrawl)["certificate-expiring"] == {urls[0]}
    days = "SELECT round(julianday(ends_at) - julianday(seen_at)) FROM certificates ORDER BY url"
    assert evcrawl.db.column(days) == [13, 15, 2]

    outside = web.site("site.test", {"/": page(urls[0])})
    evcrawl.crawl(outside.url(), *options, "--check", "external", "--fresh")
    assert evcrawl.db.column(days) == [13]
    assert "certificate-expiring" not in found(evcrawl)


def test_without_the_check_no_rule_runs_and_each_says_so(web, evcrawl):
    evcrawl.crawl(web.site("site.test", {"/": page(title="Home")}).url())
    checks = {row.rule: row for row in evcrawl.db.rows("SELECT * FROM checks")}
    assert len(checks) >= 50
    for rule in CASES.keys() - {"title-repeated"}:
        assert checks[rule].state == "not-run" and "--check seo" in checks[rule].why
    assert evcrawl.db.query("SELECT * FROM page_details") == []


def test_the_views_hold_the_facts_and_no_secret_and_survive_a_merge(web, evcrawl):
    markup = (
        f"<html lang=fr><title>T</title>{meta('description', ' a  b ')}{meta('robots', 'follow')}"
        f"{canonical('/#x')}{hreflangs(de='/de')}"
        + json_ld('{"@type": "Recipe"}')
        + "<h1>One<br>two</h1>th<b>r</b>ee<h2>four</h2><img src=a.png width=5 height=50%>"
    )
    headers = {"Set-Cookie": "a=secret", "X-Pass": "secret", "X-Robots-Tag": "noindex", "X-A": "é"}
    site = web.site("site.test", {"/": html(markup, headers=headers)}, default=status(404))
    url = site.url()
    evcrawl.crawl(url, "--check", "seo", "--header", "X-Pass: secret", "--db", "part.db")
    evcrawl.crawl(web.site("other.test").url(), "--db", "other.db")
    evcrawl.run("merge", "other.db", "part.db", "--db", "crawl.db")

    def rows(columns, view):
        return evcrawl.db.query(f"SELECT {columns} FROM {view} WHERE url = ?", url)

    details = rows("description, h1, language, canonical, robots, words, indexable", "page_details")
    assert details == [("a b", "One two", "fr", url, "follow, noindex", 4, 0)]
    assert rows("ordinal, level, text", "headings") == [(1, 1, "One two"), (2, 2, "four")]
    assert rows("src, alt, width, height", "images") == [(url + "a.png", None, 5, "50%")]
    assert rows("hreflang, target", "hreflangs") == [("de", url + "de")]
    assert rows("type, is_valid", "structured_data") == [("Recipe", 1)]
    stored = dict(rows("name, value", "headers"))
    assert (stored["set-cookie"], stored["x-pass"], stored["x-a"]) == (None, None, "\ufffd")


def test_words_are_those_of_the_stored_text(web, evcrawl):
    pieces = ["a", "é", "w" * 15, " ", "\n\t\f", " " * 17, "&nbsp;", "<b>", "</b>", "<p>", "<br>"]
    choose = random.Random(1).choices
    routes = {
        f"/{n}": html("<meta charset=utf-8>" + "".join(choose(pieces, k=n))) for n in range(40)
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(*map(site.url, routes), "--check", "seo", "--text", "--not-trap", ".")
    texts = dict(evcrawl.db.query("SELECT url, text FROM texts"))
    sizes = evcrawl.db.query("SELECT url, words, text_bytes FROM surveyed_page")
    assert len(sizes) == 40
    for url, *size in sizes:
        words = texts.get(url, "").encode().split()
        assert size == [len(words), len(b" ".join(words))]


def test_a_page_past_the_limits_is_marked_as_cut(web, evcrawl):
    routes = {"/": page("/deep", body="<h2>a</h2>" * 100_001), "/deep": html("<h1><div>" * 5000)}
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url(), "--check", "seo")
    assert evcrawl.db.page(site.url()).reason == "truncated"
    counts = evcrawl.db.column("SELECT count(*) FROM headings GROUP BY url ORDER BY url")
    assert counts == [100_000, 8]


def stored_facts(db, url):
    def column(name, view, order="ORDER BY ordinal"):
        return db.column(f"SELECT {name} FROM {view} WHERE url = ? {order}", url)

    names = "description, viewport, robots, language, canonical NOTNULL AS has_canonical"
    names += ", nullif(title, '') AS title, og_title, og_type, og_image, og_url"
    (details,) = db.rows(f"SELECT {names} FROM page_details WHERE url = ?", url)
    (counts,) = db.rows("SELECT titles, descriptions FROM surveyed_page WHERE url = ?", url)
    texts = column("replace(text, ' ', '')", "headings")
    return {
        **vars(details),
        **vars(counts),
        "headings": list(zip(column("level", "headings"), texts)),
        "alts": column("alt", "images"),
        "sized": column("width NOTNULL AND height NOTNULL", "images"),
        "hreflangs": set(column("hreflang", "hreflangs", "")),
        "json_ld": column("json", "structured_data"),
    }


def test_the_facts_are_those_of_html5lib_on_real_pages(web, evcrawl, test_data):
    count = None if os.environ.get("EVCRAWL_TEST_FULL") else 8
    with tarfile.open(test_data / "web-pages.tar.xz", "r|xz") as tar:
        members = islice((member for member in tar if member.name.endswith(".html")), count)
        pages = {f"/{member.name}": tar.extractfile(member).read() for member in members}
    pages.pop("/web-pages/0551.html", None)  # a challenge, which is not read as a page
    routes = {path: html(body, type="text/html; charset=utf-8") for path, body in pages.items()}
    site = web.site("site.test", routes)
    seeds = evcrawl.file("seeds.txt", "\n".join(map(site.url, pages)))
    expected = {path: markup_oracle.facts_of(body) for path, body in pages.items()}
    for parser in ("auto", "gumbo"):
        options = ["--check", "seo", "--parser", parser, "--db", f"{parser}.db"]
        evcrawl.crawl("-i", seeds, "--max-depth", 0, *options, timeout=900)
        db = evcrawl.views(f"{parser}.db")
        differences = {
            (path, name): (value, facts[name])
            for path, facts in expected.items()
            for name, value in stored_facts(db, site.url(path)).items()
            if value != facts[name]
        }
        assert differences == {}
