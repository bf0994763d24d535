"""A Location is admitted like any link: scope, robots.txt and pacing apply to it."""

import itertools

import pytest

from harness import page, raw, redirect, status, text


def test_a_relative_location_and_the_base_after_it(web, evcrawl):
    site = web.site(
        "site.test",
        {
            "/": redirect("phone.html"),
            "/phone.html": page("/old/x"),
            "/old/x": redirect("../guide/", 301),
            "/guide/": page("intro"),
        },
    )
    evcrawl.crawl(site.url(""))
    assert site.pages_asked() == ["/", "/phone.html", "/old/x", "/guide/", "/guide/intro"]
    depths = [evcrawl.db.page(site.url(target)).depth for target in site.pages_asked()]
    assert depths == [0, 0, 1, 1, 2]


@pytest.mark.parametrize("code", [301, 302, 303, 307, 308])
def test_each_redirect_status(web, evcrawl, code):
    site = web.site("site.test", {"/": redirect("/new", code)})
    evcrawl.crawl(site.url())
    (link,) = evcrawl.db.links(site.url())
    assert (link.kind, link.target) == ("redirect", site.url("/new"))
    assert evcrawl.db.outcome(site.url()) == ("fetched", code)
    assert evcrawl.db.outcome(site.url("/new")) == ("fetched", 200)


@pytest.mark.parametrize(
    "location, target",
    [
        ("/a b#part", "/a%20b"),
        ("/caf\xc3\xa9?q=\xc3\xa9", "/caf%C3%A9?q=%C3%A9"),
        ("/caf\xe9", "/caf%E9"),
        ("\\back\\slash", "/back/slash"),
        ("?page=2", "/?page=2"),
    ],
)
def test_spellings_of_location(web, evcrawl, location, target):
    site = web.site("site.test", {"/": redirect(location)})
    evcrawl.crawl(site.url())
    assert site.pages_asked() == ["/", target]


def test_locations_that_lead_nowhere(web, evcrawl):
    routes = {
        "/none": status(302),
        "/file": redirect("file:///etc/hostname"),
        "/invalid": redirect("http://[/"),
        "/created": redirect("/not-a-redirect", 201),
        "/unchanged": redirect("/not-a-redirect", 304),
    }
    site = web.site("site.test", {"/": page(*routes), **routes})
    evcrawl.crawl(site.url())
    assert evcrawl.db.urls() == evcrawl.db.urls("state = 'fetched'") == site.urls("/", *routes)


def test_a_redirect_needs_only_its_headers(web, evcrawl):
    cut = raw(b"HTTP/1.1 302 Found\r\nLocation: /new\r\nContent-Length: 500\r\n\r\nMov")
    site = web.site("site.test", {"/": cut})
    evcrawl.crawl(site.url())
    assert site.pages_asked() == ["/", "/new"]
    assert evcrawl.db.outcome(site.url()) == ("fetched", 302)


def test_loops_real_and_self_made(web, evcrawl):
    site = web.site(
        "site.test",
        {
            "/": page("/self", "/x", "/dir/"),
            "/self": redirect("/self"),
            "/x": redirect("/y"),
            "/y": redirect("/x"),
            "/dir": redirect("/dir/", 301),
        },
    )
    evcrawl.crawl(site.url())
    assert sorted(site.pages_asked()) == ["/", "/dir/", "/self", "/x", "/y"]
    loops = set(evcrawl.db.column("SELECT start FROM redirect_chains WHERE is_loop"))
    assert site.urls("/self", "/x") <= loops <= site.urls("/self", "/x", "/y")


def test_an_endless_chain_stops_after_twenty(web, evcrawl):
    site = web.site("site.test", lambda request: redirect(request.target + "x"))
    site.routes["/"] = page("/x")
    evcrawl.crawl(site.url())
    assert site.pages_asked() == ["/" + "x" * length for length in range(22)]
    assert evcrawl.db.outcome(site.url("/" + "x" * 22)) == ("skipped", "redirects")


