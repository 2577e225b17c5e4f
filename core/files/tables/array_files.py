"""The named arrays in a file of NumPy, MATLAB or MNIST. Sizes are checked before memory is taken, and no code runs."""

from __future__ import annotations

import io
import math
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ... import limits
from ...caching import cached_property
from ...language import N_
from ...libraries import scipy_io, scipy_sparse
from ...notices import Notice, Refusal
from ...progress import Cancelled
from .raw_file import RawFile, damaged

MOST_ARRAYS = 600  # enough for a training and a test array of every class


@dataclass(frozen=True, eq=False)
class Stored:
    """An array whose shape is known, and whose values are read only if they are needed."""

    name: str
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    load: Callable[[], NDArray[Any]]

    @cached_property
    def values(self) -> NDArray[Any]:
        return self.load()


@dataclass(frozen=True)
class Contents:
    arrays: list[Stored]  # of real numbers, or of texts
    unread: dict[str, Notice]  # why each of the others cannot be used, by its name
    first_index: int = 0  # from which the file's own program counts


def _in_memory(name: str, values: NDArray[Any]) -> Stored:
    return Stored(name, values.shape, values.dtype, lambda: values)


def _from_sparse(name: str, matrix: Any) -> Stored:
    if matrix.format in ("csr", "csc", "bsr"):
        matrix.check_format()  # SciPy follows the indices without looking at them

    def load() -> NDArray[Any]:
        limits.check_cells(*matrix.shape)
        limits.check_bytes(math.prod(matrix.shape) * matrix.dtype.itemsize)
        return np.asarray(matrix.toarray())

    return Stored(name, matrix.shape, matrix.dtype, load)


@contextmanager
def _blaming_the_file(kind: str) -> Iterator[None]:
    """NumPy, SciPy and zipfile have no error of their own for a damaged file, and raise a dozen kinds."""
    try:
        yield
    except (Refusal, Cancelled):
        raise
    except Exception as error:
        raise damaged(kind, error) from error


def _check_size(declared: int, present: int) -> None:
    limits.check_bytes(declared)
    if declared != present:
        raise ValueError(f"{present} bytes in place of {declared}")


# NumPy


def npy_contents(source: RawFile) -> Contents:
    with source.open() as file:
        size = file.seek(0, io.SEEK_END)
    return _numpy_contents([_npy_array("array", source.open, size, ".npy")])


