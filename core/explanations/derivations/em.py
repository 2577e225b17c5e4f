"""The E and M steps in the user's numbers, for a mixture and for rows without a class."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...content.elements import Equation, Exp, Matrix, Name, Symbol, Term
from ...fitting.unlabelled import expected, unlabelled_rows
from ...language import _
from ...models.classifier import softmax
from ...models.densities.mixture import Mixture
from ...models.mixture import GaussianMixture
from ..densities.mixture import component_symbol
from ..notation import GAP, SIGMA, X, covariance_matrix, mean_vector
from .naive_bayes import example_row
from .posterior import bayes_step
from .steps import DerivationStep, Subject, derive, line, priors_step


@derive.register
def _mixture(classifier: GaussianMixture, subject: Subject) -> Iterator[DerivationStep]:
    rows, labels = subject.training.arrays()
    own = {k: rows[labels == k] for k in subject.shown}
    if subject.analysis.decides:
        yield priors_step(subject, classifier)
    yield DerivationStep(
        _("A sum of Gaussians"),
        _(
            "Each class is a weighted sum of Gaussians, its components. No row says which component it came from, "
            "so EM repeats the next two steps until nothing changes. These are the numbers at the end."
        ),
        [r"p(x|C_k)=\pi_1\,\mathcal{N}(x|\mu_1,\Sigma_1)+\cdots+\pi_M\,\mathcal{N}(x|\mu_M,\Sigma_M)"],
        [],
    )
    yield _expectation(subject, classifier.densities[subject.pair[0]], own[subject.pair[0]])
    yield _maximisation(subject, classifier, own)
    yield DerivationStep(
        _("The likelihood climbs"),
        _("No step of EM can lower the log-likelihood, so it ends at a maximum, though not always the highest."),
        [r"\ln L=\ln p(x_1|C_{y_1})+\cdots+\ln p(x_N|C_{y_N})"],
        [line(Name("ln L"), "=", subject.model.log_likelihood or 0.0)],
    )
    if subject.analysis.decides:
        yield bayes_step(subject, classifier, subject.x, subject.about_x)


def _expectation(subject: Subject, mixture: Mixture, rows: Floats) -> DerivationStep:
    k = subject.pair[0]
    if subject.with_rows:
        x = rows[mixture.responsibilities(rows).max(axis=1).argmin()]
        about_x = _("Here xₙ is the row of class {name} that is shared most evenly.")
    else:
        x = np.mean([normal.mean for normal in mixture.normals], axis=0)
        about_x = _("Here xₙ stands in for a row of class {name}: it is the average of the components' means.")
    terms, shares = mixture.log_terms(x[None])[0], mixture.responsibilities(x[None])[0]
    total = Exp(float(mixture.log_pdf(x[None])[0]))
    lines = [line(Symbol("x", "n"), "=", Matrix(x))]
    for m, weight in enumerate(mixture.weights.tolist()):
        product: list[Term] = [weight, "·", Exp(float(terms[m] - np.log(weight)))]
        lines.append(line(component_symbol("γ", subject.notation, k, m), "=", *product, "/", total, "=", shares[m]))
    words = _("Bayes' rule shares each row among its class's components. The shares γ are called responsibilities.")
    words += " " + about_x.format(name=subject.model.classes[k])
    formula = r"\gamma_{nm}=\frac{\pi_m\,\mathcal{N}(x_n|\mu_m,\Sigma_m)}{p(x_n|C_k)}"
    return DerivationStep(_("E step"), words, [formula], lines)


def _maximisation(subject: Subject, classifier: GaussianMixture, own: dict[int, Floats]) -> DerivationStep:
    spec, lines = subject.model.spec, list[Equation]()
    for k, rows in own.items():
        mixture = classifier.densities[k]
        counts = mixture.responsibilities(rows).sum(axis=0).tolist()
        for m, (weight, normal) in enumerate(mixture.components()):
            pi, mu, sigma = (component_symbol(letter, subject.notation, k, m) for letter in "πμΣ")
            mean = mean_vector(normal.mean, normal.covariance)
            lines.append(line(pi, "=", counts[m], "/", len(rows), "=", weight, GAP, mu, "=", mean))
            if not spec.shared:
                lines.append(line(sigma, "=", covariance_matrix(normal.covariance)))
    words = [_("Each component is estimated as a Gaussian is, with every row counted by its share.")]
    formulas = [
        r"n_m=\gamma_{1m}+\cdots+\gamma_{nm}\qquad\pi_m=\frac{n_m}{n}",
        r"\mu_m=\frac{\gamma_{1m}x_1+\cdots+\gamma_{nm}x_n}{n_m}",
        r"S_m=\gamma_{1m}d_1d_1^{T}+\cdots+\gamma_{nm}d_nd_n^{T}",
        r"d_i=x_i-\mu_m",
        r"\Sigma=\frac{S_1+S_2+\cdots}{N}" if spec.shared else r"\Sigma_m=\frac{S_m}{n_m}",
    ]
    if spec.shared:
        words.append(_("The shared Σ pools every component of every class."))
        lines.append(line(SIGMA, "=", covariance_matrix(classifier.densities[0].normals[0].covariance)))
    if spec.covariance != "full":
        diagonal = spec.covariance == "diagonal"
        words.append(_("Only the diagonal of Σ is kept.") if diagonal else _("The variances in Σ are then averaged."))
    if any(normal.covariance.repaired for k in own for normal in classifier.densities[k].normals):
        words.append(_("A small or flat component also gets one imaginary point of spread r."))
        formulas.append(r"\Sigma=\frac{S+\mathrm{diag}(r^2)}{n+1}")
    return DerivationStep(_("M step"), " ".join(words), formulas, lines)


def unlabelled_derivation(subject: Subject) -> list[DerivationStep]:
    """Nothing, unless rows without a class took part."""
    model, notation = subject.model, subject.notation
    if not (model.spec.unlabelled and model.bayes):
        return []
    training = subject.training
    if not len(rows := unlabelled_rows(training)):
        return []
    bayes, log_likelihood, shares = expected(model.bayes, training, rows)
    added = shares.sum(axis=0).tolist()
    if subject.with_rows:
        x = rows[np.where(shares.any(axis=1), shares.max(axis=1), np.inf).argmin()]
        about_x = _("Here x is the row that is shared most evenly at the end.")
    else:
        x, _written, about_x = example_row(subject)
    shares_of_x = softmax(bayes.scores(x[None]))[0].tolist()
    logs = bayes.log_densities(x[None])[0]
    evidence = Exp(float(np.logaddexp.reduce(logs + bayes.log_priors)))
    shown = model.pipeline.decode(x[None])[0] if all(column.numeric for column in model.input_columns) else x

    e_lines, m_lines = [line(X, "=", Matrix(shown))], []
    for k in subject.shown:
        product: list[Term] = [float(bayes.priors[k]), "·", Exp(float(logs[k]))]
        e_lines.append(line(Symbol("γ", notation.tag(k)), "=", *product, "/", evidence, "=", shares_of_x[k]))
        count: list[Term] = [notation.count(k), "=", model.counts[k], "+", added[k], "=", model.counts[k] + added[k]]
        m_lines.append(line(*count, GAP, notation.prior(k), "=", float(bayes.priors[k])))
        if len(components := bayes.densities[k].components()) == 1:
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
            _("E step"), f"{e_words} {about_x}", [r"\gamma_{nk}=\frac{P(C_k)\,p(x_n|C_k)}{p(x_n)}"], e_lines
        ),
        DerivationStep(
            _("M step"), m_words, [r"n_k=\sum_n\gamma_{nk}", r"\mu_k=\frac{1}{n_k}\sum_n\gamma_{nk}x_n"], m_lines
        ),
        DerivationStep(
            _("The likelihood climbs"),
            _("The steps repeat until this stops rising. The second sum is over the rows without a class."),
            [r"\ln L=\sum_n\ln P(C_{y_n})\,p(x_n|C_{y_n})", r"+\sum_u\ln p(x_u)"],
            [line(Name("ln L"), "=", log_likelihood)],
        ),
    ]
    return [*steps, bayes_step(subject, bayes, x, shown=shown)] if subject.analysis.decides else steps
