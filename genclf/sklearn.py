"""genclf's models as a scikit-learn classifier."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import assert_all_finite, check_array, check_is_fitted, column_or_1d, validate_data
except ImportError as error:
    raise ImportError(
        "genclf.sklearn needs scikit-learn 1.6 or later, which the extra `sklearn` installs: "
        "pip install 'genclf[sklearn]', or pip install --upgrade scikit-learn"
    ) from error

from . import Dataset, Model

if TYPE_CHECKING:
    from core.api import estimator
else:
    from ._core.api import estimator

_PARAMETERS = estimator.PARAMETERS
# scikit-learn takes any estimator with an attribute `transform` for a transformer, so that parameter has a private one.
_ATTRIBUTES = {"transform": "_transform"}


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Any of genclf's models. Its parameters are the keywords of `ModelSpec`; None means that one is not given.

    The options of a model from outside the package go in `extra`, as in `extra={"width": 2}`.

    X may have text columns, and gaps if the model is generative. A row whose y is missing is not trained on. After
    `fit`, `model_` is the `genclf.Model`, and `classes_` has the classes in sorted order, which is that of
    `predict_proba`'s columns, of `priors` and `costs` if they are arrays, and of the rows and columns of `loss`.
    """

    def __init__(self, model: str | None = None, **settings: Any) -> None:
        unknown = [name for name in settings if name not in _PARAMETERS]
        if unknown:
            raise TypeError(f"Classifier has no parameter {unknown[0]!r}. Choose from {', '.join(_PARAMETERS)}.")
        settings["model"] = model
        for name in _PARAMETERS:
            setattr(self, name, settings.get(name))

    # scikit-learn and help() read the parameters from this signature.
    __init__.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD),
            inspect.Parameter("model", inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None),
            *(
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
                for name in _PARAMETERS
                if name != "model"
            ),
        ]
    )

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(_ATTRIBUTES.get(name, name), value)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, _ATTRIBUTES.get(name, name)) for name in sorted(_PARAMETERS)}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.allow_nan = estimator.declared_model(self.model).generative
        tags.classifier_tags.poor_score = not self._gives_probabilities()  # least squares masks a middle class
        return tags

    def _gives_probabilities(self) -> bool:
        if hasattr(self, "model_"):
            return self.model_.probabilistic
        return estimator.declared_model(self.model).output == "posterior"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table = self._checked(X, fitting=True)
        validate_data(self, X, y, skip_check_array=True)
        labels = column_or_1d(estimator.as_array(y), warn=True)
        labelled = estimator.has_class(labels)
        known = labels[labelled]
        if known.dtype == object:  # without the gaps, NumPy can find their own type
            known = np.array(known.tolist())
        assert_all_finite(known, input_name="y")
        check_classification_targets(known)
        data = Dataset.from_arrays(table, labels, copy=False)  # the model keeps no part of it
        self.model_ = estimator.fit_model(data, self.get_params())
        self._names = data.names
        self.classes_, self._order = estimator.sorted_classes(self.model_, known.dtype)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """(N,): each row's class. A row that the model cannot answer raises a `ValueError`.

        With `reject`, a declined row gets "(reject)"; with `none_below`, a row like no class gets "(none)".
        `score` counts both as not right.
        """
        table = self._query(X)
        chosen = estimator.answers(self.model_, table, Model.choices_of)
        declined = chosen < 0
        in_model_order = self.classes_[np.argsort(self._order)]
        answers = in_model_order[np.where(declined, 0, chosen)]
        if declined.any():
            return np.where(declined, np.array(self.model_.answer_names, object)[chosen], answers.astype(object))
        return answers

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows that get their true class."""
        if getattr(self, "reject", None) is None and getattr(self, "none_below", None) is None:
            return float(super().score(X, y, sample_weight))
        right = self.predict(X) == column_or_1d(y).astype(object)  # scikit-learn refuses words among numbers
        weights = None if sample_weight is None else np.asarray(sample_weight, float)
        return float(np.average(right, weights=weights))

    @available_if(_gives_probabilities)  # type: ignore[untyped-decorator]
    def risk(self, X: ArrayLike) -> NDArray[Any]:
        """(N, K): the expected loss of deciding each of `classes_`."""
        posteriors = self.predict_proba(X)[:, np.argsort(self._order)]  # in the model's order
        risks: NDArray[Any] = self.model_.decision.risks(posteriors)
        return risks[:, self._order]

    @available_if(_gives_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> NDArray[Any]:
        """(N, K): the posterior. A row that the model cannot answer raises a `ValueError`."""
        table = self._query(X)
        return estimator.answers(self.model_, table, Model.outputs_of)[:, self._order]

    def typicality(self, X: ArrayLike) -> NDArray[Any]:
        """(N,): how usual each row would be in the class that it is most like. Under 0.001, it is like none."""
        table = self._query(X)
        return self.model_.typicality(table)

    def _query(self, X: ArrayLike) -> Any:
        """X in the columns of the model, which may use only some."""
        check_is_fitted(self, "model_")
        table = self._checked(X, fitting=False)
        validate_data(self, X, reset=False, skip_check_array=True)
        return estimator.input_table(self.model_, table, self._names)

    def _checked(self, X: Any, fitting: bool) -> Any:
        """X after scikit-learn's checks of its shape. A frame stays a frame, so that its columns keep their types."""
        if hasattr(X, "columns"):
            return X
        if isinstance(X, list | tuple):
            X = estimator.as_array(X)
        least = 2 if fitting else 1
        return check_array(X, dtype=None, ensure_all_finite=False, ensure_min_samples=least, estimator=self)
