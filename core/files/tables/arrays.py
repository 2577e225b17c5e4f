"""A file's arrays as a table: which hold the samples, which the classes, and which way up they are.

A choice is written as the user writes it: “X,y” for samples and their classes, “A,B,C” for a matrix of each class,
and “X.T” for a matrix whose samples lie along its last axis.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ... import limits
from ...caching import cached_property
from ...data.columns import default_names
from ...language import N_
from ...notices import Notice, Refusal, Verbatim
from ..options import name_list
from .array_files import Contents, Stored, idx_contents, mat_contents, npy_contents, npz_contents
from .matrix import NumberColumn, number_columns
from .raw_file import RawFile
from .reading import CLASSES_ONLY, Reading
from .table import Table

TURNED = ".T"
_PART = re.compile("train(?:ing)?|test(?:ing)?|val(?:id(?:ation)?)?(?![a-z])", re.IGNORECASE)  # of a data set


@dataclass(frozen=True, eq=False)
class Samples:
    """An array, one way up."""

    array: Stored
    turned: bool = False  # whether the samples lie along the last axis, as is usual in MATLAB

    @property
    def name(self) -> str:
        return self.array.name + TURNED * self.turned

    @property
    def shape(self) -> tuple[int, ...]:
        """With the samples first."""
        shape = self.array.shape
        if len(shape) == 1:
            shape = (*shape, 1)
        return (shape[-1], *shape[:-1]) if self.turned else shape

    @property
    def count(self) -> int:
        return self.shape[0]

    @property
    def width(self) -> int:
        return math.prod(self.shape[1:])

    @property
    def picture(self) -> tuple[int, int] | None:
        """One in colour has a third axis, and is only a row of numbers."""
        sides = [side for side in self.shape[1:] if side != 1]
        return (sides[0], sides[1]) if len(sides) == 2 else None

    def rows(self) -> NDArray[Any]:
        """(N, D)"""
        values = self.array.values
        if self.turned:
            values = np.moveaxis(values, -1, 0)
        return values.reshape(self.count, self.width)


@dataclass(frozen=True, eq=False)
class Classes:
    """An array that may give a class for each sample: a vector, or a one-hot matrix."""

    array: Stored
    first_index: int

    @cached_property
    def values(self) -> NDArray[Any] | None:
        """(N,); None if it is neither."""
        if _is_vector(self.array):
            return self.array.values.ravel()
        if len(self.array.shape) != 2 or min(self.array.shape) > limits.CLASSES or not _is_numeric(self.array):
            return None
        for matrix in (self.array.values, self.array.values.T):
            hot = matrix == 1
            if (hot.sum(axis=1) == 1).all() and ((matrix[~hot] == 0).all() or (matrix[~hot] == -1).all()):
                return np.asarray(hot.argmax(axis=1) + self.first_index)
        return None

    def fits(self, samples: Samples) -> bool:
        if self.array is samples.array or samples.count not in self.array.shape:
            return False
        return self.values is not None and len(self.values) == samples.count

    @cached_property
    def likely(self) -> bool:
        """Whether it has words or whole numbers that repeat, unlike measurements or the names of features."""
        if self.values is None:
            return False
        distinct = np.unique(self.values)
        if distinct.dtype.kind == "f" and len(distinct) > 2 and (distinct[np.isfinite(distinct)] % 1).any():
            return False
        return len(distinct) <= max(2, 2 * len(self.values) // 3)


@dataclass(frozen=True, eq=False)
class Choice:
    """One table that can be made of the arrays."""

    parts: tuple[Samples, ...]  # if there are several, each is a class
    classes: Classes | None = None

    @property
    def arrays(self) -> tuple[Stored, ...]:
        arrays = tuple(part.array for part in self.parts)
        return (*arrays, self.classes.array) if self.classes else arrays

    @property
    def text(self) -> str:
        names = [part.name for part in self.parts]
        if self.classes:
            names.append(self.classes.array.name)
        return ",".join(names)

    @property
    def count(self) -> int:
        return sum(part.count for part in self.parts)

    @property
    def width(self) -> int:
        return self.parts[0].width


def read_mat(source: RawFile, reading: Reading) -> Table:
    return _read(mat_contents(source), reading)


def read_npz(source: RawFile, reading: Reading) -> Table:
    return _read(npz_contents(source), reading)


def read_npy(source: RawFile, reading: Reading) -> Table:
    return _read(npy_contents(source), reading)


def read_idx(source: RawFile, reading: Reading) -> Table:
    return _read(idx_contents(source), reading)


def _read(contents: Contents, reading: Reading) -> Table:
    arrays = [array for array in contents.arrays if math.prod(array.shape) > 0 and array.shape]
    if len(arrays) == 1 and len(arrays[0].shape) == 2 and math.prod(arrays[0].shape) == reading.width:
        arrays = [_as_one_sample(arrays[0])]
    candidates = [Classes(array, contents.first_index) for array in arrays]
    if reading.expected == CLASSES_ONLY:
        return _table_of_classes(contents, candidates, reading)
    offered = _choices(arrays, candidates, reading)
    if not offered and not reading.array:
        raise _nothing_to_read(contents, N_("It has no matrix of numbers. Save one, with a row for each sample."))

    # A second file's classes are never in the array that held the training classes.
    label = None if reading.expected or reading.labels else reading.label
    if label in contents.unread:
        raise Refusal("array-type", "{message}", message=contents.unread[label])
    named_classes = next((one for one in candidates if one.array.name == label), None)
    if reading.array:
        choices = _named_choices(name_list(reading.array), named_classes, contents, candidates, reading)
    elif named_classes:
        every_way = [samples for array in arrays if _is_samples(array) for samples in _ways_up(array)]
        choices = _with_classes(every_way, named_classes)
    else:
        choices = _without_asking(offered, reading)
    if len({choice.arrays for choice in choices}) != 1:
        wording = N_(
            "Its arrays can be read as a table in several ways. Choose the arrays (--array, or --test-array for a "
            "test file): {quoted}."
        )
        texts = [choice.text for choice in offered]
        raise Refusal("several-arrays", wording, arrays=texts, quoted=[Verbatim(f"“{text}”") for text in texts])

    choices = _right_way_up(choices, reading)
    table = _table(choices[0], reading)
    return replace(
        table,
        arrays=tuple(dict.fromkeys(choice.text for choice in (*offered, *choices))),
        notices=tuple(_notices(choices, contents, reading)),
        no_class=_why_no_class(choices[0], contents, arrays),
    )


# What could be read


def _is_vector(array: Stored) -> bool:
    return max(array.shape) == math.prod(array.shape)


def _is_numeric(array: Stored) -> bool:
    return array.dtype.kind in "biuf"


def _is_samples(array: Stored) -> bool:
    return _is_numeric(array) and math.prod(array.shape) > 1


def _as_one_sample(array: Stored) -> Stored:
    """A query of one picture has no axis for the samples."""
    return replace(array, shape=(1, *array.shape), load=lambda: array.values[None])


def _ways_up(array: Stored) -> list[Samples]:
    return [Samples(array), Samples(array, turned=True)]


def _part_of(array: Stored) -> str:
    """Whether its name says that it is for training, testing or validation; "" if it does not."""
    found = _PART.search(array.name)
    return found[0][:3].lower() if found else ""


def _choices(arrays: list[Stored], candidates: list[Classes], reading: Reading) -> list[Choice]:
    """Each matrix with its classes; then those that have none, as a class each and by themselves."""
    matrices = [array for array in arrays if _is_samples(array) and not _is_vector(array)]
    if not matrices:  # there is one feature, or one sample
        vectors = [one for one in candidates if _is_samples(one.array)]
        matrices = [one.array for one in vectors if not one.likely] or [one.array for one in vectors]
    paired = [choice for array in matrices for choice in _paired(_ways_up(array), candidates, reading)]
    taken = {array for choice in paired for array in choice.arrays}
    rest = [array for array in matrices if array not in taken]
    by_part = defaultdict(list)
    for array in rest:
        by_part[_part_of(array)].append(array)
    groups = [choice for group in by_part.values() if len(group) > 1 for choice in _one_for_each_class(group)]
    return [*paired, *groups, *(Choice((samples,)) for array in rest for samples in _ways_up(array))]


def _paired(ways: Sequence[Samples], candidates: list[Classes], reading: Reading) -> list[Choice]:
    """One matrix with each array that may be its classes. X_train never goes with y_test."""
    if reading.labels:
        return []
    part = _part_of(ways[0].array)
    allowed = [one for one in candidates if not part or _part_of(one.array) in ("", part)]
    ways = [samples for samples in ways if samples.width == reading.width] or ways
    fitting = [Choice((samples,), one) for samples in ways for one in allowed if one.fits(samples)]
    likely = [choice for choice in fitting if choice.classes and choice.classes.likely]
    if reading.width and not likely:  # in a few test rows, no class need repeat
        return [choice for choice in fitting if choice.width == reading.width and not _is_vector(ways[0].array)]
    return likely


def _one_for_each_class(arrays: Sequence[Stored]) -> list[Choice]:
    ways = [tuple(Samples(array, turned) for array in arrays) for turned in (False, True)]
    return [Choice(parts) for parts in ways if len({part.shape[1:] for part in parts}) == 1]


# Which is meant


def _without_asking(offered: list[Choice], reading: Reading) -> list[Choice]:
    """A table to learn from needs classes, so a matrix that has none is no rival to one that has."""
    paired = [choice for choice in offered if choice.classes]
    return paired if paired and not reading.expected else offered


def _named_choices(
    names: Sequence[str], classes: Classes | None, contents: Contents, candidates: list[Classes], reading: Reading
) -> list[Choice]:
    by_name = {one.array.name: one for one in candidates}
    named = []
    for name in names:
        turned = name not in by_name and name.endswith(TURNED)
        name = name.removesuffix(TURNED) if turned else name
        if name in contents.unread:
            raise Refusal("array-type", "{message}", message=contents.unread[name])
        if name not in by_name:
            wording = N_("There is no array “{name}”. The arrays are {names}.")
            raise Refusal("unknown-array", wording, name=name, names=_described([one.array for one in candidates]))
        named.append(Samples(by_name[name].array, turned))
    if not named:
        return []

    if len(named) == 2:
        second = by_name[named[1].array.name]
        if second.likely or (_is_vector(second.array) and not _is_vector(named[0].array)):
            classes = classes or second
            named.pop()
    for samples in named:
        if not _is_numeric(samples.array):
            raise Refusal("array-type", N_("{name} holds texts, and samples must be numbers."), name=samples.name)
    is_turned = any(samples.turned for samples in named)
    if len(named) > 1:
        arrays = [samples.array for samples in named]
        choices = [choice for choice in _one_for_each_class(arrays) if choice.parts[0].turned or not is_turned]
        if not choices or classes:
            wording = N_("Name one matrix and its classes, or a matrix for each class with the same features: {names}.")
            raise Refusal("array-shape", wording, names=_described(arrays))
        return choices
    ways = named if is_turned else _ways_up(named[0].array)
    if classes and not reading.labels:
        return _with_classes(ways, classes)
    return _paired(ways, candidates, reading) or [Choice((samples,)) for samples in ways]


def _with_classes(ways: Sequence[Samples], classes: Classes) -> list[Choice]:
    choices = [Choice((samples,), classes) for samples in ways if classes.fits(samples)]
    if not choices:
        others = dict.fromkeys(samples.array for samples in ways if samples.array is not classes.array)
        wording = N_("{classes} does not give one class for each sample of {names}. Choose another array (--label).")
        raise Refusal("array-shape", wording, classes=_described([classes.array]), names=_described(list(others)))
    choices = [choice for choice in choices if not _is_vector(choice.parts[0].array)] or choices
    part = _part_of(classes.array)
    return [choice for choice in choices if _part_of(choice.parts[0].array) == part] or choices


def _right_way_up(choices: list[Choice], reading: Reading) -> list[Choice]:
    """Of the same arrays either way up, those that suit the model, the file of classes and the limits."""
    if reading.width:
        with_class_column = [choice for choice in choices if choice.width == reading.width + 1]
        choices = [choice for choice in choices if choice.width == reading.width] or with_class_column or choices
    if reading.length:
        count = reading.length
        nearest = min(abs(choice.count - count) for choice in choices)  # a heading may have been counted
        choices = [choice for choice in choices if abs(choice.count - count) == nearest]
    choices = [choice for choice in choices if choice.width <= limits.COLUMNS] or choices
    return [choice for choice in choices if choice.count > len(choice.parts)] or choices


# The table


def _table(choice: Choice, reading: Reading) -> Table:
    limits.check_shape(choice.count, choice.width)
    limits.check_cells(choice.count, choice.width)
    names = default_names(choice.width)
    columns: list[pa.ChunkedArray | NumberColumn] = []
    class_name = None
    if len(choice.parts) > 1:
        columns += number_columns(np.concatenate([part.rows() for part in choice.parts]))
        counts = [part.count for part in choice.parts]
        columns.append(_class_column(np.repeat(_class_names(choice.arrays), counts)))
        class_name = "class"
    else:
        columns += number_columns(choice.parts[0].rows())
    if choice.classes and choice.classes.values is not None:
        columns.append(_class_column(choice.classes.values))
        class_name = choice.classes.array.name
    if class_name in names:
        class_name = "class"
        reading = replace(reading, label=None)
    return Table(
        names=(*names, class_name) if class_name else tuple(names),
        columns=tuple(columns),
        lines=np.arange(1, choice.count + 1),
        reading=replace(reading, array=choice.text, header=False, skip=None),
        declared_class=class_name,
        picture=choice.parts[0].picture,
    )


def _class_names(arrays: Sequence[Stored]) -> list[str]:
    """The arrays train0 and test0 are both of class 0."""
    names = [_PART.sub("", array.name).strip("_.") for array in arrays]
    if all(map(_part_of, arrays)) and all(names) and len(set(names)) == len(names):
        return names
    return [array.name for array in arrays]


def _class_column(values: NDArray[Any]) -> pa.ChunkedArray | NumberColumn:
    if values.dtype.kind not in "US":
        return number_columns(values)[0]
    distinct, codes = np.unique(values, return_inverse=True)
    if values.dtype.kind == "S":
        distinct = np.char.decode(distinct, errors="replace")
    texts = [text.rstrip().encode(errors="replace") for text in distinct.tolist()]  # MATLAB pads with spaces
    return pa.chunked_array([pa.array(texts, pa.string()).take(codes)])


def _table_of_classes(contents: Contents, candidates: list[Classes], reading: Reading) -> Table:
    """For a file that holds another's classes."""
    vectors = {one.array.name: one.values for one in candidates if one.values is not None and len(one.values) > 1}
    if not vectors:
        raise _nothing_to_read(contents, N_("It has no vector of classes. Save one, with a class for each sample."))
    if len(vectors) > 1:
        wording = N_("It has several arrays that could be the classes: {names}. Save one by itself.")
        raise Refusal("class-column", wording, names=list(vectors))
    (values,) = vectors.values()
    limits.check_shape(len(values), 1)
    lines = np.arange(1, len(values) + 1)
    return Table(("class",), (_class_column(values),), lines, replace(reading, header=False), declared_class="class")


