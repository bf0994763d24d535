"""What a command costs."""

from __future__ import annotations

import os
import signal
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Collection, Sequence

Command = Sequence[str | Path]

TIME_LIMIT = 3600
POLL_SECONDS = 0.05


@dataclass
class Sample:
    cpu: float  # seconds, user and system
    wall: float
    megabytes: float  # peak resident memory
    extra: dict[str, float] = field(default_factory=dict)  # further columns, by their headings
    started: float = 0  # by the clock that the servers' logs use


def median(samples: Sequence[Sample]) -> Sample:
    return Sample(
        statistics.median(sample.cpu for sample in samples),
        statistics.median(sample.wall for sample in samples),
        statistics.median(sample.megabytes for sample in samples),
        {key: statistics.median(s.extra[key] for s in samples) for key in samples[0].extra},
    )


def _child_of(pid: int) -> int:
    found = subprocess.run(["pgrep", "--parent", str(pid)], stdout=subprocess.PIPE)
    return int(found.stdout or 0)


def _has_ended(pid: int) -> bool:
    return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


def _watch(timer_pid: int, stop_when: Callable[[int], bool]) -> None:
    pid = 0
    while not _has_ended(timer_pid):
        time.sleep(POLL_SECONDS)
        pid = pid or _child_of(timer_pid)
        if pid and stop_when(pid):
            os.kill(pid, signal.SIGINT)
            return


def measure(
    command: Command,
    folder: Path,
    core: int,
    output: Path | None = None,
    statuses: Collection[int] = (0,),
    stop_when: Callable[[int], bool] | None = None,
) -> Sample:
    """Runs `command` in `folder`. `stop_when` is polled with its pid; true interrupts it."""
    errors, memory = folder / "stderr.txt", folder / "memory.txt"
    # A child of Python starts out with Python's peak memory, so GNU time reads the command's own.
    argv: Command = ["taskset", "-c", str(core), "time", "-qf", "%M", "-o", memory, *command]
    with open(output or os.devnull, "wb") as stdout, errors.open("wb") as stderr:
        started = time.time()
        process = subprocess.Popen(
            argv, cwd=folder, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
        )
    signal.signal(signal.SIGALRM, _give_up)
    signal.alarm(TIME_LIMIT)
    if stop_when:
        _watch(process.pid, stop_when)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.time() - started
    signal.alarm(0)

    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        said = errors.read_text(errors="replace")[-2000:]
        raise RuntimeError(f"{command[0]} ended with status {process.returncode}:\n{said}")
    megabytes = int(memory.read_text()) * 1024 / 1e6
    return Sample(usage.ru_utime + usage.ru_stime, wall, megabytes, started=started)


def _give_up(_signal: int, _frame: object) -> None:
    raise SystemExit(f"a command ran for more than {TIME_LIMIT} s")
