"""Principal components in the window."""

import numpy as np
import pytest

from core.data.dataset import Dataset
from tests.gui.driving import load_dataset


def test_a_wide_table_offers_components_with_their_plane_and_scree_plot(user):
    X = np.random.default_rng(0).normal(size=(40, 10)) * np.arange(1, 11)
    load_dataset(user, Dataset.from_arrays(X, np.arange(40) % 2))
    user.press("Principal plane")
    user.wait()
    variances = np.linalg.eigvalsh(np.cov(X.T))
    assert user.session.scene.plane.titles[0] == f"PC1 ({variances[-1] / variances.sum():.1%})"
    without = user.session.scene.surface.at(np.array([[3.0, -2.0]])) @ [1, -1]

    user.pick("Principal components", "2")
    assert "Principal components kept: 2" in user.read("scree")
    assert user.model.features == ("PC1", "PC2")
    assert user.session.scene.surface.at(np.array([[3.0, -2.0]])) @ [1, -1] == pytest.approx(without)
