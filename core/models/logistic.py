"""Logistic regression: the same σ(w·x + b) as LDA, with w and b learnt directly. Softmax for more classes.

It minimises  −Σ ln P(true class | x) + (λ/2) ‖w‖²  on standardised features, by Newton's method.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..arrays import FULL_FEATURES, Floats, Integers
from ..data.moments import Detail, Moments
from ..libraries import scipy_sparse_linalg
from ..progress import tracked
from .classifier import Size, Training
from .decision import COSTS
from .linear import Linear, principal_axes, principal_axes_of_rows, standard_units
from .options import Number, Settings

L2 = Number("l2", "Penalty λ", 0.0, slider=(0.001, 1000), candidates=(1000, 100, 30, 10, 3, 1, 0.3, 0.1, 0.01, 0.001))

SEPARABLE_L2 = 1e-4  # the λ that is used when the likelihood has no maximum
MOST_STEPS = 100
BATCH = 2**18  # scores at a time
MOST_KEPT = 2**22  # probabilities
LARGEST_HESSIAN = 1200  # with more unknowns than this, a step is found by conjugate gradients


@dataclass(frozen=True, eq=False)
class Logistic(Linear):
    name = "logistic"
    title = "Logistic regression"
    options = (L2, COSTS)

    l2: float  # the λ that was really used

    @classmethod
    def fit(cls, training: Training) -> Self:
        rows, labels = training.arrays()
        centre = training.moments.centre
        basis = _basis(rows, training.moments)
        design = np.ones((len(basis.ridge) + 1, len(rows)))
        design[:-1] = basis.coordinates(rows - centre)
        contrasts = _contrasts(len(training.classes))
        ridge = np.append(basis.ridge, 0.0)  # b is not penalised

        l2 = training.spec.l2
        theta = _Loss(design, labels, contrasts, l2 * ridge).minimise()
        if theta is None:  # the classes are separable
            l2 = SEPARABLE_L2
            theta = _Loss(design, labels, contrasts, l2 * ridge).minimise()
            assert theta is not None  # a penalised loss always has a minimum
        coefficients = contrasts @ theta
        return cls(centre, basis.weights(coefficients[:, :-1]), coefficients[:, -1], l2)

    def settings_used(self) -> dict[str, object]:
        return {"l2": self.l2}

    @classmethod
    def detail_at(cls, spec: Settings, size: Size) -> Detail:
        if spec.l2 > 0 and size.features > min(size.rows, FULL_FEATURES):
            return "diagonal"
        return cls.detail(spec)

    @classmethod
    def variants(cls) -> list[dict[str, object]]:
        return [{}, {"l2": 1.0}]

    @classmethod
    def common_name(cls, spec: Settings) -> str:
        return "Penalised logistic regression" if spec.l2 else cls.title

    @classmethod
    def cost(cls, spec: Settings, size: Size) -> float:
        unknowns = (size.features + 1) * size.classes
        return max(size.rows * unknowns / 30_000, unknowns / 100)


class _Basis(NamedTuple):
    """The axes along which w is learnt. Unit variance on each keeps the Hessian well conditioned."""

    axes: Floats  # (D, d); or (D,), if the features are only scaled
    ridge: Floats  # (d,): the squared standardised w of a unit step along each

    def coordinates(self, centred: Floats) -> Floats:
        """(d, N)"""
        if self.axes.ndim == 1:
            return (centred * self.axes).T
        return self.axes.T @ centred.T

    def weights(self, coefficients: Floats) -> Floats:
        if self.axes.ndim == 1:
            return coefficients * self.axes
        return coefficients @ self.axes.T


def _basis(rows: Floats, moments: Moments) -> _Basis:
    if moments.scatters.ndim == 3:
        axes, sizes = principal_axes(moments)
    elif len(rows) <= FULL_FEATURES:
        axes, sizes = principal_axes_of_rows(rows, moments)
    else:  # too many rows and features to turn
        return _Basis(1 / standard_units(moments), np.ones(rows.shape[1]))
    return _Basis(axes * np.sqrt(len(rows) / sizes), len(rows) / sizes)


def _contrasts(classes: int) -> Floats:
    """(K, K − 1): turns free parameters into scores that sum to zero over the classes.

    For two classes the parameters are those of z itself. For more the columns are orthonormal, so the
    penalty on the parameters is the penalty on every class's weights.
    """
    if classes == 2:
        return np.array([[0.5], [-0.5]])
    return np.linalg.qr(np.eye(classes)[:, :-1] - 1 / classes)[0]


class _Point(NamedTuple):
    theta: Floats
    loss: float
    probabilities: list[Floats]  # of each batch of rows; none if they are too many to keep


@dataclass(frozen=True, eq=False)
class _Loss:
    """The penalised cross-entropy of some rows, as a function of the parameters θ."""

    design: Floats  # (d + 1, N): the features, then a row of ones
    labels: Integers  # (N,)
    contrasts: Floats
    penalty: Floats  # (d + 1,)

    def minimise(self) -> Floats | None:
        """The parameters (K − 1, d + 1) with the least loss, or None if it falls for ever.

        Large weights prove nothing about that, but two things do. A direction that narrows no row's margin
        over any other class can be followed without end. And a Newton step that changes every margin by less
        than ½ turns the probabilities into positive weights under which the gradient vanishes, which by
        Stiemke's theorem rules such a direction out.
        """
        theta = np.zeros((self.contrasts.shape[1], len(self.design)))
        current = self._evaluate(theta)
        bounded = bool(self.penalty.any())  # whether the loss is known to have a minimum
        for _ in tracked(range(MOST_STEPS)):
            step, gain = self._newton_step(current)
            least, largest = self._margin_range(step)
            bounded = bounded or largest < 0.25
            if not bounded and least >= -1e-9 * largest:
                return None
            if largest < 1e-9 or (bounded and gain < 1e-22 * len(self.labels)):
                return current.theta + step
            current = self._line_search(current, step)
            if not bounded:
                least, _ = self._margin_range(current.theta)
                if least >= 0:  # it classifies every row rightly
                    return None
        return current.theta if bounded else None

    def _line_search(self, current: _Point, step: Floats) -> _Point:
        """Halves the step until the loss does not rise."""
        size = 1.0
        trial = self._evaluate(current.theta + step)
        while trial.loss > current.loss * (1 + 1e-14) and size > 1e-9:
            size /= 2
            trial = self._evaluate(current.theta + size * step)
        return trial

    def _batches(self) -> Iterator[slice]:
        """The rows in pieces, so that memory does not grow with rows × classes."""
        size = max(256, BATCH // len(self.contrasts))
        return (slice(at, at + size) for at in tracked(range(0, len(self.labels), size)))

    def _margins(self, theta: Floats, rows: slice) -> Floats:
        """(K, n): how far each row's own class is ahead of each class."""
        scores = self.contrasts @ theta @ self.design[:, rows]
        return np.take_along_axis(scores, self.labels[None, rows], axis=0) - scores

    def _margin_range(self, theta: Floats) -> tuple[float, float]:
        """The least margin, and the largest in size."""
        extremes = []
        for rows in self._batches():
            margins = self._margins(theta, rows)
            extremes += [margins.min(), margins.max()]
        return float(np.min(extremes)), float(np.abs(extremes).max())

    def _softmax(self, theta: Floats, rows: slice) -> tuple[float, Floats]:
        """−Σ ln P(true class) over these rows, and their probabilities (K, n)."""
        behind = -self._margins(theta, rows)
        top = behind.max(axis=0)
        p = np.exp(behind - top)
        total = p.sum(axis=0)
        return float((top + np.log(total)).sum()), p / total

    def _evaluate(self, theta: Floats) -> _Point:
        loss = float(0.5 * (self.penalty * theta**2).sum())
        kept = []
        for rows in self._batches():
            own, p = self._softmax(theta, rows)
            loss += own
            if len(self.labels) * len(self.contrasts) <= MOST_KEPT:
                kept.append(p)
        return _Point(theta, loss, kept)

    def _probabilities(self, point: _Point) -> Iterator[tuple[slice, Floats]]:
        for at, rows in enumerate(self._batches()):
            if point.probabilities:
                p = point.probabilities[at]
            else:
                _, p = self._softmax(point.theta, rows)
            yield rows, p

    def _newton_step(self, point: _Point) -> tuple[Floats, float]:
        """The step −H⁻¹ g, and gᵀ H⁻¹ g, which is twice the gain that it promises."""
        gradient = self.penalty * point.theta
        for rows, p in self._probabilities(point):
            # p − 1 for a row's own class is taken as minus the rest, which stays exact when p is nearly 1.
            residuals = p.copy()
            own = self.labels[None, rows]
            np.put_along_axis(residuals, own, 0.0, axis=0)
            np.put_along_axis(residuals, own, -residuals.sum(axis=0), axis=0)
            gradient += self.contrasts.T @ (residuals @ self.design[:, rows].T)
        if gradient.size <= LARGEST_HESSIAN:
            solution = self._by_hessian(gradient.reshape(-1), point)
        else:
            solution = self._by_conjugate_gradients(gradient.reshape(-1), point)
        step = -solution.reshape(gradient.shape)
        return step, float(-(gradient * step).sum())

    def _by_hessian(self, gradient: Floats, point: _Point) -> Floats:
        classes = len(self.contrasts)
        width = len(self.design)
        blocks = np.zeros((classes, width, classes, width))
        size = max(256, 2**17 // (classes * width))
        for rows, p in self._probabilities(point):
            x = self.design[:, rows]
            for at in tracked(range(0, p.shape[1], size)):
                weighted = (p[:, None, at : at + size] * x[:, at : at + size]).reshape(classes * width, -1)
                blocks -= (weighted @ weighted.T).reshape(blocks.shape)  # −Σ p_j p_k x xᵀ
        for k in range(classes):  # Σ p_k (1 − p_k) x xᵀ, again as minus the rest
            blocks[k, :, k] = 0.0
            blocks[k, :, k] = -blocks[k].sum(axis=1)
        reduced = np.tensordot(self.contrasts, np.tensordot(blocks, self.contrasts, (2, 0)), (0, 0))
        hessian = reduced.transpose(0, 1, 3, 2).reshape(len(gradient), -1)
        hessian[np.diag_indices_from(hessian)] += np.tile(self.penalty, classes - 1)
        eigenvalues, axes = np.linalg.eigh(hessian)
        eigenvalues = np.maximum(eigenvalues, 1e-15 * eigenvalues[-1] + 1e-300)
        return axes @ (gradient @ axes / eigenvalues)

    def _by_conjugate_gradients(self, gradient: Floats, point: _Point) -> Floats:
        def times_hessian(flat: Floats) -> Floats:
            direction = flat.reshape(-1, len(self.design))
            product = self.penalty * direction
            for rows, p in self._probabilities(point):
                change = self.contrasts @ direction @ self.design[:, rows]
                response = p * (change - (p * change).sum(axis=0))
                product += self.contrasts.T @ (response @ self.design[:, rows].T)
            return product.reshape(-1)

        hessian = scipy_sparse_linalg.LinearOperator((len(gradient),) * 2, times_hessian, dtype=float)
        return scipy_sparse_linalg.cg(hessian, gradient, rtol=1e-8, maxiter=300)[0]
