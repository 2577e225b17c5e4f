"""The E and M steps in the user's numbers, for any generative model that also learnt from rows without a class."""

from __future__ import annotations

import numpy as np

from ..content.elements import GAP, Exp, Symbol, Term
from ..content.numbers import log_likelihood
from ..fitting.semi_supervised import e_step, unlabelled_rows
from ..language import _, join_sentences
from ..models.classifier import softmax
from .arithmetic import as_term
from .family import AnyFamily
from .notation import X, mean_vector
from .steps import DerivationStep, Subject, bayes_step, line


def unlabelled_derivation(subject: Subject, family: AnyFamily) -> list[DerivationStep]:
    """Nothing, unless rows without a class took part."""
    model = subject.model
    notation = subject.notation
    if not (model.spec.unlabelled and model.bayes):
        return []
    training = subject.training
    rows = unlabelled_rows(training)
    if not len(rows):
        return []
    bayes, log_l, shares = e_step(model.bayes, training, rows)
    added = shares.sum(axis=0).tolist()
    if subject.with_rows:
        x = rows[np.where(shares.any(axis=1), shares.max(axis=1), np.inf).argmin()]
        about_x = _("Here x is the row that is shared most evenly at the end.")
    else:
        example = family.example_row(subject)
        x = example.x
        about_x = example.source
    shares_of_x = softmax(bayes.scores(x[None]))[0].tolist()
    logs = bayes.log_densities(x[None])[0]
    evidence = Exp(float(np.logaddexp.reduce(logs + bayes.log_priors)))
    shown = model.pipeline.decode(x[None])[0] if all(column.numeric for column in model.input_columns) else x

    e_lines = [line(X, "=", as_term(shown))]
    m_lines = []
    for k in subject.shown:
        product: list[Term] = [float(bayes.priors[k]), "·", Exp(float(logs[k]))]
        e_lines.append(line(Symbol("γ", notation.tag(k)), "=", *product, "/", evidence, "=", shares_of_x[k]))
        count: list[Term] = [notation.count(k), "=", model.counts[k], "+", added[k], "=", model.counts[k] + added[k]]
        m_lines.append(line(*count, GAP, notation.prior(k), "=", float(bayes.priors[k])))
        components = bayes.densities[k].components()
        if len(components) == 1:
            normal = components[0][1]
            m_lines.append(line(notation.mean(k), "=", mean_vector(normal.mean, normal.covariance)))

    e_words = _(
        "EM starts from the fit to the rows with a class. Bayes' rule then shares each of the {count} rows without "
        "one among the classes."
    ).format(count=len(rows))
    m_words = _(
        "The model is fitted again as usual. A row with a class counts as 1 for that class, and any other row "
        "counts for each class by its share γ."
    )
    steps = [
        DerivationStep(
            _("E step"), join_sentences(e_words, about_x), [r"\gamma_{nk}=\frac{P(C_k)\,p(x_n|C_k)}{p(x_n)}"], e_lines
        ),
        DerivationStep(
            _("M step"), m_words, [r"n_k=\sum_n\gamma_{nk}", r"\mu_k=\frac{1}{n_k}\sum_n\gamma_{nk}x_n"], m_lines
        ),
        DerivationStep(
            _("The likelihood climbs"),
            _("The steps repeat until this stops rising. The second sum is over the rows without a class."),
            [r"\ln L=\sum_n\ln P(C_{y_n})\,p(x_n|C_{y_n})", r"+\sum_u\ln p(x_u)"],
            [line("ln", Symbol("L"), "=", log_likelihood(log_l))],
        ),
    ]
    if subject.analysis.decides:
        steps.append(bayes_step(subject, x, shown=shown))
    return steps
