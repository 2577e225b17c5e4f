"""The charts of a document as pictures: inside a web page, or as files beside any other document."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from ..content.charts import Chart
from ..content.elements import Content, Picture
from ..content.pages import Results, as_content
from ..language import N_
from ..notices import Notice
from .disk import PathLike, make_folder, write_bytes
from .figures.page import Page, render

FOLDER = "genclf-figures"  # a name that LaTeX can take, whatever the document is called
CHART_PAGE = Page(5.5, 4.4)


def png_picture(png: bytes, title: str) -> Picture:
    return Picture(f"data:image/png;base64,{b64encode(png).decode()}", title)


@dataclass(frozen=True, eq=False)
class Pictures:
    suffix: str
    beside: PathLike | None = None  # the document; None to put each picture's bytes in its source
    files: dict[str, bytes] = field(default_factory=dict)
    notices: dict[str, Notice] = field(default_factory=dict)

    def into(self, sections: Mapping[str, Results]) -> dict[str, Content]:
        return {title: as_content(parts, self._picture) for title, parts in sections.items()}

    def _picture(self, chart: Chart) -> Picture:
        from .figures.chart import draw_chart

        content, notices = render(lambda figure: draw_chart(figure, chart), CHART_PAGE, self.suffix)
        self.notices.update((notice.code, notice) for notice in notices)
        if self.beside is None:
            return png_picture(content, chart.title)
        name = f"{FOLDER}/{sha256(content).hexdigest()[:10]}{self.suffix}"  # so that it replaces no other figure
        self.files[name] = content
        return Picture(name, chart.title)

    def write(self) -> list[Notice]:
        if self.beside is None or not self.files:
            return []
        folder = Path(self.beside).parent
        make_folder(folder / FOLDER)
        for name, content in self.files.items():
            write_bytes(folder / name, content)
        told = Notice("figure-beside", N_("Its figures are in the folder {name}, beside it."), name=FOLDER)
        return [told, *self.notices.values()]
