"""The posterior or the densities as a surface over the plane, seen from an angle, and flattened for any painter."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.document import Bounds
from ..arrays import Flags, Floats, Integers
from ..content.charts import Label, linear_axis
from ..fitting.model import Model
from ..language import _
from ..models.classifier import softmax
from .arrows import short_label
from .colours import Paper, Pixels, packed, rgb
from .fading import Fading
from .scene import Scene
from .surfaces.surface import grid

CELLS = 56  # along each side
HEIGHT = 0.55  # of the box, whose floor is a unit square
REACH = 0.86  # everything lies within this distance across from the middle
LIGHT = np.array([-0.4, -0.5, 0.77])


class Relief(NamedTuple):
    """Places are in a picture with y upwards."""

    lines: Sequence[Floats]  # the floor and the scale, behind everything
    facets: Floats  # (n, 4, 2), the furthest first
    colours: Pixels  # (n,)
    ticks: Sequence[Label]
    titles: Sequence[Label]
    bottom: float
    top: float


def why_no_relief(scene: Scene) -> str:
    if scene.surface is None or scene.plane.line:
        return _("A surface needs a model with a map over two axes.")
    return ""


def is_sampled(scene: Scene, bounds: Bounds) -> bool:
    """Whether `relief_of` already has the heights."""
    known_key, _heights = scene.analysis.memo.get(Relief, (None, None))
    return bool(known_key == _sampling_key(scene, bounds))


def _sampling_key(scene: Scene, bounds: Bounds) -> object:
    return scene.plane.key, bounds, scene.view.map, scene.view.selected


def relief_of(scene: Scene, bounds: Bounds, paper: Paper) -> Relief | None:
    """None unless the view asks for it, and it is possible."""
    if scene.view.picture != "surface" or why_no_relief(scene):
        return None
    if not is_sampled(scene, bounds):  # turning the surface does not sample it again
        scene.analysis.memo[Relief] = _sampling_key(scene, bounds), _sample(scene, bounds)
    _key, (floor, cells, surface) = scene.analysis.memo[Relief]
    title, heights, winners, depths = surface
    axis = linear_axis(title, heights.ravel(), 0, from_zero=True)

    up = (heights - axis.low) / (axis.high - axis.low) * HEIGHT
    corners = np.column_stack([floor - 0.5, up])[cells]
    camera = _camera(*scene.view.angle)

    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    lit = 0.8 + 0.24 * (normals @ LIGHT) / np.maximum(np.linalg.norm(normals, axis=1), 1e-12)
    hues = np.array([rgb(label.colour) for label in scene.analysis.class_labels])[winners]
    strengths = 0.22 + 0.68 * depths
    if scene.fades:
        strengths = strengths * _opacities(scene, bounds, floor)[cells].mean(axis=1)
    tints = rgb(paper.background) + (hues - rgb(paper.background)) * strengths[:, None]
    order = np.argsort(-(corners[:, :, :2].mean(axis=1) @ camera[:2, 2]), kind="stable")
    colours = packed(np.clip(tints * lit[:, None], 0, 255))

    height_ticks = [((value - axis.low) / (axis.high - axis.low), text) for value, text in axis.ticks]
    lines, ticks, titles = _axes(scene, bounds, camera, height_ticks, title)
    facets = corners @ camera[:, :2]
    titles[-1] = _above(titles[-1], facets)
    _azimuth, elevation = scene.view.angle
    rise = np.sin(np.radians(elevation)) * 0.72  # of the floor's far corner, at the most
    top = rise + HEIGHT * camera[2, 1] + 0.1
    return Relief(lines, facets[order], colours[order], ticks, titles, bottom=-rise - 0.14, top=top)


def _above(title: Label, facets: Floats) -> Label:
    """The title of the heights, raised clear of the surface behind it."""
    text, x, y = title
    behind = facets[..., 0] < x + 0.03 * len(text)
    return Label(text, x, max(y, float(facets[behind, 1].max(initial=-np.inf)) + 0.07))


def _opacities(scene: Scene, bounds: Bounds, floor: Floats) -> Floats:
    """At each node. They are kept while the surface is turned."""
    key = _sampling_key(scene, bounds)
    known_key, opacities = scene.analysis.memo.get(Fading, (None, None))
    if known_key != key:
        assert scene.analysis.model
        assert scene.surface
        places = (bounds.left, bounds.bottom) + floor * (bounds.right - bounds.left, bounds.top - bounds.bottom)
        opacities = Fading.of(scene.analysis.model, scene.surface).at(places)
        scene.analysis.memo[Fading] = key, opacities
    return opacities


class _Heights(NamedTuple):
    title: str
    heights: Floats  # at the nodes
    classes: Integers  # by cell: whose colour it has
    depths: Floats  # by cell: from 0 to 1, how deep that colour is


def _sample(scene: Scene, bounds: Bounds) -> tuple[Floats, Integers, _Heights]:
    """The nodes' places in the unit square, each cell's four nodes, and the surface over them."""
    model = scene.analysis.model
    surface = scene.surface
    members = scene.analysis.members
    assert model and surface
    corner = (bounds.left, bounds.bottom)
    size = (bounds.right - bounds.left, bounds.top - bounds.bottom)
    side = np.linspace(0, 1, CELLS + 1)
    nodes = grid(side, side)
    kind = scene.view.map
    selected = members.index(scene.view.selected) if scene.view.selected in members else 0
    with np.errstate(all="ignore"):
        floor = _snap_to_boundary(nodes, surface.at(corner + nodes * size))
        places = corner + floor * size
        cells = _cells(on_boundary=(floor != nodes).any(axis=1))
        scores = surface.at(places)
        unanswered = np.isnan(scores[cells]).all(axis=2)
        cells = cells[~np.any(unanswered, axis=1)]  # none where the model has no answer
        if model.bayes and (kind in ("likelihood", "evidence") or len(members) == 1):
            only = selected if kind == "likelihood" else None
            return floor, cells, _densities(model, surface.at(places, density=True), cells, only)
        if kind == "class":
            return floor, cells, _outputs(model, scores, cells, selected)
        positive = model.pair[0] if len(members) == 2 else None
        return floor, cells, _outputs(model, scores, cells, positive)


def _snap_to_boundary(nodes: Floats, scores: Floats) -> Floats:
    """Where the boundary passes between two nodes, the nearer moves on to it. A narrow valley is otherwise jagged."""
    numbers = np.arange(len(nodes)).reshape(CELLS + 1, -1)
    winners = scores.argmax(axis=1)
    lower = np.concatenate([numbers[:, :-1].ravel(), numbers[:-1].ravel()])
    upper = np.concatenate([numbers[:, 1:].ravel(), numbers[1:].ravel()])
    first = np.concatenate([lower, upper])  # every pair of neighbours, both ways round
    second = np.concatenate([upper, lower])
    lead = scores[first, winners[first]] - scores[first, winners[second]]
    share = lead / (lead + scores[second, winners[second]] - scores[second, winners[first]])
    near = np.flatnonzero(share <= 0.5)
    near = near[np.argsort(-share[near])]  # the shortest move is written last
    moved = nodes.copy()
    moved[first[near]] += share[near, None] * (nodes[second[near]] - nodes[first[near]])
    return np.where((nodes == 0) | (nodes == 1), nodes, moved)


def _densities(model: Model, logs: Floats, cells: Integers, only: int | None) -> _Heights:
    """One class's density; or every class's times its prior, so that they cross at the boundary."""
    assert model.bayes
    if only is None:
        title = model.symbols.any_joint
        logs = logs + model.bayes.log_priors
    else:
        title = model.symbols.likelihood_title(only)
        logs = np.where(np.arange(logs.shape[1]) == only, logs, -np.inf)
    heights = np.nan_to_num(np.exp(logs.max(axis=1)), posinf=0)
    winners = logs[cells].mean(axis=1).argmax(axis=1)
    depths = np.sqrt(heights[cells].mean(axis=1) / (heights.max() or 1))
    return _Heights(title, heights, winners, depths)


def _outputs(model: Model, scores: Floats, cells: Integers, only: int | None) -> _Heights:
    """One class's posterior or score, or the largest."""
    outputs = np.nan_to_num(model.classifier.outputs(scores), posinf=0, neginf=0)
    heights = outputs.max(axis=1) if only is None or outputs.shape[1] == 1 else outputs[:, only]
    title = _("Largest posterior") if only is None else model.symbols.posterior_title(only)
    shares = np.nan_to_num(softmax(scores[cells].mean(axis=1)))
    even = 1 / len(model.classes)
    depths = np.clip((shares.max(axis=1) - even) / (1 - even), 0, 1)
    return _Heights(title if model.probabilistic else _("Score"), heights, shares.argmax(axis=1), depths)


