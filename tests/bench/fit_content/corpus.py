"""The blocks of all pages as arrays, as the crawler's own code sees them."""

from __future__ import annotations

import json
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ..web_pages import WebPage, words
from .labels import label_blocks

Array = Any

FOLDS = 4
# A term gets a weight only if this many sites use it, so that no weight knows a site.
LEAST_SITES = 10


class TermTable:
    """A row for each box or block, and a column for each term."""

    def __init__(self, pages: list[WebPage], items_by_page: list[list[dict[str, Any]]]) -> None:
        uses = {
            (term, page.site)
            for page, items in zip(pages, items_by_page)
            for item in items
            for term in item["terms"]
        }
        sites = Counter(term for term, _ in uses)
        self.terms = sorted(term for term, count in sites.items() if count >= LEAST_SITES)
        columns = {term: column for column, term in enumerate(self.terms)}
        items = [item for items in items_by_page for item in items]
        cells = [
            (item["scale"], row, columns[term])
            for row, item in enumerate(items)
            for term in item["terms"]
            if term in columns
        ]
        values, *places = zip(*cells)
        self.matrix = sparse.csr_matrix((values, places), shape=(len(items), len(columns)))
        self.page = np.repeat(np.arange(len(pages)), [len(items) for items in items_by_page])


def box_paths(layouts: list[dict[str, Any]]) -> Array:
    """A row for each block, with a 1 for each box around it."""
    boxes, ends, offset = [], [0], 0
    for layout in layouts:
        for block in layout["blocks"]:
            box = block["box"]
            while box > 0:
                boxes.append(offset + box)
                box = layout["boxes"][box]["parent"]
            ends.append(len(boxes))
        offset += len(layout["boxes"])
    return sparse.csr_matrix((np.ones(len(boxes)), boxes, ends), shape=(len(ends) - 1, offset))


class Corpus:
    def __init__(self, tool: Path, pages: list[WebPage]) -> None:
        self.tool, self.pages = tool, pages
        layouts = [json.loads(line) for line in self.run_tool("terms", b"").splitlines()]
        self.names = TermTable(pages, [layout["boxes"] for layout in layouts])
        self.wording = TermTable(pages, [layout["blocks"] for layout in layouts])
        self.paths = box_paths(layouts)
        self.page = self.wording.page
        self.page_fold = np.array([page.site // 3 % FOLDS for page in pages])
        self.fold = self.page_fold[self.page]
        self.texts = [[block["text"] for block in layout["blocks"]] for layout in layouts]
        self.label()

    def label(self) -> None:
        """A block weighs what it can do to its page's F1: more on a page with little content."""
        pairs = zip(self.texts, self.pages)
        counts = [c for texts, page in pairs for c in label_blocks(texts, page.main_content)]
        length, found = np.array(counts).T
        truth = np.array([len(words(page.main_content)) for page in self.pages])
        self.labels = found / np.maximum(length, 1)
        # Where the saved page lacks most of its stated content, the labels are noise.
        is_sound = np.bincount(self.page, found, len(truth)) > truth / 2
        weights = np.minimum(length, 200) ** 0.85 / (truth[self.page] + 200) * is_sound[self.page]
        weights[self.abridged_blocks(found)] = 0
        self.weights = weights / weights.mean()

    def abridged_blocks(self, found: Array) -> Array:
        """The data gives only excerpts of long manuals. What it leaves out of the innermost box
        that holds nearly all of the excerpt must not teach the model to do the same."""
        total = np.bincount(self.page, found, len(self.pages))
        cores_around = self.paths @ (self.paths.T @ found >= 0.9 * total[self.names.page])
        most = np.zeros(len(self.pages))
        np.maximum.at(most, self.page, cores_around)
        is_manual = np.array([page.type == "documentation" for page in self.pages])
        return is_manual[self.page] & (cores_around == most[self.page]) & (self.labels < 0.5)

    def run_tool(self, mode: str, scores: bytes) -> bytes:
        command = [self.tool, Path(mode), *(page.path for page in self.pages)]
        done = subprocess.run(command, input=scores, stdout=subprocess.PIPE)
        if done.returncode != 0:
            raise RuntimeError(f"{self.tool} {mode} ended with status {done.returncode}")
        return done.stdout

    def feature_rows(self, of_box: Array, of_block: Array) -> Array:
        page = np.concatenate([self.names.page, self.page])
        scores = np.concatenate([of_box, of_block])[np.argsort(page, kind="stable")]
        rows = self.run_tool("rows", scores.astype(np.float32).tobytes())
        return np.frombuffer(rows, np.uint8).reshape(len(self.page), -1)

    def chosen_blocks(self, chances: Array) -> Array:
        return np.frombuffer(self.run_tool("choice", chances.astype(np.float32).tobytes()), bool)
