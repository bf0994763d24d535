"""Reads the output of `report --json`."""


def tables_of(report, part=None):
    """The table of each rule or observation that found something; `part` is "new" or "gone"."""
    rules = report["checks"]["rules"] + ([] if part else report["observations"])
    found = {rule["rule"]: rule[part] if part else rule for rule in rules}
    return {name: each["table"] for name, each in found.items() if "table" in each}
