"""Pages from hundreds of real sites, gzipped as servers send them, against wget2.

Each page gets a <base> on a host of its own, so both tools read its links and follow none. Profile
on the first half only, and quote the second.
"""

import gzip
import os
import re
import shutil
from functools import partial
from pathlib import Path

from ..context import Bench
from ..crawlers import Crawlers, unpaced
from ..floor import floor_of, race
from ..pages import host_name, page_path, word
from ..servers import WebServer
from .real_pages import read_originals

HEAD = re.compile(rb"<head(\s[^<>]*)?>", re.I)
DOCTYPE = re.compile(rb"<!doctype[^<>]*>", re.I)


def with_base(page: bytes, number: int) -> bytes:
    # A few pages link to other ports of 127.0.0.1, which wget2 would take for our site.
    page = page.replace(b"127.0.0.1", b"local.test")
    before = HEAD.search(page) or DOCTYPE.search(page)
    at = before.end() if before else 0
    return page[:at] + f'<base href="http://{host_name(number)}/">'.encode() + page[at:]


def write_site(root: Path, pages: list[bytes]) -> list[str]:
    """Returns the paths, of which the first is an index to the rest."""
    numbers = range(1, len(pages) + 1)
    index = "".join(f'<a href="{page_path(n)}">{word(n)}</a>\n' for n in numbers).encode()
    shutil.rmtree(root, ignore_errors=True)
    root.mkdir()
    for number, page in enumerate([index, *map(with_base, pages, numbers)]):
        (root / f"{page_path(number)[1:]}.gz").write_bytes(gzip.compress(page, 6))
    return [page_path(number) for number in [0, *numbers]]


def race_on(bench: Bench, pages: list[bytes]) -> None:
    root = bench.folder / "site"
    paths = write_site(root, pages)
    server = WebServer(bench, root, "gzip_static always; charset utf-8;")
    crawlers = Crawlers(bench, server, len(paths))
    urls = [f"http://127.0.0.1{path}" for path in paths]
    bodies = [root / f"{path[1:]}.gz" for path in paths]
    race(
        bench,
        partial(crawlers.evcrawl, *unpaced(8), urls[0]),
        {f"wget2, {n} threads": partial(crawlers.wget2, n, urls[0]) for n in (1, 4, 8)},
        floor_of(bench, crawlers, urls, bodies, Path(os.devnull)),
    )
    server.stop()


def run(bench: Bench) -> None:
    pages = read_originals(bench.test_data("web-pages.tar.xz"))
    for name, half in ("The half for tuning", pages[::2]), ("The half to quote", pages[1::2]):
        print(name)
        race_on(bench, half[: bench.scaled(len(half))])
