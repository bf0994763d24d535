"""Signals and errors at seeded system calls, and too little memory. strace and a limit on the
address space both rule out the sanitizers. $EVCRAWL_FAULT_ROUNDS tries more cases."""

import bisect
import random
import re
import signal
import subprocess

import pytest
from fault_rig import (
    CHANGERS,
    MAKERS,
    ROUNDS,
    contents,
    copy_database,
    crawl_orchard,
    empty,
    files_in,
    last_line,
)

from harness.program import program_path

COMMANDS = {**MAKERS, **CHANGERS}
CALLS = "write,pwrite64,fsync,fdatasync,rename,unlink,ftruncate,fallocate"


class Trial:
    """Runs a command again and again from the same start."""

    def __init__(self, evcrawl, command):
        self.evcrawl, self.command = evcrawl, command
        self.out = evcrawl.folder / "out"
        self.out.mkdir()
        self.reset()
        self.before = files_in(self.out)
        self.output = self.run(*self.strace()).output
        self.whole = files_in(self.out)
        self.calls = re.findall(r"^(\w+)\(", (evcrawl.folder / "trace").read_text(), re.M)

    def reset(self):
        empty(self.out)
        if self.command in CHANGERS.values():
            copy_database(self.evcrawl.db.path, self.out / "crawl.db")

    def strace(self, *options):
        return ["strace", "-qq", "-o", "trace", "-e", f"trace={CALLS}", *options]

    def run(self, *under, status=0):
        return self.evcrawl.run(*self.command, under=under, plain=True, status=status)

    def inject(self, fault, rng, kinds=CALLS):
        """Each kind of call is as likely: the few syncs and renames are where things change."""
        call = rng.choice(sorted(set(self.calls) & set(kinds.split(","))))
        when = rng.randint(1, self.calls.count(call))
        print(f"{fault} at {call} {when}")
        self.reset()
        return self.run(*self.strace(f"--inject={call}:{fault}:when={when}"), status=None)

    def assert_next_run_completes(self):
        """The same command, unless it would refuse to replace the database that it has made."""
        if "--edges" in self.command and (self.out / "edges.db").exists():
            self.evcrawl.run("analyze", "--db", "out/edges.db", plain=True)
        elif not (self.out / "model.db").exists():
            assert self.run().output == self.output
        assert files_in(self.out) == self.whole

    def assert_nothing_is_half_written(self):
        """A crawl saves as it goes, and an import before it is analysed."""
        for name in self.whole:
            if (self.out / name).exists():
                found = contents(self.out / name)
                in_steps = self.command[0] == "crawl" or "--edges" in self.command
                assert in_steps or found in (self.before.get(name), self.whole[name]), name

    def litter(self):
        return [path.name for path in self.out.iterdir() if path.name.startswith(".")]


@pytest.fixture(params=COMMANDS)
def trial(request, web, evcrawl):
    crawl_orchard(web, evcrawl)
    return Trial(evcrawl, COMMANDS[request.param])


def test_a_signal_at_any_point_costs_nothing(trial):
    rng = random.Random(str(trial.command))
    statuses = set()
    for number in [signal.SIGKILL] * ROUNDS + [signal.SIGTERM, signal.SIGINT] * (ROUNDS // 2):
        result = trial.inject(f"signal={number}", rng)
        statuses.add(result.status)
        assert result.status in (0, -number, 128 + number), result.stderr
        assert number == signal.SIGKILL or trial.litter() == []
        trial.assert_nothing_is_half_written()
        trial.assert_next_run_completes()
    assert -signal.SIGKILL in statuses


def test_a_disk_that_fails_once_costs_nothing(trial):
    rng = random.Random(str(trial.command))
    for _ in range(ROUNDS):
        result = trial.inject("error=EIO", rng, "pwrite64,fsync,fdatasync,rename,ftruncate")
        assert result.status == 0 or result.status == 1 and "Input/output" in last_line(result)
        assert trial.litter() == []
        trial.assert_nothing_is_half_written()
        trial.assert_next_run_completes()


@pytest.fixture(scope="module")
def least_address_space():
    """What the program needs just to be loaded, to 64 KiB. With a little less, GLib's start-up
    code deadlocks before main()."""

    def starts(units):
        under = ["timeout", "5", "prlimit", f"--as={units << 16}", "--core=0"]
        command = [*under, program_path(plain=True), "--version"]
        return subprocess.run(command, capture_output=True).returncode == 0

    return bisect.bisect(range(1 << 14), False, key=starts) << 16


def test_too_little_memory_is_named_and_costs_nothing(trial, least_address_space):
    failures = 0
    for step in range(20):
        trial.reset()
        limit = least_address_space + (100_000 << step)
        result = trial.run("prlimit", f"--as={limit}", "--core=0", status=None)
        if result.status == 0:
            break
        failures += 1
        assert result.status == 1 and "memory" in last_line(result), (limit, result.stderr)
        assert trial.litter() == []
        trial.assert_nothing_is_half_written()
    trial.assert_next_run_completes()
    assert failures > 0


def test_a_draft_in_use_is_not_swept(evcrawl):
    evcrawl.run("simulate", "--pages", 100)
    pause = ["strace", "-qq", "-o", "trace", "--inject=fsync:delay_enter=1500ms"]
    slow = evcrawl.start("export", "-o", "slow.csv", under=pause, plain=True)
    slow.wait_until(lambda: [path for path in evcrawl.folder.glob(".evc*") if path.stat().st_size])
    evcrawl.run("export", "-o", "quick.csv", plain=True)
    slow.wait()
    assert contents(evcrawl.folder / "slow.csv") == contents(evcrawl.folder / "quick.csv")
