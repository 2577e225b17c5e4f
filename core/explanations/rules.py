"""A problem's rule in words and sums, where it is not Bayes' rule: a threshold, Neyman and Pearson's, or minimax."""

from __future__ import annotations

import math

from ..arrays import Floats
from ..content.elements import Content, Equation, Exp, Fold, Heading, Name, Paragraph, Precise, Symbol, Term
from ..content.numbers import number, setting
from ..data.numbers import typed_name
from ..fitting.model import Model
from ..fitting.noise import denoised
from ..fitting.problems.bayes_error import has_losses
from ..fitting.problems.errors import confusion
from ..fitting.problems.model import ProblemModel
from ..fitting.problems.rules import Minimax, NeymanPearson, Rule, regrets_of
from ..language import _, join_sentences
from ..models.decision import TIE
from .arithmetic import bracket_negative, equal, explain, times
from .error_rates import DELTA, PHI, error_symbol, separation, separation_line
from .losses import loss_term
from .steps import DerivationStep, Subject, in_numbers, prior_odds

THETA = Symbol("θ")
LOG_THETA: list[Term] = ["ln", THETA]
CERTAIN = 9  # log odds beyond which a posterior is too near 0 or 1 to read
RATIO_TEST = r"\frac{p(x|C_#1)}{p(x|C_#2)}>\theta"
FIRST_ERROR = r"e_#1=\Phi(\frac{\ln\theta}{\Delta}-\frac{\Delta}{2})"  # of two Gaussians with one Σ
U = Symbol("u")


def rule_aim(model: ProblemModel) -> str:
    """Its rule as a question would state it, without the threshold that has to be found."""
    positive, negative = (model.classes[k] for k in model.pair)
    if isinstance(model.rule, NeymanPearson):
        wording = _("At most {allowed} of class {name} may be missed, with the least error of class {other}.")
        return wording.format(allowed=setting(model.rule.allowed), name=positive, other=negative)
    if isinstance(model.rule, Minimax):
        return _("Both classes are to have the same risk, whatever the priors.")
    return _decides(model, typed_name(model.spec.threshold))


def rule_sentence(model: ProblemModel) -> str:
    """Its rule, with the threshold that was found."""
    rule = model.rule
    assert rule
    if model.spec.threshold:
        return rule_aim(model)
    sentences = [rule_aim(model)]
    if isinstance(rule, Minimax):
        wording = _("The least favourable prior is {prior} = {value}.")
        sentences = [wording.format(prior=model.symbols.prior(model.pair[0]), value=number(rule.worst_prior))]
    if abs(rule.log_odds) < CERTAIN:
        sentences.append(_decides(model, number(rule.posterior, 4, (1 - rule.posterior) / 1000)))
    else:
        wording = _("Decide {name} where its log odds z are above {level}.")
        sentences.append(wording.format(name=model.classes[model.pair[0]], level=number(rule.log_odds, 4, 0.01)))
    return join_sentences(*sentences)


def _decides(model: Model, level: str) -> str:
    wording = _("Decide {name} where its posterior is above {level}.")
    return wording.format(name=model.classes[model.pair[0]], level=level)


def rule_at(model: Model, scores: Floats, chosen: int) -> Content:
    """For the Probe: the comparison that makes the decision, from the classes' scores (K,) at one x."""
    if not (isinstance(model, ProblemModel) and model.rule) or chosen < 0:
        return []
    first, second = model.pair
    log_ratio = float(scores[first] - scores[second]) - model.rule.prior_log_odds
    likelihoods: list[Term] = [Name(model.symbols.likelihood(first)), "/", Name(model.symbols.likelihood(second))]
    ratio = math.inf if log_ratio == math.inf else Exp(log_ratio)
    wording = _("The likelihood ratio is under the threshold θ, so {name} is decided.")
    if math.isclose(log_ratio, model.rule.level, rel_tol=TIE, abs_tol=TIE):
        wording = _("The likelihood ratio equals the threshold θ. A tie goes to the earlier class, {name}.")
    elif chosen == first:
        wording = _("The likelihood ratio reaches the threshold θ, so {name} is decided.")
    return [
        Heading(_(model.rule.title)),
        equal(likelihoods, ratio),
        equal(THETA, Exp(model.rule.level)),
        Paragraph(wording.format(name=model.classes[chosen])),
    ]


