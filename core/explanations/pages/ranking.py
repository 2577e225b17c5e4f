"""The page on which every model is ranked."""

from __future__ import annotations

import math

from ...analysis.analysis import Analysis
from ...analysis.document import Scheme
from ...analysis.evaluation.intervals import SIGNIFICANCE
from ...analysis.evaluation.ranking import Rank, Ranking, rank_models
from ...content.elements import Cell, Content, Grid, Heading, Paragraph, Percent, ResultGrid, Rounded
from ...content.numbers import number, percent, with_same_places
from ...data.dataset import Dataset
from ...language import _
from ...notices import about
from .evaluate import EvaluationPage, interval_cell, interval_notes, interval_phrase, scheme_title

SMALLEST_P = 0.001  # that the table has room for


def ranking_page(analysis: Analysis, scheme: Scheme) -> EvaluationPage:
    return page_of_ranks(rank_models(analysis.document, scheme), scheme, analysis.document.test)


def page_of_ranks(ranking: Ranking, scheme: Scheme, test: Dataset | None = None) -> EvaluationPage:
    ranked = [rank for rank in ranking.ranks if rank.failure is None]
    content: Content = [
        Heading(scheme_title(scheme, test)),
        *map(Paragraph, _findings(ranking)),
        _errors_grid(ranked, ranking.unseen),
        *map(Paragraph, _method_notes(ranking)),
    ]
    if ranking.unseen:
        content += interval_notes(ranking.subject_count, ranking.cross_validated)
    content += [Paragraph(about(_(rank.name), rank.failure).message) for rank in ranking.ranks if rank.failure]
    content += [Heading(_("Measures")), _measures_grid(ranked)]
    return EvaluationPage(content, best=ranking.best.name if ranking.best else None)


def _findings(ranking: Ranking) -> list[str]:
    """A model is named only if it beats the baseline by more than the luck of being picked from many."""
    best = ranking.best
    baseline = ranking.baseline
    if not ranking.unseen:
        return [_("Errors on the training rows are optimistic, and favour flexible models, so none is recommended.")]
    if ranking.ranks[0] is baseline:
        return [_("No model does better than always predicting {name}.").format(name=ranking.constant)]
    if best is None:
        finding = _("No model clearly beats always predicting {name}, so none is recommended.")
        reason = _("Of {count} models one has to come first, and on so little data a lead of this size can be luck.")
        return [finding.format(name=ranking.constant), reason.format(count=len(ranking.models))]
    if best.mean_loss is not None:
        wording = _("{model} has the least mean loss: {loss}, against {baseline} for the baseline.")
        finding = wording.format(model=_(best.name), loss=number(best.score), baseline=number(baseline.score))
    else:
        wording = _("{model} has the lowest error: {rate} ({interval}), clearly below the baseline's {baseline}.")
        finding = wording.format(
            model=_(best.name),
            rate=percent(best.error_rate),
            interval=interval_phrase(best.error_interval, ranking.cross_validated),
            baseline=percent(baseline.error_rate),
        )
    return [finding, _rivals_line(ranking)]


def _rivals_line(ranking: Ranking) -> str:
    as_good = [_(rank.name) for rank in ranking.as_good]
    worse = [_(rank.name) for rank in ranking.models[1:] if rank.p_against_best < SIGNIFICANCE]
    if not as_good:
        return _("Every other model is clearly worse.")
    if not worse:
        return _("These rows cannot tell any other model from it.")
    if len(worse) < len(as_good):
        return _("These rows cannot tell the other models from it, except {models}.").format(models=_(", ").join(worse))
    return _("These rows cannot tell it from {models}.").format(models=_(", ").join(as_good))


def _method_notes(ranking: Ranking) -> list[str]:
    method = _(
        "Every model has the same features, and is judged on the same {rows} rows. The baseline always predicts {name}."
    )
    notes = [method.format(rows=number(ranking.baseline.rows), name=ranking.constant)]
    by_loss = ranking.baseline.mean_loss is not None
    if by_loss:
        notes.append(
            _("The threshold, costs or losses that are set apply to every model, so they are ranked by mean loss.")
        )
    if ranking.unseen:
        if ranking.subject_count:
            test = _("a paired test by subject")
        elif by_loss:
            test = _("a paired test of the losses")
        else:
            test = _("McNemar's exact test")
        wording = _("p compares each with the first, by {test}: from 0.05 up, the two cannot be told apart.")
        notes.append(wording.format(test=test))
    if ranking.best:
        notes.append(_("The first was picked on these same rows, so on new ones it may do a little worse."))
    notes += [notice.message for notice in ranking.remarks]
    unanswered = [f"{_(rank.name)} ({rank.unanswered})" for rank in ranking.models if rank.unanswered]
    if unanswered:
        wording = _("Rows that a model cannot answer count as wrong: {models}.")
        notes.append(wording.format(models=_(", ").join(unanswered)))
    return notes


def _errors_grid(ranks: list[Rank], unseen: bool) -> Grid:
    """What the ranking is by. The other measures have a table of their own, so that both fit a narrow panel."""
    columns: dict[str, list[Cell]] = {_("Model"): [_(rank.name) for rank in ranks]}
    if ranks[0].mean_loss is not None:
        columns[_("Mean loss")] = [rank.mean_loss for rank in ranks]
    columns[_("Error rate")] = [Percent(rank.error_rate) for rank in ranks]
    if unseen:
        columns[_("95% interval")] = [interval_cell(rank.error_interval) for rank in ranks]
        columns["p"] = [_p_cell(rank.p_against_best) for rank in ranks]
    return ResultGrid(list(columns), with_same_places(list(zip(*columns.values(), strict=True))), "ranking")


def _p_cell(p: float) -> Cell:
    if math.isnan(p):
        return None
    if p < SMALLEST_P:
        return f"<{SMALLEST_P}"
    rounded_on_to_the_level = p < SIGNIFICANCE <= round(p, 3)
    return Rounded(p, 5 if rounded_on_to_the_level else 3)


def _measures_grid(ranks: list[Rank]) -> Grid:
    header = [_("Model"), _("Balanced acc."), "AUC", _("Log loss")]
    rows: list[list[Cell]] = [
        [_(rank.name), Percent(rank.balanced_accuracy), rank.auc, rank.log_loss] for rank in ranks
    ]
    return ResultGrid(header, with_same_places(rows), "ranking-measures")
