"""What stays unloaded until it is needed. core/seams.py lists the places where loading waits."""

import ast
import re
import subprocess
import sys
from importlib import import_module

import pytest

import genclf
from core.resources import RESOURCES
from core.seams import LateModule

ROOT = RESOURCES.parent
SOURCES = sorted(path for package in ("core", "genclf", "genclf_gui") for path in (ROOT / package).rglob("*.py"))
SEAM_FILES = [path.relative_to(ROOT).as_posix() for path in SOURCES if path.name in ("late.py", "libraries.py")]
SLOW_LIBRARIES = {"scipy", "matplotlib", "ziamath", "markdown_it", "fontTools", "contourpy", "sklearn", "docx"}

FIRST_PAINT = """
import os, sys, pyqtgraph
def report(view, event):
    print(*sys.modules, flush=True)
    os._exit(0)
pyqtgraph.GraphicsView.paintEvent = report
from genclf_gui.__main__ import main
main([])
"""
COMMAND = """
import sys
from genclf_gui.__main__ import main
assert main(sys.argv[1:]) == 0
print(*sys.modules)
"""


def loaded_by(code, *arguments):
    """The modules that a new process prints on its last line."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].replace("genclf._core", "core").split())


def type_checked_imports(file, module):
    """What the file's `if TYPE_CHECKING` would import, by name."""
    tree = ast.parse((ROOT / file).read_text("utf-8"))
    branch = next(node for node in tree.body if isinstance(node, ast.If))
    namespace = {"__name__": module.__name__, "__package__": module.__package__}
    exec(compile(ast.Module(branch.body, []), file, "exec"), namespace)
    return {name: value for name, value in namespace.items() if not name.startswith("__")}


def test_the_first_paint_loads_no_slow_library_no_tab_and_no_file_format():
    loaded = loaded_by(FIRST_PAINT)
    assert "genclf_gui.canvas.canvas" in loaded
    assert not loaded & {*SLOW_LIBRARIES, "pyarrow", "msgspec", "babel", "pandas"}
    later = {
        "core.analysis.statistics",
        "core.api",
        "core.cli",
        "core.exercises.questions",
        "core.explanations.families",
        "core.explanations.pages.summary",
        "core.files.export",
        "core.files.figures",
        "core.files.saved",
        "core.files.tables.opening",
        "core.fitting.fit",
        "core.fitting.sampling",
        "core.pictures.sheets",
        "core.plane.surfaces.choice",
        "genclf_gui.dialogs.export",
        "genclf_gui.dialogs.help",
        "genclf_gui.dialogs.search",
        "genclf_gui.dialogs.preview",
        "genclf_gui.painting.typesetter",
        "genclf_gui.panels.model",
        "genclf_gui.widgets.grid_view",
        "numpy.random",
    }
    for name in later:
        import_module(name)  # so that a module that is renamed cannot pass unseen
    assert not loaded & later


def test_the_python_names_load_no_slow_library_and_no_export():
    loaded = loaded_by("import sys; from genclf import *; print(*sys.modules)")
    assert "core.api.plotting" in loaded
    assert not loaded & {*SLOW_LIBRARIES, "PySide6", "pandas", "pyarrow", "core.files.export", "core.cli"}


def test_a_program_that_only_fits_loads_nothing_that_plots():
    loaded = loaded_by("import sys; from genclf import Dataset, fit; print(*sys.modules)")
    assert "core.fitting.fit" in loaded
    assert not loaded & {"core.api.plotting", "core.plane.build"}


def test_genclf_offers_the_names_that_the_type_checker_sees():
    imported = type_checked_imports("genclf/__init__.py", genclf)
    assert {name: getattr(genclf, name) for name in genclf.__all__} == imported
    assert set(imported) <= set(dir(genclf))


def test_fitting_and_predicting_load_no_qt_and_no_slow_library(tmp_path):
    table = RESOURCES / "examples" / "iris.csv"
    model = tmp_path / "model.json"
    for arguments in (["fit", table, "-o", model], ["predict", model, table]):
        loaded = loaded_by(COMMAND, *arguments)
        assert "core.cli.main" in loaded
        assert not loaded & {*SLOW_LIBRARIES, "PySide6", "core.api"}


def test_a_model_from_a_pickle_is_printed_and_saved_with_nothing_else_imported(tmp_path):
    write = """
import pickle, sys
from core import Dataset, fit
model = fit(Dataset.from_arrays([[0], [1], [2], [5], [6], [7]], list("aaabbb")))
open(sys.argv[1], "wb").write(pickle.dumps(model))
print("written")
"""
    read = """
import pickle, sys
model = pickle.load(open(sys.argv[1], "rb"))
assert "core.api" not in sys.modules
assert str(model).startswith("LDA") and "LDA" in model._repr_html_()
model.save(sys.argv[2])
print(*sys.modules)
"""
    loaded_by(write, tmp_path / "model.pickle")
    assert "core.api" in loaded_by(read, tmp_path / "model.pickle", tmp_path / "model.json")
    assert "genclf-model" in (tmp_path / "model.json").read_text("utf-8")


def test_only_the_launch_imports_inside_a_function():
    found = set()
    for path in SOURCES:
        source = path.read_text("utf-8")
        if not re.search(r"(?m)^ +(import|from) ", source):  # parsing every file is slow
            continue
        for node in ast.walk(ast.parse(source)):
            if not isinstance(node, ast.FunctionDef):
                continue
            if any(isinstance(inner, ast.Import | ast.ImportFrom) for inner in ast.walk(node)):
                found.add(path.relative_to(ROOT).as_posix())
    assert found == {"genclf_gui/__main__.py", "genclf_gui/launch.py"}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # of ziamath's font loader
@pytest.mark.parametrize("file", SEAM_FILES)
def test_a_seam_loads_the_modules_that_the_type_checker_sees(file):
    seam = import_module(file.removesuffix(".py").replace("/", "."))
    expected = {name: module.__name__ for name, module in type_checked_imports(file, seam).items()}
    assert {name: late.__name__ for name, late in vars(seam).items() if isinstance(late, LateModule)} == expected
