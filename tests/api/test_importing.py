import pytest

USE = """
import copy, pickle
data = genclf.read_table("example:iris")
model = genclf.fit(data)
assert genclf.evaluate(data, folds="loo").errors == 3  # as in R's MASS::lda(CV = TRUE)
for other in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
    assert type(other) is genclf.Model and other.spec == model.spec
    assert (other.posterior(data.values) == model.posterior(data.values)).all()
"""


@pytest.fixture
def own_core(request, tmp_path):
    for name in (getattr(request, "param", "core.py"), "resources/__init__.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("MINE = True\n")


@pytest.mark.parametrize("imports", ["core, genclf", "genclf, core"])
def test_genclf_and_core_offer_the_same_objects(python, imports):
    code = f"""
import {imports}
import core.files.saved.model
from core.files.figures import options
assert all(getattr(genclf, name) is getattr(core, name) for name in [*core.__all__, "__version__"])
assert genclf.load_model is core.files.saved.model.load_model and options.Refusal is genclf.Refusal
assert set(core.__all__) < set(genclf.__all__)
"""
    python("-c", code)


@pytest.mark.parametrize("own_core", ["core.py", "core/__init__.py"], indirect=True)
@pytest.mark.parametrize("imports", ["core, genclf", "genclf, core"])
def test_a_users_own_core_stays_theirs(python, own_core, imports):
    python("-c", f"import {imports}\n{USE}\nimport resources\nassert core.MINE and resources.MINE")


@pytest.mark.parametrize("package", ["genclf", "genclf_gui"])
def test_the_command_runs_beside_a_users_own_core(python, own_core, package):
    assert "3 of 150" in python("-m", package, "fit", "example:iris")


def test_a_pickle_made_elsewhere_loads_beside_a_users_own_core(python, tmp_path):
    python("-c", "import genclf, pickle; pickle.dump(genclf.ModelSpec(shared=False), open('spec.pickle', 'wb'))")
    (tmp_path / "core.py").write_text("")
    python("-c", "import pickle; assert pickle.load(open('spec.pickle', 'rb')).shared is False")


@pytest.mark.parametrize("core_is_theirs", [True, False])
def test_models_and_refusals_come_back_from_other_processes(python, tmp_path, core_is_theirs):
    if core_is_theirs:
        (tmp_path / "core.py").write_text("")
    code = """
import core, genclf
from joblib import Parallel, delayed
from genclf.sklearn import Classifier
data = genclf.read_table("example:iris")
with Parallel(n_jobs=2) as parallel:
    fitted, model = parallel([delayed(Classifier().fit)(data.values, data.labels), delayed(genclf.fit)(data)])
    assert type(fitted.model_) is type(model) is genclf.Model
    try:
        parallel([delayed(genclf.fit)(data, genclf.ModelSpec(costs={"rose": 2}))])
    except genclf.Refusal as refusal:
        print(refusal.notice.code, refusal)
"""
    assert python("-c", code).startswith("unknown-class There is no class “rose”")


def test_without_scikit_learn_the_error_names_the_extra(python):
    code = """
import sys
sys.modules["sklearn"] = None
try:
    import genclf.sklearn
except ImportError as error:
    print(error)
"""
    assert "genclf[sklearn]" in python("-c", code)


def test_show_opens_a_window_that_needs_no_temporary_file(python, own_core, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    code = """
import genclf
window = genclf.show([[0, "a"], [1, "b"], [5, "a"], [6, "b"]], [0, 0, 1, 1])
print(window.poll())
window.kill()
"""
    assert python("-c", code).strip() == "None"
    assert not list(temporary.glob("genclf*"))


def test_the_window_that_show_opens_has_the_rows_and_no_file_to_save_to(python, tmp_path):
    code = """
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
import genclf
from core.analysis.document import Document, View
from core.files.project import Project
from core.files.saved.project import save_project
from genclf_gui.commands.project_files import ProjectFiles
from genclf_gui.launch import launch_for_python
from genclf_gui.main_window import MainWindow

def look():
    window = next(widget for widget in app.topLevelWidgets() if isinstance(widget, MainWindow))
    seen = len(window.session.document.dataset), window.findChild(ProjectFiles).path, window.session.modified
    Path("seen").write_text(repr(seen))
    window.close()

save_project("data.genclf", Project(Document(genclf.read_table("example:iris")), View()))
app = QApplication([])
QTimer.singleShot(0, look)
launch_for_python("data.genclf")
"""
    python("-c", code)
    assert (tmp_path / "seen").read_text() == "(150, None, False)"
