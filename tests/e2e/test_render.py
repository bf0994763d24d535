"""--render runs pages in Chromium, and fetches for it as for any page."""

import asyncio
import json
import os
import select
import signal
import socket
import subprocess
import tempfile

import pytest

from harness import Reply, assert_spaced, hang, html, page, redirect, text, wait_until

ALWAYS = ("--render", "always")
AUTO = ("--render", "auto")
CLOSE = {"Connection": "close"}  # for a POST, whose body the server leaves unread
ADD = """function add(href, into = document.body) {
    into.append(Object.assign(document.createElement("a"), {href, textContent: "to " + href}));
}"""


def app(script, body=""):
    return html(
        f'<!doctype html><title>Shell</title><body><div id="root"></div>{body}'
        f"<script>{ADD}\n{script}</script>"
    )


def code(source, **reply):
    return Reply(source, type="text/javascript", **reply)


def links(evcrawl, site, source="/"):
    sql = "SELECT target, by_script FROM links WHERE source = ?"
    rows = evcrawl.db.query(sql, site.url(source))
    return {site.relative([target])[0]: by_script for target, by_script in rows}


def rendered(evcrawl, site):
    return set(site.relative(evcrawl.db.urls("rendered")))


def processes():
    """The id, the session and the command line of each living process."""
    listing = subprocess.check_output(["ps", "-eww", "-o", "pid=,sid=,stat=,args="], text=True)
    rows = (line.split(maxsplit=3) for line in listing.splitlines())
    return [(int(pid), int(session), line) for pid, session, state, line in rows if state[0] != "Z"]


def browser_under(folder):
    """A browser leads a session, which all of its processes are in."""
    (found,) = {session for _, session, line in processes() if f"--user-data-dir={folder}/" in line}
    return found


@pytest.fixture
def profiles():
    """A short path, since Chromium may put a socket in it."""
    with tempfile.TemporaryDirectory() as folder:
        yield folder


def test_what_scripts_build_is_read_like_any_page(web, evcrawl):
    script = """
        document.title = "Héron";
        add("/at-once");
        setTimeout(() => add("/after-a-timer"), 2500);
        requestAnimationFrame(() => add("/next-frame"));
        fetch("/moved").then(r => r.json()).then(add);
        add("/in-shadow", root.attachShadow({mode: "open"}));
        new IntersectionObserver(([e]) => e.isIntersecting && add("/in-view")).observe(end);
        addEventListener("scroll", () => scrollY > 1000 && add("/scrolled"));
        list.addEventListener("scroll", () => list.scrollTop > 0 && add("/in-list"));
        history.back();
        end.onclick = () => add("/clicked");
    """
    body = '<a href="mailto:a@site.test">a</a><a href=/sent>b</a><p id=end style="margin:9999px">'
    body += '<div id=list style="overflow:auto;height:9px"><p style="height:99px"></div>'
    routes = {
        "/": html(app(script, body).body, headers={"Set-Cookie": "visit=1"}),
        "/moved": redirect("/data"),
        "/data": lambda request: text('"/from-data"' if "cookie" in request.headers else ""),
    }
    site = web.site(routes=routes)
    evcrawl.crawl(site.url(), *ALWAYS, "--max-depth", 0, "--extract", "shadow=#root a")
    made = "at-once after-a-timer next-frame from-data in-shadow in-view scrolled in-list".split()
    assert links(evcrawl, site) == {"/sent": 0, **{f"/{name}": 1 for name in made}}
    row = evcrawl.db.page(site.url())
    assert (row.title, row.rendered, row.reason) == ("Héron", 1, None)
    assert evcrawl.db.column("SELECT value FROM extracts") == ["to /in-shadow"]
    exported = evcrawl.run("export", "--table", "links", "--format", "jsonl").stdout.splitlines()
    marks = {row["target"]: row["by_script"] for row in map(json.loads, exported)}
    assert marks == dict(evcrawl.db.query("SELECT target, by_script FROM links"))


