"""How well a problem's classes can be told apart: its errors and risks, its ROC curve, and its thresholds."""

from __future__ import annotations

from collections.abc import Sequence
from math import isinf

import numpy as np

from ...content.charts import Chart, Series, ThresholdMarker, unit_axis
from ...content.elements import GAP, Cell, Content, Equation, Grid, Heading, Paragraph, Precise, Rounded, Symbol, Term
from ...content.numbers import aligned, number, percent, setting
from ...content.pages import Part, captioned
from ...data.columns import ClassLabel
from ...fitting.model import Model
from ...fitting.noise import Noise
from ...fitting.problems.bayes_error import bayes_error, bayes_regions, bayes_risk, has_losses, model_regions
from ...fitting.problems.errors import confusion, ratio_of
from ...fitting.problems.model import ProblemModel
from ...fitting.problems.overlap import ACCURACY, Region
from ...fitting.problems.ratio import Cut, bhattacharyya
from ...fitting.sensitivity import level_of
from ...language import _, join_sentences
from ..notation import variable
from ..rules import rule_sentence
from .charts import DIAGONAL, three_digits


def bayes_error_content(model: Model) -> Content:
    """The part of `errors_content` that is quick enough to follow a drag."""
    if not isinstance(model, ProblemModel):
        return []
    of_rule = [*_class_errors(model), *_decision_regions(model)] if model.rule else []
    return [*of_rule, *_bayes_error(model), *_bayes_risk(model)]


def errors_content(model: Model) -> Content:
    """Nothing for a model that was fitted to rows. In three or more dimensions it can take a second."""
    if not isinstance(model, ProblemModel):
        return []
    return [*_class_errors(model), *_after_the_errors(model)]


def problem_results(model: Model, classes: Sequence[ClassLabel]) -> list[Part]:
    """`errors_content`, with the ROC curve after the errors that it marks."""
    assert isinstance(model, ProblemModel)
    return [*_class_errors(model), *roc_results(model, classes), *_after_the_errors(model)]


def _after_the_errors(model: ProblemModel) -> Content:
    regions = _decision_regions(model) if model.rule else []
    return [*regions, *_bayes_error(model), *_bayes_risk(model), *_bound(model)]


def _class_errors(model: ProblemModel) -> Content:
    found = confusion(model)
    columns = {_("Error"): found.errors}
    if model.decision.reject is not None:
        columns[_("Declined")] = found.shares[:, -1]
    if has_losses(model):
        columns[_("Risk")] = found.risks(model.least_risk.losses)
    by_class = np.column_stack(list(columns.values()))
    table = np.vstack([by_class, model.given_bayes.priors @ by_class]).tolist()
    rows: list[list[Cell]] = []
    for name, values in zip((*model.classes, _("Overall")), table, strict=True):
        rows.append([name, *(Rounded(value, 4) if found.accuracy else value for value in values)])

    words = [_("A class's error is the probability that another class is decided for it.")]
    if found.accuracy:
        words.append(_("They are integrated to within {accuracy}.").format(accuracy=setting(found.accuracy, 1)))
    if model.problem.has_mixtures and len(model.inputs) > 1 and (model.spec.minimax or model.spec.sensitivity):
        words.append(_("With a mixture the threshold is approximate, so the rule's condition holds to about 0.001."))
    if model.spec.none_below:
        words.append(_("Answers of “none of these” are not taken into account."))
    numbers: Content = [Grid([_("Class"), *columns], rows), Paragraph(join_sentences(*words))]
    if model.rule is None:
        return [Heading(_("Each class's error")), *numbers]
    heading = Heading(_("Each class's error"), remark=_(model.rule.title))
    return [heading, Paragraph(rule_sentence(model)), *numbers]


def _bayes_error(model: ProblemModel) -> Content:
    error = bayes_error(model.problem)
    line: list[Term] = ["P(error)", "=", error.value] if error.exact else ["P(error)", "≈", Rounded(error.value, 4)]
    if error.fraction is not None and 1 < error.fraction.denominator < 10**6:
        line[2:2] = [error.fraction, "="]
    note = _("No classifier makes fewer mistakes on these distributions.")
    if not error.exact:
        wording = _("No classifier makes fewer mistakes on these distributions. It is integrated to within {accuracy}.")
        note = wording.format(accuracy=ACCURACY)
    content: Content = [Heading(_("Bayes error")), Equation(line), Paragraph(note)]
    regions = bayes_regions(model.problem)
    if regions:
        content.append(_region_table(regions, model, _("Most probable class")))
    return content


