"""How few of the JDK manual's pages --render auto renders, and memory over 10,000 rendered pages.

Memory is the proportional set size of evcrawl and of all that it has started. A tab grows until it
is replaced, so the peak of the last third of the run is compared with that of the first.
"""

import contextlib
import re
import time
from pathlib import Path

from ..context import Bench
from ..servers import FIRST_HOST_ADDRESS, WebServer

URL = f"http://{FIRST_HOST_ADDRESS}/"
JDK = Path("/usr/share/doc/openjdk-17-doc/api")
SAMPLE_SECONDS = 1
APP = """<!doctype html><div id="root"></div><script>
const n = Number(location.pathname.slice(3));
document.title = "Item " + n;
root.innerHTML = `<h1>Item ${n}</h1>` + `<p>Some words on item ${n}.`.repeat(100) +
    [1, 2, 3].map(i => `<a href="/n/${(3 * n + i) % PAGES}">Next</a>`).join("");
</script>"""


def crawl(bench: Bench, *options: str) -> list[str]:
    return [str(bench.evcrawl), "crawl", "--fresh", "--delay", "0", "--render", "auto", *options]


def pages_in_browser(bench: Bench) -> int:
    said = re.findall(r"in the browser: ([\d,]+)", (bench.folder / "stderr.txt").read_text())
    return int(said[-1].replace(",", ""))


def megabytes_under(pid: int) -> float:
    total = 0.0
    with contextlib.suppress(OSError):  # a process may end at any moment
        sizes = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M)
        total += sum(map(int, sizes)) * 1024 / 1e6
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(megabytes_under(int(child)) for child in children.read_text().split())
    return total


def run_manual(bench: Bench) -> None:
    server = WebServer(bench, JDK)
    bench.measure(crawl(bench, URL))
    pages = sum(hit.is_page for hit in server.hits())
    server.stop()
    bench.at_most("per cent of the manual rendered", 100 * pages_in_browser(bench) / pages, 1)


def run_application(bench: Bench) -> None:
    pages = bench.scaled(10_000, least=1000)
    root = bench.folder / "site"
    root.mkdir()
    (root / "index.html").write_text(APP.replace("PAGES", str(pages)))
    WebServer(bench, root, "location /n/ { try_files /index.html =404; }")
    sizes: list[float] = []

    def note_size(pid: int) -> bool:
        sizes.append(megabytes_under(pid))
        time.sleep(SAMPLE_SECONDS)
        return False

    sample = bench.measure(crawl(bench, "--not-trap", ".", f"{URL}n/0"), stop_when=note_size)
    assert pages_in_browser(bench) == pages
    third = len(sizes) // 3
    first, last = max(sizes[:third]), max(sizes[-third:])
    print(f"  {pages} pages in {sample.wall:.0f} s; peaks of {first:.0f} MB and {last:.0f} MB")
    bench.at_most("the last peak of memory, as a multiple of the first", last / first, 1.1)


def run(bench: Bench) -> None:
    run_manual(bench)
    run_application(bench)
