"""What every derivation shares: its subject, and the steps that any generative model takes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..analysis.analysis import Analysis
from ..arrays import Floats
from ..caching import cached_property
from ..content.elements import Content, Equation, Fold, Name, Paragraph, Symbol, Term
from ..content.numbers import log_likelihood
from ..content.symbols import Symbols
from ..data.moments import Moments
from ..data.numbers import as_fraction
from ..fitting.model import Model
from ..fitting.prepare import prepare
from ..fitting.problems.model import ProblemModel
from ..fitting.training_set import TrainingSet
from ..language import _, join_sentences
from . import proofs
from .arithmetic import add_up, bracket_negative, equal, explain, quotient, sum_terms, times
from .digits import Digits
from .fractions import with_decimal
from .notation import Notation, X, Z, sigmoid_line
from .parameters import Pair, Parameters, parameters_of

MOST_CLASSES = 6  # beyond this, only the chosen pair is worked through
MOST_COLUMNS = 6  # of naive Bayes, that are worked through
STEP_KEYS = (  # in the order in which a derivation reaches them
    *("priors", "density", "likelihood", "mean", "covariance", "shared", "counting", "product", "inverse"),
    *("sigmoid", "A", "w", "b", "discriminant", "boundary", "posterior", "risk", "error", "fisher", "entropy"),
)
LOG_ODDS = r"z=\ln\frac{p(x|C_#1)\,P(C_#1)}{p(x|C_#2)\,P(C_#2)}"
EVIDENCE = Name("p(x)")


@dataclass(frozen=True, eq=False)
class DerivationStep:
    title: str
    words: str
    formulas: Sequence[str]  # LaTeX, each short enough for a panel
    lines: Sequence[Equation]
    key: str = ""  # one of STEP_KEYS, if the step finds something that can be asked for
    folds: Sequence[Fold] = ()  # the algebra that leads to its formulas, and the arithmetic behind its lines

    def written_in(self, symbols: Symbols) -> DerivationStep:
        return replace(
            self,
            formulas=[symbols.formula(formula) for formula in self.formulas],
            lines=[symbols.equation(equation) for equation in self.lines],
            folds=[symbols.fold(fold) for fold in self.folds],
        )


def line(*terms: Term) -> Equation:
    return Equation(terms)


@dataclass(frozen=True, eq=False)
class Subject:
    """A fitted model, the pair of classes whose log odds are derived, and a row to try them on."""

    analysis: Analysis
    model: Model
    pair: Pair
    probe: Floats | None
    with_rows: bool = True  # whether training rows may be shown

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.model)

    @property
    def pair_symbols(self) -> tuple[str, str]:
        """The pair's classes in a sentence, where "the first class" would be taken for C₁."""
        first, second = map(self.notation.symbol, self.pair)
        return first, second

    @cached_property
    def digits(self) -> Digits:
        return Digits.of_kept(self.model)

    @property
    def moments(self) -> Moments:
        assert self.model.moments
        return self.model.moments

    @property
    def shown(self) -> Sequence[int]:
        return shown_classes(self.model, self.pair)

    @cached_property
    def probed(self) -> Floats | None:
        """The probe in the model's own features, if it has them all."""
        if self.probe is None:
            return None
        row = self.model.pipeline.encode(self.probe[None])[0]
        return None if np.isnan(row).any() else row

    @cached_property
    def x(self) -> Floats:
        """The probe; or a point between the two means, with few enough digits to work with by hand."""
        if self.probed is not None:
            return self.probed
        if self.model.is_estimated:
            means = self.moments.means
            spreads = self.moments.deviations
        elif isinstance(self.model, ProblemModel) and not self.model.problem.levels:
            classes = self.model.problem.classes
            means = np.array([given.mean for given in classes], float)
            spreads = np.sqrt(np.array(classes[self.pair[0]].covariance, float).diagonal())
        else:
            return np.zeros(len(self.model.features))
        between = np.array([0.6, 0.4]) @ means[[min(k, len(means) - 1) for k in self.pair]]
        return np.array(list(map(_rounded, between.tolist(), spreads.tolist())))

    @cached_property
    def parameters(self) -> Parameters:
        return parameters_of(self.model)

    @cached_property
    def training(self) -> TrainingSet:
        return prepare(self.analysis.document.dataset, self.model.spec, least_classes=1)[1]

    @property
    def bias_title(self) -> str:
        return _("The bias {b}").format(b=self.model.symbols.bias)

    @property
    def about_x(self) -> str:
        if self.probed is None:
            return _("Here x lies between the two means.")
        return _("Here x is the probe.")


