"""From a textbook's table to a page in Word, by the clicks that a student would make."""

import io

import docx
import pytest
from PIL import Image

from core.analysis.document import ReportForm
from tests.gui.driving import load_clouds
from tests.making import written

# Example 4.1 of Li Hang's Statistical Learning Methods
ROWS = "1S- 1M- 1M+ 1S+ 1S- 2S- 2M- 2M+ 2L+ 2L+ 3L+ 3M+ 3M+ 3L+ 3L-"
TABLE = "X1,X2,Y\n" + "".join(f"{x1},{x2},{int(sign + '1')}\n" for x1, x2, sign in ROWS.split())


@pytest.fixture(autouse=True)
def blank_figures(monkeypatch):
    """Drawing them is slow, and is tested elsewhere."""
    png = io.BytesIO()
    Image.new("RGB", (40, 20)).save(png, "PNG")
    monkeypatch.setattr("core.files.figures.rendering.render", lambda *_arguments: (png.getvalue(), []))


def fractions_in(path):
    fractions = set()
    for fraction in docx.Document(path).element.xpath("//m:f"):
        above, below = ("".join(text.text for text in part.iter("{*}t")) for part in fraction[-2:])
        fractions.add(f"{above}/{below}")
    return fractions


def place_of(user, *values):
    cells = user.session.scene.plane.categories
    return [next(at for at, name in own if name == value) for own, value in zip(cells, values, strict=True)]


@pytest.mark.parametrize(("counting", "joints"), [("ml", {"1/45", "1/15"}), ("laplace", {"5/153", "28/459"})])
def test_li_hangs_examples_reach_word_in_nine_actions(user, tmp_path, counting, joints):
    user.press("start-table")
    user.name_file(written(tmp_path / "table.csv", TABLE))
    user.press("Open", user.dialog)
    user.press("Count as categories")
    user.press(f"counting-{counting}")
    user.click(*place_of(user, "2", "S"))
    user.press("Report…")
    user.press("Save as…", user.dialog)
    user.dialog.accept()
    user.wait()

    path = tmp_path / "table-report.docx"
    assert joints <= fractions_in(path)
    assert "Predicted: -1" in [paragraph.text.replace("−", "-") for paragraph in docx.Document(path).paragraphs]


def test_a_real_table_starts_with_the_full_report_and_keeps_what_is_chosen(user, tmp_path):
    load_clouds(user, 40, 2, 2)
    user.choose("export-report")
    assert user.find("report-length").currentText().startswith("Full")
    assert not user.find("section-probe").isEnabled()
    user.pick("report-length", "Short: the answer and its main steps")
    for name in ("figure", "settings", "data", "notices", "working"):
        user.press(f"section-{name}")
    assert user.read("export-reason") == "Choose at least one section."
    user.press("section-parameters")
    assert "Log odds" in user.read("preview-page")
    user.export(tmp_path / "mine.md")
    assert [line for line in (tmp_path / "mine.md").read_text("utf-8").splitlines() if line.startswith("## ")] == [
        "## Parameters"
    ]
    assert user.session.view.report == ReportForm(True, frozenset({"parameters", "probe"}))
