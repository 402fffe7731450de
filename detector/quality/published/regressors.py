"""The three published regressors. Each fits on features and rates, and predicts for other rows."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from torch import nn

Regressor = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

_WIDTH = 64
_DROPOUT = 0.1
_RATE = 0.001
_BATCH = 500
_EPOCHS = 100


def support_vectors(features: np.ndarray, rates: np.ndarray, asked: np.ndarray) -> np.ndarray:
    return np.asarray(SVR(C=0.1).fit(features, rates).predict(asked))


def extra_trees(features: np.ndarray, rates: np.ndarray, asked: np.ndarray) -> np.ndarray:
    trees = ExtraTreesRegressor(min_samples_leaf=5, max_features=0.3, random_state=0)
    return np.asarray(trees.fit(features, rates).predict(asked))


def neural_net(features: np.ndarray, rates: np.ndarray, asked: np.ndarray) -> np.ndarray:
    rows, truth, others = (torch.tensor(a, dtype=torch.float32) for a in (features, rates, asked))
    torch.manual_seed(0)
    network = nn.Sequential(
        *(nn.Linear(rows.shape[1], _WIDTH), nn.ReLU(), nn.Dropout(_DROPOUT)),
        *(nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Dropout(_DROPOUT)),
        nn.Linear(_WIDTH, 1),
    )
    optimiser = torch.optim.Adam(network.parameters(), _RATE)
    for _ in range(_EPOCHS):
        for batch in torch.split(torch.randperm(len(rows)), _BATCH):
            optimiser.zero_grad()
            (network(rows[batch])[:, 0] - truth[batch]).square().mean().backward()
            optimiser.step()
    return np.asarray(network.eval()(others)[:, 0].detach())


def predict_unseen(
    regressor: Regressor,
    features: np.ndarray,
    rates: np.ndarray,
    groups: Sequence[str],
    asked: np.ndarray,
    asked_groups: Sequence[str],
) -> np.ndarray:
    """Predicts each asked row from the other groups' rows, so it leaves one recording out.

    A row is NaN if there are no others.
    """
    known = set(groups)
    left_out = np.array([group if group in known else "" for group in asked_groups])
    predicted = np.full(len(asked), np.nan)
    for group in np.unique(left_out):
        if (used := np.array(groups) != group).any():
            scale, rows = StandardScaler().fit(features[used]).transform, left_out == group
            predicted[rows] = regressor(scale(features[used]), rates[used], scale(asked[rows]))
    return predicted.clip(0, 1)