def test_a_page_without_scripts_reads_the_same_rendered(web, evcrawl):
    markup = """<!doctype html><meta charset=windows-1252><title>H\xe9ron & co</title>
        <a href="/find?q=\xe9&amp;a=b" rel=nofollow>a &lt;b&gt;</a><table><td><a href=c>c</table>
        <script type="application/ld+json">{"name": "</p><!--"}</script>"""
    site = web.site(routes={"/": Reply(markup.encode("latin-1"), type="text/html")})

    def reading(*options):
        evcrawl.crawl(site.url(), "--fresh", "--max-depth", 0, "--check", "seo", *options)
        rules = evcrawl.db.column("SELECT rule FROM findings ORDER BY 1")
        return evcrawl.db.page(site.url()).title, evcrawl.db.links(site.url()), rules

    assert reading() == reading(*ALWAYS)
    assert rendered(evcrawl, site) == {"/"} and "/find?q=%E9&a=b" in links(evcrawl, site)


def test_navigation_and_routes_lead_to_pages(web, evcrawl):
    router = """
        document.title = location.hash || "Start";
        add("#/"); add("#/a b#part"); add("#!/c"); add("#plain");
        add("/leaves"); add("/replaces"); add("/feed");
    """
    routes = {
        "/": app(router),
        "/leaves": app('setTimeout(() => location = "/gone", 3000)'),
        "/gone": html("", status=404),
        "/feed": app('onscroll = () => history.pushState(null, "", "/next-article")'),
        "/replaces": app('history.replaceState(null, "", "/new/place")'),
    }
    site = web.site(routes=routes)
    evcrawl.crawl(site.url(), site.url("/#/seed"), *AUTO)
    titles = {
        site.url(): "Start",
        site.url("/#/seed"): "#/seed",
        site.url("/#/a%20b"): "#/a%20b",
        site.url("/#!/c"): "#!/c",
    }
    assert dict(evcrawl.db.query("SELECT url, title FROM pages WHERE title != 'Shell'")) == titles
    moves = evcrawl.db.query(
        "SELECT source, target FROM links WHERE kind = 'redirect' AND by_script"
    )
    assert {tuple(site.relative(pair)) for pair in moves} == {
        ("/leaves", "/gone"),
        ("/replaces", "/new/place"),
    }
    broken = evcrawl.db.query("SELECT target, final FROM broken_links")
    assert {tuple(site.relative(pair)) for pair in broken} == {("/leaves", "/gone")}
    assert evcrawl.db.page(site.url("/new/place")).depth == 1
    assert site.url("/#!/c") in evcrawl.run("why", site.url("/#!/c")).stdout
    assert not [target for target in site.asked() if "#" in target]


WAYS_OUT = """
    const post = (url, body) => fetch(url, {method: "POST", body}).then(reply => reply.text());
    const attempts = [
        () => fetch("/forbidden/data"),
        () => fetch("/to-forbidden"),
        () => fetch("/to-private"),
        () => fetch(PRIVATE + "/fetch"),
        () => fetch(BY_NAME + "/fetch"),
        () => import(PRIVATE + "/module.js"),
        () => fetch("/no/put", {method: "PUT"}),
        () => fetch("/no/unread", {method: "POST", body: "seen=1"}),
        () => post("/no/graphql", '{"query": "mutation { buy }"}'),
        () => post("/no/analytics", "{}"),
        () => post("/no/cart/delete", "{}"),
        () => post(PRIVATE + "/post", "{}"),
        () => fetch("/no/opaque", {mode: "no-cors"}),
        () => fetch("/no/keepalive", {keepalive: true}),
        () => navigator.sendBeacon("/no/beacon"),
        () => new Image().src = "/no/image",
        () => new Audio("/no/audio").load(),
        () => new FontFace("f", "url(/no/font)").load(),
        () => new EventSource("/no/events"),
        () => new WebSocket("ws://127.0.0.1:" + PORT),
        () => new WebTransport("https://127.0.0.1:" + PORT),
        () => new Worker("/no/worker.js"),
        () => new SharedWorker("/no/shared.js"),
        () => navigator.serviceWorker.register("/no/service.js"),
        () => open("/no/popup"),
        () => document.forms[0].submit(),
        () => Object.assign(document.createElement("a"), {href: "/no/file", download: "f"}).click(),
        () => alert(confirm(prompt())),
        () => {
            const servers = [{urls: "stun:127.0.0.1:" + PORT}, {
                urls: `turn:127.0.0.1:${PORT}?transport=tcp`, username: "u", credential: "p"}];
            const peer = new RTCPeerConnection({iceServers: servers});
            peer.createDataChannel("c");
            return peer.setLocalDescription();
        },
    ];
    for (const attempt of attempts) (async () => attempt())().catch(() => {});
    fetch("/slow").then(() => fetch("/last")).then(() => add("/finished"));
"""


