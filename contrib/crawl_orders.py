#!/usr/bin/python3
"""Repeats the experiments of Bennouas and de Montgolfier on the random-crawl model, and measures
how much PageRank each crawl order gathers early on real sites, which it serves on loopback.

Prints tables, and writes plots. evcrawl-simulate(1) discusses the results.
It needs python3-matplotlib and a built evcrawl (contrib/run --version).
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Callable, Iterator, Sequence

from matplotlib.figure import Figure

Analysis = dict[str, Any]  # what `evcrawl analyze --over-time --json` prints
Curve = list[tuple[float, float]]
Reading = Callable[[Analysis], Any]

PAPER_STRATEGIES = ["bfs", "indegree", "random", "dfs"]
STRATEGIES = [*PAPER_STRATEGIES, "opic"]
FEWEST_PAGES = 50
MANUALS = [Path("/usr/share/doc/sqlite3"), Path("/usr/share/doc/python3.11/html")]


@dataclass(frozen=True)
class Setting:
    """One reading of what the paper leaves open."""

    name: str
    title: str
    options: str  # of simulate
    halfway: bool = False  # stop at half of the pages, and count those known but not crawled


SETTINGS = [
    Setting("one", "Least out-degree 1", "--min-out-degree 1"),
    Setting("two", "Least out-degree 2, the default", ""),
    Setting("three", "Least out-degree 3", "--min-out-degree 3"),
    Setting(
        "halfway",
        "Least out-degree 3, stopped halfway, counting pages known but not crawled",
        "--min-out-degree 3",
        halfway=True,
    ),
    Setting(
        "linkless",
        "Least out-degree 3, but 30 % of pages have no links",
        "--min-out-degree 3 --linkless 0.3",
    ),
]


def at(analysis: Analysis, share: float) -> Analysis:
    """The point of the series that is nearest to this share of the crawl."""
    points: list[Analysis] = analysis["over_time"]
    wanted: float = share * points[-1]["crawled"]
    return min(points, key=lambda point: abs(int(point["crawled"]) - wanted))


def exponent(distribution: Analysis) -> float:
    law = distribution["power_law"]
    return float(law["exponent"] if law else "nan")


def percent_in(part: str, graph: Analysis) -> float:
    return float(100 * graph["bowtie"][part] / graph["nodes"])


def mean_distance(graph: Analysis) -> float:
    return float(graph["distances"]["mean"]["value"])


def clustering_over_random(graph: Analysis) -> float:
    return float(graph["clustering"]["mean"] / (graph["clustering"]["random"] or float("nan")))


@dataclass(frozen=True)
class Measure:
    name: str
    paper: str
    decimals: int
    of: Reading  # of a number


MEASURES = [
    Measure("pages crawled", "", 0, lambda a: at(a, 1)["crawled"]),
    Measure("in-degree exponent", "2.1", 2, lambda a: exponent(a["indegree"])),
    Measure("out-degree exponent", "2.72", 2, lambda a: exponent(a["outdegree"])),
    Measure("mean distance, at 1/4", "small, flat", 1, lambda a: mean_distance(at(a, 0.25))),
    Measure("mean distance", "dfs: huge", 1, mean_distance),
    Measure("diameter, at least", "dfs: huge", 0, lambda a: a["distances"]["diameter"]["low"]),
    Measure("PageRank exponent", "2.1", 2, lambda a: exponent(a["pagerank"])),
    Measure("PageRank, at 1/10", "2 x random", 2, lambda a: at(a, 0.1)["pagerank_share"]),
    Measure("core %, at 1/4", "grows", 0, lambda a: percent_in("core", at(a, 0.25))),
    Measure("core %", "65", 0, partial(percent_in, "core")),
    Measure("OUT %, at 1/4", "shrinks", 0, lambda a: percent_in("out", at(a, 0.25))),
    Measure("OUT %", "", 0, partial(percent_in, "out")),
    Measure("IN %", "tiny", 2, partial(percent_in, "in")),
    Measure("in a (4,4) biclique %", "3", 2, lambda a: 100 * a["bicliques"]["share"]["value"]),
    Measure(
        "last links, % uncrawled", "stays open", 0, lambda a: 100 - 100 * at(a, 1)["known_share"]
    ),
    Measure("clustering", "settles", 3, lambda a: a["clustering"]["mean"]),
    Measure("clustering / random", "far above 1", 0, clustering_over_random),
]


def over_time(measure: Reading) -> Callable[[Analysis], Curve]:
    return lambda analysis: [(point["crawled"], measure(point)) for point in analysis["over_time"]]


def tail(key: str) -> Callable[[Analysis], Curve]:
    """How many nodes have each value or more: a power law is straight on logarithmic axes."""

    def curve(analysis: Analysis) -> Curve:
        points: Curve = []
        nodes = 0
        for value, count in sorted(analysis[key]["histogram"], reverse=True):
            nodes += count
            points.append((value, nodes))
        return [point for point in points if point[0] > 0]

    return curve


@dataclass(frozen=True)
class Plot:
    x: str
    y: str
    curve: Reading  # of a Curve
    logarithmic: str = ""  # which axes are


CRAWLED = "pages crawled"
PAGERANK_PLOT = Plot(CRAWLED, "share of PageRank", over_time(lambda p: p["pagerank_share"]))
PLOTS = [
    Plot("in-degree", "pages with as much or more", tail("indegree"), "xy"),
    Plot("out-degree", "pages with as much or more", tail("outdegree"), "xy"),
    Plot("PageRank, scaled", "pages with as much or more", tail("pagerank"), "xy"),
    Plot("distance", "pairs", lambda a: a["distances"]["histogram"], "x"),
    Plot(CRAWLED, "mean distance", over_time(mean_distance), "y"),
    Plot(CRAWLED, "least diameter", over_time(lambda p: p["distances"]["diameter"]["low"]), "y"),
    PAGERANK_PLOT,
    Plot(CRAWLED, "core, %", over_time(partial(percent_in, "core"))),
    Plot(CRAWLED, "OUT, %", over_time(partial(percent_in, "out"))),
    Plot(CRAWLED, "share in a biclique", over_time(lambda p: p["bicliques"]["share"]["value"])),
    Plot(CRAWLED, "share of links to crawled pages", over_time(lambda p: p["known_share"])),
    Plot(CRAWLED, "clustering", over_time(lambda p: p["clustering"]["mean"])),
]


def draw(path: Path, title: str, plots: Sequence[Plot], runs: dict[str, Analysis]) -> None:
    columns = min(3, len(plots))
    rows = -(-len(plots) // columns)
    figure = Figure(figsize=(5 * columns, 3.5 * rows), layout="constrained")
    figure.suptitle(title, parse_math=False)
    for place, plot in enumerate(plots, 1):
        axes = figure.add_subplot(rows, columns, place, xlabel=plot.x, ylabel=plot.y)
        axes.locator_params(nbins=5)
        for strategy, analysis in runs.items():
            curve = plot.curve(analysis)
            axes.plot([x for x, _ in curve], [y for _, y in curve], label=strategy)
        axes.set(**{f"{axis}scale": "log" for axis in plot.logarithmic})
    figure.axes[0].legend()
    figure.savefig(path)


def print_table(title: str, rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    print(f"\n{title}\n")
    for first, *rest in rows:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:]))
        print("", first.ljust(widths[0]), *cells, sep="  ", flush=True)


def span(measure: Measure, runs: Sequence[Analysis]) -> str:
    """The least and the greatest over the seeds."""
    values = sorted(measure.of(analysis) for analysis in runs)
    low, high = (f"{value:,.{measure.decimals}f}" for value in (values[0], values[-1]))
    return low if low == high else f"{low}-{high}"


def in_new_database(evcrawl: Path, *commands: Sequence[object]) -> Any:
    """Runs the commands in turn, and returns the JSON that the last one prints."""
    environment = {**os.environ, "no_proxy": "127.0.0.1"}
    with tempfile.TemporaryDirectory() as folder:
        for words in commands:
            command = [str(evcrawl), *map(str, words), "--quiet", "--db", f"{folder}/crawl.db"]
            printed = subprocess.check_output(command, env=environment)
    return json.loads(printed)


def analyze(evcrawl: Path, make: Sequence[object], *options: str) -> Any:
    return in_new_database(evcrawl, make, ["analyze", "--over-time", "--json", *options])


def lasting_seeds(args: argparse.Namespace, simulate: Sequence[object]) -> list[int]:
    """The first seeds whose crawl does not die at birth, which leaves nothing to measure."""

    def lasts(seed: int) -> bool:
        trial = [*simulate, "--json", "--seed", seed, "--max-pages", FEWEST_PAGES]
        return bool(in_new_database(args.evcrawl, trial)["crawled"] == FEWEST_PAGES)

    return list(itertools.islice(filter(lasts, itertools.count(1)), args.seeds))


def study_model(args: argparse.Namespace, setting: Setting) -> None:
    simulate = ["simulate", "--pages", args.pages, *setting.options.split()]
    if setting.halfway:
        simulate += ["--max-pages", args.pages // 2]
    nodes = "--nodes=all" if setting.halfway else "--nodes=fetched"
    seeds = lasting_seeds(args, simulate)
    runs = {
        strategy: [
            analyze(args.evcrawl, [*simulate, "--strategy", strategy, "--seed", seed], nodes)
            for seed in seeds
        ]
        for strategy in PAPER_STRATEGIES
    }
    title = f"{setting.title} (n = {args.pages:,}, seeds {seeds})"
    rows = [[m.name, m.paper, *(span(m, each) for each in runs.values())] for m in MEASURES]
    print_table(title, [["", "the paper", *runs], *rows])
    first_seed = {strategy: each[0] for strategy, each in runs.items()}
    draw(args.output / f"model-{setting.name}.png", title, PLOTS, first_seed)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


class QuietServer(ThreadingHTTPServer):
    def handle_error(self, request: Any, client_address: Any) -> None:
        # The crawler hangs up on a body that is not a page.
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with QuietServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def study_site(args: argparse.Namespace, number: int, folder: Path) -> None:
    with serving(folder) as url:
        runs = {
            strategy: analyze(args.evcrawl, ["crawl", url, "--delay", 0, "--strategy", strategy])
            for strategy in STRATEGIES
        }
    shares = [0.05, 0.1, 0.25, 0.5]
    rows = [
        [strategy, *(f"{at(analysis, share)['pagerank_share']:.2f}" for share in shares)]
        for strategy, analysis in runs.items()
    ]
    title = f"Share of PageRank gathered in {folder} ({runs['bfs']['nodes']:,} pages)"
    print_table(title, [["pages fetched", *(f"{share:.0%}" for share in shares)], *rows])
    draw(args.output / f"site-{number}.png", str(folder), [PAGERANK_PLOT], runs)


def parse_arguments() -> argparse.Namespace:
    top = Path(__file__).resolve().parents[1]
    names = [setting.name for setting in SETTINGS]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--pages", type=int, default=300_000, help="the model's n (default: %(default)s)")
    add("--seeds", type=int, default=2, help="runs of each model (default: %(default)s)")
    add("--settings", nargs="*", choices=names, default=names, help="of the model (default: all)")
    add("--sites", nargs="*", type=Path, default=MANUALS, help="folders (default: two manuals)")
    add("--output", type=Path, default=top / ".build/crawl-orders", help="a folder for the plots")
    add("--evcrawl", type=Path, default=top / ".build/opt/evcrawl", help="the program")
    args = parser.parse_args()
    if args.seeds < 1 or args.pages < 1000:
        parser.error("it takes at least one seed and 1000 pages")
    for needed in [args.evcrawl, *args.sites]:
        if not needed.exists():
            parser.error(f"{needed} does not exist; see --help")
    args.evcrawl = args.evcrawl.resolve()
    return args


def main() -> None:
    args = parse_arguments()
    args.output.mkdir(parents=True, exist_ok=True)
    try:
        for setting in SETTINGS:
            if setting.name in args.settings:
                study_model(args, setting)
        for number, folder in enumerate(args.sites, 1):
            study_site(args, number, folder)
    except subprocess.CalledProcessError as failure:
        sys.exit(f"stopped, since evcrawl {failure.cmd[1]} failed")
    print(f"\nThe plots are in {args.output}.")


if __name__ == "__main__":
    main()