def shown_classes(model: Model, pair: Pair, most: int = MOST_CLASSES) -> Sequence[int]:
    """All the classes, or only the pair if there are too many."""
    return range(len(model.classes)) if len(model.classes) <= most else pair


def _rounded(value: float, spread: float) -> float:
    """To the decimal place of a third of the spread."""
    if not 0 < spread < math.inf:
        return value
    places = -math.floor(math.log10(spread / 3))
    return round(value, places) + 0.0  # adding 0.0 turns -0.0 into 0.0


def in_numbers(key: str, work: Callable[[], Content]) -> Fold:
    return Fold(_("In your numbers"), work, f"{key}:numbers")


def priors_step(subject: Subject) -> DerivationStep:
    model = subject.model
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
            ratio = subject.parameters.prior_working(k)
        lines.append(equal(subject.notation.prior(k), ratio, subject.parameters.prior(k)))
    if not model.is_estimated:
        return DerivationStep(_("Priors"), _("How likely each class is before x is seen."), [], lines, "priors")
    folds = []
    if rule in ("frequency", "smoothed"):
        folds.append(Fold(_("Why counting is best"), partial(proofs.best_shares, rule == "smoothed"), "priors"))
    return DerivationStep(_("Priors"), words, [f"P(C_k)={formula}"], lines, "priors", folds)


def smoothed_ratio(subject: Subject, count: float, total: float, outcomes: int) -> list[Term]:
    """(count + α) / (n + α V)"""
    alpha = subject.model.spec.alpha
    shown = as_fraction(alpha) if float(alpha).is_integer() else subject.parameters.typed(alpha)
    return ["(", _count(count), "+", shown, ")", "/", "(", _count(total), "+", shown, "·", outcomes, ")"]


def _count(count: float) -> int | float:
    return int(count) if float(count).is_integer() else float(count)


def prior_odds(subject: Subject) -> list[Term]:
    first, second = map(subject.notation.prior, subject.pair)
    return ["ln", "(", first, "/", second, ")"]


def cross_entropy_steps(subject: Subject) -> Iterator[DerivationStep]:
    """Nothing for a model without rows."""
    model = subject.model
    if model.log_likelihoods is None or not np.isfinite(model.log_likelihoods).all():
        return
    log_l: list[Term] = ["ln", Symbol("L")]
    logs = list(map(log_likelihood, model.log_likelihoods))
    total = log_likelihood(math.fsum(logs))
    rows = sum(model.counts)
    by_class = [equal(["ln", Symbol("L", subject.notation.tag(k))], logs[k]) for k in subject.shown]
    addends = sum_terms((value, []) for value in logs) if len(by_class) == len(model.classes) else []
    lines = [equal(Symbol("H"), ["−", *bracket_negative(total), "/", rows], -total / rows + 0.0)]
    words = _(
        "Making the likelihood greatest is the same as making the cross-entropy H between the data and the model "
        "least. Any other estimate, such as dividing by n − 1 or adding α, has a larger H on these rows."
    )
    work = [
        *explain(_("Add up the log-likelihoods of each class's own rows, with the parameters found above."), *by_class),
        *explain(_("Add these up over all the classes."), equal(log_l, addends, total)),
        *explain(_("Change the sign, and divide by the number of rows."), *lines),
    ]
    folds = [Fold(_("Why they are the same"), proofs.cross_entropy, "entropy"), in_numbers("entropy", lambda: work)]
    yield DerivationStep(_("Likelihood and cross-entropy"), words, [r"H=-\frac{1}{N}\ln L"], lines, "entropy", folds)


# Bayes' rule: as a sigmoid, and at one point.