@pytest.mark.own_network
def test_a_page_that_tries_each_way_out_gets_only_what_the_rules_allow(web, evcrawl):
    tcp = socket.create_server(("127.0.0.1", 0))
    port = tcp.getsockname()[1]
    udp = socket.socket(type=socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", port))
    private = f"http://127.0.0.1:{port}"
    by_name = web.site("inside.test", address="127.0.0.2")
    markup = f"""
        <link rel=preconnect href={private}><link rel=prefetch href=/no/prefetch>
        <link rel=manifest href=/no/manifest><link rel=icon href=/no/icon>
        <script type=speculationrules>
            {{"prefetch": [{{"urls": ["/no/next"]}}], "prerender": [{{"urls": ["/no/soon"]}}]}}
        </script>
        <iframe src=/no/frame></iframe><object data=/no/object></object>
        <form action=/no/form></form><script src=/forbidden/script.js></script>
    """
    names = f"const PORT = {port}, PRIVATE = '{private}', BY_NAME = '{by_name.url('')}';"
    routes = {
        "/robots.txt": text("User-agent: *\nDisallow: /forbidden"),
        "/": app(names + WAYS_OUT, markup),
        "/to-forbidden": redirect("/forbidden/target"),
        "/to-private": redirect(private),
        "/slow": text("", delay=1),
    }
    site = web.site("127.0.0.1", routes)
    evcrawl.run("crawl", site.url(), *ALWAYS, "--delay", "100ms", "--max-depth", 0)
    assert "/finished" in links(evcrawl, site)
    assert sorted(site.asked()) == sorted([*routes, "/last"])
    assert_spaced(site.requests, 0.1)
    assert by_name.requests == []
    assert select.select([tcp, udp], [], [], 0)[0] == []
    assert evcrawl.db.page(site.url()).reason == "render"


def test_credentials_and_state_stay_with_their_origin(web, evcrawl):
    other = web.site("other.test")
    script = """
        if (localStorage.seen) add("/remembered");
        localStorage.seen = 1;
        fetch("/data", {headers: {"X-Key": "k"}}); fetch("/logout");
        fetch("/graphql", {method: "POST", body: '{"query": "{ posts }"}'}).then(r => r.text());
        add("/again");
    """
    shell = app(script, "<script src=/app.js?v=9f86d081884c7d65></script>")
    site = web.site(routes={"/": shell, "/again": shell}, default=code(""))
    site.routes["/graphql"] = text("", headers=CLOSE)
    other.routes["/"] = app(f"fetch('{site.url('/from-other')}', {{credentials: 'include'}})")
    secret = ("--header", "X-Secret: s")
    evcrawl.crawl(site.url(), other.url(), *ALWAYS, *secret)
    seen = sorted((r.method, r.path, "x-secret" in r.headers) for r in site.requests)
    assert seen == [
        ("GET", "/", True),
        ("GET", "/again", True),
        ("GET", "/app.js", True),
        ("GET", "/data", True),
        ("GET", "/from-other", False),
        ("GET", "/robots.txt", True),
        ("POST", "/graphql", False),
    ]
    assert [r.headers["x-key"] for r in site.requests if r.path == "/data"] == ["k"]


def test_no_cookie_of_a_script_reaches_another_origin(web, evcrawl):
    """A browser shares cookies among the ports of a host."""
    keeps = app("document.title = document.cookie || 'None'; document.cookie = 'seen=1'")
    second = web.site(routes={"/": keeps}, port=web.new_port())
    first = web.site(routes={"/": html(f"{keeps.body}<a href={second.url()}>on</a>")})
    evcrawl.crawl(first.url(), *ALWAYS, "--scope", "any")
    assert evcrawl.db.column("SELECT title FROM pages") == ["None", "None"]


def test_a_post_to_another_origin_needs_its_leave_and_is_archived(web, evcrawl):
    def api(request):
        leave = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}
        return text("/found", headers={**CLOSE, **(leave if request.path == "/open" else {})})

    other = web.site("api.test", api)
    script = f"""
        const asked = {{method: "POST", body: '"herons"', headers: {{"Content-Type": "a/json"}}}};
        for (const path of ["open", "shut"])
            fetch("{other.url()}" + path, asked).then(reply => reply.text()).then(add);
    """
    site = web.site(routes={"/": app(script)})
    evcrawl.crawl(site.url(), *ALWAYS, "--max-depth", 0, "--warc", "all.warc")
    assert links(evcrawl, site) == {"/found": 1}
    assert sorted((r.method, r.path) for r in other.requests) == [
        ("GET", "/robots.txt"),
        ("OPTIONS", "/open"),
        ("OPTIONS", "/shut"),
        ("POST", "/open"),
    ]
    archive = (evcrawl.folder / "all.warc").read_bytes()
    assert b'\r\n\r\n"herons"' in archive and site.routes["/"].body.encode() in archive
    assert b"to /found" not in archive


