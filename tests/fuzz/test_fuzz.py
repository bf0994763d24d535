"""Runs each libFuzzer target briefly, from its seeds and a fixed seed for the mutations."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from harness.program import program_path

HERE = Path(__file__).parent
BUILT = program_path(plain=True).with_name("fuzz")
TARGETS = sorted(path.name.removesuffix("_fuzz.c") for path in HERE.glob("*_fuzz.c"))

# About two seconds each.
RUNS = {"browser": 500, "cluster": 2000, "list": 10000, "markdown": 4000, "selector": 10000}
USUAL_RUNS = 20000
# It takes several messages to reach a page's end.
MAX_LENGTHS = {"browser": 1200}
USUAL_MAX_LENGTH = 400


@pytest.mark.parametrize("target", TARGETS)
def test_fuzz(target, tmp_path):
    runs = RUNS.get(target, USUAL_RUNS)
    max_length = MAX_LENGTHS.get(target, USUAL_MAX_LENGTH)
    options = ["-seed=1", f"-runs={runs}", f"-max_len={max_length}", f"-dict={HERE / target}.dict"]
    done = subprocess.run(
        [BUILT / target, *options, tmp_path, HERE / "seeds" / target],
        capture_output=True,
        errors="replace",
        cwd=tmp_path,
        timeout=300,
        env={**os.environ, "G_SLICE": "always-malloc"},
    )
    assert done.returncode == 0, done.stdout + done.stderr[-8000:]
    assert re.search(rf"^Done {runs} runs", done.stderr, re.MULTILINE), done.stderr[-2000:]
