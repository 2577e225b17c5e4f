"""A mixture's components: the π, μ and Σ of each, and its share of a likelihood."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from msgspec import Struct

from ...arrays import Floats
from ...content.elements import Bar, Cell, Content, Equation, Exp, Grid, Heading, Matrix, Name, Paragraph, Symbol, Term
from ...fitting.factors import Factor
from ...fitting.model import Model
from ...fitting.spec import ModelSpec
from ...fitting.steps.pipeline import Pipeline
from ...fitting.unlabelled import expected, unlabelled_rows
from ...language import _
from ...models.classifier import Classifier, softmax
from ...models.covariance import Covariance
from ...models.densities.density import Density
from ...models.densities.mixture import Mixture
from ...models.densities.normal import Normal
from ...models.mixture import GaussianMixture
from ..family import Code, Tables, linear_form_note, parameter_tables, probe_details
from ..notation import GAP, SIGMA, Notation, X, covariance_matrix, mean_vector
from ..steps import DerivationStep, Subject, bayes_step, derive, line, priors_step
from .gaussian.saved import density_code, density_entries, normal_entries
from .gaussian.tables import narrowed
from .naive_bayes.derivation import example_row

MOST_CLASSES = 6  # beyond this, the probe shows only the chosen pair


def component_symbol(letter: str, notation: Notation, k: int, m: int) -> Symbol:
    """Such as μ with the subscript A,2, for the second component of class A."""
    return Symbol(letter, f"{notation.tag(k)},{m + 1}", mark=f"ellipse:{k}")


@parameter_tables.register(Mixture)
def _tables(density: Mixture, factor: Factor[Mixture], model: Model, shown: Sequence[str]) -> Tables:
    picked, before = narrowed(factor.names, shown)
    notation = Notation(model)

    def mixture(k: int) -> Mixture:
        return factor.densities[k] if picked is None else factor.densities[k].marginal(picked)

    def of_class(k: int) -> Content:
        content: Content = []
        for m, (weight, normal) in enumerate(mixture(k).components()):
            pi, mu, sigma = (component_symbol(letter, notation, k, m) for letter in "πμΣ")
            terms: list[Term] = [pi, "=", weight, GAP, mu, "=", mean_vector(normal.mean, normal.covariance)]
            content.append(Equation(terms))
            if not model.spec.shared:
                content.append(Equation([sigma, "=", covariance_matrix(normal.covariance)]))
        return content

    if not model.spec.shared:
        return Tables(before, of_class)
    shared = Equation([SIGMA, "=", covariance_matrix(mixture(0).normals[0].covariance)])
    return Tables(before, of_class, [Heading(_("Shared covariance")), shared])


@linear_form_note.register(Mixture)
def _note(density: Mixture, linear: bool) -> str:
    return "" if linear else _("The log of a sum of Gaussians does not simplify, so z is not w·x + b.")


@probe_details.register(Mixture)
def _details(density: Mixture, model: Model, x: Floats, pair: tuple[int, int]) -> Content:
    assert model.bayes
    rows: list[list[Cell]] = []
    for k in range(len(model.classes)) if len(model.classes) <= MOST_CLASSES else pair:
        mixture, name = model.bayes.densities[k], model.classes[k]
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


# The E and M steps in the user's numbers, for a mixture and for rows without a class.


@derive.register
def _mixture(classifier: GaussianMixture, subject: Subject) -> Iterator[DerivationStep]:
    rows, labels = subject.training.arrays()
    own = {k: rows[labels == k] for k in subject.shown}
    if subject.analysis.decides:
        yield priors_step(subject, classifier)
    yield DerivationStep(
        _("A sum of Gaussians"),
        _(
            "Each class is a weighted sum of Gaussians, its components. No row says which component it came from, "
            "so EM repeats the next two steps until nothing changes. These are the numbers at the end."
        ),
        [r"p(x|C_k)=\pi_1\,\mathcal{N}(x|\mu_1,\Sigma_1)+\cdots+\pi_M\,\mathcal{N}(x|\mu_M,\Sigma_M)"],
        [],
    )
    yield _expectation(subject, classifier.densities[subject.pair[0]], own[subject.pair[0]])
    yield _maximisation(subject, classifier, own)
    yield DerivationStep(
        _("The likelihood climbs"),
        _("No step of EM can lower the log-likelihood, so it ends at a maximum, though not always the highest."),
        [r"\ln L=\ln p(x_1|C_{y_1})+\cdots+\ln p(x_N|C_{y_N})"],
        [line(Name("ln L"), "=", subject.model.log_likelihood or 0.0)],
    )
    if subject.analysis.decides:
        yield bayes_step(subject, classifier, subject.x, subject.about_x)


def _expectation(subject: Subject, mixture: Mixture, rows: Floats) -> DerivationStep:
    k = subject.pair[0]
    if subject.with_rows:
        x = rows[mixture.responsibilities(rows).max(axis=1).argmin()]
        about_x = _("Here xₙ is the row of class {name} that is shared most evenly.")
    else:
        x = np.mean([normal.mean for normal in mixture.normals], axis=0)
        about_x = _("Here xₙ stands in for a row of class {name}: it is the average of the components' means.")
    terms, shares = mixture.log_terms(x[None])[0], mixture.responsibilities(x[None])[0]
    total = Exp(float(mixture.log_pdf(x[None])[0]))
    lines = [line(Symbol("x", "n"), "=", Matrix(x))]
    for m, weight in enumerate(mixture.weights.tolist()):
        product: list[Term] = [weight, "·", Exp(float(terms[m] - np.log(weight)))]
        lines.append(line(component_symbol("γ", subject.notation, k, m), "=", *product, "/", total, "=", shares[m]))
    words = _("Bayes' rule shares each row among its class's components. The shares γ are called responsibilities.")
    words += " " + about_x.format(name=subject.model.classes[k])
    formula = r"\gamma_{nm}=\frac{\pi_m\,\mathcal{N}(x_n|\mu_m,\Sigma_m)}{p(x_n|C_k)}"
    return DerivationStep(_("E step"), words, [formula], lines)


def _maximisation(subject: Subject, classifier: GaussianMixture, own: dict[int, Floats]) -> DerivationStep:
    spec, lines = subject.model.spec, list[Equation]()
    for k, rows in own.items():
        mixture = classifier.densities[k]
        counts = mixture.responsibilities(rows).sum(axis=0).tolist()
        for m, (weight, normal) in enumerate(mixture.components()):
            pi, mu, sigma = (component_symbol(letter, subject.notation, k, m) for letter in "πμΣ")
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
    if any(normal.covariance.repaired for k in own for normal in classifier.densities[k].normals):
        words.append(_("A small or flat component also gets one imaginary point of spread r."))
        formulas.append(r"\Sigma=\frac{S+\mathrm{diag}(r^2)}{n+1}")
    return DerivationStep(_("M step"), " ".join(words), formulas, lines)


def unlabelled_derivation(subject: Subject) -> list[DerivationStep]:
    """Nothing, unless rows without a class took part."""
    model, notation = subject.model, subject.notation
    if not (model.spec.unlabelled and model.bayes):
        return []
    training = subject.training
    if not len(rows := unlabelled_rows(training)):
        return []
    bayes, log_likelihood, shares = expected(model.bayes, training, rows)
    added = shares.sum(axis=0).tolist()
    if subject.with_rows:
        x = rows[np.where(shares.any(axis=1), shares.max(axis=1), np.inf).argmin()]
        about_x = _("Here x is the row that is shared most evenly at the end.")
    else:
        x, _written, about_x = example_row(subject)
    shares_of_x = softmax(bayes.scores(x[None]))[0].tolist()
    logs = bayes.log_densities(x[None])[0]
    evidence = Exp(float(np.logaddexp.reduce(logs + bayes.log_priors)))
    shown = model.pipeline.decode(x[None])[0] if all(column.numeric for column in model.input_columns) else x

    e_lines, m_lines = [line(X, "=", Matrix(shown))], []
    for k in subject.shown:
        product: list[Term] = [float(bayes.priors[k]), "·", Exp(float(logs[k]))]
        e_lines.append(line(Symbol("γ", notation.tag(k)), "=", *product, "/", evidence, "=", shares_of_x[k]))
        count: list[Term] = [notation.count(k), "=", model.counts[k], "+", added[k], "=", model.counts[k] + added[k]]
        m_lines.append(line(*count, GAP, notation.prior(k), "=", float(bayes.priors[k])))
        if len(components := bayes.densities[k].components()) == 1:
            normal = components[0][1]
            m_lines.append(line(notation.mean(k), "=", mean_vector(normal.mean, normal.covariance)))

    e_words = _(
        "EM starts from the fit to the rows with a class. Bayes' rule then shares each of the {count} rows without "
        "one among the classes."
    ).format(count=len(rows))
    m_words = _(
        "The model is fitted again as usual. A row with a class counts as 1 for that class, and any other row "
        "counts for each class by its share γ."
    )
    steps = [
        DerivationStep(
            _("E step"), f"{e_words} {about_x}", [r"\gamma_{nk}=\frac{P(C_k)\,p(x_n|C_k)}{p(x_n)}"], e_lines
        ),
        DerivationStep(
            _("M step"), m_words, [r"n_k=\sum_n\gamma_{nk}", r"\mu_k=\frac{1}{n_k}\sum_n\gamma_{nk}x_n"], m_lines
        ),
        DerivationStep(
            _("The likelihood climbs"),
            _("The steps repeat until this stops rising. The second sum is over the rows without a class."),
            [r"\ln L=\sum_n\ln P(C_{y_n})\,p(x_n|C_{y_n})", r"+\sum_u\ln p(x_u)"],
            [line(Name("ln L"), "=", log_likelihood)],
        ),
    ]
    return [*steps, bayes_step(subject, bayes, x, shown=shown)] if subject.analysis.decides else steps


# What a mixture adds to a class's entry in the JSON report.


@density_entries.register(Mixture)
def _report_entries(density: Mixture, factor: Factor[Density], model: Model, k: int) -> dict[str, Any]:
    """The class's own mean and covariance are those of the whole mixture."""
    components = []
    for weight, normal in density.components():
        entries = normal_entries(normal, factor, model, k)
        components.append({"weight": weight} | {key: value for key, value in entries.items() if key != "by_hand"})
    return normal_entries(density.merged(), factor, model, k) | {"components": components}


