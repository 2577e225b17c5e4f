"""Several models' w and b side by side, and a fit beside the truth where that is known."""

from __future__ import annotations

from collections.abc import Mapping

from ...analysis.analysis import Analysis
from ...analysis.evaluation.metrics import Metrics
from ...analysis.evaluation.truth import true_error, true_model
from ...content.elements import Cell, Content, Equation, Grid, Heading, Paragraph, Symbol
from ...content.numbers import percent, with_same_places
from ...fitting.model import Model
from ...language import _
from ...models.quadratic import Quadratic
from ..digits import Digits
from ..families.linear import fitted_number
from .evaluate import errors_line

MOST_WEIGHTS = 3


def model_facts(analysis: Analysis) -> list[str]:
    """What stands beside a model's picture in a gallery: its errors on its own rows, and its size."""
    if not (analysis.model and analysis.predictions):
        return [_("Not fitted")]
    facts = [errors_line(Metrics(analysis.predictions))]
    if analysis.model.parameter_count is not None:
        facts.append(_("{count} parameters").format(count=analysis.model.parameter_count))
    return facts


def comparison_content(models: Mapping[str, Model], first: str, second: str) -> Content:
    """For the log odds, or the difference in score, of two classes. The models come by their titles."""
    usable = {name: model for name, model in models.items() if {first, second} <= set(model.classes)}
    content: Content = []
    for title, generative in ((_("Derived from each class's distribution"), True), (_("Learnt directly"), False)):
        group = {name: model for name, model in usable.items() if bool(model.bayes) == generative}
        if group:
            features = max(len(model.features) for model in group.values())
            width = features if features <= MOST_WEIGHTS else 2
            weights = [Equation([Symbol("w", str(j + 1))]) for j in range(width)]
            dots = ["⋯"] if features > width else []
            header: list[Cell] = ["", *weights, *dots, Equation([Symbol("b")])]
            rows = [[name, *_row(model, first, second, width, len(header))] for name, model in group.items()]
            content += [Heading(title), Grid(header, with_same_places(rows))]
    note = _("z = w·x + {b} is positive where a model prefers {first} to {second}. A dash means that z is not linear.")
    symbols = next(iter(models.values())).symbols
    return symbols.written([*content, Paragraph(note.format(b=symbols.bias, first=first, second=second))])


def _row(model: Model, first: str, second: str, width: int, cells: int) -> list[Cell]:
    if model.classifier.output == "number":
        z: Quadratic | None = fitted_number(model)
    else:
        z = model.contrast(model.classes.index(first), model.classes.index(second))
    if z is None or z.A is not None:
        return [None] * (cells - 1)
    digits = Digits.of(model).for_function(z)
    weights: list[Cell] = list(digits.weights(z.w)[:width])
    weights += [None] * (width - len(weights))
    dots = ["⋯"] * (cells - width - 2)
    return [*weights, *dots, digits.constant(z.b)]


def truth_content(analysis: Analysis) -> Content:
    """The Bayes error beside the fitted model's, for data from known Gaussians."""
    truth = true_model(analysis.document)
    if truth is None or analysis.model is None or not analysis.decides:
        return []
    rows: list[list[Cell]] = [
        [_("True boundary (the Bayes error)"), percent(true_error(truth, truth))],
        [analysis.model.name, percent(true_error(analysis.model, truth))],
    ]
    return [Heading(_("Error on all future points")), Grid([], rows)]
