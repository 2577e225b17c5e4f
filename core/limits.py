"""The largest inputs that are accepted. Each is checked before the work that it would make slow."""

from .arrays import FULL_FEATURES
from .language import N_
from .notices import Refusal

FILE_BYTES = 10**9
ROWS = 10_000_000
COLUMNS = 10_000
COVARIANCE_BYTES = 10**9
FEATURE_CELLS = 250_000_000  # rows × features, where a model makes more features than there are columns
CLASSES = 256
LEAVE_ONE_OUT_ROWS = 20_000  # of those that need a fit of their own


def check_bytes(size: int) -> None:
    if size > FILE_BYTES:
        wording = N_("It holds {size} MB of data, and the limit is 1 GB. Open a part of it.")
        raise Refusal("too-large", wording, size=size // 10**6)


def check_shape(rows: int, columns: int) -> None:
    if rows > ROWS:
        wording = N_("There are more than {limit} rows, which is the limit. Use a sample of them.")
        raise Refusal("too-many-rows", wording, limit=ROWS)
    if columns > COLUMNS:
        wording = N_("There are {count} columns, and the limit is {limit}. Keep fewer.")
        raise Refusal("too-many-columns", wording, count=columns, limit=COLUMNS)


def check_cells(rows: int, features: int) -> None:
    if rows * features > FEATURE_CELLS:
        wording = N_("{rows} rows of {count} features would pass the limit of {limit} numbers. Use fewer features.")
        raise Refusal("too-many-features", wording, rows=rows, count=features, limit=FEATURE_CELLS)


def check_classes(count: int) -> None:
    if count > CLASSES:
        wording = N_("There are {count} classes, and the limit is {limit}. Merge some or leave some out.")
        raise Refusal("too-many-classes", wording, count=count, limit=CLASSES)


def check_covariances(features: int, matrices: int) -> None:
    if features > FULL_FEATURES:
        wording = N_(
            "This model needs a full covariance of {count} features, and the limit is {limit}. "
            "Choose fewer features, a diagonal covariance or naive Bayes."
        )
        raise Refusal("too-many-features", wording, count=features, limit=FULL_FEATURES)
    if matrices * features**2 * 8 > COVARIANCE_BYTES:
        wording = N_(
            "{matrices} covariance matrices of {count} features would pass the limit of 1 GB. "
            "Share the covariance, or make it diagonal."
        )
        raise Refusal("too-many-features", wording, matrices=matrices, count=features)