def sigmoid_step(subject: Subject) -> DerivationStep:
    words = [_("Divide Bayes' rule through by its numerator. What is left is the sigmoid of the log odds z.")]
    first, second = subject.pair_symbols
    if len(subject.model.classes) > 2:
        wording = _("With more classes, σ(z) is the posterior of {first} if only {first} and {second} are possible.")
        words.append(wording.format(first=first, second=second))
    formulas = [
        r"P(C_#1|x)=\frac{p(x|C_#1)P(C_#1)}{p(x|C_#1)P(C_#1)+p(x|C_#2)P(C_#2)}",
        r"=\frac{1}{1+e^{-z}}=\sigma(z)",
        LOG_ODDS,
    ]
    folds = [Fold(_("From Bayes' rule to σ(z)"), partial(proofs.sigmoid, first), "sigmoid")]
    return DerivationStep(_("Bayes' rule is a sigmoid"), join_sentences(*words), formulas, [], "sigmoid", folds)


def posterior_step(subject: Subject, x: Floats, about_x: str = "", shown: Floats | None = None) -> DerivationStep:
    """`shown` is x as the user would write it, where the features are coded. If it is empty, x is not written."""
    parameters = subject.parameters
    if shown is None:
        shown = x
    lines = []
    if len(shown):
        lines.append(equal(X, parameters.point_term(shown)))
    likelihoods = parameters.likelihoods(x)
    lines += [equal(subject.notation.likelihood(k), likelihoods[k]) for k in subject.pair]
    if np.isfinite(parameters.bayes.scores(x[None])[0, list(subject.pair)]).all():
        z = parameters.log_odds_at(x, subject.pair)
        first, second = map(subject.notation.likelihood, subject.pair)
        symbols: list[Term] = ["ln", "(", first, "/", second, ")", "+", *prior_odds(subject)]
        lines += [equal(Z, symbols, with_decimal(z)), sigmoid_line(float(z))]
    words = _("Put one point into both densities. σ(z) is then the posterior of {name}.")
    if len(subject.model.classes) > 2:
        words = _("Put one point into both densities. σ(z) is then the share of {name} in these two classes.")
    words = words.format(name=subject.notation.symbol(subject.pair[0]))
    folds = [Fold(_("The posteriors without z"), partial(posteriors_without_z, subject, x), "posterior:shares")]
    return DerivationStep(_("The posterior"), join_sentences(words, about_x), [], lines, "posterior", folds)


def bayes_step(subject: Subject, x: Floats, about_x: str = "", shown: Floats | None = None) -> DerivationStep:
    """The sigmoid and the posterior in one step, for a model that has no w and b to find between them."""
    sigmoid = sigmoid_step(subject)
    posterior = posterior_step(subject, x, shown=shown)
    words = join_sentences(sigmoid.words, about_x)
    folds = [*sigmoid.folds, *posterior.folds]
    return DerivationStep(sigmoid.title, words, sigmoid.formulas, posterior.lines, posterior.key, folds)


def posteriors_without_z(subject: Subject, x: Floats) -> Content:
    """Each class's prior times its likelihood, their sum, and each one's share of it."""
    notation = subject.notation
    rule = subject.parameters.bayes_rule(x, subject.model.classifier.scores(x[None])[0])
    products = []
    for k in subject.shown:
        numbers = times(rule.priors[k], rule.likelihoods[k])
        products.append(line(notation.prior(k), notation.likelihood(k), "=", *numbers, "=", rule.joints[k]))
    content = explain(_("Multiply each class's prior by its likelihood."), *products)
    if not rule.possible:
        return [*content, Paragraph(_("Every product is 0, so this x has no posterior."))]

    addends = add_up([joint] for joint in rule.joints) if len(subject.shown) == len(rule.joints) else []
    quotients = [
        equal(notation.posterior(k), quotient(rule.joints[k], rule.evidence), rule.posteriors[k]) for k in subject.shown
    ]
    return [
        *content,
        *explain(_("Add these up over all the classes."), equal(EVIDENCE, addends, rule.evidence)),
        *explain(_("Each posterior is its class's share of that sum."), *quotients),
    ]
