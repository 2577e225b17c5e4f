from dataclasses import dataclass

import numpy as np
import pytest

from core.models.covariance import Covariance
from tests.laplace import Laplace

INNER = Laplace(np.array([1.0, 2.0]), np.array([3.0, 4.0]))


@dataclass(frozen=True, eq=False)
class WithAField(Laplace):
    extra: object


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        (5, {"extra": 5}),
        ((0.5, 2), {"extra": [0.5, 2]}),
        (Covariance(np.array([2.0, 3.0])), {"extra": [[2, 0], [0, 3]]}),
        ((INNER,), {"extra.1.median": [1, 2], "extra.1.scale": [3, 4]}),
    ],
)
def test_the_parameters_of_a_density_include_every_number_in_its_fields(extra, expected):
    parameters = WithAField(np.zeros(1), np.ones(1), extra).parameters
    assert {name: value.tolist() for name, value in parameters.items()} == {"median": [0], "scale": [1], **expected}


def test_a_field_of_an_unknown_type_is_not_passed_over():
    with pytest.raises(TypeError, match="the field extra is a dict"):
        _ = WithAField(np.zeros(1), np.ones(1), {"a": 1.0}).parameters
