"""`why` for a URL that no path from a seed reaches."""

from harness import page


def ways(evcrawl, url):
    return [step["via"] for step in evcrawl.run("why", url, "--json").json()["steps"]]


def test_only_a_listed_page_is_said_to_come_from_a_list(web, evcrawl):
    site = web.site("site.test", {"/": page("/dropped")})
    evcrawl.crawl(site.url(), "--known-urls", evcrawl.file("known", site.url("/listed")))
    site.routes["/"] = page()
    evcrawl.run("recrawl", "--all")
    assert ways(evcrawl, site.url("/listed")) == ["list"]
    assert ways(evcrawl, site.url("/dropped"))[-1] == "formerly"
