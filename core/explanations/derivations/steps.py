"""What every derivation shares: its subject, and the steps that any generative model takes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from ...analysis import Analysis
from ...arrays import Floats
from ...caching import cached_property
from ...content.elements import Equation, Exp, Fold, Matrix, Name, Symbol, Term
from ...data.moments import Moments
from ...fitting.model import Model
from ...language import _
from ...models.bayes import Bayes
from ...models.classifier import Classifier
from ...models.quadratic import Quadratic
from ..notation import A, B, Notation, W, X, Z, prior_ratio, sigmoid_line, signed

MOST_CLASSES = 6  # beyond this, only the chosen pair is worked through
STEP_KEYS = (  # in the order in which a derivation reaches them
    *("priors", "density", "likelihood", "mean", "covariance", "shared", "counting", "inverse"),
    *("sigmoid", "A", "w", "b", "boundary", "thresholds", "product", "posterior", "risk", "error"),
)
XT = Symbol("x", above="T")


@dataclass(frozen=True, eq=False)
class DerivationStep:
    title: str
    words: str
    formulas: Sequence[str]  # LaTeX, each short enough for a panel
    lines: Sequence[Equation]
    key: str = ""  # one of STEP_KEYS, if the step finds something that can be asked for
    folds: Sequence[Fold] = ()  # the algebra that leads to its formulas, and the arithmetic behind its lines


def line(*terms: Term) -> Equation:
    return Equation(terms)


@dataclass(frozen=True, eq=False)
class Subject:
    """A fitted model, the pair of classes whose log odds are derived, and a row to try them on."""

    analysis: Analysis
    model: Model
    pair: tuple[int, int]
    probe: Floats | None

    @property
    def notation(self) -> Notation:
        return Notation(self.model)

    @property
    def moments(self) -> Moments:
        assert self.model.moments
        return self.model.moments

    @property
    def shown(self) -> Sequence[int]:
        classes = len(self.model.classes)
        return range(classes) if classes <= MOST_CLASSES else self.pair

    @cached_property
    def probed(self) -> Floats | None:
        """The probe in the model's own features, if it has them all."""
        row = None if self.probe is None else self.model.pipeline.encode(self.probe[None])[0]
        return None if row is None or np.isnan(row).any() else row

    @property
    def x(self) -> Floats:
        if self.probed is not None:
            return self.probed
        return np.array([0.6, 0.4]) @ self.moments.means[[min(k, len(self.model.classes) - 1) for k in self.pair]]

    @property
    def about_x(self) -> str:
        return (
            _("Here x lies between the two means; pin the probe to choose it.")
            if self.probed is None
            else _("Here x is the probe.")
        )


@singledispatch
def derive(classifier: Classifier, subject: Subject) -> Iterator[DerivationStep]:
    """A model registers its own derivation. Without one, a generative model still has Bayes' rule."""
    if classifier.bayes and subject.analysis.decides:
        yield priors_step(subject, classifier.bayes)
        yield bayes_step(subject, classifier.bayes, subject.x, subject.about_x)


def priors_step(subject: Subject, bayes: Bayes) -> DerivationStep:
    rule, notation = subject.model.spec.priors, subject.notation
    words, formula = {
        "frequency": (_("Before looking at x, a class is as likely as its share of the rows."), r"\frac{n_k}{N}"),
        "equal": (_("Before looking at x, every class is taken to be equally likely."), r"\frac{1}{K}"),
        "smoothed": (
            _("Each class's share of the rows, with α added to every count."),
            r"\frac{n_k+\alpha}{N+K\alpha}",
        ),
        "given": (_("The weights that were given, scaled to add up to 1."), r"\frac{a_k}{\sum_j a_j}"),
    }["given" if isinstance(rule, dict) else rule]
    lines = [
        line(notation.prior(k), "=", prior_ratio(subject.model, k), "=", float(bayes.priors[k])) for k in subject.shown
    ]
    return DerivationStep(_("Priors"), words, [f"P(C_k)={formula}"], lines, "priors")


def bayes_step(
    subject: Subject, bayes: Bayes, x: Floats, about_x: str = "", shown: Floats | None = None
) -> DerivationStep:
    """`shown` is x as the user would write it, where the features are coded."""
    (a, b), notation = subject.pair, subject.notation
    logs, scores = bayes.log_densities(x[None])[0], bayes.scores(x[None])[0]
    likelihoods = {k: Name(f"p(x | {notation.tag(k)})") for k in (a, b)}
    lines = [
        line(X, "=", Matrix(x if shown is None else shown)),
        *(line(name, "=", Exp(float(logs[k]))) for k, name in likelihoods.items()),
    ]
    if np.isfinite(scores[[a, b]]).all():
        z = float(scores[a] - scores[b])
        ratios: list[Term] = ["ln", "(", likelihoods[a], "/", likelihoods[b], ")"]
        ratios += ["+", "ln", "(", notation.prior(a), "/", notation.prior(b), ")"]
        lines += [line(Z, "=", *ratios, "=", z), sigmoid_line(z)]
    words = [_("Divide Bayes' rule through by its numerator. What is left is the sigmoid of the log odds z.")]
    if len(subject.model.classes) > 2:
        words.append(_("With more classes, σ(z) is the first class's share of these two."))
    formulas = [
        r"P(C_1|x)=\frac{p(x|C_1)P(C_1)}{p(x|C_1)P(C_1)+p(x|C_2)P(C_2)}",
        r"=\frac{1}{1+e^{-z}}=\sigma(z)",
        r"z=\ln\frac{p(x|C_1)\,P(C_1)}{p(x|C_2)\,P(C_2)}",
    ]
    return DerivationStep(_("Bayes' rule is a sigmoid"), " ".join([*words, about_x]), formulas, lines, "posterior")


def prior_odds(subject: Subject) -> list[Term]:
    first, second = map(subject.notation.prior, subject.pair)
    return ["ln", "(", first, "/", second, ")"]


def together_step(subject: Subject, form: Quadratic) -> DerivationStep:
    """z again, this time from w and b."""
    x = subject.x
    terms: list[Term] = [W, "·", X, "+", B]
    parts = [float(form.w @ x), form.b]
    if form.A is not None:
        terms, parts = [XT, A, X, "+", *terms], [float(form.A @ x**2 if form.A.ndim == 1 else x @ form.A @ x), *parts]
    formula = r"z=w\cdot x+b" if form.A is None else r"z=x^{T}Ax+w\cdot x+b"
    total = line(Z, "=", *terms, "=", *signed([(part, []) for part in parts]), "=", sum(parts))
    return DerivationStep(
        _("Together"), _("The same x gives the same z, now without a density in sight."), [formula], [total]
    )
