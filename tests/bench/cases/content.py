"""Main content of saved pages: word F1 and CPU, against Readability.js and defuddle.

Only the sites that the model was not fitted on are used. The peers run if they are there:

    npm install --prefix .build/peers @mozilla/readability@0.6.0 defuddle@0.19.13 linkedom@0.18.15

Each page gets a host of its own, so that no template is learnt across unrelated sites.
"""

import html
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import mean

from ..context import Bench
from ..crawlers import TURN, TURN_TARGET, Crawlers, unpaced, write_list
from ..measure import Sample
from ..servers import FIRST_HOST_ADDRESS, WebServer
from ..table import print_rows, print_samples
from ..web_pages import WebPage, unpack_pages, word_f1

PEER_SCRIPT = Path(__file__).parents[1] / "content_peer.mjs"
PEERS = ["readability", "defuddle"]
FIELDS = ["title=h1", "links=main a[href]@href", "cards=li:has(> a img):nth-child(odd)"]
PHRASE_TAG = re.compile(r"</?(a|abbr|b|code|em|i|mark|span|strong|sub|sup|u)\b[^>]*>")


def text_of(markup: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", " ", PHRASE_TAG.sub("", markup)))


def run_peer(bench: Bench, name: str, pages: list[WebPage]) -> tuple[Sample, list[str]]:
    listing = bench.folder / "pages.jsonl"
    listing.write_text("".join(json.dumps([str(page.path), page.url]) + "\n" for page in pages))
    output = bench.folder / f"{name}.jsonl"
    command = ["node", PEER_SCRIPT, bench.build.parent / "peers", name]
    sample = bench.measure(["sh", "-c", 'exec "$@" <pages.jsonl', "sh", *map(str, command)], output)
    found = [json.loads(line) for line in output.read_bytes().splitlines()]
    sample.extra["failures"] = found.count(None)
    return sample, [text_of(markup or "") for markup in found]


def stored_texts(bench: Bench, urls: list[str]) -> list[str]:
    with closing(sqlite3.connect(bench.folder / "crawl.db")) as db:
        texts = dict(db.execute("SELECT url, text FROM contents"))
    return [texts.get(url, "") for url in urls]


def print_scores(pages: list[WebPage], scores: dict[str, list[float]]) -> None:
    rows = [["word F1", "pages", *scores]]
    for kind in [*sorted({page.type for page in pages}), "all"]:
        chosen = [i for i, page in enumerate(pages) if kind in (page.type, "all")]
        means = (f"{mean(tool[i] for i in chosen):.3f}" for tool in scores.values())
        rows.append([kind, str(len(chosen)), *means])
    print_rows(rows)


def time_export(bench: Bench) -> Sample:
    return bench.measure([bench.evcrawl, "export", "--quiet", "--format", "markdown", "-o", "out"])


def run(bench: Bench) -> None:
    every_page = unpack_pages(bench.test_data("web-pages.tar.xz"), bench.folder)
    pages = [page for page in every_page if page.is_set_aside]
    pages = pages[: bench.scaled(len(pages))]
    server = WebServer(bench, pages[0].path.parent, "charset utf-8;")
    urls = [f"http://{FIRST_HOST_ADDRESS + i}/{page.path.name}" for i, page in enumerate(pages)]
    crawl: list[str | Path] = [*unpaced(1), "--max-depth", "0", "-i", write_list(bench, urls)]
    crawlers = Crawlers(bench, server)
    plain, extract, content = bench.in_turn(
        lambda: crawlers.evcrawl(*crawl),
        lambda: crawlers.evcrawl(*crawl, *(f"--extract={field}" for field in FIELDS)),
        lambda: crawlers.evcrawl(*crawl, "--content"),
    )
    server.stop()
    samples = {"evcrawl": plain, "--extract, 3 fields": extract, "--content": content}
    samples["export --format markdown"] = time_export(bench)
    texts = {"evcrawl": stored_texts(bench, urls)}
    peers = PEERS if (bench.build.parent / "peers").exists() else []
    for name in peers:
        samples[name], texts[name] = run_peer(bench, name, pages)

    scores = {
        tool: [word_f1(text, page.main_content) for text, page in zip(found, pages)]
        for tool, found in texts.items()
    }
    print_samples(samples)
    print_scores(pages, scores)
    bench.at_least("word F1", mean(scores["evcrawl"]), 0.86)
    bench.at_most("CPU against a plain crawl", content.cpu / plain.cpu, 3)
    bench.at_most(TURN, content.extra[TURN], TURN_TARGET)
    for name in peers:
        bench.at_most(f"CPU against {name}", content.cpu / samples[name].cpu, 0.1)
    if not peers:
        print("  not measured: the peers, which are not installed")
