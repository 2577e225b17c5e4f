"""A mixture's components: the π, μ and Σ of each, and its share of a likelihood."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...content.elements import Bar, Cell, Content, Equation, Exp, Grid, Heading, Paragraph, Symbol, Term
from ...fitting.factors import Factor
from ...fitting.model import Model
from ...language import _
from ...models.densities.mixture import Mixture
from ..notation import GAP, SIGMA, Notation, covariance_matrix, mean_vector
from .dispatch import Tables, linear_form_note, parameter_tables, probe_details
from .normal import narrowed

MOST_CLASSES = 6  # beyond this, the probe shows only the chosen pair


def component_symbol(letter: str, notation: Notation, k: int, m: int) -> Symbol:
    """Such as μ with the subscript A,2, for the second component of class A."""
    return Symbol(letter, f"{notation.tag(k)},{m + 1}", mark=f"ellipse:{k}")


@parameter_tables.register(Mixture)
def _tables(density: Mixture, factor: Factor[Mixture], model: Model, shown: Sequence[str]) -> Tables:
    picked, before = narrowed(factor.names, shown)
    notation = Notation(model)

    def mixture(k: int) -> Mixture:
        return factor.densities[k] if picked is None else factor.densities[k].marginal(picked)

    def of_class(k: int) -> Content:
        content: Content = []
        for m, (weight, normal) in enumerate(mixture(k).components()):
            pi, mu, sigma = (component_symbol(letter, notation, k, m) for letter in "πμΣ")
            terms: list[Term] = [pi, "=", weight, GAP, mu, "=", mean_vector(normal.mean, normal.covariance)]
            content.append(Equation(terms))
            if not model.spec.shared:
                content.append(Equation([sigma, "=", covariance_matrix(normal.covariance)]))
        return content

    if not model.spec.shared:
        return Tables(before, of_class)
    shared = Equation([SIGMA, "=", covariance_matrix(mixture(0).normals[0].covariance)])
    return Tables(before, of_class, [Heading(_("Shared covariance")), shared])


@linear_form_note.register(Mixture)
def _note(density: Mixture, linear: bool) -> str:
    return "" if linear else _("The log of a sum of Gaussians does not simplify, so z is not w·x + b.")


@probe_details.register(Mixture)
def _details(density: Mixture, model: Model, x: Floats, pair: tuple[int, int]) -> Content:
    assert model.bayes
    rows: list[list[Cell]] = []
    for k in range(len(model.classes)) if len(model.classes) <= MOST_CLASSES else pair:
        mixture, name = model.bayes.densities[k], model.classes[k]
        assert isinstance(mixture, Mixture)
        with np.errstate(over="ignore", invalid="ignore"):
            logs = mixture.log_terms(x[None])[0] - np.log(mixture.weights)
            shares = mixture.responsibilities(x[None])[0]
        if not np.isfinite(shares).all():  # so far away that the squared distances overflow
            return []
        for m, (weight, log, share) in enumerate(zip(mixture.weights, logs, shares.tolist(), strict=True)):
            rows.append([f"{name}, {m + 1}", float(weight), Exp(float(log)), share, Bar(share, name)])
    return [
        Heading(_("Each component's share")),
        Grid(["", _("weight"), _("× density"), _("→ share"), ""], rows),
        Paragraph(_("A class's likelihood is the sum of weight × density over its components.")),
    ]
