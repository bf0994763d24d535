from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import numpy as np

from ..web_pages import WebPage, unpack_pages, word_f1
from . import fitting
from .corpus import Array, Corpus
from .model_file import model_text, tree_table, weight_table


def cross_validated_f1(corpus: Corpus, chances: Array) -> float:
    kept = iter(corpus.chosen_blocks(chances))
    found = [" ".join(text for text in texts if next(kept)) for texts in corpus.texts]
    return float(np.mean([word_f1(f, page.main_content) for f, page in zip(found, corpus.pages)]))


def fit(tool: Path, pages: list[WebPage]) -> str:
    corpus = Corpus(tool, [page for page in pages if not page.is_set_aside])
    every_block = np.ones(len(corpus.page), bool)
    weights = fitting.fit_terms(corpus, every_block)
    features = corpus.feature_rows(*fitting.unseen_term_scores(corpus))
    score = cross_validated_f1(corpus, fitting.unseen_chances(corpus, features))
    print(f"cross-validated F1 of the blocks' text: {score:.4f}")
    tables = [
        weight_table("name_weights", corpus.names.terms, weights.names),
        weight_table("word_weights", corpus.wording.terms, weights.wording),
        tree_table(fitting.fit_trees(corpus, features, every_block)),
    ]
    return model_text(features.shape[1], tables)


def main() -> None:
    tool, archive, output = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        output.write_text(fit(tool, unpack_pages(archive, Path(folder))))


if __name__ == "__main__":
    main()