# What a model file holds of a mixture.


class SavedComponent(Struct):
    weight: float
    mean: Floats
    covariance: Floats  # the matrix, or its diagonal
    flat: bool = False


class SavedMixtureFit(Struct):
    priors: Floats
    components: list[list[SavedComponent]]  # of each class

    @classmethod
    def of(cls, model: Model) -> Self:
        assert isinstance(model.classifier, GaussianMixture)
        components = [
            [SavedComponent(weight, own.mean, own.covariance.values, own.covariance.repaired) for weight, own in parts]
            for parts in (mixture.components() for mixture in model.classifier.densities)
        ]
        return cls(model.classifier.priors, components)

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        return GaussianMixture(self.priors, tuple(map(_saved, self.components))), pipeline


def _saved(components: list[SavedComponent]) -> Mixture:
    weights = np.array([saved.weight for saved in components])
    if not (abs(weights.sum() - 1) < 1e-6 and weights.min() > 0):
        raise ValueError("the weights of a mixture are not positive with a sum of 1")
    return Mixture(weights, tuple(Normal(saved.mean, Covariance(saved.covariance, saved.flat)) for saved in components))


# The code for a mixture's density.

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


@density_code.register(Mixture)
def _python_code(density: Mixture, factor: Factor[Mixture]) -> Code:
    normals = [normal for mixture in factor.densities for normal in mixture.normals]
    shared = all(normal.covariance.equals(normals[0].covariance) for normal in normals)
    constants: dict[str, object] = {
        "COMPONENT_CLASSES": [k for k, mixture in enumerate(factor.densities) for _ in mixture.normals],
        "WEIGHTS": np.concatenate([mixture.weights for mixture in factor.densities]),
        "MEANS": np.array([normal.mean for normal in normals]),
        "COVARIANCES": np.array([normal.covariance.values for normal in normals[: 1 if shared else None]]),
    }
    return Code("_log_mixtures({x})", constants, (_MIXTURES,))
