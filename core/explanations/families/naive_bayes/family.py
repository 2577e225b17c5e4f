"""What naive Bayes says. Each factor's own part comes from the family of its density."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import ClassVar

import numpy as np

from ....arrays import Floats
from ....content.elements import Cell, Content, Equation, Exp, Fold, Grid, Heading, Name, Paragraph, Ratio, Symbol, Term
from ....content.numbers import number, setting
from ....data.numbers import as_fraction
from ....fitting.noise import Noise, denoised
from ....language import N_, _, join_sentences
from ....models.densities.density import Product
from ....models.densities.normal import Normal
from ....models.gaussian import Gaussian
from ....models.naive_bayes import NaiveBayes
from ....models.quadratic import Quadratic
from ... import proofs
from ...arithmetic import equal, explain, product, sum_terms, total
from ...family import ExampleRow, Family, FeatureLikelihood
from ...fractions import in_decimals, ln
from ...notation import XT, A, B, Notation, W, X, Z, join_terms, signed_sum
from ...parameters import Pair
from ...steps import (
    DerivationStep,
    Subject,
    bayes_step,
    cross_entropy_steps,
    posterior_step,
    posteriors_without_z,
    prior_odds,
    priors_step,
    shown_classes,
    sigmoid_step,
)
from ..gaussian.derivation import decision_steps
from ..gaussian.normals import normals_of
from .saved import SavedNaiveBayesFit

MOST_FACTORS = 24  # in one product, which is enough for any textbook's table
MOST_CLASSES = 12
MOST_ROWS = 40  # of the probe's table


class NaiveBayesFamily(Family[NaiveBayes, Product]):
    struct = SavedNaiveBayesFit
    term_title: ClassVar[str] = N_("Feature")
    pushes_title: ClassVar[str] = N_("Which way each feature pushes")

    # At the probe

    def probe_details(self, x: Floats, pair: Pair) -> Content:
        return self.density_details(x, pair)

    def density_details(self, x: Floats, pair: Pair) -> Content:
        likelihoods = self.feature_likelihoods(x)
        content = self._products(likelihoods, pair)
        for family, factor in self.with_families(self.model.kept_factors):
            note = family.likelihood_note(factor, x[factor.positions])
            if note:
                content.append(Paragraph(note))
        if len(self.model.classes) > 1 and likelihoods:
            content += self._pushes(likelihoods, pair)
        return content

    def brief_details(self, x: Floats, pair: Pair) -> Content:
        """Each class's product, with its fractions as they were counted."""
        family = self
        if self.model.is_estimated:
            family = type(self)(in_decimals(self.model), self.table)
        notation = Notation(self.model)
        _heading, *products = family._products(family.feature_likelihoods(x), pair)
        content: Content = []
        for k, line in zip(shown_classes(self.model, pair, MOST_CLASSES), products, strict=True):
            assert isinstance(line, Equation)
            _title, *factors = line.terms
            content.append(Equation([notation.prior(k), notation.likelihood(k), "=", *factors]))
        return content

    def _products(self, likelihoods: list[FeatureLikelihood], pair: Pair) -> Content:
        notation = Notation(self.model)
        log_joints = self.parameters.bayes.log_priors + sum(likelihood.logs for likelihood in likelihoods)
        complete = len(likelihoods) <= MOST_ROWS
        shown = likelihoods if complete else [*likelihoods[:MOST_FACTORS], likelihoods[-1]]
        content: Content = [Heading(_("Prior × each feature's likelihood"))]
        for k in shown_classes(self.model, pair, MOST_CLASSES):
            factors = [self.parameters.prior_factor(k), *(likelihood.term(k) for likelihood in shown)]
            terms: list[Term] = [Name(f"{notation.title(k)}:"), *join_terms(factors, "·", MOST_FACTORS)]
            if complete:
                terms += _in_lowest_terms(factors)
            content.append(Equation([*terms, "=", Exp(float(log_joints[k]))]))
        return content

    def _pushes(self, likelihoods: list[FeatureLikelihood], pair: Pair) -> Content:
        """What each feature adds to the log odds."""
        first, second = (self.model.classes[k] for k in pair)
        wording = _(
            "The table gives each likelihood under the two classes. The logarithm of their ratio is added to z, the "
            "log odds of {first} against {second}."
        )
        content: Content = [Heading(_(self.pushes_title)), Paragraph(wording.format(first=first, second=second))]
        if len(likelihoods) > MOST_ROWS:
            wording = _("The {shown} strongest of {count} features are shown.")
            content.append(Paragraph(wording.format(shown=MOST_ROWS, count=number(len(likelihoods)))))
            with np.errstate(invalid="ignore"):
                strengths = abs(np.diff([likelihood.logs[list(pair)] for likelihood in likelihoods])[:, 0])
            likelihoods = [likelihoods[at] for at in np.argsort(-strengths, kind="stable")[:MOST_ROWS]]
        rows = [self._push_row(likelihood, *pair) for likelihood in likelihoods]
        return [*content, Grid([_(self.term_title), first, second, _("adds to z"), _("favours")], rows)]

    def _push_row(self, likelihood: FeatureLikelihood, first: int, second: int) -> list[Cell]:
        push = likelihood.logs[first].item() - likelihood.logs[second].item()
        push = denoised(push, 1 + abs(likelihood.logs[first]))
        top = likelihood.term(first)
        bottom = likelihood.term(second)
        added: Cell = push
        if isinstance(top, Fraction) and isinstance(bottom, Fraction) and top and bottom:
            added = Equation(ln(top / bottom)) if top != bottom else 0
        favoured = None
        if push > 0:
            favoured = self.model.classes[first]
        elif push < 0:
            favoured = self.model.classes[second]
        value = likelihood.value if isinstance(likelihood.value, str) else setting(likelihood.value)
        feature = likelihood.label or f"{self.model.pipeline.kept_names[likelihood.position]}: {value}"
        return [feature, Equation([top]), Equation([bottom]), added, favoured]

    # The derivation

    def derivation(self, subject: Subject) -> Iterator[DerivationStep]:
        factors = self.model.kept_factors
        yield priors_step(subject)
        for family, factor in self.with_families(factors):
            yield from family.estimate_steps(factor, subject)
        example = self.example_row(subject)
        yield self._product_step(subject, example)
        normals = [density for density in factors[0].densities if isinstance(density, Normal)]
        if normals and len(factors) == 1:  # it is the Gaussian model with a diagonal Σ
            gaussian = Gaussian(self.classifier.priors, tuple(normals))
            yield from decision_steps(normals_of(subject, gaussian, factors[0].positions, "diagonal"))
        elif len(self.model.classes) > 1:
            yield from self._decision_steps(subject, example)
        yield from cross_entropy_steps(subject)

    def _product_step(self, subject: Subject, example: ExampleRow) -> DerivationStep:
        likelihoods = self.feature_likelihoods(example.x)
        lines = []
        for k in subject.shown:
            factors = [_fraction_or_decimal(likelihood, k) for likelihood in likelihoods]
            logs = [float(likelihood.logs[k]) for likelihood in likelihoods]
            result = self.parameters.product_of(logs, example.x, k)
            lines.append(equal(subject.notation.likelihood(k), join_terms(factors or [1], "·", MOST_FACTORS), result))
        words = [_("Within a class the features are taken to be independent, so their likelihoods multiply.")]
        words.append(example.source)
        names = self.model.pipeline.kept_names
        values = [f"{names[own.position]} = {own.value}" for own in likelihoods if isinstance(own.value, str)]
        if 0 < len(values) <= MOST_FACTORS and self.weight_for_each_feature:
            words.append(_("Its values are {values}.").format(values=", ".join(values)))
        formula = r"p(x|C_k)=p(x_1|C_k)\cdots p(x_D|C_k)"
        return DerivationStep(_("The naive assumption"), join_sentences(*words), [formula], lines, "product")

    def _decision_steps(self, subject: Subject, example: ExampleRow) -> Iterator[DerivationStep]:
        model = self.model
        x = example.x
        shown = example.inputs
        if not all(column.numeric for column in model.input_columns):
            shown = np.empty(0)  # words make no vector
        z = self.classifier.contrast(*subject.pair) if self.weight_for_each_feature else None
        if z is None:
            yield from _bayes_rule_steps(subject, x, shown)
            return
        if not model.pipeline.dropped:
            z = Noise.of(model).form(z) or z
        yield sigmoid_step(subject)
        if z.A is not None:
            words = _("A Gaussian feature whose variances differ keeps a term in x².")
            formula = r"A_{jj}=-\frac{1}{2\sigma_{#1j}^2}+\frac{1}{2\sigma_{#2j}^2}"
            lines = [equal(A, self.parameters.square_term(z, subject.pair))]
            yield DerivationStep(_("The quadratic terms remain"), words, [formula], lines, "A")
        yield self._weights_step(subject, z)
        yield self._bias_step(subject, z)
        step = posterior_step(subject, x, shown=shown)
        if not model.pipeline.steps:
            again = Fold(
                _("The same z from w and {b}").format(b=self.model.symbols.bias),
                partial(_z_at_x, z, x),
                "posterior:weights",
            )
            step = replace(step, folds=[*step.folds, again])
        yield step

    def _weights_step(self, subject: Subject, z: Quadratic) -> DerivationStep:
        formulas = []
        algebra: list[Callable[[], Content]] = [proofs.independent_log_odds]
        arithmetic: dict[int, list[Term]] = {}  # by feature
        for family, factor in self.with_families(self.model.kept_factors):
            working = family.weight_working(factor, subject)
            formulas += working.formulas
            algebra += [partial(proof, *subject.pair_symbols) for proof in working.proofs]
            arithmetic |= dict(zip(factor.positions, working.terms, strict=False))
        weights = self.parameters.weight_terms(z, subject.pair)
        lines = [equal(Symbol("w", str(j + 1)), arithmetic[j], weights[j]) for j in sorted(arithmetic)]
        lines.append(equal(W, subject.digits.for_function(z).vector(z.w)))
        words = _("The logarithm turns the product into a sum, with a weight for each feature.")
        fold = Fold(_("Multiply out z, term by term"), lambda: [part for proof in algebra for part in proof()], "w")
        return DerivationStep(_("The weights w"), words, formulas, lines, "w", [fold])

    def _bias_step(self, subject: Subject, z: Quadratic) -> DerivationStep:
        first, second = subject.pair
        at_zero = self.feature_likelihoods(np.zeros(len(z.w)))
        constants = [total(likelihood.logs[first], -likelihood.logs[second]) for likelihood in at_zero]
        if not 0 < len(constants) <= MOST_FACTORS:
            constants = [float(sum(constants))]
        terms: list[Term] = [*signed_sum([(constant, []) for constant in constants]), "+", *prior_odds(subject)]
        lines = [equal(B, terms, self.parameters.bias_terms(z, subject.pair))]
        formulas = [r"b=b_1+\cdots+b_D+\ln\frac{P(C_#1)}{P(C_#2)}", r"b_j=\ln\frac{p(x_j=0|C_#1)}{p(x_j=0|C_#2)}"]
        words = _("{b} is z where every feature is 0.").format(b=self.model.symbols.bias)
        return DerivationStep(subject.bias_title, words, formulas, lines, "b")


