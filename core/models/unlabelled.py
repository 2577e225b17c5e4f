"""The switch of the models that can also learn from rows without a class."""

from .options import Switch

UNLABELLED_ROWS = Switch("unlabelled", "Learn from rows without a class", advanced=True)
