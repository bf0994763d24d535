"""The ranking of search against FTS5's BM25, with the Python manual's index as the judge.

Each heading of the index is a query, and the pages that it and its subentries link to are the right
answers. A hash of the query splits them in halves. The default weights were chosen on the first,
for which the best are printed again here; the second is for judging alone."""

from __future__ import annotations

import json
import re
import sqlite3
import subprocess
import zlib
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Iterable, Iterator

import html5lib

from .. import bare_fts
from ..context import Bench
from ..crawlers import Crawlers, unpaced
from ..measure import Command
from ..servers import WebServer

MANUAL = Path("/usr/share/doc/python3.11/html")
SITE = "http://127.0.0.1/"
INDEX_PAGES = "genindex|py-modindex"
DEPTH = 10  # an answer further down counts for nothing
CANDIDATES = 30  # the results of a query that tuning may reorder
TUNED_PARTS = ["title", "url", "anchors", "phrase", "links"]  # against content, which stays at 1
STEPS = [0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3]

Weights = dict[str, float]


@dataclass
class Outcome:
    answers: set[str]
    ours: list[tuple[str, Weights]]  # each URL with the parts of its score, at a weight of 1
    by_default: list[str]
    by_bm25: list[str]


def headings() -> Iterator[tuple[str, set[str]]]:
    """A remark such as "(in module os)" is left out: it would name the answer."""
    index = html5lib.parse((MANUAL / "genindex-all.html").read_bytes(), namespaceHTMLElements=False)
    for entry in index.iterfind(".//table//td/ul/li"):
        heading = (entry.text or "").strip() or "".join(entry[0].itertext())
        query = re.sub(r"\s\(.*\)$", "", heading.strip()).replace('"', " ").lstrip("-")
        if re.search("[A-Za-z0-9]", query) and " -" not in query:
            yield query, {SITE + link.get("href").split("#")[0] for link in entry.iter("a")}


def known_answers() -> dict[str, set[str]]:
    answers: dict[str, set[str]] = defaultdict(set)
    for query, pages in headings():
        answers[query] |= pages
    return answers


def search(bench: Bench, query: str, *options: str) -> list[tuple[str, Weights]]:
    command: Command = [bench.evcrawl, "search", "--quiet", "--json", "--explain", *options, query]
    lines = subprocess.check_output(command, cwd=bench.folder).splitlines()
    return [(hit["url"], hit["parts"]) for hit in map(json.loads, lines)]


def ask(bench: Bench, bare: sqlite3.Connection, query: str, answers: set[str]) -> Outcome:
    rows = bare.execute(
        "SELECT url FROM bare WHERE bare MATCH ? ORDER BY rank LIMIT ?",
        (bare_fts.expression(query), DEPTH),
    )
    by_default = [url for url, _ in search(bench, query)]
    evenly = [f"--weight={part}=1" for part in TUNED_PARTS]
    ours = search(bench, query, f"--limit={CANDIDATES}", *evenly) if is_for_tuning(query) else []
    return Outcome(answers, ours, by_default, [url for (url,) in rows])


def is_for_tuning(query: str) -> bool:
    return zlib.crc32(query.encode()) % 2 == 0


def reciprocal_rank(urls: Iterable[str], answers: set[str]) -> float:
    ranked = zip(range(1, DEPTH + 1), urls)
    return next((1 / rank for rank, url in ranked if url in answers), 0)


def reordered(outcome: Outcome, weights: Weights) -> list[str]:
    def score(hit: tuple[str, Weights]) -> float:
        return sum(value * weights.get(part, 1) for part, value in hit[1].items())

    return [url for url, _ in sorted(outcome.ours, key=score, reverse=True)]


def tune(outcomes: list[Outcome]) -> Weights:
    """One weight at a time, twice over."""

    def quality(weights: Weights) -> float:
        return fmean(reciprocal_rank(reordered(one, weights), one.answers) for one in outcomes)

    best = dict.fromkeys(TUNED_PARTS, 0.3)
    for part in TUNED_PARTS * 2:
        best = max(({**best, part: step} for step in STEPS), key=quality)
    return best


def report(name: str, outcomes: list[Outcome]) -> float:
    ours = fmean(reciprocal_rank(one.by_default, one.answers) for one in outcomes)
    bm25 = fmean(reciprocal_rank(one.by_bm25, one.answers) for one in outcomes)
    print(f"{name}, {len(outcomes):,} queries: MRR@{DEPTH} evcrawl {ours:.3f}, BM25 {bm25:.3f}")
    return ours / bm25


def run(bench: Bench) -> None:
    crawlers = Crawlers(bench, WebServer(bench, MANUAL))
    crawlers.evcrawl(*unpaced(8), "--text", "--exclude", INDEX_PAGES, SITE + "index.html")
    bare_fts.build(bench, bare_fts.WITH_TITLES)
    known = sorted(known_answers().items())[:: max(1, round(1 / bench.scale))]
    with closing(sqlite3.connect(bench.folder / bare_fts.FILE)) as bare:
        outcomes = {query: ask(bench, bare, query, answers) for query, answers in known}

    tuning = [outcome for query, outcome in outcomes.items() if is_for_tuning(query)]
    held_out = [outcome for query, outcome in outcomes.items() if not is_for_tuning(query)]
    report("tuning half", tuning)
    print("the best weights for it:", tune(tuning))
    bench.at_least("held-out MRR against BM25", report("held-out half", held_out), 1.001)
