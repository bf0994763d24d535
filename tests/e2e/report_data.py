"""Reads the output of `report --json`."""

from typing import Any


def tables_of(report: dict[str, Any], part: str | None = None) -> dict[str, Any]:
    """The table of each rule or observation that found something; `part` is "new" or "gone"."""
    rules = report["checks"]["rules"] + ([] if part else report["observations"])
    found = {rule["rule"]: rule[part] if part else rule for rule in rules}
    return {name: each["table"] for name, each in found.items() if "table" in each}
