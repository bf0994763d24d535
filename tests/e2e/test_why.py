"""How `why` finds a URL, and what it says of its way there and onward."""

from harness import page, redirect, status, text


def ways(evcrawl, url):
    return [step["via"] for step in evcrawl.run("why", url, "--json").json()["steps"]]


def test_only_a_listed_page_is_said_to_come_from_a_list(web, evcrawl):
    site = web.site("site.test", {"/": page("/dropped")})
    evcrawl.crawl(site.url(), "--known-urls", evcrawl.file("known", site.url("/listed")))
    site.routes["/"] = page()
    evcrawl.run("recrawl", "--all")
    assert ways(evcrawl, site.url("/listed")) == ["list"]
    assert ways(evcrawl, site.url("/dropped"))[-1] == "formerly"


def test_why_and_the_page_view_say_the_same_of_a_url_however_it_is_typed(web, evcrawl, serve):
    routes = {
        "/": page("/a b", "/team/about", "/about", "/old", "/loop"),
        "/old": redirect("/older", 301),
        "/older": redirect("/gone", 301),
        "/gone": status(404),
        "/loop": redirect("/loop2"),
        "/loop2": redirect("/loop"),
        "/map.txt": text(f"http://site.test:{web.port}/about"),
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url(), "--sitemap", site.url("/map.txt"))
    served = serve()

    def explain(typed):
        why = evcrawl.run("why", typed, "--json").json()
        view = served.get("/api/page", url=typed).json()
        assert {key: view[key] for key in why} == why
        return why

    forms = {
        "/about": "/about",
        "/": "/",
        " /a b#top ": "/a%20b",
        "/about?utm_source=mail": "/about",
        f"SITE.test:{web.port}/team/../about": "/about",
        site.url("/map.txt"): "/map.txt",
        "/map.txt": "/map.txt",
    }
    for typed, path in forms.items():
        assert explain(typed)["url"] == site.url(path), typed

    end = explain("/old")["ends_at"]
    assert (end["url"], end["status"], end["hops"]) == (site.url("/gone"), 404, 2)
    assert f"ends at {site.url('/gone')}: fetched, status 404" in evcrawl.run("why", "/old").stdout
    assert explain("/loop")["ends_at"]["is_loop"]
    assert "never end" in evcrawl.run("why", "/loop").stdout
    assert explain("/about")["ends_at"] is None
    assert "/out is not known" in evcrawl.run("why", "/out", status=1).stderr


def test_a_path_that_two_hosts_have_is_not_guessed_at(web, evcrawl):
    a = web.site("a.test", {"/": page("/both", "/own", "http://outside.test/own")})
    b = web.site("b.test", {"/": page("/both")})
    evcrawl.crawl(a.url(), b.url())
    assert evcrawl.run("why", "/own", "--json").json()["url"] == a.url("/own")
    refusal = evcrawl.run("why", "/both", status=2).stderr
    assert a.url("/both") in refusal and b.url("/both") in refusal
