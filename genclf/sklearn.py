"""genclf's models as a scikit-learn classifier."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Mapping
from dataclasses import MISSING, fields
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

from . import Dataset, ModelSpec, NoticeWarning, fit

if TYPE_CHECKING:
    from core.api import estimator
    from core.fitting.losses import DECLINED_NAME, losses_by_name
    from core.models.decision import DECLINED, NO_ANSWER
else:
    from ._core.api import estimator
    from ._core.fitting.losses import DECLINED_NAME, losses_by_name
    from ._core.models.decision import DECLINED, NO_ANSWER

# scikit-learn allows no dictionary as a default, so None stands for an empty one.
_DEFAULTS = {
    field.name: None if field.default is MISSING or isinstance(field.default, Mapping) else field.default
    for field in fields(ModelSpec)
}
# It also takes any estimator with an attribute `transform` for a transformer, so that parameter has a private one.
_ATTRIBUTES = {"transform": "_transform"}


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Any of genclf's models. Its parameters are the fields of `ModelSpec`.

    The options of a model from outside the package go in `extra`, as in `extra={"width": 2}`.

    X may have text columns and gaps, and a row whose y is missing is not trained on. After `fit`, `model_` is the
    `genclf.Model`, and `classes_` has the classes in sorted order, which is that of `predict_proba`'s columns
    and of the rows and columns of `loss`.
    """

    def __init__(self, model: str = ModelSpec().model, **settings: Any) -> None:
        if unknown := [name for name in settings if name not in _DEFAULTS]:
            raise TypeError(f"Classifier has no parameter {unknown[0]!r}. Choose from {', '.join(_DEFAULTS)}.")
        for name, value in {**_DEFAULTS, "model": model, **settings}.items():
            setattr(self, name, value)

    # scikit-learn and help() read the parameters from this signature.
    __init__.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD),
            inspect.Parameter("model", inspect.Parameter.POSITIONAL_OR_KEYWORD, default=_DEFAULTS["model"]),
            *(
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
                for name, default in _DEFAULTS.items()
                if name != "model"
            ),
        ]
    )

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(_ATTRIBUTES.get(name, name), value)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, _ATTRIBUTES.get(name, name)) for name in sorted(_DEFAULTS)}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.classifier_tags.poor_score = not self._gives_probabilities()  # least squares masks a middle class
        return tags

    def _gives_probabilities(self) -> bool:
        if hasattr(self, "model_"):
            return self.model_.probabilistic
        return estimator.is_probabilistic(self.model)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table = self._checked(X, fitting=True)
        validate_data(self, X, y, skip_check_array=True)
        labels = column_or_1d(estimator.as_array(y), warn=True)
        labelled = estimator.present(labels)
        known = np.array(labels[labelled].tolist()) if labels.dtype == object else labels[labelled]
        assert_all_finite(known, input_name="y")
        check_classification_targets(known)
        data = Dataset.from_arrays(table, labels)
        changed = {name: value for name, value in self.get_params(deep=False).items() if value is not _DEFAULTS[name]}
        if (loss := ModelSpec(loss=changed.get("loss")).loss) and isinstance(loss, tuple):
            names = [name for _, name in sorted(zip(data.originals or data.class_names, data.class_names, strict=True))]
            changed["loss"] = losses_by_name(loss, names)
        self.model_ = fit(data, ModelSpec(**{"fixed": None} | changed))  # a parameter at its default is tuned
        self._names = data.names
        self.classes_, self._order = estimator.sorted_classes(self.model_, known.dtype)
        for notice in self.model_.notices:
            if notice.code in ("text-column", "identifier"):  # scikit-learn's users expect every column to count
                warnings.warn(NoticeWarning(notice), stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """(N,): each row's class. A row that the model cannot answer gets the commonest class, with a warning.

        With `reject`, a declined row gets "(reject)", and `score` counts it as not right.
        """
        rows = self._rows(X)
        chosen = self.model_.choose(rows)
        unanswered = chosen == NO_ANSWER
        if unanswered.any():
            warnings.warn(NoticeWarning(estimator.fallback_notice(int(unanswered.sum()))), stacklevel=2)
            chosen = np.where(unanswered, np.argmax(self.model_.counts), chosen)
        declined = chosen == DECLINED
        answers = self.classes_[np.argsort(self._order)[np.where(declined, 0, chosen)]]
        return np.where(declined, DECLINED_NAME, answers.astype(object)) if declined.any() else answers

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows that get their true class."""
        if getattr(self, "reject", None) is None:
            return float(super().score(X, y, sample_weight))
        right = self.predict(X) == column_or_1d(y).astype(object)  # scikit-learn refuses words among numbers
        return float(np.average(right, weights=None if sample_weight is None else np.asarray(sample_weight, float)))

    @available_if(_gives_probabilities)  # type: ignore[untyped-decorator]
    def risk(self, X: ArrayLike) -> NDArray[Any]:
        """(N, K): the expected loss of deciding each of `classes_`."""
        risks: NDArray[Any] = self.model_.decision.risks(self.predict_proba(X)[:, np.argsort(self._order)])
        return risks[:, self._order]

    @available_if(_gives_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> NDArray[Any]:
        """(N, K): the posterior. A row that the model cannot answer gets the classes' shares, with a warning."""
        rows = self._rows(X)
        posterior = self.model_.posterior(rows)
        unanswered = np.isnan(posterior).any(axis=1)
        if unanswered.any():
            warnings.warn(NoticeWarning(estimator.fallback_notice(int(unanswered.sum()))), stacklevel=2)
            posterior[unanswered] = np.divide(self.model_.counts, sum(self.model_.counts))
        return posterior[:, self._order]

    def _rows(self, X: ArrayLike) -> NDArray[Any]:
        """X in the columns of the model, which may use only some."""
        check_is_fitted(self, "model_")
        table = self._checked(X, fitting=False)
        validate_data(self, X, reset=False, skip_check_array=True)
        return estimator.input_rows(self.model_, table, self._names)

    def _checked(self, X: Any, fitting: bool) -> Any:
        """X after scikit-learn's checks of its shape. A frame stays a frame, so that its columns keep their types."""
        if hasattr(X, "columns"):
            return X
        if isinstance(X, list | tuple):
            X = estimator.as_array(X)
        least = 2 if fitting else 1
        return check_array(X, dtype=None, ensure_all_finite=False, ensure_min_samples=least, estimator=self)
