"""What --check fragments,seo adds to a crawl's CPU time, on saved pages and the JDK's manual."""

from pathlib import Path

from ..context import Bench
from ..crawlers import Crawlers, unpaced, write_list
from ..servers import FIRST_HOST_ADDRESS, WebServer
from ..table import print_samples
from ..web_pages import unpack_pages

JDK = Path("/usr/share/doc/openjdk-17-doc/api")
CHECK = "--check=fragments,seo"


def compare(bench: Bench, name: str, root: Path, files: list[Path]) -> None:
    server = WebServer(bench, root, "charset utf-8;")
    chosen = files[: bench.scaled(len(files))]
    urls = [f"http://{FIRST_HOST_ADDRESS}/{file.relative_to(root)}" for file in chosen]
    crawl: list[str | Path] = [*unpaced(4), "--max-depth", "0", "-i", write_list(bench, urls)]
    crawlers = Crawlers(bench, server)
    plain, checked = bench.in_turn(
        lambda: crawlers.evcrawl(*crawl), lambda: crawlers.evcrawl(*crawl, CHECK)
    )
    server.stop()
    audit = bench.measure([bench.evcrawl, "audit", "--quiet"], bench.folder / "audit.txt")
    print_samples({name: plain, CHECK: checked, "audit": audit})
    bench.at_most(f"{name}: CPU against a plain crawl", checked.cpu / plain.cpu, 2)


def run(bench: Bench) -> None:
    pages = [page.path for page in unpack_pages(bench.test_data("web-pages.tar.xz"), bench.folder)]
    compare(bench, "web pages", pages[0].parent, pages)
    compare(bench, "JDK manual", JDK, sorted(JDK.rglob("*.html")))
