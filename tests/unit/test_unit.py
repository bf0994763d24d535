"""Runs each C unit test in its own process, so that one abort hides no other result."""

import os
import subprocess

import pytest

from harness.program import TIMEOUT, program_path

PROGRAM = program_path().with_name("unit-tests")


def run(*args):
    return subprocess.run(
        [PROGRAM, *args],
        capture_output=True,
        errors="replace",
        timeout=TIMEOUT,
        env={**os.environ, "G_SLICE": "always-malloc"},
    )


def all_tests():
    paths = [line for line in run("-l").stdout.splitlines() if line.startswith("/")]
    assert paths, f"{PROGRAM} lists no test"
    return paths


@pytest.mark.parametrize("path", all_tests())
def test_unit(path):
    done = run("-p", path)
    assert done.returncode == 0, done.stdout + done.stderr
    (verdict,) = (line for line in done.stdout.splitlines() if line.startswith("ok "))
    if "# SKIP" in verdict:
        pytest.skip(verdict.partition("# SKIP")[2].strip())
