"""The rules for two classes that are not Bayes' rule: a chosen threshold, Neyman and Pearson's rule, and minimax.

Each is a threshold on the log likelihood ratio ℓ, and so on the log odds z = ℓ + ln (P(positive) / P(negative)).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import log
from typing import ClassVar, NamedTuple

import numpy as np

from ...arrays import Floats
from ...content.numbers import number
from ...language import N_
from ...notices import Notice, Refusal
from ..losses import decision_of, positive_among
from ..sensitivity import NO_POSITIVE, level_of
from ..spec import ModelSpec
from .problem import GivenProblem
from .ratio import Balance, Cut, Errors, likelihood_ratio

RULE_SETTINGS = ("threshold", "sensitivity", "minimax")  # each sets a rule
NEEDS_PRIORS = N_("A threshold, a sensitivity or minimax needs both priors to be above 0.")
SMALLEST_STEP = 1e-4  # of an error, under which randomising is not worth a mention


class Randomised(NamedTuple):
    """Where the errors change in steps, the exact rule tosses a coin at one value of ℓ."""

    ratio: float  # the likelihood ratio e^ℓ there
    chance: float  # of deciding the positive class there
    errors: Errors


@dataclass(frozen=True, eq=False)
class Rule:
    """Decides the positive class where z is above a threshold. As it stands, that threshold was chosen."""

    level: float  # the threshold on ℓ
    prior_log_odds: float

    title: ClassVar[str] = N_("Threshold")

    @property
    def log_odds(self) -> float:
        """The threshold on z"""
        return self.level + self.prior_log_odds

    @property
    def posterior(self) -> float:
        """The threshold on P(positive | x)"""
        return float(level_of(self.log_odds))

    def log_costs(self, positive: int) -> Floats:
        """(2,): the logarithms of the costs under which Bayes' rule would decide in the same way."""
        signs = np.where(np.arange(2) == positive, -1, 1)
        return signs * self.log_odds / 2

    def notices(self, name: str) -> Iterator[Notice]:
        """`name` is that of the positive class."""
        yield from ()


@dataclass(frozen=True, eq=False)
class NeymanPearson(Rule):
    """The positive class's error is fixed, and the other's is the least possible."""

    allowed: float  # the positive class's error: 1 − sensitivity
    randomised: Randomised | None

    title = N_("Neyman–Pearson")

    def notices(self, name: str) -> Iterator[Notice]:
        if self.randomised:
            wording = N_(
                "No threshold misses exactly {allowed} of class {name}, so this one misses less. The exact rule is "
                "randomised: where the likelihood ratio is {ratio}, it decides {name} with the probability "
                "{chance}. The other class's error is then {error}."
            )
            ratio, chance, errors = self.randomised
            numbers = {"allowed": self.allowed, "ratio": ratio, "chance": chance, "error": errors.false_alarms}
            yield Notice("randomised-rule", wording, name=name, **{key: number(x) for key, x in numbers.items()})


@dataclass(frozen=True, eq=False)
class Minimax(Rule):
    """Both classes have the same conditional risk, so the overall risk is the same under any priors."""

    losses: Floats  # (2, 2), by true class and then by decision, with the positive class first
    randomised: Randomised | None

    title = N_("Minimax")

    @property
    def exact_level(self) -> float:
        """The threshold on ℓ of the exact rule, which may be randomised."""
        return log(self.randomised.ratio) if self.randomised else self.level

    @property
    def worst_prior(self) -> float:
        """The least favourable prior of the positive class, under which the exact rule is Bayes' rule."""
        miss, false_alarm = regrets_of(self.losses)
        return float(level_of(log(false_alarm / miss) - self.exact_level))

    def notices(self, name: str) -> Iterator[Notice]:
        if self.randomised:
            wording = N_(
                "No threshold makes the two risks equal, so this one makes the larger as small as it can. The exact "
                "rule is randomised: where the likelihood ratio is {ratio}, it decides {name} with the "
                "probability {chance}. Both risks are then {risk}."
            )
            ratio, chance, errors = self.randomised
            numbers = {"ratio": ratio, "chance": chance, "risk": conditional_risks(self.losses, errors)[0]}
            yield Notice("randomised-rule", wording, name=name, **{key: number(x) for key, x in numbers.items()})


def regrets_of(losses: Floats) -> tuple[float, float]:
    """How much more a miss loses than the right decision, and how much more a false alarm does."""
    return float(losses[0, 1] - losses[0, 0]), float(losses[1, 0] - losses[1, 1])


