"""Usage: lint.py BUILD-FOLDER [FILE...]

Runs each file's linters; with no file, on the whole project. contrib/check calls this.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator, Sequence

TOP = Path(__file__).resolve().parent.parent
FOLDERS = [".ci", "contrib", "man", "src", "tests"]

Step = Sequence[str | Path]

# Redis gets each script with state.lua before it.
LUA_CHECK = (
    'cat "$@" | luacheck - --std lua51 --max-line-length 100 --read-globals redis cjson KEYS ARGV'
)


def project_files() -> list[Path]:
    paths = (path for folder in FOLDERS for path in (TOP / folder).rglob("*"))
    return sorted(path for path in paths if path.is_file() and "__pycache__" not in path.parts)


def is_shell(path: Path) -> bool:
    return path.suffix == ".sh" or path.read_bytes().startswith((b"#!/bin/bash", b"#!/bin/sh"))


def python_steps(files: list[Path]) -> Iterator[Step]:
    python = [sys.executable, "-m"]
    if files:
        yield [*python, "black", "--quiet", "--check", "--diff", "--config=.black.toml", *files]
        yield [*python, "flake8", "--jobs=1", *files]
    # Tests need no annotations.
    if typed := [path for path in files if not path.name.startswith("test_")]:
        yield [*python, "mypy", "--config-file=.mypy.ini", "--explicit-package-bases", *typed]


def steps(files: list[Path], build: Path) -> Iterator[Step]:
    """Headers are tidied as part of the files that include them."""
    yield from python_steps([path for path in files if path.suffix == ".py"])
    for folder in sorted({path.parent for path in files if path.suffix == ".js"}):
        yield ["tsc", "--project", folder]
    for path in files:
        if path.suffix in (".c", ".h", ".js"):
            yield ["clang-format", "--dry-run", "--Werror", path]
        if path.suffix == ".c":
            yield ["clang-tidy", "--quiet", "-p", build, path]
        if path.match("man/*.in"):
            yield ["mandoc", "-T", "lint", "-W", "style", build / "man" / path.stem]
        if path.suffix == ".lua" and path.name != "state.lua":
            yield ["sh", "-c", LUA_CHECK, "sh", path.with_name("state.lua"), path]
        if is_shell(path):
            yield ["shellcheck", "--external-sources", path]


def build_inputs(files: list[Path], build: Path) -> None:
    """The compiler's flags, and the manual pages that the templates stand for."""
    make: list[str | Path] = ["make", "--silent", "--directory", build]
    subprocess.run([*make, "compile_flags.txt"], check=True)
    if pages := [f"man/{path.stem}" for path in files if path.match("man/*.in")]:
        subprocess.run([*make, *pages], check=True)


def passes(step: Step) -> bool:
    done = subprocess.run(step, cwd=TOP, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        command = " ".join(str(word).removeprefix(f"{TOP}/") for word in step)
        print(f"FAILED {command[:100]}\n{done.stdout.decode(errors='replace')}", flush=True)
    return done.returncode == 0


def main() -> int:
    build, *named = (Path(argument).resolve() for argument in sys.argv[1:])
    if absent := [str(path) for path in named if not path.is_file()]:
        sys.exit(f"not a file: {', '.join(absent)}")
    files = sorted(set(named)) or project_files()
    build_inputs(files, build)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(passes, steps(files, build)))
    failed = results.count(False)
    print(f"{failed} of {len(results)} lint steps failed")
    if tally := os.environ.get("EVCRAWL_TALLY"):
        with open(tally, "a") as file:
            print(len(results) - failed, failed, 0, file=file)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
