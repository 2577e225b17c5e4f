"""`read_table`: a file as a dataset, with the commands' reading flags as keywords."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..data.dataset import Dataset
from ..files.disk import PathLike
from ..files.location import Location
from ..files.sources import open_source
from ..files.tables.reading import READING_OPTIONS, Reading, reading_from
from ..language import N_
from ..notices import Refusal, concerning, warn
from .keywords import with_keywords


@with_keywords(READING_OPTIONS)
def read_table(path: PathLike | Sequence[PathLike], label: str | int | None = None, **options: Any) -> Dataset:
    """The rows of a table, a project, `example:NAME` or `lesson:NAME`. Each notice is a `NoticeWarning`.

    In a list of files, or a folder, each file or subfolder is a class. What is None is worked out from the file.
    """
    paths = path if isinstance(path, list | tuple) else [path]
    if not paths or not all(isinstance(one, str | os.PathLike) for one in paths):
        wording = N_("read_table takes a file's name, not {found}. For a data frame, use Dataset.from_arrays.")
        raise Refusal("wrong-type", wording, found=type(path).__name__)
    choices = reading_from({"label": label, **options})
    location = Location.of(path)
    opened = open_source(location, choices)
    dataset = opened.project.document.dataset
    if opened.reading is None:
        with concerning(location):
            if not opened.project.document.uses_rows:
                raise Refusal("no-rows", N_("It gives distributions and has no rows. Use read_problem."))
            _check_nothing_to_choose(dataset, choices)
    warn(opened.notices)
    return dataset


def _check_nothing_to_choose(dataset: Dataset, choices: Reading) -> None:
    """A project or an example has been read already."""
    if choices.label not in (None, dataset.label):
        wording = N_("Its class column is {column}. Only a table's class column can be chosen.")
        raise Refusal("bad-setting", wording, column=dataset.label)
    if replace(choices, label=None) != Reading():
        raise Refusal("bad-setting", N_("It is not a table, so there is no way of reading it to choose."))
