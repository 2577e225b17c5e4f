"""What every derivation shares: its subject, and the steps that any generative model takes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial, singledispatch

import numpy as np

from ..analysis.analysis import Analysis
from ..arrays import Floats
from ..caching import cached_property
from ..content.elements import Content, Equation, Exp, Fold, Matrix, Name, Paragraph, Ratio, Symbol, Term
from ..data.moments import Moments
from ..data.numbers import as_fraction
from ..fitting.model import Model
from ..fitting.noise import Noise
from ..fitting.prepare import prepare
from ..fitting.problems.exact import ExactModel, WithLogs, fractions
from ..fitting.training_set import TrainingSet
from ..language import _
from ..models.bayes import Bayes, prior_weights
from ..models.classifier import Classifier
from ..models.gaussian import Gaussian
from . import proofs
from .arithmetic import added, as_term, bracketed, equal, explained, quotient, times, written
from .digits import Digits
from .fractions import fractions_of, is_short, with_decimal
from .notation import Notation, X, Z, sigmoid_line

MOST_CLASSES = 6  # beyond this, only the chosen pair is worked through
STEP_KEYS = (  # in the order in which a derivation reaches them
    *("priors", "density", "likelihood", "mean", "covariance", "shared", "counting", "product", "inverse"),
    *("sigmoid", "A", "w", "b", "boundary", "posterior", "risk", "error", "entropy"),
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
    with_rows: bool = True  # whether training rows may be shown

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.model)

    @cached_property
    def digits(self) -> Digits:
        return Digits.of_kept(self.model)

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

    @cached_property
    def x(self) -> Floats:
        """The probe; or a point between the two means, with few enough digits to work with by hand."""
        if self.probed is not None:
            return self.probed
        classifier = self.model.classifier
        if self.model.is_estimated:
            means, spreads = self.moments.means, self.moments.deviations
        elif isinstance(classifier, Gaussian):
            means, spreads = classifier.means, np.sqrt(classifier.covariance(self.pair[0]).variances)
        else:
            return np.zeros(len(self.model.features))
        between = np.array([0.6, 0.4]) @ means[[min(k, len(means) - 1) for k in self.pair]]
        return np.array(
            [
                round(value, -math.floor(math.log10(spread / 3))) + 0.0 if 0 < spread < math.inf else value
                for value, spread in zip(between.tolist(), spreads.tolist(), strict=True)
            ]
        )

    @property
    def exact(self) -> ExactModel | None:
        """The parameters as fractions, if they are shown so."""
        return fractions_of(self.model)

    @cached_property
    def training(self) -> TrainingSet:
        return prepare(self.analysis.document.dataset, self.model.spec, least_classes=1)[1]

    def has_short(self, x: Floats) -> bool:
        """Whether a row's values are fractions that are short enough to read."""
        return bool(np.isfinite(x).all()) and is_short(fractions(x))

    def log_odds_at(self, bayes: Bayes, x: Floats) -> WithLogs | float:
        if self.exact and self.has_short(x):
            return self.exact.log_odds_at(x, *self.pair)
        first, second = bayes.scores(x[None])[0, list(self.pair)].tolist()
        return Noise.of(self.model).score(first - second)

    @property
    def about_x(self) -> str:
        return (
            _("Here x lies between the two means; pin the probe to choose it.")
            if self.probed is None
            else _("Here x is the probe.")
        )


def in_numbers(key: str, work: Callable[[], Content]) -> Fold:
    return Fold(_("In your numbers"), work, f"{key}:numbers")


def priors_step(subject: Subject, bayes: Bayes) -> DerivationStep:
    model, notation = subject.model, subject.notation
    rule = "given" if isinstance(model.spec.priors, dict) else model.spec.priors
    words, formula = {
        "frequency": (_("Before looking at x, a class is as likely as its share of the rows."), r"\frac{n_k}{N}"),
        "equal": (_("Before looking at x, every class is taken to be equally likely."), r"\frac{1}{K}"),
        "smoothed": (
            _("Each class's share of the rows, with α added to every count."),
            r"\frac{n_k+\alpha}{N+K\alpha}",
        ),
        "given": (_("The weights that were given, scaled to add up to 1."), r"\frac{a_k}{a_1+\cdots+a_K}"),
    }[rule]
    lines = []
    for k in subject.shown:
        ratio: list[Term] = []
        if rule == "smoothed":
            ratio = smoothed_ratio(subject, model.counts[k], sum(model.counts), len(model.classes))
        elif model.is_estimated and not model.spec.unlabelled:
            weights = prior_weights(model.spec, model.classes, np.array(model.counts))
            if not subject.exact or rule != "given":
                ratio = [Ratio(float(weights[k]), float(weights.sum()))]
        prior = Fraction(subject.exact.priors[k]) if subject.exact else float(bayes.priors[k])
        repeats = isinstance(prior, Fraction) and ratio == [Ratio(prior.numerator, prior.denominator)]
        lines.append(equal(notation.prior(k), [] if repeats else ratio, prior))
    if not model.is_estimated:
        return DerivationStep(_("Priors"), _("How likely each class is before x is seen."), [], lines, "priors")
    counted = rule in ("frequency", "smoothed")
    folds = [Fold(_("Why counting is best"), partial(proofs.best_shares, rule == "smoothed"), "priors")]
    return DerivationStep(_("Priors"), words, [f"P(C_k)={formula}"], lines, "priors", folds if counted else ())


