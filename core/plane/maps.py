"""The pictures behind the points: posterior, scores, decision regions and densities, with colour bars."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from ..analysis.document import MapKind
from ..arrays import Floats, Integers
from ..content.elements import Exp
from ..content.numbers import number
from ..fitting.model import Model
from ..language import N_, _
from ..models.decision import DECLINED
from .colours import Paper, Pixels, packed, ramp, rgb
from .surfaces.surface import Combine, Shade, Surface, unchanged
from .viewport import Viewport

LEVELS = 128  # from the paper to a class's deepest tint
STEPS = 1024  # of z, on each side of zero; one changes the posterior by less than half a level
TOP = 2 * LEVELS - 2  # the last level of a two-sided or single ramp; the one after it is "no answer"
PALEST = 0.3  # of the deepest tint: a class that barely wins among many still shows its region

MAP_TITLES: dict[MapKind, str] = {
    "posterior": N_("Posterior"),
    "regions": N_("Decision regions"),
    "class": N_("Selected class: posterior"),
    "likelihood": N_("Selected class: likelihood"),
    "evidence": N_("All classes: p(x)"),
}


@dataclass(frozen=True, eq=False)
class ColourBar:
    title: str
    colours: Pixels  # from the bottom of the bar to its top
    ticks: Sequence[tuple[float, str]]  # from 0 at the bottom to 1 at the top
    keyed: bool = False  # whether it shows only the depth, and the hue stands for a class


@dataclass(frozen=True, eq=False)
class MapImage:
    padded: Pixels  # the top row first, and perhaps larger than the viewport
    viewport: Viewport
    bar: ColourBar | None

    @property
    def pixels(self) -> Pixels:
        return self.padded[: round(self.viewport.height), : round(self.viewport.width)]


def offered_maps(model: Model | None) -> dict[MapKind, str]:
    """The maps that mean something for a model, with their titles."""
    if model and not model.probabilistic:
        return {"posterior": _("Scores"), "regions": _(MAP_TITLES["regions"])}
    titles = {kind: _(title) for kind, title in MAP_TITLES.items()}
    if model and model.bayes is None:  # it has no densities
        del titles["likelihood"], titles["evidence"]
    return titles


@dataclass(frozen=True, eq=False)
class MapShader:
    """Each kind of map says how scores become colours, and the surface works them out as cheaply as it can."""

    model: Model
    surface: Surface
    colours: Sequence[str]  # of the model's classes
    viewport: Viewport
    paper: Paper

    def paint(self, kind: MapKind, selected: int | None) -> MapImage | None:
        """`selected` is a position among the model's classes, or None for a class without points."""
        with np.errstate(all="ignore"):  # far tails overflow to the right limits; NaN is "no answer"
            if len(self.colours) == 1:
                return self._density(0)
            if kind == "evidence":
                return self._density(None)
            if kind == "regions":
                return self._regions()
            if kind == "class":
                return None if selected is None else self._one_class(selected)
            if kind == "likelihood":
                return None if selected is None else self._density(selected)
            if self.model.classifier.output == "number":
                return self._number()
            return self._two_classes() if len(self.colours) == 2 else self._winners()

    def _two_classes(self) -> MapImage:
        positive, other = self.model.pair
        posterior = self.model.probabilistic
        reach = self._decisive_lead if posterior else 2.0
        scale, table = _two_sided(self.paper, self.colours[positive], self.colours[other], reach, posterior)

        def shade(steps: Floats) -> NDArray[np.intp]:
            place = steps[0].clip(-STEPS, STEPS, out=steps[0])
            place += STEPS + 0.5
            return np.fmin(place, 2 * STEPS + 1, out=place).astype(np.intp)

        bar = ColourBar(self.model.symbols.posterior_title(positive), scale, _ticks(0, 1))
        if not posterior:
            bar = ColourBar(
                _("Score of {name} (not a probability)").format(name=self.model.classes[positive]),
                scale,
                _ticks(-0.5, 1.5),
            )
        steps_per_unit = (other - positive) * STEPS / reach  # negative if the positive class is the second
        return self._picture(lambda scores: (scores[:1] - scores[1:]) * steps_per_unit, shade, table, bar, reach)

    def _winners(self) -> MapImage:
        """The hue is the leading class, and the depth its posterior, from 1/K up."""
        classes = len(self.colours)
        posterior = self.model.probabilistic
        low = 1 / classes
        high = 1.0 if posterior else 1.5
        palette = self._palette(np.concatenate([ramp(self.paper, one, LEVELS, 1.15, PALEST) for one in self.colours]))
        slope = (LEVELS - 1) / (high - low)

        def shade(scores: Floats, labels: Integers) -> Pixels:
            best = scores.max(axis=0)
            behind = np.subtract(scores, best, out=scores).astype(np.float32, copy=False)
            # Counted from the end, a tie goes to the earlier class, and no answer is past the last.
            from_end = ((behind == 0) * ((classes - labels) * LEVELS)[:, :, None]).max(axis=0)
            if posterior:  # the winner's posterior is 1 / Σ exp(score − best)
                total = np.exp(behind, out=behind).sum(axis=0)
                level = np.divide(slope, total, out=total)
            else:
                level = slope * np.minimum(best, high)
            level += 0.5 - low * slope
            index = np.fmax(level, 0, out=level).astype(np.uint16) + (classes * LEVELS - from_end)
            return palette.take(index, mode="clip")

        title = _("Largest posterior") if posterior else _("Largest score (not a probability)")
        scale = ramp(self.paper, self.paper.neutral, LEVELS, 1.15, PALEST)
        bar = ColourBar(title, scale, _ticks(low, high), keyed=True)
        return MapImage(self.surface.raster_of_leaders(self.viewport, shade, self._decisive_lead), self.viewport, bar)

    def _regions(self) -> MapImage:
        declines = self.model.decision.reject is not None

        def shade(scores: Floats) -> NDArray[np.uint16]:
            chosen = self.model.decision.choose(scores)
            if declines:
                chosen[chosen == DECLINED] = len(self.colours)
            return chosen.view(np.uint16)  # no answer is past the last colour

        tints = np.array([ramp(self.paper, colour, 2, 0.6)[1] for colour in self.colours])
        tints = np.append(tints, packed(rgb(self.paper.background)[None]))  # where the model declines
        return self._picture(unchanged, shade, tints, None, self.model.decision.decisive_lead + 1e-3)

    def _one_class(self, k: int) -> MapImage:
        def shade(scores: Floats) -> NDArray[np.intp]:
            joint = np.exp((scores - scores.max(axis=0)).astype(np.float32))
            return _levels(joint[k] / joint.sum(axis=0) * TOP + 0.5)

        scale = ramp(self.paper, self.colours[k], TOP + 1, 1.3)
        bar = ColourBar(self.model.symbols.posterior_title(k), scale, _ticks(0, 1))
        return self._picture(unchanged, shade, scale, bar, self._decisive_lead)

    def _density(self, k: int | None) -> MapImage:
        """p(x | C_k), or for None the mixture p(x), up to its greatest value in view."""
        assert self.model.bayes
        log_priors = self.model.bayes.log_priors[:, None, None]

        def mixture(logs: Floats) -> Floats:
            logs += log_priors
            best = np.maximum(logs.max(axis=0), -1e300)
            return best + np.log(np.exp((logs - best).astype(np.float32)).sum(axis=0))

        chosen = slice(None) if k is None else slice(k, k + 1)
        shade: Shade = mixture if k is None else lambda logs: logs[0]
        logs = self.surface.raster(self.viewport, lambda logs: logs[chosen], shade, density=True)
        logs = logs[: round(self.viewport.height), : round(self.viewport.width)]
        peak = float(np.fmax.reduce(logs, axis=None, initial=-1e300))
        index = _levels(np.exp((logs - peak).astype(np.float32)) * TOP + 0.5)
        scale = ramp(self.paper, "#6f52b8" if k is None else self.colours[k], TOP + 1, 1.3)
        ticks = [(0.0, "0")]
        ticks += [(share, number(Exp(peak + np.log(share)), 2)) for share in (0.5, 1.0)]
        title = "p(x)" if k is None else self.model.symbols.likelihood_title(k)
        return MapImage(self._palette(scale).take(index), self.viewport, ColourBar(title, scale, ticks))

    def _number(self) -> MapImage:
        """ŷ, deepest at each class's own number and beyond the ends, and palest where rounding changes."""
        classes = len(self.colours)
        half = LEVELS // 2
        ramps = [ramp(self.paper, colour, half) for colour in self.colours]
        scale = np.concatenate([part for own in ramps for part in (own, own[::-1])])
        scale[:half] = ramps[0][-1]
        scale[-half:] = ramps[-1][-1]

        def shade(gap: Floats) -> NDArray[np.uint16]:
            level = np.clip((gap[0] + 1.0) * LEVELS, 0, len(scale) - 1)  # ŷ = gap + 1.5
            return np.fmin(level, len(scale)).astype(np.uint16)  # no answer is past the last colour

        ticks = [((k + 0.5) / classes, str(k + 1)) for k in range(0, classes, classes // 12 + 1)]
        bar = ColourBar(_("Score ŷ (not a probability)"), scale, ticks)
        return self._picture(lambda scores: scores[1:2] - scores[:1], shade, scale, bar, np.inf)

    @property
    def _decisive_lead(self) -> float:
        """The lead in log odds from which a posterior rounds to the top level."""
        return math.log(2 * TOP * (len(self.colours) - 1)) if self.model.probabilistic else np.inf

    def _picture(self, combine: Combine, level: Shade, scale: Pixels, bar: ColourBar | None, lead: float) -> MapImage:
        palette = self._palette(scale)
        pixels = self.surface.raster(
            self.viewport, combine, lambda scores: palette.take(level(scores), mode="clip"), lead
        )
        return MapImage(pixels, self.viewport, bar)

    def _palette(self, scale: Pixels) -> Pixels:
        return np.concatenate([scale, _void(self.paper)])


@cache
def _void(paper: Paper) -> Pixels:
    return packed(rgb(paper.void)[None])


@lru_cache(maxsize=32)
def _two_sided(paper: Paper, first: str, second: str, reach: float, posterior: bool) -> tuple[Pixels, Pixels]:
    """The colours by level, and tabled against z, so that no pixel needs an exponential. σ(z) = ½ + ½ tanh(z/2)."""
    scale = np.concatenate([ramp(paper, second, LEVELS)[::-1], ramp(paper, first, LEVELS)[1:]])
    z = np.linspace(-reach, reach, 2 * STEPS + 1)
    signed_depth = np.tanh(z / 2) if posterior else z / 2  # from −1 to 1
    levels = np.rint((signed_depth + 1) * (TOP / 2)).astype(int)
    return scale, scale[levels]


def _levels(values: NDArray[np.float32]) -> NDArray[np.intp]:
    return np.fmin(values, TOP + 1, out=values).astype(np.intp)  # NaN becomes the level after the top


@cache
def _ticks(low: float, high: float) -> list[tuple[float, str]]:
    step = 0.25 if high - low <= 1 else 0.5
    values = [low, *(value for value in np.arange(-0.5, high + 0.01, step).tolist() if value > low + 0.1)]
    return [((value - low) / (high - low), f"{value:.2g}".replace("-", "−")) for value in values]
