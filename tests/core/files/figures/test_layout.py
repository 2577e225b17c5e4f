"""Figures as matplotlib really lays them out: no text overprints another, leaves the figure or covers a plot."""

from dataclasses import replace
from itertools import combinations, product
from unittest.mock import patch

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text

import genclf
from core.analysis.document import Document, FigureStyle, ReportForm
from core.analysis.edits.problem import problem_document
from core.api.problems import make_problem
from core.files.export.pictures import Gallery, Plot
from core.files.export.report import Report
from core.files.figures.animation import last_frame
from core.files.figures.decorations import surround
from core.files.figures.fonts import choose_fonts
from core.files.figures.options import Page, restyled
from core.files.figures.rendering import figure_settings, laid_out, render
from core.files.sources import open_source
from core.plane.sweeps import EM, Sweep
from tests.making import scene_of

SLACK = 0.6  # points, since a text's box has white edges


def drawn_texts(figure):
    """Each text that drawing the figure shows, with its box."""
    boxes = {}

    def note(text, renderer):
        if text.get_visible() and text.get_text().strip():
            boxes[text] = text.get_window_extent(renderer).padded(-SLACK * figure.dpi / 72)

    with patch.object(Text, "draw", note):
        figure.draw_without_rendering()
    return boxes


def faults_of(figure):
    texts = drawn_texts(figure)
    plots = [axes for axes in figure.findobj(Axes) if axes.axison]
    legends = figure.findobj(Legend)
    faults = []
    for first, second in combinations(texts, 2):
        if texts[first].overlaps(texts[second]):
            faults.append(f"{first} overprints {second}")
    boxes = texts | {artist: artist.get_window_extent() for artist in (*plots, *legends)}
    page = figure.bbox.padded(1)
    for artist, box in boxes.items():
        if not (page.contains(*box.min) and page.contains(*box.max)):
            faults.append(f"{artist} leaves the figure")
    for axes in plots:
        own = {text for inner in axes.findobj(Axes) for text in inner.texts if not text.get_in_layout()}
        own |= {inner for inner in plots if inner in axes.findobj(Axes) or axes in inner.findobj(Axes)}
        inside = axes.bbox.padded(-1)
        covering = [artist for artist, box in boxes.items() if artist not in own and box.overlaps(inside)]
        faults += [f"{artist} covers a plot" for artist in covering]
    return faults


def laid_out_with_faults(subject):
    with figure_settings(subject.page.font_size):
        figure = laid_out(subject.drawing(), subject.page)
        choose_fonts(figure.findobj(Text))
        return figure, faults_of(figure)


def named_clouds(classes, features):
    labels = np.repeat(np.arange(len(classes)), 8)
    values = np.random.default_rng(0).normal(labels[:, None], size=(len(labels), len(features)))
    return Document(genclf.Dataset.from_arrays(values, [classes[k] for k in labels], features))


def in_preset(kind, scene, preset, **style):
    figure = replace(restyled(FigureStyle(**style), {"preset": [preset]}), dpi=50)
    return kind(replace(scene, view=replace(scene.view, figure=figure)), Page.of(figure))


FEATURES = ["Concentration of dissolved organic carbon in the sample (mg per litre)", "湖面的日平均温度（摄氏度）"]
LONG = named_clouds(["Building windows that are float processed", "未经浮法处理的建筑用窗玻璃"], FEATURES)
MANY = named_clouds([f"Variety {k} of the northern uplands" for k in range(10)], FEATURES)
CLOUDS = open_source("example:two-clouds").project.document


def test_the_check_sees_each_kind_of_fault():
    figure = Figure()
    figure.add_subplot().set(xticks=[], yticks=[])
    for place in (0.5, 0.51, 0.99):
        figure.text(place, 0.5, "words")
    faults = " ".join(faults_of(figure))
    assert "overprints" in faults and "leaves" in faults and "covers" in faults


