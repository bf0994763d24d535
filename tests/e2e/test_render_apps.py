"""Applications made with real frameworks give what Playwright finds in them."""

import json
import mimetypes
import os
import subprocess

import pytest

from harness import Reply, html, script_apps

ROUTES = 40 if os.environ.get("EVCRAWL_TEST_FULL") else 3


@pytest.mark.parametrize("framework", ["docsify", "react", "vue"])
def test_every_route_title_and_broken_link_is_found(web, evcrawl, framework):
    modules = script_apps.node_modules()
    files = getattr(script_apps, framework)(modules, ROUTES)
    routes = {
        path: Reply(body, type=mimetypes.guess_type(path)[0] or "text/html")
        for path, body in files.items()
    }
    site = web.site("127.0.0.1", routes, default=html("Not found", status=404))
    evcrawl.crawl(site.url(), "--render", "auto")
    assert site.asked().count("/app.js") == 1

    command = script_apps.playwright_command(modules, site.url(), "idle")
    expected = json.loads(subprocess.check_output(command))
    broken = {url for url, (status, _) in expected.items() if status == 404}
    assert len(expected) - len(broken) == ROUTES and site.url("/missing.pdf") in broken
    rows = evcrawl.db.query("SELECT url, status, title FROM pages")
    assert {url: [status, title] for url, status, title in rows} == expected
    assert set(evcrawl.db.column("SELECT target FROM broken_links")) == broken
    assert evcrawl.db.urls("reason IS NOT NULL") == set()
