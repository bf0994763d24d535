"""Writes the fitted model as the C tables that src/web/content/model.c includes."""

from __future__ import annotations

import json
import math
from typing import Any, Iterable

from .corpus import Array
from .fitting import DEPTH

UNIT = 0.001
# Terms that weigh less make no difference to the score, and are left out.
LEAST_WEIGHT = 0.03

PREFACE = """\
/* Written by tests/bench/fit_content: do not edit. model.c says what the numbers mean.
 *
 * Fitted on two thirds of the sites in a part of WCXB, Murrough Foley's web content extraction
 * benchmark (CC BY 4.0). */
"""


def braces(numbers: Iterable[int]) -> str:
    return "{" + ",".join(map(str, numbers)) + "}"


def weight_table(name: str, terms: list[str], weights: Array) -> str:
    pairs = [
        f"{{{json.dumps(term)}, {round(weight / UNIT)}}},"
        for term, weight in zip(terms, weights)
        if abs(weight) >= LEAST_WEIGHT
    ]
    lines = (" ".join(pairs[start : start + 5]) for start in range(0, len(pairs), 5))
    return f"static const WeightedWord {name}[] = {{\n" + "\n".join(lines) + "\n};\n"


def tree_row(root: dict[str, Any]) -> str:
    """A leaf above the last level becomes a split that sends every block to the same value."""
    size = 1 << DEPTH
    features, bounds, nodes = [0] * size, [255] * size, {1: root}
    for at in range(1, size):
        node = nodes[2 * at] = nodes[2 * at + 1] = nodes[at]
        if "leaf" not in node:
            children = {child["nodeid"]: child for child in node["children"]}
            nodes[2 * at], nodes[2 * at + 1] = children[node["yes"]], children[node["no"]]
            features[at] = int(node["split"].removeprefix("f"))
            bounds[at] = math.ceil(node["split_condition"]) - 1
    leaves = (round(nodes[at]["leaf"] / UNIT) for at in range(size, 2 * size))
    return f"{{{braces(features)},\n {braces(bounds)},\n {braces(leaves)}}},\n"


def tree_table(trees: Any) -> str:
    rows = (tree_row(json.loads(tree)) for tree in trees.get_dump(dump_format="json"))
    return "static const Tree trees[] = {\n" + "".join(rows) + "};\n"


def model_text(feature_count: int, tables: list[str]) -> str:
    return "\n".join([PREFACE, f"#define FITTED_FEATURES {feature_count}\n", *tables])
