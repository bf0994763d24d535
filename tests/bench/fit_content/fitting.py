"""The stages of the model: weights for terms, then boosted trees.

The trees learn from what the weights say about sites that they were not fitted on. Otherwise the
trees would trust them more than they deserve on new sites.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost
from scipy import optimize, special

from .corpus import FOLDS, Array, Corpus

TREES = 80
DEPTH = 5
TERM_PENALTY = 25.0
# So many pages hide their words from the trees, which must also work in other languages.
WORDLESS_SHARE = 0.15
TREE_SETTINGS = {
    "objective": "binary:logistic",
    "tree_method": "hist",
    "max_depth": DEPTH,
    "eta": 0.1,
    "min_child_weight": 60,
    "lambda": 100,
    "colsample_bytree": 0.5,
    "colsample_bynode": 0.5,
    "nthread": 1,
}


@dataclass
class TermWeights:
    names: Array
    wording: Array


def fit_terms(corpus: Corpus, rows: Array) -> TermWeights:
    """Logistic regression on the names around a block and on its first words."""
    names, paths, wording = corpus.names.matrix, corpus.paths[rows], corpus.wording.matrix[rows]
    labels, weights = corpus.labels[rows], corpus.weights[rows]
    split = names.shape[1]

    def loss(terms: Array) -> tuple[float, Array]:
        odds = paths @ (names @ terms[:split]) + wording @ terms[split:]
        value = weights @ (np.logaddexp(0, odds) - labels * odds)
        error = weights * (special.expit(odds) - labels)
        slope = np.concatenate([names.T @ (paths.T @ error), wording.T @ error])
        return value + TERM_PENALTY * terms @ terms / 2, slope + TERM_PENALTY * terms

    start = np.zeros(split + wording.shape[1])
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    return TermWeights(best[:split], best[split:])


def unseen_term_scores(corpus: Corpus) -> tuple[Array, Array]:
    """The scores of the boxes and of the blocks' words, each by weights from other sites."""
    of_box, of_block = np.zeros(len(corpus.names.page)), np.zeros(len(corpus.page))
    for fold in range(FOLDS):
        weights = fit_terms(corpus, corpus.fold != fold)
        boxes, blocks = corpus.page_fold[corpus.names.page] == fold, corpus.fold == fold
        of_box[boxes] = corpus.names.matrix[boxes] @ weights.names
        of_block[blocks] = corpus.wording.matrix[blocks] @ weights.wording
    has_words = np.random.default_rng(0).random(len(corpus.pages)) >= WORDLESS_SHARE
    return of_box, of_block * has_words[corpus.page]


def fit_trees(corpus: Corpus, features: Array, rows: Array) -> Any:
    rows = rows & (corpus.weights > 0)
    data = xgboost.DMatrix(features[rows], corpus.labels[rows], weight=corpus.weights[rows])
    return xgboost.train(TREE_SETTINGS, data, TREES)


def unseen_chances(corpus: Corpus, features: Array) -> Array:
    """Each block's chance of being content, by trees from other sites."""
    chances = np.zeros(len(corpus.page))
    for fold in range(FOLDS):
        trees = fit_trees(corpus, features, corpus.fold != fold)
        chances[corpus.fold == fold] = trees.predict(xgboost.DMatrix(features[corpus.fold == fold]))
    return chances