@pytest.mark.parametrize(
    ("kind", "document", "view", "preset"),
    [
        (Gallery, CLOUDS, {}, "slide"),
        (Gallery, LONG, {"side_by_side": ("LDA", "QDA", "Gaussian naive Bayes")}, "column"),
        (Plot, MANY, {}, "slide"),
        (Plot, LONG, {"axes": (FEATURES[0],), "overlays": ("QDA",)}, "column"),
        (Plot, LONG, {"picture": "surface"}, "column"),
    ],
    ids=["every model", "three models", "many classes", "one feature", "surface"],
)
def test_no_preset_overprints_or_covers_the_data(kind, document, view, preset):
    subject = in_preset(kind, scene_of(document, **view), preset, title="A title that is too long for a paper's column")
    figure, faults = laid_out_with_faults(subject)
    assert faults == []
    assert preset == "column" or figure.get_figheight() == subject.page.height


def two_gaussians(prior, mean, variance):
    well = {"prior": prior, "mean": [0], "covariance": [[1]]}
    ill = {"prior": round(1 - prior, 6), "mean": [mean], "covariance": [[variance]]}
    return problem_document(make_problem({"well": well, "ill": ill}))


@pytest.mark.parametrize(
    ("document", "preset"),
    [
        (two_gaussians(0.9, 2, 2.25), None),
        (two_gaussians(0.9, -3, 0.002), "column"),
        (two_gaussians(0.5, 0, 9), "slide"),
    ],
    ids=["a short report", "close thresholds by the title", "thresholds by the peak"],
)
def test_along_one_feature_no_text_lies_on_a_curve_and_the_probe_shows(document, preset):
    scene = scene_of(document, probe={"x1": 1.0}, report=ReportForm(short=True))
    figure, faults = laid_out_with_faults(in_preset(Plot, scene, preset) if preset else Report(scene).figure)
    assert faults == []
    axes = figure.axes[0]
    assert len(axes.texts) >= 3 and all(text.get_visible() for text in axes.texts)
    for text, curve in product(axes.texts, axes.lines):
        path = curve.get_path().transformed(axes.transData)
        assert not path.intersects_bbox(text.get_window_extent(), filled=False), text
    dots = [dots.get_offsets() for dots in axes.collections if isinstance(dots, PathCollection)]
    assert any(places[:, 0].tolist() == [1.0] for places in dots)


def test_an_overlay_is_told_from_the_model_by_name():
    figure, _faults = laid_out_with_faults(in_preset(Plot, scene_of(CLOUDS, overlays=("QDA",)), "page"))
    names = [text.get_text() for text in figure.legends[0].get_texts()]
    assert {"LDA", "QDA"} <= set(names) and "Boundary" not in names


def test_a_step_of_em_fills_most_of_a_slide():
    frame = last_frame(scene_of(replace(CLOUDS, spec=genclf.ModelSpec(model="mixture"))), Sweep(EM))
    figure, faults = laid_out_with_faults(in_preset(Plot, frame, "slide", title=frame.view.figure.title, caption=""))
    assert faults == [] and np.prod(figure.axes[0].bbox.size / figure.bbox.size) > 0.5


def test_a_figure_that_must_grow_says_so():
    _png, notices = render(lambda figure: surround(figure, "", "A line\n" * 20, []), Page(3, 3, 30), ".png")
    assert [notice.code for notice in notices] == ["taller-figure"]


def test_python_draws_chosen_models_and_keeps_a_legend_off_the_points():
    data = CLOUDS.dataset
    pair = genclf.plot(genclf.fit(data), data, models=["lda", "QDA"]).figure
    line = genclf.plot(genclf.fit(data), data, axes="x1").figure
    try:
        assert len(pair.axes) == 2 and pair.axes[0].axis() == pair.axes[1].axis()
        assert faults_of(pair) == []
        line.draw_without_rendering()
        assert not line.axes[0].get_legend().get_window_extent().overlaps(line.axes[0].bbox)
    finally:
        pyplot.close("all")