def conditional_risks(losses: Floats, errors: Errors) -> tuple[float, float]:
    """The expected loss within the positive class, and within the negative."""
    miss, false_alarm = regrets_of(losses)
    return float(losses[0, 0] + miss * errors.missed), float(losses[1, 1] + false_alarm * errors.false_alarms)


def rule_of(problem: GivenProblem, spec: ModelSpec) -> Rule | None:
    """None for Bayes' rule, which takes the least risk."""
    if not any(getattr(spec, name) for name in RULE_SETTINGS):
        return None
    _check_rule(problem, spec)
    positive = positive_among(spec, problem.class_names)
    pair = [positive, 1 - positive]
    first, second = (problem.classes[k] for k in pair)
    prior_log_odds = log(first.prior / second.prior)
    if spec.threshold:
        return Rule(log(spec.threshold / (1 - spec.threshold)) - prior_log_odds, prior_log_odds)

    ratio = likelihood_ratio(first, second)
    if spec.minimax:
        losses = decision_of(spec, problem.class_names).losses[np.ix_(pair, pair)]
        balance = _risk_gap(losses)
        cuts = ratio.cuts_around(balance)
        best = min(cuts, key=lambda cut: max(conditional_risks(losses, cut.errors)))
        return Minimax(best.level, prior_log_odds, losses, _randomised(cuts, balance))

    allowed = 1 - spec.sensitivity
    if allowed == 0 and not problem.levels:
        raise _refusal(N_("A Gaussian reaches everywhere, so its sensitivity must be under 1."))
    balance = _excess_over(allowed)
    cuts = ratio.cuts_around(balance)
    return NeymanPearson(cuts[0].level, prior_log_odds, allowed, _randomised(cuts, balance))


def _excess_over(allowed: float) -> Balance:
    return lambda errors: errors.missed - allowed


def _risk_gap(losses: Floats) -> Balance:
    if min(regrets_of(losses)) <= 0 or losses.diagonal().max() >= min(losses[0, 1], losses[1, 0]):
        wording = N_(
            "With these losses no threshold makes the two risks equal. For minimax, each mistake must lose more than "
            "either right decision."
        )
        raise _refusal(wording)
    miss, false_alarm = regrets_of(losses)

    def gap(errors: Errors) -> float:
        """The errors are compared by themselves, as tiny ones would be rounded away beside the diagonal."""
        of_mistakes = miss * errors.missed - false_alarm * errors.false_alarms
        return float((losses[0, 0] - losses[1, 1] + of_mistakes) / np.ptp(losses))

    return gap


def _randomised(cuts: list[Cut], balance: Balance) -> Randomised | None:
    """The blend of the two thresholds on either side, whose balance is 0."""
    lower = np.array(cuts[0].errors)
    upper = np.array(cuts[-1].errors)
    if abs(upper - lower).max() < SMALLEST_STEP:
        return None
    under = balance(cuts[0].errors)
    over = balance(cuts[-1].errors)
    chance = over / (over - under)
    positive, negative = abs(upper - lower).clip(min=1e-300).tolist()  # each class's probability of that value
    return Randomised(positive / negative, chance, Errors(*(chance * lower + (1 - chance) * upper).tolist()))


def _check_rule(problem: GivenProblem, spec: ModelSpec) -> None:
    if sum(bool(getattr(spec, name)) for name in RULE_SETTINGS) > 1:
        raise _refusal(N_("A threshold, a sensitivity and minimax each set the rule. Give only one of them."))
    if len(problem.classes) != 2:
        wording = N_("A threshold, a sensitivity or minimax needs two classes, and this problem has {count}.")
        raise _refusal(wording, count=len(problem.classes))
    if not all(problem.priors):
        raise _refusal(NEEDS_PRIORS)
    if spec.reject is not None:
        raise _refusal(N_("A threshold, a sensitivity or minimax always decides a class, so it cannot decline."))
    if not spec.minimax and (spec.costs or spec.loss):
        raise _refusal(N_("A threshold or a sensitivity sets the rule by itself. Give no costs or losses with it."))
    if spec.threshold == 1:
        raise _refusal(N_("A threshold must lie between 0 and 1, not at {value}."), value=1)
    if spec.sensitivity and spec.positive is None:
        raise _refusal(NO_POSITIVE, classes=problem.class_names)


def _refusal(wording: str, **values: object) -> Refusal:
    refusal = Refusal("bad-setting", wording, **values)
    refusal.notice.offering(Notice("", N_("Use Bayes' rule")), **dict.fromkeys(RULE_SETTINGS))
    return refusal