SET_COOKIE = {"Set-Cookie": "ok=1; Path=/"}


@pytest.mark.parametrize("as_seed", [True, False])
@pytest.mark.parametrize(
    "refusal", [redirect("/doc?set=1"), redirect("/doc", headers=SET_COOKIE)], ids=["via", "self"]
)
def test_set_a_cookie_then_redirect_back(web, evcrawl, refusal, as_seed):
    def doc(request):
        return page("/next") if request.headers.get("cookie") == "ok=1" else refusal

    routes = {"/": page("/doc"), "/doc": doc, "/doc?set=1": redirect("/doc", headers=SET_COOKIE)}
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url("/doc" if as_seed else "/"))
    assert evcrawl.db.outcome(site.url("/doc")) == ("fetched", 200)
    assert evcrawl.db.targets(site.url("/doc")) == [site.url("/next")]
    assert evcrawl.db.outcome(site.url("/next")) == ("fetched", 200)


def test_a_loop_that_sets_a_new_cookie_each_time_still_ends(web, evcrawl):
    serial = itertools.count()

    def loop(_request):
        return redirect("/loop", headers={"Set-Cookie": f"n={next(serial)}"})

    site = web.site("site.test", {"/": page("/loop"), "/loop": loop})
    evcrawl.crawl(site.url())
    assert site.asked().count("/loop") <= 21
    assert evcrawl.db.page(site.url("/loop")).status == 302


def test_the_seed_redirects_to_www_and_an_inner_page_leaves(web, evcrawl):
    other = web.site("other.test", {"/": page("/more")})
    www = web.site("www.site.test", {"/": page("/a", "/out"), "/out": redirect(other.url(), 301)})
    bare = web.site("site.test", {"/": redirect(www.url(), 301)})
    evcrawl.crawl(bare.url())
    assert www.asked() == ["/robots.txt", "/", "/a", "/out"]
    assert evcrawl.db.targets(www.url("/out")) == [other.url()]
    assert evcrawl.db.outcome(other.url()) == ("skipped", "scope")
    assert other.asked() == []


def test_the_scope_follows_a_seed_to_another_domain(web, evcrawl):
    new = web.site("new.test", {"/": page("/a", "/no")})
    new.routes["/robots.txt"] = text(f"User-agent: *\nDisallow: /no\nSitemap: {new.url('/map')}")
    new.routes["/map"] = text(new.url("/orphan"))
    old = web.site("old.test", {"/": redirect("/hop"), "/hop": redirect(new.url(), 301)})
    result = evcrawl.crawl(old.url())
    assert sorted(new.pages_asked()) == ["/", "/a", "/map", "/orphan"]
    assert "new.test" in result.stderr


def test_a_seed_that_lands_deep_in_another_domain_brings_in_that_prefix(web, evcrawl):
    platform = web.site("platform.test", {"/ann/": page("/ann/post", "/bob/", "/")})
    site = web.site("ann.test", {"/": redirect(platform.url("/ann/"))})
    evcrawl.crawl(site.url())
    assert platform.pages_asked() == ["/ann/", "/ann/post"]


def test_a_redirect_into_a_disallowed_path(web, evcrawl):
    closed = web.site("b.test", {"/robots.txt": text("User-agent: *\nDisallow: /")})
    site = web.site(
        "site.test",
        {
            "/robots.txt": text("User-agent: *\nDisallow: /private/"),
            "/": page("/go", "/go2"),
            "/go": redirect("/private/x"),
            "/go2": redirect(closed.url("/x")),
        },
    )
    evcrawl.crawl(site.url(), closed.url())
    assert (site.pages_asked(), closed.pages_asked()) == (["/", "/go", "/go2"], [])
    for source, target in [("/go", site.url("/private/x")), ("/go2", closed.url("/x"))]:
        assert evcrawl.db.targets(site.url(source)) == [target]
        assert evcrawl.db.outcome(target) == ("skipped", "robots")


