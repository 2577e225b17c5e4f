"""What was fitted, to what, and how: the head of every summary and report."""

from __future__ import annotations

from ..content.elements import Content, Heading, Paragraph
from ..content.numbers import number
from ..fitting.model import Model
from ..language import _
from ..models.factors import distribution
from ..models.registry import settings_of
from .parameters import class_content, log_odds_content, per_class_content


def choice_titles() -> dict[str, str]:
    """How each value of a setting is worded."""
    return {
        "full": _("Full"),
        "diagonal": _("Diagonal"),
        "spherical": _("Spherical"),
        "ml": _("Maximum likelihood"),
        "unbiased": _("Unbiased"),
        "frequency": _("Counted"),
        "equal": _("Equal"),
        "smoothed": _("Smoothed"),
        "gaussian": _("Gaussian"),
        "categorical": _("Categorical"),
        "bins": _("Equal bins"),
        "bernoulli": _("Bernoulli"),
    }


def model_title(model: Model) -> str:
    return _("{model}, {count} parameters").format(model=model.name, count=number(model.parameter_count))


def settings_content(model: Model) -> Content:
    spec, applies, titles = model.spec, settings_of(model.spec), choice_titles()

    def weights(by_class: dict[str, float]) -> str:
        return _(", ").join(f"{name} = {value:g}" for name, value in by_class.items())

    features = [
        f"{column.name} ({titles[distribution(column, spec)]})" if model.estimate.by_column else column.name
        for column in model.input_columns[:50]
    ]
    lines = {
        "model": (_("Class column"), model.label),
        "features": (_("Features"), _(", ").join(features) + "…" * (len(model.inputs) > 50)),
        "covariance": (_("Covariance"), titles[spec.covariance]),
        "shared": (_("Shared covariance"), _("yes") if spec.shared else _("no")),
        "estimator": (_("Estimator"), titles[spec.estimator]),
        "priors": (_("Priors"), weights(spec.priors) if isinstance(spec.priors, dict) else titles[spec.priors]),
        "alpha": (_("Smoothing α"), f"{spec.alpha:g}"),
        "l2": (_("Penalty λ"), f"{spec.l2:g}"),
        "costs": (_("Costs"), weights(spec.costs)),
    }
    said = [_("{setting}: {value}").format(setting=a, value=b) for key, (a, b) in lines.items() if key in applies and b]
    return [Heading(model_title(model)), *map(Paragraph, said)]


def parameter_content(model: Model) -> Content:
    many = len(model.classes) > 2 and model.estimate.output != "number"
    return [*class_content(model), *(per_class_content(model) if many else log_odds_content(model))]
