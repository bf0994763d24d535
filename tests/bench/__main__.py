"""Runs the benchmarks named, or all of them."""

import argparse
import importlib
import os
import pkgutil
import resource
import signal
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path
from types import ModuleType

from . import cases
from .context import Bench, Served, Skipped

QUICK_SCALE = 0.02


def find_cases() -> dict[str, ModuleType]:
    names = sorted(module.name for module in pkgutil.iter_modules(cases.__path__))
    return {name: importlib.import_module(f"{cases.__name__}.{name}") for name in names}


def summary_of(case: ModuleType) -> str:
    return (case.__doc__ or "").splitlines()[0]


def parse_options(known: dict[str, ModuleType]) -> argparse.Namespace:
    listing = "\n".join(f"  {name:12} {summary_of(case)}" for name, case in known.items())
    parser = argparse.ArgumentParser(
        prog="tests/bench/run",
        description=__doc__,
        epilog=f"benchmarks:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", metavar="NAME", nargs="*")
    add("--scale", type=float, default=1, help="multiplies the size of what is generated")
    add("--rounds", type=int, default=5, help="runs of each tool, of which the median counts")
    add("--quick", action="store_true", help=f"one round at a scale of {QUICK_SCALE}")
    add("--serve", action="store_true", help="open a shell in place of evcrawl's first crawl")
    add("--build", type=Path, help="the build folder to measure")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    if options.scale <= 0 or options.rounds < 1:
        parser.error("--scale and --rounds must be above 0")
    if options.quick:
        options.scale, options.rounds = QUICK_SCALE, 1
    return options


def prepare_namespace() -> None:
    # What follows changes the network and the mounts, which must be our own.
    if os.getpid() != 1:
        sys.exit("start the benchmarks with tests/bench/run")
    # The first process of a namespace ignores every signal that it has no handler for.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _frame: sys.exit(128 + number))
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


def run_case(case: ModuleType, options: argparse.Namespace, cores: list[int]) -> list[str]:
    """Returns what fell short."""
    with tempfile.TemporaryDirectory(prefix="evcrawl-bench-") as folder:
        build = options.build.resolve()
        bench = Bench(build, Path(folder), options.scale, options.rounds, cores[-1], options.serve)
        try:
            with bench.cleanup:
                case.run(bench)
        except Skipped as reason:
            print(f"skipped: {reason}")
        except Served:
            pass
        except Exception:
            traceback.print_exc()
            return [*bench.missed, "did not finish"]
        return bench.missed


def main() -> int:
    known = find_cases()
    options = parse_options(known)
    prepare_namespace()
    # The servers inherit this core; what is measured gets the last.
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[:1])

    print(f"scale {options.scale:g}, medians of {options.rounds}, {len(cores)} cores")
    shortfalls = []
    for name in options.names or known:
        print(f"\n== {name}: {summary_of(known[name])}", flush=True)
        shortfalls += [f"{name}: {what}" for what in run_case(known[name], options, cores)]
    if shortfalls:
        print("\nFell short:", *shortfalls, sep="\n  ")
    return 1 if shortfalls else 0


if __name__ == "__main__":
    sys.exit(main())
