"""What a project shows when it is opened."""

from typing import Annotated, Literal, Self

from msgspec import Meta, Struct, field
from msgspec.structs import asdict

from ...analysis.document import (
    MOST_RESAMPLES,
    MOST_SAMPLES,
    Bounds,
    FigureStyle,
    Layer,
    MapKind,
    PictureKind,
    ReportForm,
    ReportSection,
    Resampling,
    ScaleKind,
    Scheme,
    SheetKind,
    View,
)


class _Bounds(Struct):
    left: float = -10.0
    right: float = 10.0
    bottom: float = -10.0
    top: float = 10.0


class _Scheme(Struct):
    kind: Literal["train", "holdout", "test", "folds", "loo"] = "folds"
    share: float = 0.3
    folds: int = 5
    seed: int = 0


class _Figure(Struct):
    width: Annotated[float, Meta(ge=2, le=50)] = 6.5
    height: Annotated[float, Meta(ge=2, le=50)] = 5.2
    dpi: Annotated[int, Meta(ge=30, le=1200)] = 200
    font_size: Annotated[float, Meta(ge=4, le=48)] = 9.0
    grey: bool = False
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    caption: str | None = None
    legend: bool = True
    hidden: tuple[Layer, ...] | None = None

    @classmethod
    def of(cls, style: FigureStyle) -> Self:
        fields = dict(vars(style))
        if style.hidden is not None:
            fields["hidden"] = tuple(sorted(style.hidden))
        return cls(**fields)

    def restored(self) -> FigureStyle:
        fields = asdict(self)
        if self.hidden is not None:
            fields["hidden"] = frozenset(self.hidden)
        return FigureStyle(**fields)


class _Report(Struct):
    short: bool = False
    sections: tuple[ReportSection, ...] | None = None

    @classmethod
    def of(cls, form: ReportForm) -> Self:
        return cls(form.short, None if form.sections is None else tuple(sorted(form.sections)))

    def restored(self) -> ReportForm:
        return ReportForm(self.short, None if self.sections is None else frozenset(self.sections))


_Degrees = Annotated[float, Meta(ge=-1e6, le=1e6)]


class SavedView(Struct):
    axes: tuple[str, ...] = ()
    fisher: bool = False
    principal: bool = False
    scale: ScaleKind = "linear"
    bounds: _Bounds | None = None
    map: MapKind = "posterior"
    hidden: tuple[Layer, ...] = ("test",)
    fade: bool = False
    selected: int = 0
    no_class: bool = False  # apart from `selected`, which readers of version 1 take for a class
    pair: tuple[int, int] = (0, 1)
    overlays: tuple[str, ...] = ()
    side_by_side: tuple[str, ...] = ()
    probe: dict[str, float] | None = None
    probe_texts: dict[str, str] = {}
    typed: tuple[str, ...] = ()  # the columns whose values in the probe were typed
    scheme: _Scheme = field(default_factory=_Scheme)
    sample_count: Annotated[int, Meta(ge=0, le=MOST_SAMPLES)] = field(default=0, name="ghosts")
    sample_seed: Annotated[int, Meta(ge=0)] = field(default=0, name="ghost_seed")
    step: Annotated[int, Meta(ge=0)] = 0
    exact: bool = False
    snap: Annotated[float, Meta(ge=0, lt=1e150)] = 0.0
    equal_scales: bool = False
    functions: Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(min_length=1, max_length=2)] = (0, 1)
    loadings: bool = True
    held_out: bool = False
    picture: PictureKind = "plane"
    sheet: SheetKind | None = None
    direction: _Degrees | None = None
    angle: tuple[_Degrees, _Degrees] = (-30.0, 28.0)
    figure: _Figure = field(default_factory=_Figure)
    report: _Report | None = None
    resamples: Annotated[int, Meta(ge=0, le=MOST_RESAMPLES)] = 0
    resample_rows: Annotated[int, Meta(ge=2, le=MOST_SAMPLES)] | None = None
    resample_model: str = ""
    curve_setting: str = ""
    learning_models: tuple[str, ...] | None = None

    @classmethod
    def of(cls, view: View) -> Self:
        bounds = view.bounds
        scheme = view.scheme
        probe = view.probe or {}
        return cls(
            axes=view.axes,
            fisher=view.fisher,
            principal=view.principal,
            scale=view.scale,
            bounds=None if bounds is None else _Bounds(bounds.left, bounds.right, bounds.bottom, bounds.top),
            map=view.map,
            hidden=tuple(sorted(view.hidden)),
            fade=view.fade,
            selected=view.selected,
            no_class=view.no_class,
            pair=view.pair,
            overlays=view.overlays,
            side_by_side=view.side_by_side,
            probe=view.probe,
            probe_texts=view.probe_texts,
            typed=tuple(name for name, value in probe.items() if view.typed_probe.get(name) == value),
            scheme=_Scheme(scheme.kind, scheme.share, scheme.folds, scheme.seed),
            sample_count=view.sample_count,
            sample_seed=view.sample_seed,
            step=view.step,
            exact=view.exact,
            snap=view.snap,
            equal_scales=view.equal_scales,
            functions=view.functions,
            loadings=view.loadings,
            held_out=view.held_out,
            picture=view.picture,
            sheet=view.sheet,
            direction=view.direction,
            angle=view.angle,
            figure=_Figure.of(view.figure),
            report=None if view.report is None else _Report.of(view.report),
            resamples=view.resampling.count,
            resample_rows=view.resampling.rows,
            resample_model=view.resampling.model,
            curve_setting=view.curve_setting,
            learning_models=view.learning_models,
        )

    def restored(self) -> View:
        bounds = self.bounds
        scheme = self.scheme
        probe = self.probe or {}
        return View(
            axes=self.axes,
            fisher=self.fisher,
            principal=self.principal,
            scale=self.scale,
            bounds=None if bounds is None else Bounds(bounds.left, bounds.right, bounds.bottom, bounds.top),
            map=self.map,
            hidden=frozenset(self.hidden),
            fade=self.fade,
            selected=self.selected,
            no_class=self.no_class,
            pair=self.pair,
            overlays=self.overlays,
            side_by_side=self.side_by_side,
            probe=self.probe,
            probe_texts=self.probe_texts,
            typed_probe={name: value for name, value in probe.items() if name in self.typed},
            scheme=Scheme(scheme.kind, scheme.share, scheme.folds, scheme.seed),
            sample_count=self.sample_count,
            sample_seed=self.sample_seed,
            step=self.step,
            exact=self.exact,
            snap=self.snap,
            equal_scales=self.equal_scales,
            functions=self.functions,
            loadings=self.loadings,
            held_out=self.held_out,
            picture=self.picture,
            sheet=self.sheet,
            direction=self.direction,
            angle=self.angle,
            figure=self.figure.restored(),
            report=None if self.report is None else self.report.restored(),
            resampling=Resampling(self.resamples, self.resample_rows, self.resample_model),
            curve_setting=self.curve_setting,
            learning_models=self.learning_models,
        )
