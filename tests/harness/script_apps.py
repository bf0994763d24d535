"""Small sites made with docsify, React Router and Vue Router, and Playwright's view of them.

The packages are installed from npm into .build/npm when they are first needed.
"""

from __future__ import annotations

import fcntl
import shutil
import subprocess
from pathlib import Path

from .program import TOP

FOLDER = TOP / ".build/npm"
PACKAGES = [
    "docsify@4.13.1",
    "esbuild@0.28.2",
    "playwright-core@1.66.1",
    "react@19.3.1",
    "react-dom@19.3.1",
    "react-router@7.18.8",
    "vue@3.5.49",
    "vue-router@4.6.5",
]
PLAYWRIGHT = Path(__file__).with_name("playwright_crawl.cjs")
SHELL = '<!doctype html><meta charset="utf-8"><title>Shell</title><div id="app"></div>'

REACT = """
import {useEffect, useState} from "react";
import {createRoot} from "react-dom/client";
import {createBrowserRouter, Link, RouterProvider, useParams} from "react-router";
function Item() {
    const {id = "0"} = useParams();
    const [item, setItem] = useState();
    useEffect(() => { fetch(`/data/${id}.json`).then(r => r.json()).then(setItem); }, [id]);
    useEffect(() => { if (item) document.title = item.title; }, [item]);
    return item && <main><h1>{item.title}</h1><a href="/missing.pdf">Brochure</a>
        {item.next.map(n => <Link key={n} to={`/item/${n}`}>Item {n}</Link>)}</main>;
}
const router = createBrowserRouter(["/", "/item/:id"].map(path => ({path, Component: Item})));
createRoot(document.getElementById("app")).render(<RouterProvider router={router}/>);
"""

VUE = """
import {createApp, h} from "vue";
import {createRouter, createWebHashHistory, RouterLink, RouterView} from "vue-router";
const Item = {
    props: {id: {default: "0"}},
    data: () => ({item: null}),
    async created() {
        this.item = await (await fetch(`/data/${this.id}.json`)).json();
        document.title = this.item.title;
    },
    render() {
        return this.item && h("main", [h("h1", this.item.title),
            h("a", {href: "/missing.pdf"}, "Brochure"),
            this.item.next.map(n => h(RouterLink, {to: `/item/${n}`}, () => `Item ${n}`))]);
    },
};
const routes = ["/", "/item/:id"].map(path => ({path, component: Item, props: true}));
createApp(RouterView).use(createRouter({history: createWebHashHistory(), routes})).mount("#app");
"""


def node_modules() -> Path:
    """Installs the packages, unless that has been done. None of their install scripts is run."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    with open(FOLDER / "installed", "a+") as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        record.seek(0)
        if record.read().split() != PACKAGES:
            quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
            subprocess.run(["npm", "install", "--prefix", FOLDER, *quietly, *PACKAGES], check=True)
            record.truncate(0)
            print(*PACKAGES, file=record)
    return FOLDER / "node_modules"


def _children(item: int, count: int) -> list[int]:
    return [n for n in range(3 * item + 1, 3 * item + 4) if n < count]


def _bundled(modules: Path, source: str, count: int) -> dict[str, str]:
    options = ["--bundle", "--minify", "--loader=jsx", "--jsx=automatic"]
    script = subprocess.check_output(
        [modules / ".bin/esbuild", *options], input=source, cwd=modules.parent, text=True
    )
    data = {
        f"/data/{n}.json": f'{{"title": "Item {n}", "next": {_children(n, count)}}}'
        for n in range(count)
    }
    return {"/": SHELL + '<script src="/app.js"></script>', "/app.js": script, **data}


def react(modules: Path, count: int) -> dict[str, str]:
    """Like the next two, the files of a site with that many routes, by path."""
    files = _bundled(modules, REACT, count)
    return {**files, **{f"/item/{n}": files["/"] for n in range(1, count)}}


def vue(modules: Path, count: int) -> dict[str, str]:
    return _bundled(modules, VUE, count)


def docsify(modules: Path, count: int) -> dict[str, str]:
    def chapter(n: int) -> str:
        links = " ".join(f"[Item {child}](item{child}.md)" for child in _children(n, count))
        return f"# Item {n}\n\n{links} [Brochure](/missing.pdf ':ignore')\n\n## Usage\n\nText."

    start = '<script>$docsify = {loadSidebar: true, subMaxLevel: 2}</script><script src="/app.js">'
    return {
        "/": f"{SHELL}{start}</script>",
        "/app.js": (modules / "docsify/lib/docsify.min.js").read_text(),
        "/_sidebar.md": "- [Home](/)\n- [First](item1.md)\n- [Lost](lost.md)",
        "/README.md": chapter(0),
        **{f"/item{n}.md": chapter(n) for n in range(1, count)},
    }


def playwright_command(modules: Path, url: str, wait: str) -> list[str]:
    """Prints the status and title of each URL as JSON. `wait` is "selector" or "idle"."""
    browser = shutil.which("chromium-headless-shell") or "chromium"
    return ["node", str(PLAYWRIGHT), str(modules / "playwright-core"), browser, url, wait]