def _bayes_rule_steps(subject: Subject, x: Floats, shown: Floats) -> Iterator[DerivationStep]:
    """For a z that has no w and b to write out."""
    lines = [element for element in posteriors_without_z(subject, x) if isinstance(element, Equation)]
    words = _("Multiply each class's prior by its likelihood. Its posterior is its share of all these products.")
    yield DerivationStep(_("Bayes' rule"), words, [r"P(C_k|x)=\frac{P(C_k)\,p(x|C_k)}{p(x)}"], lines, "posterior")
    step = bayes_step(subject, x, shown=shown)
    yield replace(step, folds=step.folds[:1])  # its other fold would repeat the step above


def _fraction_or_decimal(likelihood: FeatureLikelihood, k: int) -> Term:
    term = likelihood.term(k)
    return term if isinstance(term, Fraction) else Exp(float(likelihood.logs[k]))


def _in_lowest_terms(factors: list[Term]) -> list[Term]:
    """The product, if every factor is a fraction and the result is short enough to read."""
    result = Fraction(1)
    for factor in factors:
        if isinstance(factor, Ratio):
            result *= as_fraction(factor.numerator) / as_fraction(factor.denominator)
        elif isinstance(factor, Fraction):
            result *= factor
        else:
            return []
    if all(isinstance(factor, Fraction) for factor in factors):
        return ["=", result]
    if 1 < result.denominator < 10**7:
        return ["=", Ratio(result.numerator, result.denominator)]
    return []


def _z_at_x(z: Quadratic, x: Floats) -> Content:
    symbols: list[Term] = [W, "·", X, "+", B]
    parts = [product(z.w, x), z.b]
    if z.A is not None:
        symbols = [XT, A, X, "+", *symbols]
        parts = [product(z.A, x**2), *parts]
    result = equal(Z, symbols, sum_terms((part, []) for part in parts), total(*parts))
    return explain(_("The sum is the same z, found without working out a density."), result)
