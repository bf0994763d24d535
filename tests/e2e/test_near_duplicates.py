"""Clusters of pages that say nearly the same."""

from search_sites import crawl_site, filler, hits

from harness import page

TEMPLATE = f"<div>{filler('menu', 2000)}</div> {{}} <div>{filler('footer', 2000)}</div>"


def clusters(evcrawl):
    return [cluster["urls"] for cluster in hits(evcrawl, "--near-duplicates")]


def versions(name, count):
    return {f"/{name}-{filler(i, 1)}": f"{filler(name, 2000)} {filler(i, 1)}" for i in range(count)}


def test_a_shared_template_neither_makes_nor_hides_a_cluster(web, evcrawl):
    short = {f"/{filler(i, 1)}": filler(("own", i), 20) for i in range(20)}
    pair, triple = versions("pair", 2), versions("triple", 3)
    pages = {path: TEMPLATE.format(own) for path, own in {**short, **pair, **triple}.items()}
    site = crawl_site(web, evcrawl, pages)
    assert clusters(evcrawl) == [sorted(site.urls(*triple)), sorted(site.urls(*pair))]
    assert evcrawl.run("search", "--near-duplicates").stdout.startswith("3 pages:\n")


def test_an_article_is_recognised_inside_another_sites_template(web, evcrawl):
    def routes(host):
        owns = {f"/{filler(i, 1)}": filler((host, i), 50) for i in range(6)}
        owns["/story"] = filler("story", 300)
        menu = filler(host, 1000)
        return {
            "/": page(*owns),
            **{path: page(body=f"{menu} {own}") for path, own in owns.items()},
        }

    sites = [web.site(host, routes(host)) for host in ("one.test", "two.test")]
    evcrawl.crawl(*(site.url() for site in sites), "--text")
    assert [site.url("/story") for site in sites] in clusters(evcrawl)


def test_a_text_that_most_pages_have_is_not_lost_as_boilerplate(web, evcrawl):
    many = versions("many", 10)
    site = crawl_site(web, evcrawl, {**many, "/other": filler("other", 2000)})
    assert clusters(evcrawl) == [sorted(site.urls(*many))]


def test_exact_copies_noindex_and_empty_pages_make_no_cluster(web, evcrawl):
    text = filler("text", 100)
    pages = {
        "/a": text,
        "/copy": text,
        "/hidden": page(head='<meta name="robots" content="noindex">', body=text),
        "/empty": "<img src=1>",
        "/void": "<img src=2>",
    }
    crawl_site(web, evcrawl, pages)
    assert clusters(evcrawl) == []


def test_without_text_it_says_what_is_needed(web, evcrawl):
    crawl_site(web, evcrawl, versions("pair", 2), text=False)
    assert "crawl with --text" in evcrawl.run("search", "--near-duplicates", status=1).stderr


def test_texts_too_short_to_compare_are_no_failure(web, evcrawl):
    crawl_site(web, evcrawl, {"/a": "one", "/b": "two"})
    assert clusters(evcrawl) == []
