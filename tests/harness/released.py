"""Builds the release that wrote an older format, from the project's history."""

from __future__ import annotations

import fcntl
import subprocess
from pathlib import Path

from .program import TOP

# The last commit that wrote each released format.
COMMITS = {1: "7e40b28"}

BUILD = """
git archive "$1" | tar --extract --directory "$2"
cd "$2"
autoreconf --install
./configure --quiet --disable-dependency-tracking --disable-hardening CFLAGS=-O0
make --silent --jobs 2
"""


def is_in_history(version: int) -> bool:
    """Not so in a tarball or a shallow clone."""
    command = ["git", "cat-file", "-e", f"{COMMITS[version]}^{{commit}}"]
    return subprocess.run(command, cwd=TOP, capture_output=True).returncode == 0


def released_program(version: int) -> Path:
    """Built once, by whichever test asks first."""
    folder = TOP / f".build/format-{version}"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "evcrawl").exists():
            subprocess.run(
                ["sh", "-ec", BUILD, "sh", COMMITS[version], folder], cwd=TOP, check=True
            )
    return folder / "evcrawl"
