"""The algebra that is the same for every dataset. Sums are written with dots, since Σ is the covariance."""

from __future__ import annotations

from ..content.elements import Content, Paragraph
from ..language import _
from .arithmetic import explain


def likelihood() -> Content:
    return [
        *explain(
            _("Take one class, with n points. They are drawn independently, so their densities multiply."),
            r"L(\mu,\Sigma)=p(x^{(1)})\cdots p(x^{(n)})",
        ),
        *explain(
            _("The logarithm has its maximum at the same place, and turns the product into a sum."),
            r"\ln L=\ln p(x^{(1)})+\cdots+\ln p(x^{(n)})",
        ),
        *explain(
            _("Write d for a point's step from the mean, and q for its squared distance."),
            r"d_i=x^{(i)}-\mu\qquad q_i=d_i^{T}\Sigma^{-1}d_i",
        ),
        *explain(
            _("The logarithm undoes the exponential, and turns the square root into a half."),
            r"\ln p(x^{(i)})=-\frac{D}{2}\ln 2\pi-\frac{1}{2}\ln\det\Sigma-\frac{1}{2}q_i",
        ),
        *explain(
            _("Add up the n points. The first two terms are the same for each."),
            r"\ln L=-\frac{nD}{2}\ln 2\pi-\frac{n}{2}\ln\det\Sigma-\frac{1}{2}(q_1+\cdots+q_n)",
        ),
    ]


def best_mean() -> Content:
    return [
        *explain(
            _("Only the distances q depend on μ. Multiply one out, writing x for its point."),
            r"q=x^{T}\Sigma^{-1}x-2\mu^{T}\Sigma^{-1}x+\mu^{T}\Sigma^{-1}\mu",
        ),
        *explain(
            _("Differentiate as for numbers: a constant gives 0, aμ gives a, and aμ² gives 2aμ."),
            r"\frac{\partial q}{\partial\mu}=-2\Sigma^{-1}x+2\Sigma^{-1}\mu=-2\Sigma^{-1}d",
        ),
        *explain(
            _("ln L has −½ q for each point. At the maximum its derivative is 0."),
            r"\frac{\partial\ln L}{\partial\mu}=\Sigma^{-1}(d_1+\cdots+d_n)=0",
        ),
        *explain(
            _("Multiply by Σ, and put back x − μ for each d. So the best μ is the same whatever Σ is."),
            r"x^{(1)}+\cdots+x^{(n)}-n\mu=0",
        ),
        *explain(_("Solve for μ."), r"\mu=\frac{x^{(1)}+\cdots+x^{(n)}}{n}"),
    ]


def best_covariance() -> Content:
    return [
        *explain(
            _("The trace tr adds up a matrix's diagonal. Both sides are the same sum when multiplied out."),
            r"q_i=d_i^{T}\Sigma^{-1}d_i=\mathrm{tr}(\Sigma^{-1}d_id_i^{T})",
        ),
        *explain(
            _("Add up the points. What is left beside Σ⁻¹ is the scatter S."),
            r"q_1+\cdots+q_n=\mathrm{tr}(\Sigma^{-1}S)",
        ),
        *explain(
            _("It is easier to vary M = Σ⁻¹, for which ln det Σ = −ln det M."),
            r"\ln L=\frac{n}{2}\ln\det M-\frac{1}{2}\mathrm{tr}(MS)+\mathrm{const}",
        ),
        *explain(
            _("The derivative of ln m is 1/m, and that of m·s is s. Symmetric matrices have the same rules:"),
            r"\frac{\partial\ln\det M}{\partial M}=M^{-1}=\Sigma",
            r"\frac{\partial\,\mathrm{tr}(MS)}{\partial M}=S",
        ),
        *explain(
            _("At the maximum the derivative is 0."),
            r"\frac{\partial\ln L}{\partial M}=\frac{n}{2}\Sigma-\frac{1}{2}S=0",
        ),
        *explain(_("Solve for Σ."), r"\Sigma=\frac{S}{n}"),
    ]


def best_variance(several: bool) -> Content:
    """For a diagonal Σ, or for a single feature."""
    apart = _("With a diagonal Σ, ln L is a sum with a part for each feature, so take one feature at a time.")
    return [
        *([Paragraph(apart)] if several else []),
        *explain(
            _("Call the variance v. Each distance q is d²/v, and the squares d² add up to the scatter S."),
            r"\ln L=-\frac{n}{2}\ln v-\frac{S}{2v}+\mathrm{const}",
        ),
        *explain(
            _("Differentiate: ln v gives 1/v, and 1/v gives −1/v². At the maximum the derivative is 0."),
            r"\frac{\partial\ln L}{\partial v}=-\frac{n}{2v}+\frac{S}{2v^2}=0",
        ),
        *explain(_("Multiply by 2v², and solve for v."), r"-nv+S=0", r"v=\frac{S}{n}"),
    ]