def npz_contents(source: RawFile) -> Contents:
    @contextmanager
    def open_member(member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        with source.open() as file, zipfile.ZipFile(file) as archive, archive.open(member) as content:
            yield content

    with _blaming_the_file(".npz"), source.open() as file, zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        limits.check_bytes(sum(member.file_size for member in members))
        _check_count(len(members))
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise ValueError("a compression that NumPy does not use")  # zipfile unpacks those without a bound
        arrays = [
            _npy_array(member.filename.removesuffix(".npy"), partial(open_member, member), member.file_size, ".npz")
            for member in members
        ]
        if {"format", "shape", "data"} <= {array.name for array in arrays}:  # as scipy.sparse.save_npz writes
            file.seek(0)
            arrays = [_from_sparse("array", scipy_sparse.load_npz(file))]
    return _numpy_contents(arrays)


def _npy_array(name: str, open_file: Callable[[], Any], size: int, kind: str) -> Stored:
    with _blaming_the_file(kind), open_file() as file:
        if np.lib.format.read_magic(file) == (1, 0):
            shape, _order, dtype = np.lib.format.read_array_header_1_0(file)
        else:
            shape, _order, dtype = np.lib.format.read_array_header_2_0(file)
        if not dtype.hasobject:
            _check_size(math.prod(shape) * dtype.itemsize, size - file.tell())

    def load() -> NDArray[Any]:
        with _blaming_the_file(kind), open_file() as file:
            return np.asarray(np.lib.format.read_array(file, allow_pickle=False))

    return Stored(name, shape, dtype, load)


def _numpy_contents(arrays: list[Stored]) -> Contents:
    wording = N_(
        "{name} holds Python objects or other values that are neither real numbers nor texts. Convert it with "
        "astype(float) or astype(str), and save it again."
    )
    return _sorted_out(arrays, wording, first_index=0)


def _sorted_out(arrays: list[Stored], why_unread: str, first_index: int) -> Contents:
    usable = [array for array in arrays if array.dtype.kind in "biufUS" and array.dtype.itemsize]
    unread = {array.name: Notice("array-type", why_unread, name=array.name) for array in arrays if array not in usable}
    return Contents(usable, unread, first_index)


def _check_count(count: int) -> None:
    if count > MOST_ARRAYS:
        wording = N_("It has more than {limit} arrays, which is the limit. Save only those that are needed.")
        raise Refusal("too-large", wording, limit=MOST_ARRAYS)


# MNIST's idx: two zero bytes, the type, the number of axes, the length of each, and then the values

_IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def idx_contents(source: RawFile) -> Contents:
    content = source.read()
    with _blaming_the_file("idx"):
        dtype = np.dtype(_IDX_TYPES[content[2]])
        axes = content[3]
        shape = struct.unpack_from(f">{axes}I", content, 4)
        start = 4 + 4 * axes
        _check_size(math.prod(shape) * dtype.itemsize, len(content) - start)
        values = np.frombuffer(content, dtype, offset=start).reshape(shape)
    return Contents([_in_memory("array", values)], {})


# MATLAB. After its header, a file is a row of elements, each a type, a size and that many bytes.

_HEADER = 128
_ARRAY = 14  # the types of elements
_COMPRESSED = 15
_PLAIN = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CONTAINERS = {1, 2, 3}  # the classes of arrays: a cell array, a structure and an object
_SPARSE = 5
_OPAQUE = {16, 17}  # a function, and MATLAB's newer types such as table and string
_COMPLEX = 0x800  # among an array's flags


def mat_contents(source: RawFile) -> Contents:
    if source.start.startswith(b"# Created by Octave"):
        raise Refusal("other-format", N_("It is in Octave's text format. Save it again with: save -v7 data.mat"))
    content = source.read()
    with _blaming_the_file(".mat"):
        if all(content[:4]):  # version 4 starts with a small number, and has neither compression nor nesting
            content = _unpacked(content)
        variables = scipy_io.loadmat(io.BytesIO(content), spmatrix=False)
        arrays: list[Stored] = []
        for name, value in variables.items():
            if not name.startswith("__"):
                arrays += _matlab_arrays(name, value)
    _check_count(len(arrays))
    wording = N_(
        "{name} is of a type that cannot be read, such as table, string or categorical. Convert it with table2array, "
        "cellstr or double, and save it again."
    )
    return _sorted_out(arrays, wording, first_index=1)


def _matlab_arrays(name: str, value: Any) -> Iterator[Stored]:
    """A structure gives its fields, as data.X, and a cell array of matrices gives each, as data{1}."""
    if scipy_sparse.issparse(value):
        yield _from_sparse(name, value)
    elif isinstance(value, scipy_io.matlab.MatlabOpaque):
        own_name = value[0][0]  # SciPy calls every such variable None
        yield _in_memory(own_name.decode() if name == "None" else name, value)
    elif value.dtype.names and value.size == 1:
        for field in value.dtype.names:
            yield from _matlab_arrays(f"{name}.{field}", value[field].item())
    elif value.dtype != object:
        yield _in_memory(name, value)
    elif all(isinstance(cell, np.ndarray) and cell.size <= 1 and cell.dtype.kind in "biufU" for cell in value.flat):
        cells = [cell.item() if cell.size else "" for cell in value.flat]
        limits.check_bytes(4 * len(cells) * max((len(str(cell)) for cell in cells), default=0))
        yield _in_memory(name, np.array(cells).reshape(value.shape))
    elif value.size <= limits.CLASSES and all(cell is not None for cell in value.flat):
        for place, cell in enumerate(value.ravel(order="F"), 1):
            yield from _matlab_arrays(f"{name}{{{place}}}", cell)
    else:
        yield _in_memory(name, value)


def _unpacked(content: bytes) -> bytes:
    """The same file without compression. SciPy would unpack any amount, and can crash on a damaged array."""
    order = "<" if content[_HEADER - 2 : _HEADER] == b"IM" else ">"
    variables: list[bytes | memoryview] = []
    total = 0
    for kind, body in _elements(memoryview(content)[_HEADER:], order):
        if kind == _COMPRESSED:
            kind, size = struct.unpack(order + "II", zlib.decompressobj().decompress(body[:4096], 8))
            limits.check_bytes(total + size)
            stream = zlib.decompressobj()
            body = memoryview(stream.decompress(body, 8 + size + 1))[8:]
            if not stream.eof:
                raise ValueError("a compressed array does not end")
        if kind != _ARRAY:
            raise ValueError("a variable is not an array")
        _check_array(body, order)
        total += len(body)
        variables += [struct.pack(order + "II", kind, len(body)), body]
    return b"".join([content[:_HEADER], *variables])


def _elements(content: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and the bytes of each."""
    at = 0
    while at < len(content):
        kind, size = struct.unpack_from(order + "II", content, at)
        if kind >> 16:  # up to four bytes share eight with their type and size
            yield kind & 0xFFFF, content[at + 4 : at + 8][: kind >> 16]
            at += 8
            continue
        at += 8
        if at + size > len(content):
            raise ValueError("it ends inside an array")
        yield kind, content[at : at + size]
        at += size
        if kind != _COMPRESSED:
            at += -size % 8


def _check_array(body: memoryview, order: str) -> None:
    """That it has the parts of its class, and claims no more cells than it has bytes."""
    if not body:
        return
    parts = list(_elements(body, order))
    flags = struct.unpack_from(order + "I", parts[0][1])[0]
    array_class = flags & 0xFF
    holds_arrays = array_class in _CONTAINERS | _OPAQUE
    for kind, part in parts:
        if kind == _ARRAY and holds_arrays:
            _check_array(part, order)
        elif kind not in _PLAIN:
            raise ValueError(f"an element of unknown type {kind}")
    if array_class in _OPAQUE:
        return
    expected_parts = 6 if array_class == _SPARSE else 4
    if not holds_arrays and len(parts) != expected_parts + bool(flags & _COMPLEX):
        raise ValueError("an array lacks a part")
    shape = np.frombuffer(parts[1][1], order + "u4").tolist()
    if array_class != _SPARSE and math.prod(shape) > len(body):
        raise ValueError("an array is smaller than its shape")
