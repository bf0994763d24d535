"""The JDK's API manual, against wget2."""

from pathlib import Path

from ..context import Bench
from ..crawlers import race_on_site


def run(bench: Bench) -> None:
    race_on_site(bench, Path("/usr/share/doc/openjdk-17-doc/api"), target=0.5)
