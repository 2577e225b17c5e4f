"""What the predictive estimator says: each class's Student's t, and how it follows from the rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from msgspec import Struct

from ...arrays import Floats
from ...content.elements import GAP, Cell, Content, Equation, Exp, Grid, Heading, Paragraph, Symbol, Term
from ...fitting.factors import Factor
from ...fitting.model import Model
from ...fitting.spec import ModelSpec
from ...fitting.steps.pipeline import Pipeline
from ...language import _, join_sentences
from ...models.classifier import Classifier
from ...models.covariance import Covariance
from ...models.gaussian_settings import pooling_of
from ...models.predictive import Predictive, StudentT
from ..arithmetic import as_term, equal
from ..family import Code, Family, Tables, by_feature
from ..notation import SIGMA, Notation, X, covariance_matrix, mean_vector
from ..parameters import Pair
from ..steps import DerivationStep, Subject, bayes_step, line, priors_step, shown_classes
from .gaussian.family import LARGEST_REPORT, pick_features

_STUDENTS = '''
def _log_students(x):
    """ln p(x | class) under Student's t. A missing feature is integrated out."""
    from math import lgamma

    result = np.zeros((len(x), len(CLASSES)))
    present = ~np.isnan(x)
    for pattern in np.unique(present, axis=0):
        rows = (present == pattern).all(axis=1)
        width = pattern.sum()
        for k, df in enumerate(DEGREES_OF_FREEDOM):
            scale = INFLATIONS[k] * COVARIANCES[k % len(COVARIANCES)]
            lower = np.linalg.cholesky(scale[pattern][:, pattern])
            white = np.linalg.solve(lower, (x[rows] - MEANS[k])[:, pattern].T)
            distances = np.hypot.reduce(white, axis=0, initial=0)
            log_base = 2 * np.log(np.hypot(1, distances / np.sqrt(df)))  # ln(1 + q / df), without overflow
            log_gammas = lgamma((df + width) / 2) - lgamma(df / 2)
            log_peak = log_gammas - width / 2 * np.log(df * np.pi) - np.log(np.diag(lower)).sum()
            result[rows, k] = log_peak - (df + width) / 2 * log_base
    return result
