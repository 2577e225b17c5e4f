"""Every change that a user can make, as a function from one document to the next."""

from collections.abc import Callable

from ..document import Document

Edit = Callable[[Document], Document]