@pytest.mark.parametrize("gate", ["/set?back={}", "/set"])
def test_every_page_behind_one_cookie_gate_is_reached(web, evcrawl, gate):
    def gated(request):
        if request.path == "/set":
            back = request.query.removeprefix("back=") or "/"
            return redirect(back, headers={"Set-Cookie": "ok=1; Path=/"})
        return page() if "cookie" in request.headers else redirect(gate.format(request.path))

    targets = ["/a", "/b", "/c"]
    site = web.site("site.test", {"/": page(*targets)}, default=gated)
    evcrawl.crawl(site.url())
    assert [evcrawl.db.page(site.url(target)).status for target in targets] == [200, 200, 200]


@pytest.mark.parametrize("profile", ["/jo.doe", "/users/jo.doe", "/profile.php?id=5"])
def test_a_seed_that_lands_on_a_profile_does_not_bring_in_the_platform(web, evcrawl, profile):
    platform = web.site("platform.test", {profile: page("/news", "/users/other")})
    site = web.site("site.test", {"/": redirect(platform.url(profile))})
    evcrawl.crawl(site.url())
    assert platform.pages_asked() == [profile]


def test_a_seeds_redirect_does_not_use_up_a_budget_of_one_page(web, evcrawl):
    site = web.site("site.test", {"/": redirect("/en/"), "/en/": page("/more")})
    evcrawl.crawl(site.url(), "--max-pages-per-host", 1)
    assert site.pages_asked() == ["/", "/en/"]


SESSION = "0123456789abcdef0123456789abcdef"


@pytest.mark.parametrize(
    "form", ["{path};jsessionid={id}", "{path}?PHPSESSID={id}", "/(S({id})){path}"]
)
@pytest.mark.parametrize("way", ["at once", "by a gate", "with an idle cookie"])
def test_a_redirect_that_only_adds_a_session_id(web, evcrawl, form, way):
    def route(request):
        if SESSION in request.target:
            return page("/next", title="Inside")
        if request.path == "/gate":
            return redirect(form.format(path=request.query, id=SESSION))
        if way == "by a gate":
            return redirect(f"/gate?{request.path}")
        cookie = {"Set-Cookie": "seen=1"} if way == "with an idle cookie" else {}
        return redirect(form.format(path=request.path, id=SESSION), headers=cookie)

    site = web.site("site.test", route)
    evcrawl.crawl(site.url("/doc"))
    for path in ("/doc", "/next"):
        found = evcrawl.db.page(site.url(path))
        assert (found.status, found.title) == (200, "Inside")
    assert not any(SESSION in url for url in evcrawl.db.urls())
    evcrawl.run("recrawl", "--all")
    assert evcrawl.db.page(site.url("/doc")).status == 200
    assert evcrawl.db.query("SELECT url, change FROM changes") == []


def test_a_session_id_that_never_satisfies_is_a_loop(web, evcrawl):
    ids = itertools.count()
    routes = {"/": page("/doc")}
    site = web.site("site.test", routes, default=lambda _: redirect(f"/doc;jsessionid={next(ids)}"))
    evcrawl.crawl(site.url())
    assert site.pages_asked() == ["/", "/doc", "/doc;jsessionid=0"]
    assert evcrawl.db.column("SELECT is_loop FROM redirect_chains") == [1]


def test_a_session_id_that_robots_txt_forbids_is_not_sent(web, evcrawl):
    routes = {
        "/robots.txt": text("User-agent: *\nDisallow: /*jsessionid"),
        "/": page("/doc"),
        "/doc": redirect("/doc;jsessionid=1"),
    }
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url())
    assert site.pages_asked() == ["/", "/doc"]
    assert evcrawl.db.urls("reason = 'robots'") == site.urls("/doc")