'''


class SavedPredictiveFit(Struct):
    priors: Floats
    means: Floats
    covariances: list[Floats]  # one that is shared, or one for each class
    inflations: list[float]
    degrees_of_freedom: list[float]

    @classmethod
    def of(cls, model: Model) -> Self:
        assert isinstance(model.classifier, Predictive)
        densities = model.classifier.densities
        covariances = [t.covariance.values for t in densities]
        return cls(
            priors=model.classifier.priors,
            means=np.array([t.mean for t in densities]),
            covariances=covariances[:1] if pooling_of(model.spec) == 1 else covariances,
            inflations=[t.inflation for t in densities],
            degrees_of_freedom=[t.df for t in densities],
        )

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        width = len(pipeline.kept_names)
        if self.means.shape[1:] != (width,) or any(sigma.shape != (width, width) for sigma in self.covariances):
            raise ValueError("the means and covariances do not match the features")
        if min(self.inflations + self.degrees_of_freedom) <= 0:
            raise ValueError("an inflation or the degrees of freedom are not above 0")
        covariances = [Covariance(sigma) for sigma in self.covariances]
        if len(covariances) == 1:
            covariances *= len(self.means)
        by_class = zip(self.means, covariances, self.inflations, self.degrees_of_freedom, strict=True)
        return Predictive(self.priors, tuple(StudentT(*parameters) for parameters in by_class)), pipeline


class PredictiveFamily(Family[Predictive, StudentT]):
    struct = SavedPredictiveFit

    def factor_tables(self, factor: Factor[StudentT], shown: Sequence[str]) -> Tables:
        notation = Notation(self.model)
        picked, before = pick_features(factor.names, shown)
        about = _("Each class is Student's t, with f degrees of freedom. The ellipses are those of its scale matrix V.")

        def student(k: int) -> StudentT:
            return factor.densities[k] if picked is None else factor.densities[k].marginal(picked)

        def of_class(k: int) -> Content:
            t = student(k)
            mean: list[Term] = [notation.mean(k), "=", mean_vector(t.mean, t.covariance)]
            df: list[Term] = [Symbol("f", notation.tag(k)), "=", round(t.df)]
            scale: list[Term] = [_scale_symbol(notation, k), "=", covariance_matrix(t.scale)]
            return [Equation([*mean, GAP, *df]), Equation(scale)]

        after: Content = [Paragraph(about)]
        if notation.shared:
            after += [Heading(_("Shared covariance")), line(SIGMA, "=", covariance_matrix(student(0).covariance))]
        return Tables(before, of_class, after)

    def linear_form_note(self, factor: Factor[StudentT], linear: bool) -> str:
        wording = _("The logarithm of Student's t is not quadratic in x, so z is not w·x + {b}, even with a shared Σ.")
        return wording.format(b=self.model.symbols.bias)

    def density_details(self, x: Floats, pair: Pair) -> Content:
        present = np.flatnonzero(~np.isnan(x)).tolist()
        if not present:
            return []
        rows: list[list[Cell]] = []
        for k in shown_classes(self.model, pair):
            t = self.classifier.densities[k].marginal(present)
            q = float(t.squared_distances(x[None, present])[0])
            if not np.isfinite(q):
                return []
            likelihood = Exp(float(t.log_pdf(x[None, present])[0]))
            rows.append([self.model.classes[k], q, round(t.df), Exp(t.log_peak), likelihood])
        words = _(
            "q is the squared Mahalanobis distance under V, and c is the height at μ. With D = {count}, the likelihood "
            "is c divided by (1 + q / f) to the power (f + D) / 2."
        )
        return [
            Heading(_("Each class's Student's t")),
            Grid(["", "q", "f", "c", self.model.symbols.any_likelihood], rows),
            Paragraph(words.format(count=len(present))),
        ]

    def derivation(self, subject: Subject) -> Iterator[DerivationStep]:
        yield priors_step(subject)
        yield self._means_step(subject)
        yield self._covariances_step(subject)
        yield self._integral_step(subject)
        yield self._density_step(subject)
        if subject.analysis.decides:
            yield bayes_step(subject, subject.x)

    def _means_step(self, subject: Subject) -> DerivationStep:
        lines = []
        for k in subject.shown:
            t = self.classifier.densities[k]
            count: list[Term] = [subject.notation.count(k), "=", self.model.counts[k]]
            lines.append(line(*count, GAP, subject.notation.mean(k), "=", mean_vector(t.mean, t.covariance)))
        words = _("Each class's density is centred on the mean of its n points.")
        return DerivationStep(_("The means"), words, [r"\mu_k=\frac{x^{(1)}+\cdots+x^{(n_k)}}{n_k}"], lines, "mean")

    def _covariances_step(self, subject: Subject) -> DerivationStep:
        notation = subject.notation
        counts = self.model.counts
        formula = r"\Sigma_k=\frac{S_k}{\nu_k}\qquad\nu_k=n_k-1"
        lines = []
        if notation.shared:
            formula = r"\Sigma=\frac{S_1+\cdots+S_K}{\nu}\qquad\nu=N-K"
            lines += _covariance_lines(self.classifier.densities[0], SIGMA, sum(counts), len(counts))
        else:
            for k in subject.shown:
                lines += _covariance_lines(self.classifier.densities[k], notation.sigma(k), counts[k], 1)
        words = _("The scatter S about the mean, divided by its degrees of freedom ν, is the unbiased covariance.")
        return DerivationStep(_("The covariances"), words, [formula], lines, "covariance")

    def _integral_step(self, subject: Subject) -> DerivationStep:
        notation = subject.notation
        lines = []
        for k in subject.shown:
            t = self.classifier.densities[k]
            n = self.model.counts[k]
            f = round(t.df)
            nu = f + len(t.mean) - 1
            inflation = Symbol("a", notation.tag(k))
            sigma = SIGMA if notation.shared else notation.sigma(k)
            lines += [
                equal(Symbol("f", notation.tag(k)), [nu, "−", len(t.mean), "+", 1], f),
                equal(inflation, ["(", n + 1, "/", n, ")", "·", "(", nu, "/", f, ")"], t.inflation),
                equal(_scale_symbol(notation, k), [inflation, sigma], covariance_matrix(t.scale)),
            ]
        words = _(
            "The true μ and Σ are uncertain, so the Gaussian is averaged over all their values, under a flat prior. "
            "That gives Student's t, which is wider and has longer tails. With many rows it approaches the Gaussian."
        )
        formulas = [r"f_k=\nu-D+1", r"a_k=\frac{n_k+1}{n_k}\cdot\frac{\nu}{f_k}\qquad V_k=a_k\Sigma"]
        if not notation.shared:
            formulas = [r"f_k=\nu_k-D+1", r"a_k=\frac{n_k+1}{n_k}\cdot\frac{\nu_k}{f_k}\qquad V_k=a_k\Sigma_k"]
        return DerivationStep(_("Integrating μ and Σ out"), words, formulas, lines)

    def _density_step(self, subject: Subject) -> DerivationStep:
        notation = subject.notation
        x = subject.x
        lines = [equal(X, as_term(x))]
        for k in subject.shown:
            t = self.classifier.densities[k]
            f = round(t.df)
            q = float(t.squared_distances(x[None])[0])
            peak = Exp(t.log_peak)
            lines.append(line(Symbol("q", notation.tag(k)), "=", q, GAP, Symbol("c", notation.tag(k)), "=", peak))
            exponent: list[Term] = [-(f + len(x)) / 2, "·", "ln", "(", 1, "+", q, "/", f, ")"]
            numbers: list[Term] = [peak, "·", "exp", "(", *exponent, ")"] if np.isfinite(q) else []
            lines.append(equal(notation.likelihood(k), numbers, Exp(float(t.log_pdf(x[None])[0]))))
        words = _("The density is c at μ, and falls as a power of the squared Mahalanobis distance q.")
        formulas = [
            r"p(x|C_k)=c_k\left(1+\frac{q_k}{f_k}\right)^{-(f_k+D)/2}",
            r"q_k=(x-\mu_k)^{T}V_k^{-1}(x-\mu_k)",
            r"c_k=\frac{\Gamma((f_k+D)/2)}{\Gamma(f_k/2)\sqrt{(f_k\pi)^{D}\det V_k}}",
        ]
        return DerivationStep(_("The density"), join_sentences(words, subject.about_x), formulas, lines)

    def factor_entries(self, factor: Factor[StudentT], k: int) -> dict[str, Any]:
        model = self.model
        t = factor.densities[k]
        entries = {
            "mean": by_feature(t.mean, factor, model),
            "variances": by_feature(t.covariance.variances, factor, model),
            "degrees_of_freedom": t.df,
        }
        if len(model.classes) * len(model.features) ** 2 <= LARGEST_REPORT:
            entries["covariance"] = by_feature(t.covariance.matrix, factor, model)
            entries["scale"] = by_feature(t.scale.matrix, factor, model)
        return entries

    def factor_code(self, factor: Factor[StudentT]) -> Code:
        saved = SavedPredictiveFit.of(self.model)
        constants = {
            "MEANS": saved.means,
            "COVARIANCES": np.array(saved.covariances),
            "INFLATIONS": saved.inflations,
            "DEGREES_OF_FREEDOM": saved.degrees_of_freedom,
        }
        return Code("_log_students({x})", constants, (_STUDENTS,))


def _scale_symbol(notation: Notation, k: int) -> Symbol:
    return Symbol("V", notation.tag(k), mark=f"ellipse:{k}")


def _covariance_lines(t: StudentT, sigma: Symbol, rows: int, means: int) -> list[Equation]:
    nu = rows - means
    scatter = covariance_matrix(Covariance(nu * t.covariance.values))
    return [
        equal(Symbol("ν", sigma.below), [rows, "−", means], nu),
        equal(sigma, [scatter, "/", nu], covariance_matrix(t.covariance)),
    ]
