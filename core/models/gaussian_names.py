"""What textbooks call a Gaussian model."""

NAMES = {  # by the shape of Σ, and whether it is shared
    ("full", True): "LDA",
    ("full", False): "QDA",
    ("diagonal", True): "Diagonal LDA",
    ("diagonal", False): "Gaussian naive Bayes",
    ("spherical", True): "Spherical LDA",
    ("spherical", False): "Spherical QDA",
}
REDUCED_RANK = "Reduced-rank LDA"


def gaussian_name(shape: str, pooling: float, shrinkage: float | str) -> str:
    if 0 < pooling < 1:
        return "Regularised Gaussian"
    if shape != "full" or shrinkage == 0:
        return NAMES[shape, pooling == 1]
    if shrinkage == 1:
        return NAMES["diagonal", pooling == 1]
    return "Shrunk LDA" if pooling == 1 else "Shrunk QDA"
