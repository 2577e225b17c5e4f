"""What is wrong with a figure's layout, from where matplotlib really draws each thing."""

from itertools import combinations
from unittest.mock import patch

from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.text import Text

from core.files.figures.rendering import figure_settings, laid_out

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
        return figure, faults_of(figure)