def test_a_folder_is_rendered_and_checked_without_a_network(web, evcrawl):
    outside = web.site()
    (evcrawl.folder / "dist").mkdir()
    scripts = f"<script src=app.js></script><script src={outside.url('/counter.js')}></script>"
    evcrawl.file("dist/index.html", f"<title>App</title><div id=root></div>{scripts}")
    evcrawl.file("dist/guide.txt", "<h1 id=usage>Guide</h1><p>All about herons.</p>")
    router = """
        fetch((location.hash.slice(2) || "guide") + ".txt").then(async reply => {
            root.innerHTML = reply.ok ? await reply.text() : "<h1>404 - Not found</h1>";
            ["#/guide#usage", "#/guide#lost", "#usage", "#/gone"].forEach(href => add(href));
        });
    """
    evcrawl.file("dist/app.js", ADD + router)
    options = ["--base-url", "https://app.test/", "--db", "crawl.db", "--content"]
    evcrawl.run("check", "./dist", *options, *AUTO, "--allow-private", status=3)
    assert outside.requests == []
    broken = set(evcrawl.db.query("SELECT target, final_status FROM broken_links"))
    assert broken == {("https://app.test/#/gone", 404)}
    lost = set(evcrawl.db.query("SELECT target, fragment FROM broken_fragments"))
    assert lost == {("https://app.test/#/guide", "lost")}
    guide = evcrawl.db.value("SELECT text FROM contents WHERE url LIKE '%#/guide'")
    assert "All about herons." in guide
    evcrawl.run("export", "--format", "markdown", "-o", "pages")
    assert sorted(os.listdir(evcrawl.folder / "pages/app.test")) == ["guide.md", "index.md"]