def best_common_variance() -> Content:
    return [
        *explain(
            _("Every feature has the same variance v."),
            r"\Sigma=vI\qquad\ln\det\Sigma=D\ln v",
        ),
        *explain(
            _("Each distance q is dᵀd/v. The squares dᵀd add up to tr S, the sum of the scatter's diagonal."),
            r"\ln L=-\frac{nD}{2}\ln v-\frac{\mathrm{tr}\,S}{2v}+\mathrm{const}",
        ),
        *explain(
            _("Differentiate: ln v gives 1/v, and 1/v gives −1/v². At the maximum the derivative is 0."),
            r"\frac{\partial\ln L}{\partial v}=-\frac{nD}{2v}+\frac{\mathrm{tr}\,S}{2v^2}=0",
        ),
        *explain(_("Multiply by 2v², and solve for v."), r"-nDv+\mathrm{tr}\,S=0", r"v=\frac{\mathrm{tr}\,S}{nD}"),
    ]


def unbiased_covariance() -> Content:
    return [
        *explain(
            _("Let m and Σ be the true values, and R the scatter about m. Over many samples it averages nΣ."),
            r"E[R]=n\Sigma",
        ),
        *explain(
            _("S is taken about μ, the middle of these very points, so it is smaller."),
            r"S=R-n(\mu-m)(\mu-m)^{T}",
        ),
        *explain(
            _("μ is the mean of n points, so its own covariance is Σ/n."), r"E[(\mu-m)(\mu-m)^{T}]=\frac{\Sigma}{n}"
        ),
        *explain(_("So on average S holds Σ only n − 1 times."), r"E[S]=n\Sigma-\Sigma=(n-1)\Sigma"),
    ]


def weighted_average(unbiased: bool) -> Content:
    if unbiased:
        pooled = [
            *explain(
                _("If the classes have one true Σ, each scatter holds it n − 1 times on average."),
                r"E[S_k]=(n_k-1)\Sigma",
            ),
            *explain(_("Add up the K classes. Each loses one row to its own mean."), r"E[S_1+\cdots+S_K]=(N-K)\Sigma"),
            *explain(_("Dividing by N − K is then right on average."), r"\Sigma=\frac{S_1+\cdots+S_K}{N-K}"),
        ]
    else:
        pooled = [
            *explain(_("One Σ must now explain the points of all K classes."), r"\ln L=\ln L_1+\cdots+\ln L_K"),
            *explain(
                _("A class enters only through its n and its scatter. tr is the sum of a matrix's diagonal."),
                r"\ln L_k=-\frac{n_k}{2}\ln\det\Sigma-\frac{1}{2}\mathrm{tr}(\Sigma^{-1}S_k)+\mathrm{const}",
            ),
            *explain(
                _("Add them up: the rows come to N, and the scatters to S."),
                r"S=S_1+\cdots+S_K",
                r"\ln L=-\frac{N}{2}\ln\det\Sigma-\frac{1}{2}\mathrm{tr}(\Sigma^{-1}S)+\mathrm{const}",
            ),
            *explain(
                _("This is ln L of a single class of N rows, whose maximum was found in the step before."),
                r"\Sigma=\frac{S_1+\cdots+S_K}{N}",
            ),
        ]
    rows, divisor = (("n_1-1", "n_K-1"), "N-K") if unbiased else (("n_1", "n_K"), "N")
    return [
        *pooled,
        *explain(
            _("Write each class's scatter in terms of its own Σ."),
            r"S_k=(n_k-1)\Sigma_k" if unbiased else r"S_k=n_k\Sigma_k",
        ),
        *explain(
            _("Put that in. The weights add up to 1. They count rows, so the priors play no part."),
            rf"\Sigma=\frac{{{rows[0]}}}{{{divisor}}}\Sigma_1+\cdots+\frac{{{rows[1]}}}{{{divisor}}}\Sigma_K",
        ),
    ]


def best_shares(smoothed: bool) -> Content:
    """Why counting is maximum likelihood. It serves for the priors and for a column's values alike."""
    content = [
        *explain(
            _("Each of the V outcomes has a probability θ and a count n. Every row multiplies L by its outcome's θ."),
            r"L=\theta_1^{n_1}\cdots\theta_V^{n_V}",
        ),
        *explain(_("Take the logarithm."), r"\ln L=n_1\ln\theta_1+\cdots+n_V\ln\theta_V"),
        *explain(
            _("The probabilities must add up to 1. A Lagrange multiplier λ holds them to that."),
            r"F=\ln L-\lambda(\theta_1+\cdots+\theta_V-1)",
        ),
        *explain(
            _("At the maximum each derivative is 0."),
            r"\frac{\partial F}{\partial\theta_v}=\frac{n_v}{\theta_v}-\lambda=0",
            r"\theta_v=\frac{n_v}{\lambda}",
        ),
        *explain(
            _("They add up to 1 only if λ is the total count n."),
            r"\lambda=n_1+\cdots+n_V=n",
            r"\theta_v=\frac{n_v}{n}",
        ),
    ]
    if smoothed:
        content += explain(
            _(
                "An outcome that was never seen would get 0, and wipe out any product that it is in. So pretend that "
                "each was seen α more times, which adds αV to the total."
            ),
            r"\theta_v=\frac{n_v+\alpha}{n+\alpha V}",
        )
    return content