def rule_step(subject: Subject) -> DerivationStep | None:
    model = subject.model
    if not (isinstance(model, ProblemModel) and model.rule):
        return None
    rule = model.rule
    if isinstance(rule, NeymanPearson):
        return _neyman_pearson_step(subject, model, rule)
    if isinstance(rule, Minimax):
        return _minimax_step(subject, model, rule)
    words = join_sentences(rule_sentence(model), _("That is a threshold t on the log odds z."))
    level = subject.model.spec.threshold
    odds: list[Term] = ["ln", "(", level, "/", 1 - level, ")"]
    lines = [equal(Symbol("t"), odds, denoised(rule.log_odds, 1.0))]
    return DerivationStep(_("The chosen threshold"), words, [], lines, "risk")


def _threshold_lines(subject: Subject, rule: Rule) -> list[Equation]:
    """θ, and the threshold t on z that it amounts to."""
    level = denoised(rule.level, 1.0)
    numbers: list[Term] = [level, "+", *bracket_negative(rule.prior_log_odds)]
    return [
        equal(THETA, Exp(level)),
        equal(Symbol("t"), [*LOG_THETA, "+", *prior_odds(subject)], numbers, denoised(rule.log_odds, 1.0)),
    ]


def _how_it_is_found(model: ProblemModel, rule: Rule) -> list[str]:
    words = [notice.message for notice in rule.notices(model.classes[model.pair[0]])]
    if model.problem.levels:
        return [_("Each θ between two values of the ratio is tried."), *words]
    return [_("No formula gives θ here, so the equation is solved numerically."), *words]


def _neyman_pearson_step(subject: Subject, model: ProblemModel, rule: NeymanPearson) -> DerivationStep:
    wording = _(
        "Of all the rules that miss a share ε of class {name}, the best decides it where the likelihood ratio is above "
        "a threshold θ. Choose θ so that this class's error is ε. The priors play no part."
    )
    words = [wording.format(name=model.classes[model.pair[0]])]
    formulas = [RATIO_TEST, r"e_#1=\varepsilon"]
    lines = [equal(Symbol("ε"), rule.allowed)]
    folds = []
    if separation(model):
        formulas[1] = rf"{FIRST_ERROR}=\varepsilon"
        lines += [separation_line(subject, model), *_solved_for_theta(model, rule)]
        folds.append(in_numbers("rule", lambda: _fixed_error(subject, model, rule)))
    else:
        words += _how_it_is_found(model, rule)
    lines += _threshold_lines(subject, rule)
    return DerivationStep(_("Neyman and Pearson's rule"), join_sentences(*words), formulas, lines, "risk", folds)


def _errors_by_threshold(subject: Subject, model: ProblemModel) -> Content:
    words = _(
        "With one Σ, the log of the ratio is Gaussian within each class. Its mean is ±Δ²/2 and its standard deviation "
        "is Δ, the distance between the means in standard deviations."
    )
    return explain(
        words,
        separation_line(subject, model),
        FIRST_ERROR,
        r"e_#2=\Phi(-\frac{\ln\theta}{\Delta}-\frac{\Delta}{2})",
    )


def _quantile(model: ProblemModel, rule: NeymanPearson) -> float:
    """The u at which Φ is ε."""
    distance = separation(model)
    return denoised(rule.level / distance - distance / 2, 1.0)


def _solved_for_theta(model: ProblemModel, rule: NeymanPearson) -> list[Equation]:
    distance = separation(model)
    quantile = Precise(_quantile(model, rule), 0.001)  # as a table of Φ gives it
    symbols: list[Term] = [DELTA, U, "+", "½", Symbol("Δ", above="2")]
    numbers: list[Term] = [*times(distance, quantile), "+", distance**2 / 2]
    return [
        equal([PHI, "(", U, ")"], rule.allowed),
        equal(U, quantile),
        equal(LOG_THETA, symbols, numbers, rule.level),
    ]