def _cells(on_boundary: Flags) -> Integers:
    """(n, 4) nodes. A square that the boundary cuts from corner to corner is two triangles, each with a node twice."""
    at = np.arange(len(on_boundary)).reshape(CELLS + 1, -1)
    squares = np.stack([at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]], axis=2).reshape(-1, 4)
    rising = on_boundary[squares[:, [0, 2]]].all(axis=1)
    falling = on_boundary[squares[:, [1, 3]]].all(axis=1) & ~rising
    cut = np.concatenate([squares[rising], np.roll(squares[falling], 1, axis=1)])
    return np.concatenate([squares[~rising & ~falling], cut[:, [0, 1, 2, 2]], cut[:, [0, 2, 3, 3]]])


def _camera(azimuth: float, elevation: float) -> Floats:
    """(3, 3): a place in the box times this is its place across the picture, up it, and into it."""
    a, e = np.radians([azimuth, elevation])
    across = np.array([np.cos(a), np.sin(a), 0])
    away = np.array([-np.sin(a), np.cos(a), 0])
    return np.column_stack([across, np.sin(e) * away + np.array([0, 0, np.cos(e)]), away])


def _axes(
    scene: Scene, bounds: Bounds, camera: Floats, heights: Sequence[tuple[float, str]], title: str
) -> tuple[list[Floats], list[Label], list[Label]]:
    """The two floor axes run along the near edges, and the scale of heights stands at the leftmost corner."""
    floor = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0], [-1, -1, 0]]) / 2
    lines = [floor]
    ticks = []
    titles = []
    for at, (low, high) in enumerate([(bounds.left, bounds.right), (bounds.bottom, bounds.top)]):
        along = np.eye(3)[at]
        out = np.eye(3)[1 - at]  # from the middle of the floor towards the viewer
        if camera[1 - at, 2] > 0:
            out = -out
        named = scene.plane.cells(at)[:12] or scene.plane.ticks(at, low, high)
        scale = named or linear_axis("", np.array([low, high]), 0).ticks
        for value, text in scale:
            share = (value - low) / (high - low)
            if 0.03 < share < 0.97:
                foot = (share - 0.5) * along + out / 2
                lines.append(np.array([foot, foot + 0.02 * out]))
                ticks.append((text[:12], foot + 0.07 * out))
        name = short_label(scene.plane.titles[at])
        titles.append((name, (0.68 + 0.011 * len(name) * abs(out @ camera[:, 0])) * out))
    corner = floor[(floor @ camera[:, 0]).argmin()]
    left = -camera[:, 0]
    lines.append(np.array([corner, corner + np.array([0, 0, HEIGHT])]))
    for share, text in heights:
        foot = corner + np.array([0, 0, share * HEIGHT])
        lines.append(np.array([foot, foot + 0.015 * left]))
        ticks.append((text, foot + (0.03 + 0.009 * len(text)) * left))
    titles.append((title, corner + np.array([0, 0, HEIGHT + 0.07]) - 0.006 * len(title) * left))

    def flat(labels: list[tuple[str, Floats]]) -> list[Label]:
        return [Label(text, *(place @ camera[:, :2]).tolist()) for text, place in labels]

    return [line @ camera[:, :2] for line in lines], flat(ticks), flat(titles)
