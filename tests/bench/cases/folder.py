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


def run_evcrawl(bench: Bench, root: Path, rules: str) -> Sample:
    found = bench.folder / "evcrawl.json"
    command: list[str | Path] = [bench.evcrawl, "check", root, "--only", rules, "--json", "--all"]
    sample = bench.measure(command, found, (0, 3))
    findings = json.loads(found.read_text())["findings"]
    sample.extra["broken fragments"] = sum(each["rule"] == "broken-fragment" for each in findings)
    return sample


def run_lychee(bench: Bench, root: Path) -> Sample:
    found = bench.folder / "lychee.json"
    options = ["--offline", "--include-fragments", "--no-progress", "--format", "json"]
    places: list[str | Path] = ["--index-files", "index.html", "--root-dir", root]
    sample = bench.measure(["lychee", *options, *places, f"{root}/**/*.html"], found, (0, 2))
    errors = [each for page in json.loads(found.read_text())["error_map"].values() for each in page]
    sample.extra["broken fragments"] = sum("fragment" in each["status"]["text"] for each in errors)
    return sample


def race(bench: Bench, root: Path) -> None:
    """The errors include all that lychee looks for. It has nothing like the other rules."""
    ours, everything, theirs = bench.in_turn(
        lambda: run_evcrawl(bench, root, "error"),
        lambda: run_evcrawl(bench, root, "note"),
        lambda: run_lychee(bench, root),
    )
    print_samples({"check, errors": ours, "check, all rules": everything, "lychee": theirs})
    bench.at_most("CPU against lychee's", ours.cpu / theirs.cpu, SHARE_OF_LYCHEE)


def run(bench: Bench) -> None:
    if not shutil.which("lychee"):
        raise Skipped("lychee is not on the PATH")
    for name, root in FOLDERS.items():
        print(name)
        race(bench, Path(root).resolve())
