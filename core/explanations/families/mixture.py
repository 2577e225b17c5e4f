"""What a mixture says: the π, μ and Σ of each component, its share of a likelihood, and the steps of EM."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from msgspec import Struct

from ...arrays import Floats
from ...content.elements import (
    GAP,
    Bar,
    Cell,
    Content,
    Equation,
    Exp,
    Grid,
    Heading,
    Paragraph,
    Symbol,
    Term,
)
from ...content.numbers import log_likelihood
from ...fitting.factors import Factor
from ...fitting.model import Model
from ...fitting.spec import ModelSpec
from ...fitting.steps.pipeline import Pipeline
from ...language import _, join_sentences
from ...models.classifier import Classifier
from ...models.covariance import Covariance
from ...models.densities.mixture import Mixture
from ...models.densities.normal import Normal
from ...models.mixture import GaussianMixture
from ..arithmetic import add_up, as_term, equal
from ..family import Code, Family, Tables
from ..notation import SIGMA, Notation, covariance_matrix, mean_vector
from ..parameters import Pair
from ..steps import DerivationStep, Subject, bayes_step, line, priors_step, shown_classes
from .gaussian.family import normal_entries, pick_features

_SUM_OF_GAUSSIANS = r"p(x|C_k)=\pi_1\,\mathcal{N}(x|\mu_1,\Sigma_1)+\cdots+\pi_M\,\mathcal{N}(x|\mu_M,\Sigma_M)"
_MIXTURES = '''
def _log_mixtures(x):
    """ln p(x | class), up to a term common to the classes. A missing feature is integrated out."""
    result = np.full((len(x), len(CLASSES)), -np.inf)
    present = ~np.isnan(x)
    for pattern in np.unique(present, axis=0):
        rows = (present == pattern).all(axis=1)
        centred, means = (x[rows] - MEANS[0])[:, pattern], (MEANS - MEANS[0])[:, pattern]
        for m, (k, weight, mean) in enumerate(zip(COMPONENT_CLASSES, WEIGHTS, means)):
            covariance = COVARIANCES[m % len(COVARIANCES)]
            if covariance.ndim == 1:  # a diagonal
                covariance = np.diag(covariance)
            lower = np.linalg.cholesky(covariance[pattern][:, pattern])
            white, centre = np.linalg.solve(lower, centred.T).T, np.linalg.solve(lower, mean)
            if len(COVARIANCES) == 1:  # shared: the quadratic term cancels
                term = white @ centre - centre @ centre / 2
            else:
                term = -((white - centre) ** 2).sum(axis=1) / 2 - np.log(np.diag(lower)).sum()
            result[rows, k] = np.logaddexp(result[rows, k], np.log(weight) + term)
    return result
'''


# What a model file holds of a mixture.


class SavedComponent(Struct):
    weight: float
    mean: Floats
    covariance: Floats  # the matrix, or its diagonal
    flat: bool = False

    @classmethod
    def of(cls, weight: float, normal: Normal) -> Self:
        return cls(weight, normal.mean, normal.covariance.values, normal.covariance.repaired)


class SavedMixtureFit(Struct):
    priors: Floats
    components: list[list[SavedComponent]]  # of each class

    @classmethod
    def of(cls, model: Model) -> Self:
        assert isinstance(model.classifier, GaussianMixture)
        components = []
        for mixture in model.classifier.densities:
            components.append([SavedComponent.of(weight, normal) for weight, normal in mixture.components()])
        return cls(model.classifier.priors, components)

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        return GaussianMixture(self.priors, tuple(map(_restored_mixture, self.components))), pipeline


def _restored_mixture(components: list[SavedComponent]) -> Mixture:
    weights = np.array([saved.weight for saved in components])
    if not (abs(weights.sum() - 1) < 1e-6 and weights.min() > 0):
        raise ValueError("the weights of a mixture are not positive with a sum of 1")
    return Mixture(weights, tuple(Normal(saved.mean, Covariance(saved.covariance, saved.flat)) for saved in components))


class MixtureFamily(Family[GaussianMixture, Mixture]):
    struct = SavedMixtureFit

    def derivation(self, subject: Subject) -> Iterator[DerivationStep]:
        if not self.model.is_estimated:
            yield priors_step(subject)
            yield self._given_step(subject)
            yield bayes_step(subject, subject.x, subject.about_x)
            return
        classifier = self.classifier
        rows, labels = subject.training.arrays()
        rows_of = {k: rows[labels == k] for k in subject.shown}
        if subject.analysis.decides:
            yield priors_step(subject)
        yield DerivationStep(
            _("A sum of Gaussians"),
            _(
                "Each class is a weighted sum of Gaussians, its components. No row says which component it came from, "
                "so EM repeats the next two steps until nothing changes. These are the numbers at the end."
            ),
            [_SUM_OF_GAUSSIANS],
            [],
        )
        yield _expectation(subject, classifier.densities[subject.pair[0]], rows_of[subject.pair[0]])
        yield _maximisation(subject, classifier, rows_of)
        yield DerivationStep(
            _("The likelihood climbs"),
            _("No step of EM can lower the log-likelihood, so it ends at a maximum, though not always the highest."),
            [r"\ln L=\ln p(x_1|C_{y_1})+\cdots+\ln p(x_N|C_{y_N})"],
            [line("ln", Symbol("L"), "=", log_likelihood(subject.model.log_likelihood or 0.0))],
        )
        if subject.analysis.decides:
            yield bayes_step(subject, subject.x, subject.about_x)

    def _given_step(self, subject: Subject) -> DerivationStep:
        """Each class's likelihood at x, as a sum over its components."""
        x = subject.x[None]
        lines = [equal(Symbol("x"), as_term(subject.x))]
        for k in subject.shown:
            mixture = self.classifier.densities[k]
            terms = add_up([weight, "·", Exp(float(normal.log_pdf(x)[0]))] for weight, normal in mixture.components())
            lines.append(equal(subject.notation.likelihood(k), terms, Exp(float(mixture.log_pdf(x)[0]))))
        words = join_sentences(
            _("A class's likelihood is the sum of weight × density over its components."), subject.about_x
        )
        return DerivationStep(_("A sum of Gaussians"), words, [_SUM_OF_GAUSSIANS], lines, "density")

    def factor_tables(self, factor: Factor[Mixture], shown: Sequence[str]) -> Tables:
        picked, before = pick_features(factor.names, shown)
        notation = Notation(self.model)

        def mixture(k: int) -> Mixture:
            return factor.densities[k] if picked is None else factor.densities[k].marginal(picked)

        def of_class(k: int) -> Content:
            content: Content = []
            for m, (weight, normal) in enumerate(mixture(k).components()):
                pi, mu, sigma = (_component_symbol(letter, notation, k, m) for letter in "πμΣ")
                terms: list[Term] = [pi, "=", weight, GAP, mu, "=", mean_vector(normal.mean, normal.covariance)]
                content.append(Equation(terms))
                if not self.model.spec.shared:
                    content.append(Equation([sigma, "=", covariance_matrix(normal.covariance)]))
            return content

        if not self.model.spec.shared:
            return Tables(before, of_class)
        shared = Equation([SIGMA, "=", covariance_matrix(mixture(0).normals[0].covariance)])
        return Tables(before, of_class, [Heading(_("Shared covariance")), shared])

    def linear_form_note(self, factor: Factor[Mixture], linear: bool) -> str:
        wording = _("The log of a sum of Gaussians does not simplify, so z is not w·x + {b}.")
        return "" if linear else wording.format(b=self.model.symbols.bias)

    def density_details(self, x: Floats, pair: Pair) -> Content:
        classes = self.model.classes
        rows: list[list[Cell]] = []
        for k in shown_classes(self.model, pair):
            name = classes[k]
            mixture = self.parameters.bayes.densities[k]
            assert isinstance(mixture, Mixture)
            with np.errstate(over="ignore", invalid="ignore"):
                logs = mixture.log_terms(x[None])[0] - np.log(mixture.weights)
                shares = mixture.responsibilities(x[None])[0]
            if not np.isfinite(shares).all():  # so far away that the squared distances overflow
                return []
            for m, (weight, log, share) in enumerate(zip(mixture.weights, logs, shares.tolist(), strict=True)):
                rows.append([f"{name}, {m + 1}", float(weight), Exp(float(log)), share, Bar(share, name)])
        return [
            Heading(_("Each component's share")),
            Grid(["", _("weight"), _("× density"), _("→ share"), ""], rows),
            Paragraph(_("A class's likelihood is the sum of weight × density over its components.")),
        ]

    def factor_entries(self, factor: Factor[Mixture], k: int) -> dict[str, Any]:
        """The class's own mean and covariance are those of the whole mixture."""
        mixture = factor.densities[k]
        components = []
        for weight, normal in mixture.components():
            entries = normal_entries(normal, factor, self.model, k)
            entries.pop("by_hand", None)
            components.append({"weight": weight} | entries)
        return normal_entries(mixture.as_one_normal(), factor, self.model, k) | {"components": components}

    def factor_code(self, factor: Factor[Mixture]) -> Code:
        normals = [normal for mixture in factor.densities for normal in mixture.normals]
        sigmas = [normal.covariance for normal in normals]
        if all(sigma.equals(sigmas[0]) for sigma in sigmas):
            sigmas = sigmas[:1]
        constants = {
            "COMPONENT_CLASSES": [k for k, mixture in enumerate(factor.densities) for _normal in mixture.normals],
            "WEIGHTS": np.concatenate([mixture.weights for mixture in factor.densities]),
            "MEANS": np.array([normal.mean for normal in normals]),
            "COVARIANCES": np.array([sigma.values for sigma in sigmas]),
        }
        return Code("_log_mixtures({x})", constants, (_MIXTURES,))


