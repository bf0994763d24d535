"""Which nodes and edges the graph has."""

import csv
import io
import random
from collections import Counter
from urllib.parse import urlsplit

import pytest

from harness import html, page, redirect, status


def edges(evcrawl, *options):
    header, *rows = csv.reader(io.StringIO(evcrawl.run("export", *options).stdout))
    assert header == ["source", "target", "weight"]
    return [(source, target, int(weight)) for source, target, weight in rows]


def nodes(evcrawl, *options):
    evcrawl.run("export", "-o", "/dev/null", "--node-file", "nodes.csv", *options)
    with open(evcrawl.folder / "nodes.csv", newline="") as file:
        return list(csv.DictReader(file))


def paths(site, found):
    origin = site.url("")
    return [(s.removeprefix(origin), t.removeprefix(origin), weight) for s, t, weight in found]


def test_an_edge_is_a_followed_link_between_pages_that_answered(web, evcrawl):
    start = """<link rel=canonical href=/canonical><link rel=alternate hreflang=fr href=/fr>
        <a href=/b>1</a><a href=/b#part>2</a><a href=/moved>3</a><a href=/>itself</a>
        <a href=/back>itself, by a redirect</a><a href=/missing>404</a><a href=/loop>loop</a>
        <a href=/shy rel=nofollow>shy</a><nav><a href=/menu>menu</a></nav>
        <iframe src=/framed></iframe><img src=/picture>"""
    routes = {
        "/": html(start),
        "/b": page("/shy", head='<meta http-equiv=refresh content="5; url=/menu">'),
        "/moved": redirect("/moved-again"),
        "/moved-again": redirect("/b"),
        "/back": redirect("/"),
        "/missing": status(404),
        "/loop": redirect("/round"),
        "/round": redirect("/loop"),
    }
    site = web.site(routes=routes)
    evcrawl.crawl(site.url())

    to_b, framed, menu = ("/", "/b", 3), ("/", "/framed", 1), ("/", "/menu", 1)
    from_b = [("/b", "/menu", 1), ("/b", "/shy", 1)]
    assert paths(site, edges(evcrawl)) == [to_b, framed, menu, *from_b]
    assert paths(site, edges(evcrawl, "--region", "content")) == [to_b, framed, *from_b]
    with_nofollow = [to_b, framed, menu, ("/", "/shy", 1), *from_b]
    assert paths(site, edges(evcrawl, "--with-nofollow")) == with_nofollow
    dead_ends = [("/", "/loop", 1), menu, ("/", "/missing", 1)]
    assert paths(site, edges(evcrawl, "--nodes", "all")) == [to_b, framed, *dead_ends, *from_b]


def test_hosts_and_domains(web, evcrawl):
    far = "http://far.example.org/"
    blog = web.site("blog.one.test", {"/": page(far)})
    two = web.site("two.test", {"/": page(blog.url("/unfetched"), "/")})
    one = web.site("www.one.test", {"/": page(blog.url(), two.url(), two.url(), "/inner")})
    evcrawl.crawl(one.url(), two.url(), blog.url(), "--exclude", "unfetched")

    among_fetched = [
        ("two.test", "blog.one.test", 1),
        ("www.one.test", "blog.one.test", 1),
        ("www.one.test", "two.test", 2),
    ]
    assert edges(evcrawl, "--level", "host", "--nodes", "fetched") == among_fetched
    outwards = ("blog.one.test", "far.example.org", 1)
    assert edges(evcrawl, "--level", "host") == [outwards, *among_fetched]
    assert edges(evcrawl, "--level", "domain") == [
        ("one.test", "example.org", 1),
        ("one.test", "two.test", 2),
        ("two.test", "one.test", 1),
    ]
    pages = [(node["label"], node["pages"]) for node in nodes(evcrawl, "--level", "domain")]
    assert pages == [("example.org", "0"), ("one.test", "3"), ("two.test", "1")]


def test_probed_urls_and_sitemaps_are_not_fetched_nodes(web, evcrawl):
    outside = web.site("outside.test")
    site = web.site(routes={"/": page(outside.url())})
    site.routes["/map.xml"] = html(
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
        f'<url><loc>{site.url("/listed")}</loc></url></urlset>',
        type="application/xml",
    )
    evcrawl.crawl(site.url(), "--check", "external", "--sitemap", site.url("/map.xml"))

    assert evcrawl.db.page(outside.url()).status == 200
    fetched = [site.url(), site.url("/listed")]
    assert [node["label"] for node in nodes(evcrawl)] == fetched
    assert [node["label"] for node in nodes(evcrawl, "--nodes", "all")] == [outside.url(), *fetched]


