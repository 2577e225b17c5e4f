"""What tuning tried and chose, in words and as a chart."""

from __future__ import annotations

import numpy as np

from ...content.charts import Axis, Chart, Series
from ...content.elements import Cell, Content, Grid, Heading, Paragraph, Precise
from ...content.numbers import number, setting
from ...data.columns import COLOURS, MARKERS
from ...fitting.choices import Trial, Tuning
from ...fitting.folds import INNER_FOLDS
from ...fitting.spec import ModelSpec
from ...language import _
from ...models.options import PCA, Number

MOST_ROWS = 5
NEGLIGIBLE = 0.001  # a difference of Brier scores


def tuning_line(tuning: Tuning, spec: ModelSpec) -> str:
    wording = _("Chosen by {folds}-fold cross-validation: {settings} (Brier score {score}, the lowest of {count}).")
    lowest = min(trial.brier for trial in tuning.trials)
    if tuning.chosen.brier > lowest:
        wording = _(
            "Chosen by {folds}-fold cross-validation: {settings} (Brier score {score}). The rows are few, so this is "
            "the strongest shrinkage within one standard error of the lowest score, {lowest}."
        )
        if PCA.name in tuning.chosen.settings:
            wording = _(
                "Chosen by {folds}-fold cross-validation: {settings} (Brier score {score}). The rows are few, so these "
                "are the fewest components within one standard error of the lowest score, {lowest}."
            )
    settings = _(", ").join(_named(spec, name, value) for name, value in tuning.chosen.settings.items())
    score = number(_score(tuning.chosen.brier))
    return wording.format(
        folds=INNER_FOLDS, settings=settings, score=score, count=len(tuning.trials), lowest=number(_score(lowest))
    )


def tuning_content(tuning: Tuning, spec: ModelSpec) -> Content:
    header: list[Cell] = [*(_(spec.options[name].title) for name in tuning.chosen.settings), _("Brier score")]
    best = sorted(tuning.trials, key=lambda trial: trial.brier)[:MOST_ROWS]
    rows: list[list[Cell]] = [[*map(setting, trial.settings.values()), _score(trial.brier)] for trial in best]
    content: Content = [Paragraph(tuning_line(tuning, spec))]
    close = sum(trial.brier - best[0].brier < NEGLIGIBLE for trial in tuning.trials)
    if close > 1:
        wording = _("{count} settings score within {gap:g} of the best, so these rows hardly tell them apart.")
        content.append(Paragraph(wording.format(count=close, gap=NEGLIGIBLE)))
    return [*content, Heading(_("The best settings tried")), Grid(header, rows)]


def tuning_chart(tuning: Tuning, spec: ModelSpec) -> Chart:
    """The score against the last setting, with a curve for each value of the first. Any others are as chosen."""
    chosen = tuning.chosen
    *others, along = chosen.settings
    curves: dict[str, list[Trial]] = {}
    for trial in tuning.trials:
        if all(trial.settings[name] == chosen.settings[name] for name in others[1:]):
            name = _named(spec, others[0], trial.settings[others[0]]) if others else ""
            curves.setdefault(name, []).append(trial)

    def points(trials: list[Trial]) -> list[tuple[float, float]]:
        return sorted((trial.settings[along], trial.brier) for trial in trials)

    series = [
        Series(name, COLOURS[at % len(COLOURS)], np.array(points(trials)), marker=MARKERS[at % len(MARKERS)])
        for at, (name, trials) in enumerate(curves.items())
    ]
    values, scores = np.concatenate([one.points for one in series]).T
    margin = 0.08 * float(np.ptp(scores)) or 0.01
    low = max(float(scores.min()) - margin, 0.0)
    high = float(scores.max()) + margin
    y = Axis(_("Brier score"), low, high, _score_ticks(low, high))
    best = np.array(points([chosen]))
    guide = np.array([[best[0, 0], low], [best[0, 0], high]])
    series.append(Series(_("Chosen"), None, best, line=False, marker=MARKERS[0]))
    option = next(option for option in (*spec.tunable, PCA) if option.name == along)
    return Chart(_("Tuning"), _setting_axis(option, sorted(set(values.tolist()))), y, series, [guide])


def _score(brier: float) -> Precise:
    """With one place more than a difference that is negligible."""
    return Precise(brier, NEGLIGIBLE / 2)


def _named(spec: ModelSpec, name: str, value: float) -> str:
    return f"{_(spec.options[name].title)} = {setting(value)}"


def _score_ticks(low: float, high: float) -> list[tuple[float, str]]:
    unit = 10 ** np.floor(np.log10((high - low) / 5))
    step = next(size * unit for size in (1, 2, 5, 10, 20) if (high - low) / (size * unit) <= 6)
    return [(value, number(value, 1, step)) for value in (np.arange(np.ceil(low / step), high / step) * step).tolist()]


def _setting_axis(option: Number, values: list[float]) -> Axis:
    """With a tick at each value tried that has room for one."""
    log = min(values) > 0 and not option.whole
    places = np.log(values) if log else np.array(values)
    span = float(np.ptp(places)) or 1.0
    ticks = []
    last = -np.inf
    for value, place in zip(values, places, strict=True):
        if place - last > span / 8:
            ticks.append((value, setting(value)))
            last = place
    ends = np.array([places[0] - span / 25, places[-1] + span / 25])
    low, high = (np.exp(ends) if log else ends).tolist()
    return Axis(_(option.title), low, high, ticks, log)
