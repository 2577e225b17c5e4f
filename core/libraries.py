"""The seam before the libraries that are slow to import. See seams.py."""

from typing import TYPE_CHECKING

from .seams import LateModule

if TYPE_CHECKING:
    from concurrent import futures

    import contourpy
    import markdown_it
    import msgspec
    import pyarrow
    import ziamath
    from babel.messages import pofile as babel_pofile
    from fontTools import subset as font_subset
    from fontTools import ttLib as font_tables
    from latex2mathml import converter as latex_converter
    from markdown_it import tree as markdown_tree
    from matplotlib import axes as matplotlib_axes
    from matplotlib import pyplot
    from mdit_py_plugins import dollarmath
    from pyarrow import compute as pyarrow_compute
    from scipy import io as scipy_io
    from scipy import linalg as scipy_linalg
    from scipy import optimize as scipy_optimize
    from scipy import sparse as scipy_sparse
    from scipy import special as scipy_special
    from scipy.sparse import csgraph as scipy_graphs
    from scipy.stats import qmc as scipy_qmc
    from ziamath import tex as ziamath_tex
else:
    babel_pofile = LateModule("babel.messages.pofile")
    futures = LateModule("concurrent.futures")
    contourpy = LateModule("contourpy")
    dollarmath = LateModule("mdit_py_plugins.dollarmath")
    font_subset = LateModule("fontTools.subset")
    font_tables = LateModule("fontTools.ttLib")
    latex_converter = LateModule("latex2mathml.converter")
    markdown_it = LateModule("markdown_it")
    markdown_tree = LateModule("markdown_it.tree")
    matplotlib_axes = LateModule("matplotlib.axes")
    msgspec = LateModule("msgspec")
    pyarrow = LateModule("pyarrow")
    pyarrow_compute = LateModule("pyarrow.compute")
    pyplot = LateModule("matplotlib.pyplot")
    scipy_graphs = LateModule("scipy.sparse.csgraph")
    scipy_io = LateModule("scipy.io")
    scipy_linalg = LateModule("scipy.linalg")
    scipy_optimize = LateModule("scipy.optimize")
    scipy_qmc = LateModule("scipy.stats.qmc")
    scipy_sparse = LateModule("scipy.sparse")
    scipy_special = LateModule("scipy.special")
    ziamath = LateModule("ziamath")
    ziamath_tex = LateModule("ziamath.tex")
