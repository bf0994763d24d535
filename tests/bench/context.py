"""What a benchmark is given to work with."""

from __future__ import annotations

import os
import shlex
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Collection

from .measure import Command, Sample, measure, median
from .table import number


class Skipped(Exception):
    """The benchmark's input is not on this machine."""


class Served(Exception):
    """The shell of --serve has been closed."""


@dataclass
class Bench:
    build: Path
    folder: Path  # empty at first, and removed afterwards
    scale: float
    rounds: int
    core: int  # for what is measured
    serving: bool
    cleanup: ExitStack = field(default_factory=ExitStack)
    missed: list[str] = field(default_factory=list)

    @property
    def evcrawl(self) -> Path:
        return self.build / "evcrawl"

    def scaled(self, full_size: int, least: int = 1) -> int:
        return max(least, round(full_size * self.scale))

    def test_data(self, name: str) -> Path:
        """A file of the public test data."""
        path = Path(os.environ.get("EVCRAWL_TEST_DATA", ""), name).resolve()
        if not path.exists():
            raise Skipped(f"{name} is not under $EVCRAWL_TEST_DATA")
        return path

    def measure(
        self,
        command: Command,
        output: Path | None = None,
        statuses: Collection[int] = (0,),
        stop_when: Callable[[int], bool] | None = None,
    ) -> Sample:
        return measure(command, self.folder, self.core, output, statuses, stop_when)

    def in_turn(self, *runs: Callable[[], Sample]) -> list[Sample]:
        """The median of each. Taking turns spreads the machine's moods over all of them."""
        rounds = [[run() for run in runs] for _ in range(self.rounds)]
        return [median(samples) for samples in zip(*rounds)]

    def at_most(self, what: str, value: float, target: float) -> None:
        self._judge(f"{what}: {number(value)} (at most {number(target)})", value <= target)

    def at_least(self, what: str, value: float, target: float) -> None:
        self._judge(f"{what}: {number(value)} (at least {number(target)})", value >= target)

    def _judge(self, line: str, met: bool) -> None:
        print("  met   " if met else "  MISSED", line, flush=True)
        if not met:
            self.missed.append(line)

    def hand_over(self, command: Command) -> None:
        """Leaves the servers running for a shell, in which to profile `command`."""
        line = shlex.join(["taskset", "-c", str(self.core), *map(str, command)])
        print(f"The servers run until this shell ends. $CRAWL is:\n  {line}", flush=True)
        subprocess.run(["bash"], cwd=self.folder, env={**os.environ, "CRAWL": line})
        raise Served