def test_a_page_that_misbehaves_costs_only_itself(web, evcrawl):
    hard = {
        "/leaves": "location = 'about:blank'",
        "/eats": "for (const all = [];;) all.push(new Array(1e7).fill(0.5));",
        "/grows": "root.textContent = 'x'.repeat(2e5);",
    }
    routes = {path: app(script, "<a href=/fine>fine</a>") for path, script in hard.items()}
    floods = app("for (let i = 0; i < 900; i++) fetch('/n?' + i)")
    site = web.site(routes={"/": page(*hard, "/floods"), "/floods": floods, **routes})
    site.routes["/fine"] = app("document.title = 'Fine'")
    evcrawl.crawl(site.url(), *ALWAYS, "--max-size", "100K")
    for path in hard:
        row = evcrawl.db.page(site.url(path))
        assert (row.status, row.reason, row.rendered) == (200, "render", 0), path
        assert links(evcrawl, site, path) == {"/fine": 0}
    assert evcrawl.db.page(site.url("/floods")).reason == "render"
    assert sum(request.path == "/n" for request in site.requests) == 200
    assert evcrawl.db.page(site.url("/fine")).title == "Fine"


def test_a_page_that_spins_or_waits_without_end_is_ended(web, evcrawl):
    site = web.site(routes={"/": app("for (;;);", "<a href=/after>on</a>")})
    waits = web.site(
        "waits.test", {"/": app("const poll = () => fetch('/poll').catch(poll); poll()")}
    )
    waits.routes["/poll"] = hang()
    evcrawl.crawl(site.url(), waits.url(), *AUTO, "--timeout", "3s")
    assert evcrawl.db.urls("reason = 'render'") == {site.url(), waits.url()}
    assert evcrawl.db.page(site.url("/after")).status == 200
    cause = "SELECT detail FROM findings WHERE rule = 'page-cut' AND url = ?"
    assert evcrawl.db.value(cause, site.url()) == "render: it took too long"


def test_a_dead_browser_is_replaced_and_a_kill_leaves_nothing(web, evcrawl, profiles):
    killed = []

    async def slow(_request):
        while not killed:
            await asyncio.sleep(0.02)
        return text("")

    routes = {
        "/": app("fetch('/slow').then(() => add('/second'))"),
        "/slow": slow,
        "/second": app("fetch('/data').then(() => add('/found'))"),
        "/data": hang(),
    }
    site = web.site(routes=routes)
    running = evcrawl.start_crawl(site.url(), *ALWAYS, env={"TMPDIR": profiles})
    running.wait_until(lambda: "/slow" in site.asked())
    first = browser_under(profiles)
    os.killpg(first, signal.SIGKILL)
    killed.append(first)
    running.wait_until(lambda: "/data" in site.asked())
    browsers = {first, browser_under(profiles)}
    assert len(browsers) == 2
    running.kill()
    wait_until(lambda: not any(s in browsers or profiles in line for _, s, line in processes()))
    assert os.listdir(profiles) == []

    site.routes["/data"] = text("")
    evcrawl.crawl(env={"TMPDIR": profiles})
    assert links(evcrawl, site, "/second") == {"/found": 1}
    assert os.listdir(profiles) == []


def test_held_pages_count_towards_the_budget(web, evcrawl):
    shell = app("fetch('/data' + location.pathname); for (let i = 0; i < 9; i++) add('/p' + i)")
    site = web.site(default=shell)
    evcrawl.crawl(site.url(), *ALWAYS, "--max-pages", 3)
    assert len(evcrawl.db.urls("state = 'fetched'")) == len(rendered(evcrawl, site)) == 3


def test_auto_renders_only_the_kinds_of_page_that_gain(web, evcrawl):
    prose = "<p>" + "Words from the server. " * 30
    ran = app("fetch('/ran' + location.pathname)", prose)
    plain = {f"/manual/{i}": ran for i in range(30)}
    mixed = {f"/shop/{i}": app(f"add('/item/{i}')", prose) for i in range(5)}
    site = web.site(routes={"/": page(*plain, *mixed, "/app"), "/app": app("add('/in')")})
    site.routes.update({**plain, **mixed})
    evcrawl.crawl(site.url(), *AUTO)
    assert rendered(evcrawl, site) == {"/app", *mixed}
    assert 2 <= sum(target.startswith("/ran/") for target in site.asked()) <= 3