def _bayes_risk(model: ProblemModel) -> Content:
    if not has_losses(model):
        return []
    risk = bayes_risk(model)
    note = _("The least expected loss that any rule can have, under these priors.")
    if risk.accuracy:
        wording = _("The least expected loss that any rule can have, under these priors, to within {accuracy}.")
        note = wording.format(accuracy=setting(risk.accuracy, 2))
    line: list[Term] = [Symbol("R"), "≈" if risk.accuracy else "=", risk.value]
    regions = [] if model.rule else _decision_regions(model)
    return [Heading(_("Bayes risk")), Equation(line), Paragraph(note), *regions]


def _bound(model: ProblemModel) -> Content:
    found = bhattacharyya(model.problem)
    if found is None:
        return []
    line: list[Term] = [Symbol("k"), "=", found.distance, GAP, "P(error)", "≤", found.bound]
    note = _("The Bayes error is at most this. k is the Bhattacharyya distance between the classes.")
    return [Heading(_("The Bhattacharyya bound")), Equation(line), Paragraph(note)]


def _decision_regions(model: ProblemModel) -> Content:
    regions = model_regions(model)
    content: Content = [_region_table(regions, model, _("Decision"))] if regions else []
    if len(model.inputs) == 1:
        words = _("The plot shades the mistakes of these decisions, which can be more than the Bayes error.")
        content.append(Paragraph(words))
    return content


def _region_table(regions: Sequence[Region], model: Model, title: str) -> Grid:
    feature = model.inputs[0]
    resolution = float(Noise.of(model).spreads[0]) / 50  # of a standard deviation, however far from 0 the classes lie

    def interval(region: Region) -> Cell:
        low: list[Term] = [] if isinf(region.low) else [Precise(region.low, resolution), "<"]
        high: list[Term] = [] if isinf(region.high) else ["<", Precise(region.high, resolution)]
        if not high:
            return Equation([*variable(feature), ">", low[0]]) if low else _("everywhere")
        return Equation([*low, *variable(feature), *high])

    return Grid([title, _("Region")], [[model.answer_names[region.choice], interval(region)] for region in regions])


# The ROC curve


def roc_results(model: Model, classes: Sequence[ClassLabel]) -> list[Part]:
    """Nothing unless it is a problem of two classes."""
    if not isinstance(model, ProblemModel) or len(model.classes) != 2:
        return []
    first, second = model.pair
    positive = model.classes[first]
    negative = model.classes[second]
    ratio = ratio_of(model)
    cuts = ratio.curve()
    points = np.vstack([[1, 1], _places(cuts), [0, 0]])[::-1]
    colour = next(label.colour for label in classes if label.name == positive)
    series = Series(f"{positive} (AUC {number(aligned(ratio.area))})", colour, points)

    false_alarms, found = confusion(model).shares[[second, first], first].tolist()
    mark = _marker(model, cuts, [false_alarms, found])
    x = unit_axis(_("Share of {name} called {other}").format(name=negative, other=positive))
    y = unit_axis(_("Recall of {name}").format(name=positive))
    wording = _(
        "The rule that is set finds {found} of {name}, and calls {false_alarms} of {other} by that name too. The area "
        "under the curve is {area}."
    )
    numbers = {"found": percent(found), "false_alarms": percent(false_alarms), "area": number(aligned(ratio.area))}
    caption = wording.format(name=positive, other=negative, **numbers)
    return [*captioned(Chart(_("ROC curve"), x, y, [series], [DIAGONAL], mark=mark), caption)]


def _places(cuts: Sequence[Cut]) -> list[list[float]]:
    return [[cut.errors.false_alarms, 1 - cut.errors.missed] for cut in cuts]


def _marker(model: ProblemModel, cuts: Sequence[Cut], place: list[float]) -> ThresholdMarker | None:
    """It can be dragged to any of the cuts whose posterior can be told from 0 and 1."""
    first, second = model.pair
    log_priors = model.given_bayes.log_priors
    if np.isinf(log_priors).any():
        return None
    posteriors = level_of(np.array([cut.level for cut in cuts]) + log_priors[first] - log_priors[second])
    levels = np.array([three_digits(level) for level in posteriors.tolist()])
    usable = (levels > 0) & (levels < 1)
    classes = model.classes[first], model.classes[second]
    if not usable.any():
        return ThresholdMarker(np.array(place), np.array([place]), np.array([0.5]), classes)
    return ThresholdMarker(np.array(place), np.array(_places(cuts))[usable], levels[usable], classes)
