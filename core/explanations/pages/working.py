"""Sets out a model's derivation, as the Working tab and the reports show it."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.document import View
from ...content.elements import Content, Element, Equation, Fold, Formula, Heading, Hint, Paragraph, unfolded
from ...fitting.model import Model
from ...fitting.notices import FEWEST_ROWS
from ...language import _, join_sentences
from ...models.decision import NO_ANSWER
from ...plane.probing import probed
from ..discriminants import discriminant_step
from ..error_rates import error_steps
from ..families.table import family_of
from ..fractions import shown_model
from ..losses import loss_folds, risk_lines, rule_lines, threshold_formula, threshold_lines, verdict_text, weighs_errors
from ..notation import Notation
from ..rules import rule_step
from ..steps import STEP_KEYS, DerivationStep, Subject, shown_classes
from ..unlabelled import unlabelled_derivation
from .parameters import log_odds_content
from .principal import principal_working


def derivation(analysis: Analysis, view: View, up_to: str = "", with_rows: bool = True) -> list[DerivationStep]:
    """Every step; or, given one of STEP_KEYS, none that comes after it.

    Without `with_rows` no training row is shown, only their sums.
    """
    model = shown_model(analysis, view)
    if model is None:
        return []
    pair = analysis.pair(view.pair)
    if not with_rows:
        model = family_of(model).without_rows(pair)
        if probes_a_row(analysis, view):
            view = replace(view, probe=None)
    model, row = probed(model, view)
    subject = Subject(analysis, model, pair, row, with_rows)
    family = family_of(model)
    steps = unlabelled_derivation(subject, family) or list(family.derivation(subject))
    steps = _with_discriminant_step(steps, subject)
    steps = _with_risk_step(steps, subject)
    steps = _with_rule_step(steps, subject)
    if up_to in ("", *STEP_KEYS[STEP_KEYS.index("error") :]):  # these can take a second
        steps += error_steps(subject)
    steps.sort(key=lambda step: step.key in ("fisher", "entropy"))  # these are asides, so they come last
    symbols = subject.notation.symbols_for(pair)
    steps = [step.written_in(symbols) for step in steps]
    return _until(steps, up_to) if up_to else steps


def probes_a_row(analysis: Analysis, view: View) -> bool:
    """Whether the probe gives away a message of the dataset, or all the values of one of its rows."""
    if not view.probe or analysis.model is None:
        return False
    if view.probe.items() <= view.typed_probe.items():  # it came from the user, and not from the table
        return False
    if family_of(analysis.model).quotes_a_row(view.probe):
        return True
    probe = np.array([view.probe.get(name, np.nan) for name in analysis.model.inputs])
    for batch in analysis.document.dataset.batches():
        rows = batch.values[:, analysis.inputs]
        same = (rows == probe) | (np.isnan(rows) & np.isnan(probe))
        if same.all(axis=1).any():
            return not _has_few_combinations(analysis)
    return False


def _has_few_combinations(analysis: Analysis) -> bool:
    """Whether the rows outnumber the combinations of the features' values, of which none is rare.

    Almost any probe is then the same as some row, and says nothing about it.
    """
    dataset = analysis.document.dataset
    combinations = 1
    for j in analysis.inputs:
        _values, counts = np.unique(dataset.column(j), return_counts=True)
        combinations *= len(counts)
        if counts.min() < FEWEST_ROWS or combinations > len(dataset):
            return False
    return True


def _until(steps: list[DerivationStep], key: str) -> list[DerivationStep]:
    """If no step has the key, it stops before the first step that would follow it."""
    keys = [step.key for step in steps]
    later = STEP_KEYS[STEP_KEYS.index(key) + 1 :]
    if key in keys:
        return steps[: len(keys) - keys[::-1].index(key)]
    return list(takewhile(lambda step: step.key not in later, steps))


def derivation_content(analysis: Analysis, view: View, up_to: str = "", with_rows: bool = True) -> Content:
    model = analysis.model
    if model is None:
        return [Paragraph(_("The working appears once there is a model."))]
    content = about_classes(model, analysis.pair(view.pair))
    if model.pipeline.dropped:
        content.append(Paragraph(_("Features that are set aside do not appear.")))
    if not with_rows:
        content.append(Paragraph(_("The table's own rows are left out of this working.")))
        if probes_a_row(analysis, view):
            content.append(Paragraph(_("The probe is one of those rows, so another x is used.")))
    content += model.symbols.written(principal_working(model))
    steps = derivation(analysis, view, up_to, with_rows)
    for number, step in enumerate(steps, 1):
        content += [
            Heading(f"{number}. {step.title}"),
            Paragraph(step.words.strip()),
            *(_about_the_probe(step) if view.probe is None else []),
            *map(Formula, step.formulas),
            *step.lines,
            *step.folds,
        ]
    return content if steps or up_to else log_odds_content(model, analysis.pair(view.pair))


def _about_the_probe(step: DerivationStep) -> Content:
    if step.key == "risk" and not step.lines:
        return [Hint(_("Pin the probe to see the sums."))]
    if step.key == "posterior":
        return [Hint(_("Pin the probe to choose x."))]
    return []


def without_proofs(working: Content) -> Content:
    """A fold in symbols alone is the same whatever the numbers are."""
    return [element for element in working if not _is_proof(element)]


def _is_proof(element: Element) -> bool:
    return isinstance(element, Fold) and not any(isinstance(inner, Equation) for inner in unfolded(element.elements))


def about_classes(model: Model, pair: tuple[int, int], with_formulas: bool = True) -> Content:
    """Which class each symbol stands for, unless their names say so."""
    notation = Notation(model)
    content: Content = []
    if notation.numbered:
        names = _(", ").join(f"{notation.symbol(k)} = {model.classes[k]}" for k in shown_classes(model, pair))
        content.append(Paragraph(_("The classes: {names}.").format(names=names)))
    if with_formulas and len(model.classes) > 1 and not notation.has_numbers(pair):
        wording = _(
            "The general formulas are written for {C}₁ and {C}₂. In them, read {first} for {C}₁ and {second} for {C}₂."
        )
        first, second = map(notation.symbol, pair)
        content.append(Paragraph(wording.format(C=model.symbols.letter, first=first, second=second)))
    return content


def _with_discriminant_step(steps: list[DerivationStep], subject: Subject) -> list[DerivationStep]:
    """It follows the bias, in any model whose classes are Gaussians."""
    keys = [step.key for step in steps]
    step = discriminant_step(subject) if "b" in keys else None
    if step is None:
        return steps
    at = keys.index("b") + 1
    return [*steps[:at], step, *steps[at:]]


# From the posteriors to the decision, where errors differ in their losses


def _with_rule_step(steps: list[DerivationStep], subject: Subject) -> list[DerivationStep]:
    """A problem's rule comes before the boundary, which depends on its threshold."""
    step = rule_step(subject)
    if step is None:
        return steps
    at = next((at for at, other in enumerate(steps) if other.key == "boundary"), len(steps))
    return [*steps[:at], step, *steps[at:]]


