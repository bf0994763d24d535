"""--render on a React application of 100 routes, against Playwright with the same Chromium.

Playwright opens a new tab for each page and waits for a selector. All processes are counted.
"""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from harness import script_apps

from ..context import Bench
from ..measure import Sample
from ..servers import FIRST_HOST_ADDRESS, WebServer
from ..table import print_samples

REAPER = [sys.executable, str(Path(__file__).parents[1] / "reaper.py")]
URL = f"http://{FIRST_HOST_ADDRESS}/"


def write_site(root: Path, files: dict[str, str]) -> None:
    for path, body in files.items():
        file = root / (path[1:] or "index.html")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(body)


def run_evcrawl(bench: Bench, routes: int) -> Sample:
    crawl = ["crawl", "--quiet", "--fresh", "--delay", "0", "--render", "auto", URL]
    sample = bench.measure([*REAPER, str(bench.evcrawl), *crawl])
    with closing(sqlite3.connect(bench.folder / "crawl.db")) as db:
        (found,) = db.execute("SELECT count(*) FROM pages WHERE title LIKE 'Item %'").fetchone()
    assert found == routes
    return sample


def run_playwright(bench: Bench, modules: Path, routes: int) -> Sample:
    output = bench.folder / "playwright.json"
    command = script_apps.playwright_command(modules, URL, "selector")
    sample = bench.measure([*REAPER, *command], output)
    assert sum(status == 200 for status, _ in json.loads(output.read_text()).values()) == routes
    return sample


def run(bench: Bench) -> None:
    modules = script_apps.node_modules()
    routes = bench.scaled(100, least=2)
    root = bench.folder / "site"
    write_site(root, script_apps.react(modules, routes))
    WebServer(bench, root, "location /item/ { default_type text/html; }")
    ours, theirs = bench.in_turn(
        lambda: run_evcrawl(bench, routes), lambda: run_playwright(bench, modules, routes)
    )
    print_samples({"evcrawl --render auto": ours, "Playwright": theirs})
    bench.at_most("CPU time, as a part of Playwright's", ours.cpu / theirs.cpu, 1 / 3)
    bench.at_most("wall time, as a part of Playwright's", ours.wall / theirs.wall, 1 / 2)