def _fixed_error(subject: Subject, model: ProblemModel, rule: NeymanPearson) -> Content:
    """For two Gaussians with one Σ."""
    quantile = _quantile(model, rule)
    content = [
        *_errors_by_threshold(subject, model),
        *explain(
            _("Look up the u at which Φ is ε, and solve the first equation for θ."),
            *_solved_for_theta(model, rule),
        ),
    ]
    if len(model.inputs) > 1:
        return content
    own, other = (model.problem.classes[k] for k in model.pair)
    mu = float(own.mean[0])
    sigma = math.sqrt(own.covariance[0][0])
    sign, direction = ("+", 1) if own.mean > other.mean else ("−", -1)
    place: list[Term] = [subject.notation.mean(model.pair[0]), sign, Symbol("σ"), U]
    boundary = equal(Symbol("x", "0"), place, [mu, sign, *times(sigma, quantile)], mu + direction * sigma * quantile)
    return [*content, *explain(_("With one feature, the same u gives the boundary at once."), boundary)]


def _minimax_step(subject: Subject, model: ProblemModel, rule: Minimax) -> DerivationStep:
    wording = _(
        "If the priors are unknown, decide {name} where the likelihood ratio is above the θ at which both classes have "
        "the same risk. No priors can then raise the overall risk. It is Bayes' rule for the least favourable prior P*."
    )
    words = [wording.format(name=model.classes[model.pair[0]])]
    formulas = [RATIO_TEST, "e_#1=e_#2", r"P^{*}=\frac{1}{1+\theta}"]
    miss, false_alarm = map(loss_term, regrets_of(rule.losses))
    prior: list[Term] = [1, "/", "(", 1, "+", Exp(rule.exact_level), ")"]
    if has_losses(model):
        words.append(model.symbols.loss_meaning)
        hit, missed, alarm, rejection = model.symbols.pair_losses
        of_miss = f"({missed}-{hit})"
        of_false_alarm = f"({alarm}-{rejection})"
        formulas[1:] = [
            f"{hit}+{of_miss}e_#1={rejection}+{of_false_alarm}e_#2",
            rf"P^{{*}}=\frac{{{of_false_alarm}}}{{{of_false_alarm}+{of_miss}\theta}}",
        ]
        prior = [false_alarm, "/", "(", false_alarm, "+", miss, "·", Exp(rule.exact_level), ")"]

    folds: list[Fold] = []
    if separation(model):
        folds.append(in_numbers("rule", lambda: _equal_risks(subject, model, rule)))
    else:
        words += _how_it_is_found(model, rule)
    lines = [*_threshold_lines(subject, rule), equal(Symbol("P", above="*"), prior, rule.worst_prior)]
    if has_losses(model):
        lines += _risk_lines(subject, model, rule)
    return DerivationStep(_("The minimax rule"), join_sentences(*words), formulas, lines, "risk", folds)


def _equal_risks(subject: Subject, model: ProblemModel, rule: Minimax) -> Content:
    """For two Gaussians with one Σ."""
    is_symmetric = (rule.losses == rule.losses[::-1, ::-1]).all()
    words = _("The two risks are equal at this value, which is found numerically.")
    if is_symmetric:
        words = _("The two errors are equal only where ln θ is 0, halfway between the means.")
    level = equal(LOG_THETA, denoised(rule.level, 1.0))
    return [*_errors_by_threshold(subject, model), *explain(words, level)]


def _risk_lines(subject: Subject, model: ProblemModel, rule: Minimax) -> list[Equation]:
    """Each class's conditional risk, from its error."""
    errors = confusion(model).errors
    lines = []
    for k, right, regret in zip(model.pair, rule.losses.diagonal().tolist(), regrets_of(rule.losses), strict=True):
        start: list[Term] = [loss_term(right), "+"] if right else []
        symbols: list[Term] = [*start, loss_term(regret), "·", error_symbol(subject.notation, k)]
        numbers: list[Term] = [*start, loss_term(regret), "·", float(errors[k])]
        lines.append(equal(Symbol("R", subject.notation.tag(k)), symbols, numbers, right + regret * float(errors[k])))
    return lines
