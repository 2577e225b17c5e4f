"""Data and models for the tests."""

import io
import json
from fractions import Fraction

import numpy as np
import pandas as pd
from PIL import Image
from sklearn.linear_model import LogisticRegression

from core import Dataset, ModelSpec, fit
from core.analysis.analysis import analyse
from core.analysis.document import Document, View
from core.analysis.edits.problem import problem_document, with_samples
from core.content.pages import as_content
from core.content.plain import plain_text
from core.files.export.formats import export
from core.files.export.report import Report
from core.fitting.problems.problem import GivenClass, GivenGaussian, GivenProblem
from core.fitting.sampling import sample
from core.fitting.spec import variants
from core.plane.build import build_scene

EVERY_MODEL = variants(ModelSpec())
AWKWARD = ["<b>", "a_b%", "$x$", '"""', "=1+1", "-1", "鸢尾花"]
PARABOLA = """features = ["x1", "x2"]

[classes.first]
prior = "1/2"
mean = [3, 6]
covariance = [["1/2", 0], [0, 2]]

[classes.second]
prior = 0.5
mean = [3, -2]
covariance = [[2, 0], [0, 2]]
"""
BOXES = """[classes.one]
prior = "2/3"
probabilities = { colour = { blue = 0.8, green = "1/5" } }

[classes.two]
prior = "1/3"
probabilities = { colour = { green = 0.6, blue = 0.4 } }
"""


def clouds(rows=120, features=3, classes=3, seed=0):
    """Overlapping classes of unequal size, each with its own covariance."""
    random = np.random.default_rng(seed)
    y = np.concatenate(
        [
            np.repeat(range(classes), 6),
            random.choice(classes, rows - 6 * classes, p=np.arange(2, classes + 2) / sum(range(2, classes + 2))),
        ]
    )
    shapes = np.eye(features) * 1.5 + random.normal(0, 0.4, (classes, features, features))
    X = np.einsum("nd,nde->ne", random.standard_normal((rows, features)), shapes[y])
    return X + random.normal(0, 1.2, (classes, features))[y], y


def refractive(features, classes):
    """Like glass, whose refractive index is 1.518 ± 0.003: the terms of a score are huge, and nearly cancel."""
    X, y = clouds(200, features, classes)
    return X * [0.002, 0.4, 0.1, 0.5, 0.03][:features] + [1.518, 72.6, 13.4, 8.9, 0.5][:features], y


def drawing(*classes, **settings):
    """A document with a list of points for each class."""
    values = np.array([point for points in classes for point in points], float).reshape(-1, 2)
    labels = np.repeat(range(len(classes)), [len(points) for points in classes])
    dataset = Dataset.drawing([str(k + 1) for k in range(len(classes))]).with_rows(values, labels)
    return Document(dataset, ModelSpec(**settings))


def table(X, y, spec=None):
    return Document(Dataset.from_arrays(X, y), spec or ModelSpec())


def scene_of(document, **view):
    return build_scene(analyse(document), View(**view))


def logistic_peer(l2):
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-13)
    if "alpha" in peer.get_params():  # replaces C in scikit-learn 1.10, which Python 3.11 cannot install
        return peer.set_params(alpha=l2)
    return peer.set_params(C=1 / l2 if l2 else np.inf)


def written(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def split_workbook(path):
    """Its third test row is on the wrong side."""
    with pd.ExcelWriter(path) as book:
        for name, x, kinds in (("train", [1, 2.5, 8, 9.5], "aabb"), ("test", [1.5, 8.5, 2.5], "abb")):
            pd.DataFrame({"x": x, "class": list(kinds)}).to_excel(book, sheet_name=name, index=False)
    return path


def picture(path):
    return Image.open(io.BytesIO(path.read_bytes()))


def fitted(X, y, **settings):
    return fit(Dataset.from_arrays(X, y), ModelSpec(**settings))


def correlated_rows(rows, features, classes=3, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    X = random.normal(size=(rows, features)) * (1 + y[:, None] / 4) + random.normal(size=(rows, 1)) + y[:, None] / 2
    return X, y


def page_text(page):
    return plain_text(as_content(page.results))


def awkward_scene():
    X, y = clouds(140, 2, len(AWKWARD))
    return scene_of(Document(Dataset.from_arrays(X, np.array(AWKWARD)[y], ["<i>&\\input{x}", "$y$ #1"])))


def exported_text(path, scene):
    export(path, Report(scene))
    return path.read_text("utf-8")


def sampled_from_gaussians(means, variances, count):
    """From equally likely Gaussians with one diagonal covariance."""
    covariance = tuple(tuple(map(Fraction, row)) for row in np.diag(variances).tolist())
    classes = (
        GivenClass(name, Fraction(1), GivenGaussian(tuple(map(Fraction, mean)), covariance))
        for name, mean in means.items()
    )
    document = problem_document(GivenProblem(tuple(f"x{j + 1}" for j in range(len(variances))), tuple(classes)))
    return with_samples(document, sample(analyse(document).model, document.dataset, count, seed=0))


def scatters(X, y):
    total = (X - X.mean(0)).T @ (X - X.mean(0))
    within = sum((X[y == k] - X[y == k].mean(0)).T @ (X[y == k] - X[y == k].mean(0)) for k in np.unique(y))
    return within, total


def wilks(X, y, columns):
    within, total = scatters(X[:, columns], y)
    return np.linalg.det(within) / np.linalg.det(total)


def as_csv(path, X, y=None):
    names = [f"x{j + 1}" for j in range(X.shape[1])]
    rows = [[*map(repr, row.tolist()), *([] if y is None else ["abcdef"[y[i]]])] for i, row in enumerate(X)]
    return written(path, "\n".join(map(",".join, [[*names, *([] if y is None else ["class"])], *rows])) + "\n")


def fit_report(genclf, *arguments):
    status, printed, messages = genclf("fit", *arguments, "--json")
    assert status == 0, messages
    return json.loads(printed)


def small(names):
    """Of the lessons or examples, those that are quick to fit. The digits have tests of their own."""
    return [name for name in names if not name.endswith("digits")]


def li_hang():
    """The table of example 4.1 in Li Hang's Statistical Learning Methods."""
    columns = {"X1": [1] * 5 + [2] * 5 + [3] * 5, "X2": list("SMMSSSMMLLLMMLL")}
    return Dataset.from_arrays(pd.DataFrame(columns), [-1, -1, 1, 1, -1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1])
