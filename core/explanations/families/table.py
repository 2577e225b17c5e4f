"""The family of each kind of classifier and density."""

from ...fitting.model import Model
from ...models.densities.categorical import Bernoulli, Categorical, Multinomial
from ...models.densities.density import Product
from ...models.densities.kernel import KernelColumns, KernelDensity
from ...models.densities.mixture import Mixture
from ...models.densities.normal import Normal
from ...models.densities.words import WordOccurrences, WordPresence
from ...models.gaussian import Gaussian
from ...models.kernel import Kernel
from ...models.linear import CodedRegression, LeastSquares
from ...models.logistic import Logistic
from ...models.mixture import GaussianMixture
from ...models.naive_bayes import NaiveBayes
from ...models.predictive import Predictive, StudentT
from ..family import AnyFamily, Family, SavedFit
from .gaussian.family import GaussianFamily
from .kernel import KernelColumnsFamily, KernelFamily
from .linear import CodedRegressionFamily, LeastSquaresFamily, LogisticFamily
from .mixture import MixtureFamily
from .naive_bayes.counts import BernoulliFamily, CategoricalFamily, MultinomialFamily
from .naive_bayes.family import NaiveBayesFamily
from .naive_bayes.words import TextFamily, WordOccurrencesFamily, WordPresenceFamily
from .predictive import PredictiveFamily

# A type must match exactly. A subclass may have other parameters, of which its parent's family would say nothing.
FAMILIES: dict[type, type[AnyFamily]] = {
    Gaussian: GaussianFamily,
    Normal: GaussianFamily,
    Predictive: PredictiveFamily,
    StudentT: PredictiveFamily,
    GaussianMixture: MixtureFamily,
    Mixture: MixtureFamily,
    Kernel: KernelFamily,
    KernelDensity: KernelFamily,
    Logistic: LogisticFamily,
    LeastSquares: LeastSquaresFamily,
    CodedRegression: CodedRegressionFamily,
    NaiveBayes: NaiveBayesFamily,
    Product: NaiveBayesFamily,
    Categorical: CategoricalFamily,
    Bernoulli: BernoulliFamily,
    Multinomial: MultinomialFamily,
    KernelColumns: KernelColumnsFamily,
    WordOccurrences: WordOccurrencesFamily,
    WordPresence: WordPresenceFamily,
}


def family_of(model: Model) -> AnyFamily:
    if model.bags:
        return TextFamily(model, FAMILIES)
    return FAMILIES.get(type(model.classifier), Family)(model, FAMILIES)


def struct_of(classifier: type) -> type[SavedFit] | None:
    return FAMILIES.get(classifier, Family).struct