def _component_symbol(letter: str, notation: Notation, k: int, m: int) -> Symbol:
    """Such as μ with the subscript A,2, for the second component of class A."""
    return Symbol(letter, f"{notation.tag(k)},{m + 1}", mark=f"ellipse:{k}")


def _expectation(subject: Subject, mixture: Mixture, rows: Floats) -> DerivationStep:
    k = subject.pair[0]
    if subject.with_rows:
        x = rows[mixture.responsibilities(rows).max(axis=1).argmin()]
        about_x = _("Here xₙ is the row of class {name} that is shared most evenly.")
    else:
        x = np.mean([normal.mean for normal in mixture.normals], axis=0)
        about_x = _("Here xₙ stands in for a row of class {name}: it is the average of the components' means.")
    terms = mixture.log_terms(x[None])[0]
    shares = mixture.responsibilities(x[None])[0]
    total = Exp(float(mixture.log_pdf(x[None])[0]))
    lines = [line(Symbol("x", "n"), "=", as_term(x))]
    for m, weight in enumerate(mixture.weights.tolist()):
        product: list[Term] = [weight, "·", Exp(float(terms[m] - np.log(weight)))]
        lines.append(line(_component_symbol("γ", subject.notation, k, m), "=", *product, "/", total, "=", shares[m]))
    words = _("Bayes' rule shares each row among its class's components. The shares γ are called responsibilities.")
    words = join_sentences(words, about_x.format(name=subject.model.classes[k]))
    formula = r"\gamma_{nm}=\frac{\pi_m\,\mathcal{N}(x_n|\mu_m,\Sigma_m)}{p(x_n|C_k)}"
    return DerivationStep(_("E step"), words, [formula], lines)