class Tangle:
    """A random web of pages, errors, redirects and links of every sort, and its graph worked out
    from that plan alone."""

    HOSTS = ["a.one.test", "b.one.test", "two.test", "three.test"]

    def __init__(self, web, seed):
        chance = random.Random(seed)
        sites = [web.site(host) for host in self.HOSTS]
        places = {site.url(f"/{n}"): (site, f"/{n}") for site in sites for n in range(25)}
        self.urls = list(places)
        targets = self.urls + [f"http://far{n % 2}.example.org/{n}" for n in range(6)]
        self.links, self.redirects = {}, {}
        for url, (site, path) in places.items():
            sort = chance.random()
            if sort < 0.4:
                self.redirects[url] = chance.choice(targets)
                site.routes[path] = redirect(self.redirects[url])
            elif sort < 0.5:
                site.routes[path] = status(404)
            else:
                self.links[url] = [
                    (chance.choice(targets), chance.random() < 0.2, chance.random() < 0.3)
                    for _ in range(chance.choice([0, 3, 10, 200]))
                ]
                site.routes[path] = page(body="".join(map(self.markup, self.links[url])))
        # At least one loop, with a tail that leads into it.
        ring = list(self.redirects)[:4]
        for url, following in zip(ring, [*ring[1:], ring[1]]):
            site, path = places[url]
            self.redirects[url], site.routes[path] = following, redirect(following)

    @staticmethod
    def markup(link):
        target, nofollow, in_menu = link
        anchor = f'<a href="{target}" rel="{"nofollow" if nofollow else ""}">x</a>'
        return f"<nav>{anchor}</nav>" if in_menu else anchor

    def end_of(self, url):
        way = [url]
        while way[-1] in self.redirects:
            if self.redirects[way[-1]] in way:
                return url
            way.append(self.redirects[way[-1]])
        return way[-1]

    def graph(self, level, every_node, content_only, with_nofollow):
        def name(url):
            host = urlsplit(url).hostname
            return {"page": url, "host": host, "domain": ".".join(host.split(".")[-2:])}[level]

        pairs = [
            (name(source), name(self.end_of(target)))
            for source, links in self.links.items()
            for target, nofollow, in_menu in links
            if (with_nofollow or not nofollow) and not (content_only and in_menu)
        ]
        names = {name(url) for url in self.links} | {t for _, t in pairs if every_node}
        weights = Counter((s, t) for s, t in pairs if s != t and t in names)
        return sorted(names), sorted((s, t, weight) for (s, t), weight in weights.items())


@pytest.mark.parametrize("seed", [1, 2])
def test_random_webs_give_the_graph_of_their_plan(web, evcrawl, seed):
    tangle = Tangle(web, seed)
    evcrawl.crawl(*tangle.urls)
    for level in ("page", "host", "domain"):
        for choice in [(False, False, False), (True, False, True), (True, True, False)]:
            every_node, content_only, with_nofollow = choice
            options = ["--level", level, "--nodes", "all" if every_node else "fetched"]
            options += ["--region=content"] * content_only + ["--with-nofollow"] * with_nofollow
            names, weighted = tangle.graph(level, *choice)
            assert edges(evcrawl, *options) == weighted, options
            assert [node["label"] for node in nodes(evcrawl, *options)] == names, options


def test_the_order_of_the_crawl_does_not_show(web, evcrawl):
    tangle = Tangle(web, 3)
    evcrawl.crawl(*tangle.urls, "--db", "first.db")
    evcrawl.crawl(*reversed(tangle.urls), "--db", "second.db", "--strategy", "dfs")
    ids = [
        evcrawl.views(db).query("SELECT id, url FROM pages ORDER BY id")
        for db in ("first.db", "second.db")
    ]
    assert ids[0] != ids[1]

    for options in [
        "--format csv --nodes all",
        "--format gexf --nodes all",
        "--format graphml --level domain",
        "--format commoncrawl --node-file /dev/null",
        "--format sitemap",
        "--table links",
        "--table host_links",
    ]:
        first, second = (
            evcrawl.run("export", "--db", db, *options.split()).output
            for db in ("first.db", "second.db")
        )
        assert first == second and first.count(b"\n") > 5, options


def test_a_real_site_gives_what_sql_finds_in_the_views(nginx, evcrawl):
    evcrawl.crawl(nginx("/usr/share/doc/sqlite3").url(), "--host-connections", 8)
    expected = evcrawl.db.query(
        """WITH live AS MATERIALIZED (SELECT url FROM pages WHERE status = 200)
        SELECT source, target, count(*) FROM links
        WHERE kind = 'a' AND NOT nofollow AND source != target AND target IN live
        GROUP BY 1, 2 ORDER BY 1, 2"""
    )
    assert len(expected) > 15_000
    assert edges(evcrawl) == expected