def smoothed_ratio(subject: Subject, count: float, total: float, outcomes: int) -> list[Term]:
    """(count + α) / (n + α V)"""
    alpha = subject.model.spec.alpha
    shown = as_fraction(alpha) if subject.exact or float(alpha).is_integer() else alpha
    above, below = (int(n) if float(n).is_integer() else float(n) for n in (count, total))
    return ["(", above, "+", shown, ")", "/", "(", below, "+", shown, "·", outcomes, ")"]


def prior_odds(subject: Subject) -> list[Term]:
    first, second = map(subject.notation.prior, subject.pair)
    return ["ln", "(", first, "/", second, ")"]


def cross_entropy_steps(subject: Subject) -> Iterator[DerivationStep]:
    """Nothing for a model without rows."""
    model = subject.model
    if model.log_likelihoods is None or not np.isfinite(model.log_likelihoods).all():
        return
    log_l: list[Term] = ["ln", Symbol("L")]
    total, rows = math.fsum(model.log_likelihoods), sum(model.counts)
    by_class = [equal(["ln", Symbol("L", subject.notation.tag(k))], model.log_likelihoods[k]) for k in subject.shown]
    addends = written((value, []) for value in model.log_likelihoods) if len(by_class) == len(model.classes) else []
    lines = [equal(Symbol("H"), ["−", *bracketed(total), "/", rows], -total / rows + 0.0)]
    words = _(
        "Making the likelihood greatest is the same as making the cross-entropy H between the data and the model "
        "least. Any other estimate, such as dividing by n − 1 or adding α, has a larger H on these rows."
    )
    work = [
        *explained(_("Add up ln p(x | C) over each class's own rows, with the parameters found above."), *by_class),
        *explained(_("Add these up over all the classes."), equal(log_l, addends, total)),
        *explained(_("Change the sign, and divide by the number of rows."), *lines),
    ]
    folds = [Fold(_("Why they are the same"), proofs.cross_entropy, "entropy"), in_numbers("entropy", lambda: work)]
    yield DerivationStep(_("Likelihood and cross-entropy"), words, [r"H=-\frac{1}{N}\ln L"], lines, "entropy", folds)


@singledispatch
def derive(classifier: Classifier, subject: Subject) -> Iterator[DerivationStep]:
    """A model registers its own derivation. Without one, a generative model still has Bayes' rule."""

    if isinstance(classifier, Bayes) and subject.analysis.decides:
        yield priors_step(subject, classifier)
        yield bayes_step(subject, classifier, subject.x, subject.about_x)


# Bayes' rule: as a sigmoid, and at one point.

LOG_ODDS = r"z=\ln\frac{p(x|C_1)\,P(C_1)}{p(x|C_2)\,P(C_2)}"
EVIDENCE = Name("p(x)")


def sigmoid_step(subject: Subject) -> DerivationStep:
    words = [_("Divide Bayes' rule through by its numerator. What is left is the sigmoid of the log odds z.")]
    if len(subject.model.classes) > 2:
        words.append(_("With more classes, σ(z) is the first class's share of these two."))
    formulas = [
        r"P(C_1|x)=\frac{p(x|C_1)P(C_1)}{p(x|C_1)P(C_1)+p(x|C_2)P(C_2)}",
        r"=\frac{1}{1+e^{-z}}=\sigma(z)",
        LOG_ODDS,
    ]
    folds = [Fold(_("From Bayes' rule to σ(z)"), proofs.sigmoid, "sigmoid")]
    return DerivationStep(_("Bayes' rule is a sigmoid"), " ".join(words), formulas, [], "sigmoid", folds)


