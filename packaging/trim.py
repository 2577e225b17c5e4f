"""trim.py TREE: gathers the licences of what the Windows version bundles, and deletes what genclf never loads."""

import json
import shutil
import sys
from importlib.metadata import distributions
from pathlib import Path

tree = Path(sys.argv[1])
runtime, licences = tree / "runtime", tree / "licences"
packages = runtime / "Lib" / "site-packages"

QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test")  # pyqtgraph imports the last three
PYTHON_LIBRARIES = (
    "ffi-*.dll",
    "libbz2.dll",
    "liblzma.dll",
    "libexpat.dll",
    "libmpdec*.dll",
    "libcrypto*.dll",
    "libssl*.dll",
)
UNUSED_CONDA = {"ca-certificates", "libsqlite", "pip", "python_abi", "tk", "tzdata"}
UNUSED = {
    runtime: "Library Scripts Tools bin conda-meta etc include libs share *.pdb api-ms-* ucrtbase* vcamp* vccorlib*",
    runtime / "DLLs": "_*test* xx* _tkinter.pyd _sqlite3.pyd",
    runtime / "Lib": "ensurepip idlelib pydoc_data sqlite3 test tkinter turtle.py turtledemo venv",
    packages: "bin share *.whl **/tests **/*.pyi **/*.lib **/*.a **/*.pxd **/*.pyx **/*.[ch] */direct_url.json",
    packages / "pyqtgraph": "examples",
    packages / "lxml": "html includes isoschematron objectify* sax* *.pxi",  # python-docx needs only lxml.etree
    packages / "docx": "templates/default-docx-template",  # an unpacked copy of default.docx
    packages / "matplotlib": "mpl-data/sample_data",
    packages
    / "pyarrow": "include includes src *.pxi *flight* *substrait* *azure* *gcs* *s3* *dataset* *acero* *_encryption*",
}


def delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def keep_only(folder: Path, patterns: list[str]) -> None:
    kept = {path for pattern in patterns for path in folder.glob(pattern)}
    for path in set(folder.iterdir()) - kept:
        delete(path)


def gather_licences() -> None:
    listed = []
    for record in sorted((runtime / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text("utf-8"))
        if package["name"] not in UNUSED_CONDA:
            listed.append(f"{package['name']} {package['version']}: {package['license']}")
            if (texts := Path(package["extracted_package_dir"]) / "info" / "licenses").is_dir():
                shutil.copytree(texts, licences / package["name"])
    for wheel in distributions(path=[str(packages)]):
        stated = wheel.metadata.json
        names = str(stated.get("license_expression") or stated.get("license", "")).partition("\n")[0]
        listed.append(f"{wheel.name} {wheel.version}: {names or 'see its folder'}")
        for file in wheel.files or ():
            is_licence = any(word in str(file).lower() for word in ("licen", "copying", "notice."))
            if is_licence and file.suffix not in (".py", ".pyi") and (packages / file).is_file():
                (target := licences / wheel.name / Path(*file.parts[1:])).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(packages / file, target)
    for name in ("LGPL-3", "GPL-3"):  # Qt's wheels name these, but do not hold them
        shutil.copy(f"/usr/share/common-licenses/{name}", licences / f"{name}.txt")
    shutil.copy(Path(__file__).parent.parent / "resources" / "examples" / "CREDITS.txt", licences / "example-data.txt")
    head = (
        "genclf bundles the software below. Each folder here holds one's licence.\n"
        "example-data.txt has the credits and licences of the example data.\n"
        "Qt and PySide6 are used unchanged under the LGPL, version 3. You may replace their files, which are in\n"
        "runtime\\Lib\\site-packages\\PySide6. The Qt Project publishes their source.\n\n"
    )
    (licences / "README.txt").write_text(head + "\n".join(sorted(listed, key=str.lower)) + "\n", "utf-8")


def trim() -> None:
    for pattern in PYTHON_LIBRARIES:  # beside the modules that need them, Windows finds them with no PATH
        (library,) = (runtime / "Library" / "bin").glob(pattern)
        shutil.move(library, runtime / "DLLs")
    for folder, patterns in UNUSED.items():
        for path in [path for pattern in patterns.split() for path in folder.glob(pattern)]:
            delete(path)
    qt = packages / "PySide6"
    modules = [name for module in QT_MODULES for name in (f"Qt6{module}.dll", f"Qt{module}.pyd")]
    keep_only(qt, [*modules, "*.py", "pyside6.abi3.dll", "msvcp*", "vcruntime*", "plugins", "support", "translations"])
    keep_only(qt / "plugins", ["platforms", "imageformats", "iconengines"])
    keep_only(qt / "plugins" / "platforms", ["qwindows.dll", "qoffscreen.dll"])
    keep_only(qt / "plugins" / "imageformats", ["qsvg.dll", "qgif.dll", "qico.dll"])
    keep_only(qt / "translations", ["qtbase_zh_CN.qm"])
    keep_only(packages / "babel" / "locale-data", ["root.dat", "en.dat", "en_US*.dat", "zh*.dat"])


gather_licences()
trim()
