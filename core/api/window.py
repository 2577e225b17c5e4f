"""`show`: the window on a Python caller's data, in a process of its own."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from threading import Thread

from numpy.typing import ArrayLike

from ..analysis.document import Document, View
from ..analysis.edits.problem import problem_document, problem_view
from ..data.dataset import Dataset
from ..files.project import Project
from ..files.saved.project import save_project
from ..fitting.problems.model import decision_settings
from ..fitting.problems.problem import GivenProblem
from ..fitting.problems.settings import fit_problem
from ..fitting.spec import ModelSpec
from ..fitting.suited import default_model
from ..language import N_
from ..notices import Refusal, Verbatim, warn
from ..resources import RESOURCES
from .arguments import checked_spec

READY = "genclf: the window is open"  # the line that the new process prints once it has read the data

# The folder that holds genclf comes as an argument, since the caller may have found it through its own sys.path.
_PROGRAM = """
import sys
sys.path.insert(0, sys.argv[1])
from genclf_gui.launch import launch_for_python
del sys.path[0]
sys.exit(launch_for_python(sys.argv[2]))
"""


def show(
    data: Dataset | GivenProblem | ArrayLike, y: ArrayLike | None = None, *, spec: ModelSpec | None = None
) -> subprocess.Popen[bytes]:
    """Opens the window on a problem, or on a copy of a dataset or of X and y, with the settings `spec`.

    It returns once the window is open, and the window outlives the caller. The result is the window's process, so
    `show(data).wait()` waits until it is closed.
    """
    if y is None and isinstance(data, Dataset | GivenProblem):
        source = data
    elif y is not None and not isinstance(data, Dataset | GivenProblem):
        source = Dataset.from_arrays(data, y)
    else:
        raise Refusal("wrong-type", N_("show takes a Dataset alone, or X and y. Settings go in spec=."))
    project = _project_of(source, checked_spec(spec, source))

    with tempfile.TemporaryDirectory(prefix="genclf-") as folder:
        path = Path(folder) / "data.genclf"
        save_project(path, project)
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, str(RESOURCES.parent), str(path)],  # -P: not the working folder
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # interrupting a notebook must not close the window
        )
        _wait_until_open(process)
    Thread(target=process.wait, daemon=True).start()  # collects its exit status, whenever it ends
    return process


def _project_of(source: Dataset | GivenProblem, spec: ModelSpec) -> Project:
    if isinstance(source, Dataset):
        spec, _notices = default_model(source, spec)
        return Project(Document(source, spec), View())
    model = fit_problem(source, spec)
    warn(notice for notice in model.notices if notice.code == "idle-setting")
    document = replace(problem_document(model.problem), spec=decision_settings(model.spec))
    return Project(document, problem_view(model.problem))


def _wait_until_open(process: subprocess.Popen[bytes]) -> None:
    assert process.stdout
    printed = []
    with process.stdout:
        for line in process.stdout:
            text = line.decode(errors="replace").rstrip()
            if text.endswith(READY):
                return
            printed.append(text.removeprefix("genclf: "))
    process.wait()
    raise Refusal("no-window", N_("The window did not open. {reason}"), reason=Verbatim("\n".join(printed)))
