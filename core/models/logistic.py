"""Logistic regression: the same σ(w·x + b) as LDA, with w and b learnt directly. Softmax for more classes.

It minimises  −Σ ln P(true class | x) + (λ/2) ‖w‖²  on standardised features, by Newton's method.
With many weights, the Hessian is never formed, and each step is found only roughly (truncated Newton).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ..arrays import FULL_FEATURES, Floats, Integers
from ..data.moments import Detail, Moments
from ..progress import tracked
from .classifier import Size, Training
from .conjugate_gradients import Preconditioner, conjugate_gradients
from .decision import COSTS
from .linear import Linear, principal_axes, principal_axes_of_rows, standard_units
from .options import Number, Settings

L2 = Number("l2", "Penalty λ", 0.0, slider=(0.001, 1000), candidates=(1000, 100, 30, 10, 3, 1, 0.3, 0.1, 0.01, 0.001))

SEPARABLE_L2 = 1e-4  # the λ that is used when the likelihood has no maximum
MOST_STEPS = 100
BATCH = 2**18  # scores at a time
MOST_KEPT = 2**22  # probabilities
LARGEST_HESSIAN = 1200  # with more unknowns than this, a step is found by conjugate gradients
FIRST_L2 = 0.1  # for each row: the λ from which such a fit is eased down to its own
LEAST_EASED = 1e-12
FALL = 3  # the factor by which a penalty is eased in one step
STALE = 10  # products in one step, after which the preconditioner is made afresh
ROUGH = 0.3  # the share of the gradient that an early step may leave
EXACT = 1e-8  # the same for a step that is to prove that there is a minimum
NEGLIGIBLE = 1e-3  # of an average row's curvature
SETTLED = 1e-6  # the gain, as a share of the loss, of the last step by conjugate gradients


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

        wide = contrasts.shape[1] * len(design) > LARGEST_HESSIAN
        loss = _WideLoss.of if wide else _Loss

        l2 = training.spec.l2
        theta = None
        if l2 or not (wide and _one_feature_separates(rows, labels)):
            theta = loss(design, labels, contrasts, ridge, l2).minimise()
        if theta is None:  # the classes are separable
            l2 = SEPARABLE_L2
            theta = loss(design, labels, contrasts, ridge, l2).minimise()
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


def _one_feature_separates(rows: Floats, labels: Integers) -> bool:
    """Whether some class lies wholly at one end of a feature that varies, as at a pixel which it never inks.

    Its weight for that feature can then grow without end, so the classes are at least partly separable.
    """
    by_class = (rows[labels == k] for k in range(labels.max() + 1))
    ranges = np.array([(own.min(axis=0), own.max(axis=0)) for own in by_class])
    lows = ranges[:, 0]
    highs = ranges[:, 1]
    varies = lows.min(axis=0) < highs.max(axis=0)
    for k in range(len(ranges)):
        below = highs[k] <= np.delete(lows, k, axis=0).min(axis=0)
        above = lows[k] >= np.delete(highs, k, axis=0).max(axis=0)
        if (varies & (below | above)).any():
            return True
    return False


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
    ridge: Floats  # (d + 1,)
    l2: float

    @property
    def penalty(self) -> Floats:
        return self.l2 * self.ridge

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

    def gradient(self, point: _Point) -> Floats:
        gradient = self.penalty * point.theta
        for rows, p in self._probabilities(point):
            # p − 1 for a row's own class is taken as minus the rest, which stays exact when p is nearly 1.
            residuals = p.copy()
            own = self.labels[None, rows]
            np.put_along_axis(residuals, own, 0.0, axis=0)
            np.put_along_axis(residuals, own, -residuals.sum(axis=0), axis=0)
            gradient += self.contrasts.T @ (residuals @ self.design[:, rows].T)
        return gradient

    def _newton_step(self, point: _Point) -> tuple[Floats, float]:
        """The step −H⁻¹ g, and gᵀ H⁻¹ g, which is twice the gain that it promises."""
        gradient = self.gradient(point)
        solution = self._by_hessian(gradient.reshape(-1), point)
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


@dataclass(frozen=True, eq=False)
class _WideLoss(_Loss):
    """The same with too many parameters for a Hessian. Conjugate gradients find each step, as exactly as it needs."""

    rows: Floats  # (N, d + 1): the design again, for products with the Hessian

    @classmethod
    def of(cls, design: Floats, labels: Integers, contrasts: Floats, ridge: Floats, l2: float) -> _WideLoss:
        """Single precision is twice as quick, and enough for any step that has nothing to prove."""
        rows = design.T.astype(np.float32, order="C") if l2 else design.T
        return cls(design, labels, contrasts, ridge, l2, rows)

    def minimise(self) -> Floats | None:
        solver = _StepFinder()
        start = self._ease_penalty(solver) if self.l2 else self._prove_bounded(solver)
        if start is None:
            return None

        current = self._evaluate(start)
        tolerance = ROUGH
        for _ in tracked(range(MOST_STEPS)):
            step, gain, _converged = solver.step(self, current, tolerance)
            if gain <= SETTLED * current.loss:
                return current.theta + step
            tolerance = min(ROUGH, (gain / current.loss) ** 0.25)
            current = self._line_search(current, step)
        return current.theta

    def _ease_penalty(self, solver: _StepFinder) -> Floats:
        """Parameters near the minimum, by one step under each of a falling series of penalties.

        Under a small penalty, steps from far away overshoot wildly along the features that few rows have.
        """
        theta: Floats = np.zeros((self.contrasts.shape[1], len(self.design)))
        first = FIRST_L2 * len(self.labels)
        count = int((np.log(first) - np.log(max(self.l2, LEAST_EASED))) / np.log(FALL))
        for eased in tracked(range(count)):
            stricter = replace(self, l2=first / FALL**eased)
            current = stricter._evaluate(theta)
            step, _gain, _converged = solver.step(stricter, current, ROUGH)
            theta = stricter._line_search(current, step).theta
        return theta

    def _prove_bounded(self, solver: _StepFinder) -> Floats | None:
        """Parameters near the minimum, or None if there is none, by the two proofs of `_Loss.minimise`.

        Any step can show that the loss falls for ever, but only an exact one that it does not.
        """
        current = self._evaluate(np.zeros((self.contrasts.shape[1], len(self.design))))
        tolerance = ROUGH
        for _ in tracked(range(MOST_STEPS)):
            step, gain, converged = solver.step(self, current, tolerance)
            least, largest = self._margin_range(step)
            if largest < 0.25 and converged and tolerance == EXACT:
                return current.theta + step
            if largest > 0 and least >= -1e-9 * largest:
                return None
            tolerance = float(np.clip(np.sqrt(gain / current.loss), EXACT, ROUGH))
            if largest < 0.25:
                tolerance = EXACT
            current = self._line_search(current, step)
            least, largest = self._margin_range(current.theta)
            if largest > 0 and least >= 0:  # it classifies every row rightly
                return None
        return None

    def hessian(self, point: _Point) -> Callable[[Floats], Floats]:
        """The product of the Hessian there with a direction. Its rows are made ready once, if there is room."""
        kept = list(self._curved_rows(point)) if point.probabilities else []

        def times(direction: Floats) -> Floats:
            product = self.penalty * direction
            weights = (self.contrasts @ direction).astype(self.rows.dtype)
            for x, p, likeliest in kept or self._curved_rows(point):
                change = np.ascontiguousarray((x @ weights.T).T)
                change -= np.take_along_axis(change, likeliest, axis=0)  # so that nothing cancels when p is nearly 1
                response = p * (change - (p * change).sum(axis=0))
                product += self.contrasts.T @ (response @ x)
            return product

        return times

    def _curved_rows(self, point: _Point) -> Iterator[tuple[Floats, Floats, Integers]]:
        """In batches: rows (n, d + 1), their probabilities (K, n) and their likeliest classes (1, n).

        Under a penalty, the rows whose class is all but certain are passed over. That alters the steps a little, but
        not the gradient, and so not the minimum.
        """
        for rows, p in self._probabilities(point):
            x = self.rows[rows]
            if self.l2:
                doubts = (p * (1 - p)).sum(axis=0)
                curved = doubts >= NEGLIGIBLE * doubts.mean()
                x = x[curved]
                p = _single(p[:, curved])
            yield x, p, p.argmax(axis=0)[None]

    def preconditioner(self, point: _Point) -> Preconditioner:
        """From evenly spaced rows, if they are very many."""
        stride = 1 + len(self.labels) * max(len(self.contrasts), len(self.design)) // MOST_KEPT
        rows = slice(None, None, stride)
        _, p = self._softmax(point.theta, rows)
        x = self.rows[rows].astype(np.float32, copy=False)
        return Preconditioner.of(x, _single(stride * p * (1 - p)), 2 * self.penalty)


def _single(probabilities: Floats) -> Floats:
    """In single precision, without the tiniest, whose products would be slow."""
    return np.where(probabilities < 1e-20, 0.0, probabilities).astype(np.float32, order="C")


class _StepFinder:
    """Keeps a preconditioner from one step to the next, for as long as it serves."""

    def __init__(self) -> None:
        self._preconditioner: Preconditioner | None = None

    def step(self, loss: _WideLoss, point: _Point, tolerance: float) -> tuple[Floats, float, bool]:
        """As `_Loss._newton_step`, and whether it is within the tolerance."""
        preconditioner = self._preconditioner or loss.preconditioner(point)

        def roughly_solve(residual: Floats) -> Floats:
            return loss.contrasts.T @ preconditioner.solve(loss.contrasts @ residual)

        gradient = loss.gradient(point)
        solution = conjugate_gradients(loss.hessian(point), roughly_solve, gradient, tolerance)
        self._preconditioner = preconditioner if solution.products <= STALE else None
        return -solution.value, abs(float(np.vdot(gradient, solution.value))), solution.converged
