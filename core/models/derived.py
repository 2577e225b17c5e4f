"""The options for derived features, which every model takes."""

from .options import Choice, Number

TRANSFORM = Choice(
    "transform",
    "Transform",
    {},
    by="column",
    choices={"log": "log(x)", "log1p": "log(1+x)", "sqrt": "sqrt(x)"},
    advanced=True,
)
DEGREE = Number("degree", "Degree of products", 1, low=1, high=3, whole=True, advanced=True)
DERIVED = (TRANSFORM, DEGREE)