def sigmoid(first: str) -> Content:
    return [
        *explain(
            _("Write a for a class's prior times its likelihood. The posterior is the class's share of these."),
            r"a_k=p(x|C_k)\,P(C_k)",
            r"P(C_#1|x)=\frac{a_#1}{a_#1+a_#2}",
        ),
        *explain(_("Divide above and below by the numerator."), r"P(C_#1|x)=\frac{1}{1+a_#2/a_#1}"),
        *explain(
            _("Call the logarithm of the odds z. Turning a ratio over changes the sign of its logarithm."),
            r"z=\ln\frac{a_#1}{a_#2}\qquad\frac{a_#2}{a_#1}=e^{-z}",
        ),
        *explain(
            _("Put that in. Mind the minus sign: a large z speaks for {name}.").format(name=first),
            r"P(C_#1|x)=\frac{1}{1+e^{-z}}",
        ),
    ]


def cross_entropy() -> Content:
    return [
        *explain(
            _("Cross-entropy is the mean of −ln p, the model's surprise, when x comes from a distribution r."),
            r"H(r,p)=E_r[-\ln p(x|C_k)]",
        ),
        *explain(
            _("Let r be the data, which gives each of the N rows 1/N. Row i has the likelihood pᵢ in its class."),
            r"H=-\frac{1}{N}\ln p_1-\cdots-\frac{1}{N}\ln p_N",
        ),
        *explain(
            _("A sum of logarithms is the logarithm of a product, and this product is L."),
            r"H=-\frac{1}{N}\ln(p_1\cdots p_N)=-\frac{1}{N}\ln L",
        ),
        Paragraph(_("N is fixed, so whatever raises L lowers H. The two have their best at the same parameters.")),
    ]


def independent_log_odds() -> Content:
    return [
        *explain(
            _("Put the products into z. The logarithm gives each feature a term of its own."),
            r"z=z_1+\cdots+z_D+\ln\frac{P(C_#1)}{P(C_#2)}",
            r"z_j=\ln p(x_j|C_#1)-\ln p(x_j|C_#2)",
        ),
    ]


def bernoulli_weight(first: str, second: str) -> Content:
    wording = _("Subtract class {second} from class {first}. What multiplies x is the weight; the rest joins the bias.")
    return [
        *explain(
            _("For a feature of 0 and 1, let θ be the probability of a 1. One formula covers both values."),
            r"p(x|C_k)=\theta_k^{x}(1-\theta_k)^{1-x}",
        ),
        *explain(
            _("Take the logarithm, and collect the terms in x."),
            r"\ln p(x|C_k)=x\ln\theta_k+(1-x)\ln(1-\theta_k)",
            r"=x\ln\frac{\theta_k}{1-\theta_k}+\ln(1-\theta_k)",
        ),
        *explain(
            wording.format(first=first, second=second),
            r"z_j=x\left(\ln\frac{\theta_#1}{1-\theta_#1}-\ln\frac{\theta_#2}{1-\theta_#2}\right)"
            r"+\ln\frac{1-\theta_#1}{1-\theta_#2}",
        ),
    ]


def normal_weight(first: str, second: str) -> Content:
    wording = _("Subtract class {second} from class {first}. Terms in x² give A, those in x give w, the rest the bias.")
    return [
        *explain(
            _("For a Gaussian feature, take the logarithm of the density and multiply out the square."),
            r"\ln p(x|C_k)=-\frac{(x-\mu_k)^2}{2\sigma_k^2}-\frac{1}{2}\ln 2\pi\sigma_k^2",
            r"=-\frac{x^2}{2\sigma_k^2}+\frac{\mu_k}{\sigma_k^2}x-\frac{\mu_k^2}{2\sigma_k^2}"
            r"-\frac{1}{2}\ln 2\pi\sigma_k^2",
        ),
        Paragraph(wording.format(first=first, second=second)),
    ]


def count_weight(first: str, second: str) -> Content:
    wording = _("Take the logarithm, and subtract class {second} from class {first}. Each count multiplies its weight.")
    return [
        *explain(
            _("Each occurrence is one factor θ. The number of possible orders is the same in both classes."),
            r"p(x|C_k)\propto\theta_{k1}^{x_1}\cdots\theta_{kV}^{x_V}",
        ),
        *explain(
            wording.format(first=first, second=second),
            r"x_1\ln\frac{\theta_{#11}}{\theta_{#21}}+\cdots+x_V\ln\frac{\theta_{#1V}}{\theta_{#2V}}",
        ),
    ]
