"""Ways to keep a result: `cached_property` without its lock, and a cache that lasts as long as a dataset does."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

D = TypeVar("D")
T = TypeVar("T")
P = ParamSpec("P")

if TYPE_CHECKING:
    cached_property = functools.cached_property
else:

    class cached_property(functools.cached_property):
        """Python 3.11 has one lock for all instances, so a slow property in a worker would block the window."""

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))


def cached_per_dataset(function: Callable[Concatenate[D, P], T]) -> Callable[Concatenate[D, P], T]:
    """For a function of an immutable dataset, its first argument. A result is kept for as long as the dataset is."""
    results: WeakKeyDictionary[D, dict[object, T]] = WeakKeyDictionary()

    @functools.wraps(function)
    def cached(dataset: D, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        known = results.setdefault(dataset, {})
        key = (*arguments, *keywords.items())
        if key not in known:
            known[key] = function(dataset, *arguments, **keywords)
        return known[key]

    return cached