# What the user is told


def _described(arrays: Sequence[Stored]) -> list[str]:
    return [f"{array.name} ({' × '.join(map(str, array.shape))})" for array in arrays]


def _nothing_to_read(contents: Contents, wording: str) -> Refusal:
    if contents.unread:
        return Refusal("array-type", "{message}", message=next(iter(contents.unread.values())))
    return Refusal("no-array", wording)


def _notices(choices: list[Choice], contents: Contents, reading: Reading) -> list[Notice]:
    choice = choices[0]
    notices = []
    if len(choices) > 1 and choice.count <= choices[1].count:
        wording = N_(
            "{names} is read as {count} samples of {width} numbers. If it is the other way up, choose “{other}” "
            "(--array)."
        )
        names = _described([part.array for part in choice.parts])
        other = Verbatim(choices[1].text)
        notices.append(
            Notice("array-way-up", wording, names=names, count=choice.count, width=choice.width, other=other)
        )
    if choice.classes and not _is_vector(choice.classes.array):
        wording = N_("{name} is one-hot, so each class is named by the position of its 1, counted from {first}.")
        notices.append(Notice("one-hot", wording, name=choice.classes.array.name, first=contents.first_index))
    used = [array.name for array in choice.arrays]
    unused = [array.name for array in contents.arrays if array.name not in used] + list(contents.unread)
    if unused and not reading.array:
        wording = N_("The arrays that are read are {used}. Left out: {unused}.")
        notices.append(Notice("unused-arrays", wording, used=used, unused=unused))
    return notices


def _why_no_class(choice: Choice, contents: Contents, arrays: list[Stored]) -> Notice | None:
    """A matrix that is alone in its file may have its classes in a column, as any table may."""
    if len(choice.arrays) > 1:
        return None
    if contents.unread:
        return next(iter(contents.unread.values()))
    others = [array for array in arrays if array not in choice.arrays and math.prod(array.shape) > 1]
    if others:
        wording = N_(
            "No array plainly gives a class for each sample of {name}; the others are {others}. Choose the class "
            "column or array (--label), or a file of classes (--labels)."
        )
        return Notice("class-column", wording, name=_described(choice.arrays), others=_described(others))
    if len(choice.parts[0].shape) > 2:
        return Notice("class-column", N_("It has pictures but no classes. Choose the file of classes (--labels)."))
    return None