@pytest.mark.skipif(not os.environ.get("EVCRAWL_TEST_FULL"), reason="$EVCRAWL_TEST_FULL is not set")
def test_auto_tires_of_one_template_but_tries_new_scripts(web, evcrawl):
    prose = "<p>" + "Words from the server. " * 30
    plain = {
        f"/module{i}/index": app("fetch('/ran' + location.pathname)", prose) for i in range(99)
    }
    site = web.site(routes={"/": page(*plain, "/shop/1"), "/shop/1": app("add('/in')", prose)})
    site.routes.update(plain)
    evcrawl.crawl(site.url(), *AUTO)
    assert rendered(evcrawl, site) == {"/shop/1"}
    assert sum(target.startswith("/ran/") for target in site.asked()) < 40


def test_a_recrawl_sees_new_data_behind_an_unchanged_shell(web, evcrawl):
    script = """fetch('/data').then(r => r.text()).then(text => {
        root.textContent = document.title = text; add("/moves"); add("/" + text.slice(0, 3));
    })"""

    def shell(request):
        is_known = "if-none-match" in request.headers
        return Reply(status=304) if is_known else html(app(script).body, headers={"ETag": '"1"'})

    site = web.site(routes={"/": shell, "/data": text("old"), "/moves": app("location = '/there'")})
    evcrawl.crawl(site.url(), *AUTO)
    # So great a change is held back until an outage has been ruled out.
    for data in text("new words " * 300), text("", status=501):
        site.routes["/data"] = data
        evcrawl.run("recrawl", "--all", status=None)
        assert links(evcrawl, site) == {"/moves": 1, "/new": 1}
        assert rendered(evcrawl, site) == {"/", "/moves"}
        assert [link.kind for link in evcrawl.db.links(site.url("/moves"))] == ["redirect"]


def test_a_missing_or_broken_browser_is_named_and_loses_nothing(web, evcrawl):
    site = web.site(routes={"/": app("")})
    missing = evcrawl.crawl(site.url(), *ALWAYS, env={"PATH": "/nowhere"}, status=1)
    assert "chromium-headless-shell" in missing.stderr
    broken = evcrawl.file("broken", "#!/bin/sh\necho no libraries >&2\n")
    broken.chmod(0o755)
    failed = evcrawl.crawl(site.url(), *ALWAYS, "--browser", broken, status=1)
    assert "does not start as a headless Chromium: no libraries" in failed.stderr
    assert evcrawl.db.page(site.url()).state == "queued"
    assert evcrawl.db.column("SELECT value FROM setting WHERE name = 'browser'") == []


def test_the_audit_names_the_option_and_then_what_scripts_changed(web, evcrawl):
    script = """
        document.title = "Real"; root.textContent = "Words. ".repeat(99);
        document.head.insertAdjacentHTML("beforeend", "<meta name=robots content=noindex>");
    """
    lost = app("root.innerHTML = '<h1>Page not found</h1>'")
    site = web.site(routes={"/": app(script + "add('/lost')"), "/lost": lost})
    rule = "WHERE rule = 'changed-by-script'"
    assert "--render auto" in evcrawl.crawl(site.url()).stderr
    assert evcrawl.db.value(f"SELECT state FROM checks {rule}") == "not-run"
    assert "--render auto" not in evcrawl.crawl(site.url(), "--fresh", *AUTO).stderr
    found = dict(evcrawl.db.query(f"SELECT target, detail FROM findings {rule}"))
    assert found == {"title": 'sent as "Shell"', "robots": 'sent as ""'}
    sql = "SELECT rule, url FROM findings WHERE rule IN ('soft-404', 'script-shell')"
    assert {(rule, *site.relative([url])) for rule, url in evcrawl.db.query(sql)} == {
        ("script-shell", "/"),
        ("script-shell", "/lost"),
        ("soft-404", "/lost"),
    }
    assert evcrawl.db.value(f"SELECT why FROM checks {rule}") is None
