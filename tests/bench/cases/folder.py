"""Folders of built HTML, checked with their fragments, against lychee.

lychee is not in Debian: put conda-forge's build on the PATH. With --offline it makes no request.
"""

import json
import shutil
from pathlib import Path

from ..context import Bench, Skipped
from ..measure import Sample
from ..table import print_samples

FOLDERS = {"Python": "/usr/share/doc/python3.11/html", "SQLite": "/usr/share/doc/sqlite3"}
SHARE_OF_LYCHEE = 0.2
LINK_RULES = "broken-link,broken-asset,broken-fragment,malformed-link"


def run_evcrawl(bench: Bench, *arguments: str | Path) -> Sample:
    found = bench.folder / "evcrawl.json"
    sample = bench.measure([bench.evcrawl, *arguments, "--json", "--all"], found, statuses=(0, 3))
    findings = json.loads(found.read_text())["findings"]
    sample.extra["faults"] = sum(each["rule"] in LINK_RULES.split(",") for each in findings)
    return sample


def links_and_fragments(bench: Bench, root: Path) -> Sample:
    """The work that lychee does: a crawl without the rules on pages, and then its audit."""
    crawl = bench.measure([bench.evcrawl, "crawl", "--fresh", "--check", "assets,fragments", root])
    audit = run_evcrawl(bench, "audit", "--only", LINK_RULES)
    megabytes = max(crawl.megabytes, audit.megabytes)
    return Sample(crawl.cpu + audit.cpu, crawl.wall + audit.wall, megabytes, audit.extra)


def run_lychee(bench: Bench, root: Path) -> Sample:
    found = bench.folder / "lychee.json"
    options = ["--offline", "--include-fragments", "--no-progress", "--format", "json"]
    places: list[str | Path] = ["--index-files", "index.html", "--root-dir", root]
    sample = bench.measure(["lychee", *options, *places, f"{root}/**/*.html"], found, (0, 2))
    sample.extra["faults"] = json.loads(found.read_text())["errors"]
    return sample


def race(bench: Bench, root: Path) -> None:
    ours, everything, theirs = bench.in_turn(
        lambda: links_and_fragments(bench, root),
        lambda: run_evcrawl(bench, "check", root),
        lambda: run_lychee(bench, root),
    )
    print_samples({"links and fragments": ours, "check, all rules": everything, "lychee": theirs})
    bench.at_most("CPU against lychee's", ours.cpu / theirs.cpu, SHARE_OF_LYCHEE)


def run(bench: Bench) -> None:
    if not shutil.which("lychee"):
        raise Skipped("lychee is not on the PATH")
    for name, root in FOLDERS.items():
        print(name)
        race(bench, Path(root).resolve())