def posterior_step(
    subject: Subject, bayes: Bayes, x: Floats, about_x: str = "", shown: Floats | None = None
) -> DerivationStep:
    """`shown` is x as the user would write it, where the features are coded. If it is empty, x is not written."""
    notation, likelihoods = subject.notation, _likelihoods(subject, bayes, x)
    names = {k: Name(f"p(x | {notation.tag(k)})") for k in subject.pair}
    lines = [
        *_x_line(subject, x if shown is None else shown),
        *(equal(name, likelihoods[k]) for k, name in names.items()),
    ]
    if np.isfinite(bayes.scores(x[None])[0, list(subject.pair)]).all():
        z, (first, second) = subject.log_odds_at(bayes, x), names.values()
        symbols: list[Term] = ["ln", "(", first, "/", second, ")", "+", *prior_odds(subject)]
        lines += [equal(Z, symbols, with_decimal(z) if isinstance(z, WithLogs) else z), sigmoid_line(float(z))]
    words = _("Put one point into both densities. σ(z) is then the posterior of C₁.")
    if len(subject.model.classes) > 2:
        words = _("Put one point into both densities. σ(z) is then the first class's share of these two.")
    folds = [Fold(_("The posteriors without z"), partial(shares, subject, bayes, x), "posterior:shares")]
    return DerivationStep(_("The posterior"), f"{words} {about_x}", [], lines, "posterior", folds)


def bayes_step(
    subject: Subject, bayes: Bayes, x: Floats, about_x: str = "", shown: Floats | None = None
) -> DerivationStep:
    """The sigmoid and the posterior in one step, for a model that has no w and b to find between them."""
    rule, point = sigmoid_step(subject), posterior_step(subject, bayes, x, shown=shown)
    return replace(
        rule, words=f"{rule.words} {about_x}", lines=point.lines, key=point.key, folds=[*rule.folds, *point.folds]
    )


def _x_line(subject: Subject, x: Floats) -> list[Equation]:
    if not len(x):
        return []
    if subject.exact and subject.has_short(x):
        return [equal(X, as_term(fractions(x)))]
    return [equal(X, Matrix(x) if len(x) > 1 else float(x[0]))]


def _likelihoods(subject: Subject, bayes: Bayes, x: Floats) -> list[Fraction | Exp]:
    if subject.exact and not subject.exact.gaussians:
        return list(subject.exact.counted_likelihoods(x))
    return [Exp(log) for log in bayes.log_densities(x[None])[0].tolist()]


def shares(subject: Subject, bayes: Bayes, x: Floats) -> Content:
    """Each class's prior times its likelihood, their sum, and each one's share of it."""
    notation, exact, scores = subject.notation, subject.exact, bayes.scores(x[None])[0]
    likelihoods, logs = _likelihoods(subject, bayes, x), bayes.log_priors + bayes.log_densities(x[None])[0]
    priors: list[Term] = list(exact.priors) if exact else bayes.priors.tolist()
    joints: list[Term] = [Exp(log) for log in logs.tolist()]
    products = [
        equal([notation.prior(k), Name(f"p(x | {notation.tag(k)})")], times(priors[k], likelihoods[k]))
        for k in subject.shown
    ]
    possible = bool(np.isfinite(scores).any())
    evidence: Term = Exp(float(np.logaddexp.reduce(logs)))
    posteriors: list[list[Term]] = []
    if possible:
        posteriors = [[Exp(log)] for log in (scores - np.logaddexp.reduce(scores)).tolist()]
    if exact and not exact.gaussians:
        joints, evidence = list(values := exact.priors * exact.counted_likelihoods(x)), Fraction(values.sum())
        posteriors = [[value / evidence] for value in values] if possible else []
    content = explained(
        _("Multiply each class's prior by its likelihood."),
        *(Equation([*own.terms, "=", joints[k]]) for own, k in zip(products, subject.shown, strict=True)),
    )
    if not possible:
        return [*content, Paragraph(_("Every product is 0, so this x has no posterior."))]

    addends = added([joint] for joint in joints) if len(subject.shown) == len(joints) else []
    quotients = [equal(notation.posterior(k), quotient(joints[k], evidence), posteriors[k]) for k in subject.shown]
    return [
        *content,
        *explained(_("Add these up over all the classes."), equal(EVIDENCE, addends, evidence)),
        *explained(_("Each posterior is its class's share of that sum."), *quotients),
    ]
