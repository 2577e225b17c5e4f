"""Checks an installed genclf: the commands, the Python names, every example and lesson, and the window."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

work = Path(tempfile.mkdtemp(dir=".")).resolve()
os.environ.update(QT_QPA_PLATFORM="offscreen", GENCLF_HOME=str(work), MPLCONFIGDIR=str(work))


def genclf(*arguments: object) -> str:
    command = [Path(sys.executable).with_name("genclf"), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


USE = """
import sys

import genclf

assert genclf.__file__.startswith(sys.prefix), "this is the checkout, not the installation"
data = genclf.read_table("example:iris")
assert genclf.evaluate(data, folds="loo").errors == 3
genclf.fit(data).save("iris.json")
genclf.plot(genclf.load_model("iris.json"), data).figure.savefig("iris.png")
genclf.show(data).terminate()
try:
    import genclf.sklearn
except ImportError as error:
    assert "genclf[sklearn]" in str(error)
else:
    raise AssertionError("scikit-learn is an extra, and should not be installed")
"""


def check_python_package() -> None:
    def python(*arguments: str) -> None:
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)

    folder = work / "python"
    folder.mkdir()
    python("-c", USE)
    (folder / "core.py").write_text("MINE = True\n")
    python("-c", USE + "import core\nassert core.MINE")
    python("-m", "genclf", "fit", "example:iris")


def main() -> None:
    from PySide6.QtWidgets import QApplication, QLabel, QTextBrowser

    import core
    from genclf_gui.main_window import MainWindow

    assert Path(core.__file__).is_relative_to(sys.prefix), "this is the checkout, not the installation"
    assert genclf("--version").split() == ["genclf", core.__version__]
    genclf("fit", "example:penguins", "--folds", 5, "-o", work / "model.json")
    assert len(genclf("predict", work / "model.json", "example:penguins").splitlines()) == 345
    genclf("fit", "example:iris", "-o", work / "report.html")
    genclf("fit", "example:iris", "--short", "-o", work / "report.docx")
    genclf("plot", "lesson:sharing", "-o", work / "plot.pdf")
    sources = [line.split()[0] for line in genclf("list").splitlines()]
    assert sum(source.startswith("lesson:") for source in sources) == 16

    check_python_package()

    app = QApplication([])
    for language, word in (("en", "points"), ("zh", "个点")):
        (work / "settings.ini").write_text(f"[General]\nlanguage={language}\n")
        window = MainWindow()
        window.show()
        assert not window.windowIcon().pixmap(32).isNull()
        for source in sources:
            assert window.open_file(source)
            app.processEvents()
            assert word in window.findChild(QLabel, "summary").text()
        window.context.actions["glossary"].trigger()
        assert "后验概率" in window.findChild(QTextBrowser).toPlainText()
        assert window.close()
    print("The installation works.")


main()