def _maximisation(subject: Subject, classifier: GaussianMixture, rows_of: dict[int, Floats]) -> DerivationStep:
    spec = subject.model.spec
    lines = []
    for k, rows in rows_of.items():
        mixture = classifier.densities[k]
        counts = mixture.responsibilities(rows).sum(axis=0).tolist()
        for m, (weight, normal) in enumerate(mixture.components()):
            pi, mu, sigma = (_component_symbol(letter, subject.notation, k, m) for letter in "πμΣ")
            mean = mean_vector(normal.mean, normal.covariance)
            lines.append(line(pi, "=", counts[m], "/", len(rows), "=", weight, GAP, mu, "=", mean))
            if not spec.shared:
                lines.append(line(sigma, "=", covariance_matrix(normal.covariance)))
    words = [_("Each component is estimated as a Gaussian is, with every row counted by its share.")]
    formulas = [
        r"n_m=\gamma_{1m}+\cdots+\gamma_{nm}\qquad\pi_m=\frac{n_m}{n}",
        r"\mu_m=\frac{\gamma_{1m}x_1+\cdots+\gamma_{nm}x_n}{n_m}",
        r"S_m=\gamma_{1m}d_1d_1^{T}+\cdots+\gamma_{nm}d_nd_n^{T}",
        r"d_i=x_i-\mu_m",
        r"\Sigma=\frac{S_1+S_2+\cdots}{N}" if spec.shared else r"\Sigma_m=\frac{S_m}{n_m}",
    ]
    if spec.shared:
        words.append(_("The shared Σ pools every component of every class."))
        lines.append(line(SIGMA, "=", covariance_matrix(classifier.densities[0].normals[0].covariance)))
    if spec.covariance != "full":
        diagonal = spec.covariance == "diagonal"
        words.append(_("Only the diagonal of Σ is kept.") if diagonal else _("The variances in Σ are then averaged."))
    if any(normal.covariance.repaired for k in rows_of for normal in classifier.densities[k].normals):
        words.append(_("A small or flat component also gets one imaginary point of spread r."))
        formulas.append(r"\Sigma=\frac{S+\mathrm{diag}(r^2)}{n+1}")
    return DerivationStep(_("M step"), join_sentences(*words), formulas, lines)
