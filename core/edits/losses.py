"""Edits to the loss table, and to the option to decline."""

from __future__ import annotations

from ..document import Document
from ..fitting.losses import decision_of, with_named_losses
from .settings import set_spec


def loss_table(document: Document) -> dict[str, dict[str, float]]:
    """By true class and then by decision, for all classes. Without a table of its own, it is that of the costs."""
    names = document.dataset.class_names
    rows = decision_of(with_named_losses(document.spec, document.dataset), names).losses.tolist()
    return {true: dict(zip(names, row, strict=False)) for true, row in zip(names, rows, strict=True)}


def set_loss(document: Document, true: str, decided: str, loss: float) -> Document:
    table = loss_table(document)
    if table[true][decided] == loss:
        return document
    table[true][decided] = loss
    return set_spec(document, loss=table)


def allow_declining(document: Document) -> Document:
    """Starts at half the least risk of an even guess, so that a band shows."""
    table = loss_table(document)
    least = min(sum(row[decided] for row in table.values()) / len(table) for decided in table)
    return set_spec(document, reject=max(0.0, float(f"{least / 2:.2g}")))


def clear_losses(document: Document) -> Document:
    """Every error costs 1 again, and no row is declined."""
    return set_spec(document, loss=None, costs={}, reject=None)