def _with_risk_step(steps: list[DerivationStep], subject: Subject) -> list[DerivationStep]:
    if not steps or not weighs_errors(subject.model):
        return steps
    return [*steps, _risk_step(subject)]


def _risk_step(subject: Subject) -> DerivationStep:
    model = subject.model
    row = subject.probe
    lines = []
    words = [_("Weigh the loss of each outcome by its posterior, and take the decision with the least sum.")]
    words.append(model.symbols.loss_meaning)
    rule = rule_lines(model)
    words += rule[1:] if len(model.classes) > 2 else rule  # with more classes, its first line says the same
    chosen = NO_ANSWER if row is None else int(model.decide(model.scores(row[None]))[0])
    if row is not None and chosen != NO_ANSWER:
        posteriors = subject.parameters.posteriors(model.pipeline.encode(row[None])[0])
        if model.principal:  # a row with a gap has no components, but it has an answer
            posteriors = model.outputs_of(row[None])[0].tolist()
        lines = risk_lines(model, posteriors)
        words += [_("Here x is the probe."), verdict_text(model, posteriors, chosen)]
    folds = [*loss_folds(model), *_threshold_folds(model)]
    formula = model.symbols.risk_formula
    return DerivationStep(_("The least risk"), join_sentences(*words), [formula], lines, "risk", folds)


def _threshold_folds(model: Model) -> list[Fold]:
    numbers = threshold_lines(model)
    if not numbers:
        return []
    hit, miss, false_alarm, rejection = model.symbols.pair_losses
    algebra = (
        f"{hit}P(C_#1|x)+{false_alarm}P(C_#2|x)={miss}P(C_#1|x)+{rejection}P(C_#2|x)",
        f"({miss}-{hit})P(C_#1|x)=({false_alarm}-{rejection})P(C_#2|x)",
        r"z=\ln\frac{P(C_#1|x)}{P(C_#2|x)}=" + threshold_formula(model.symbols),
    )
    about = Paragraph(_("At the threshold the two risks are equal."))
    return [Fold(_("The threshold on z"), [about, *map(Formula, algebra), *numbers], "risk")]
